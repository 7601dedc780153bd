//! The `parlour` program. It reaches the engine only through the `parlour` crate.

mod arguments;
mod commands;
mod drafts;
mod editing;
mod failure;
mod files;
mod inspect;
mod lsp;
mod model;
mod moments;
mod output;
mod parallel;
mod play;
mod publish;
mod reach;
mod report;
mod view;
mod world_choice;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command};
use crate::failure::Outcome;
use crate::output::Output;

fn dispatch(command: Command, out: &mut Output) -> Outcome {
    match command {
        Command::Run(arguments) => commands::run::run(&arguments, out),
        Command::Play(arguments) => play::play(&arguments, out),
        Command::Inspect(arguments) => inspect::inspect(&arguments, out),
        Command::Lsp(_) => lsp::serve(),
        Command::History(arguments) => commands::history::history(&arguments, out),
        Command::Check(arguments) => commands::check::check(&arguments, out),
        Command::Test(arguments) => commands::test::test(&arguments, out),
        Command::Sweep(arguments) => commands::sweep::sweep(&arguments, out),
        Command::Volitions(arguments) => commands::volitions::volitions(&arguments, out),
        Command::Why(arguments) => commands::why::why(&arguments, out),
        Command::Ask(arguments) => commands::why::ask(&arguments, out),
        Command::Chat(arguments) => commands::chat::chat(&arguments, out),
        Command::Lessons(arguments) => commands::create::lessons(&arguments, out),
        Command::Discuss(arguments) => commands::discuss::discuss(&arguments, out),
        Command::Bench(world) => commands::bench::bench(&world, out),
        Command::New(arguments) => commands::create::new(&arguments, out),
        Command::Import(arguments) => commands::create::import(&arguments, out),
        Command::Compile(arguments) => commands::compile::compile(&arguments, out),
        Command::Publish(arguments) => publish::publish(&arguments, out),
        Command::Individuality(arguments) => commands::habits::individuality(&arguments, out),
        Command::Raise(arguments) => commands::habits::raise(&arguments, out),
        Command::Dump(arguments) => commands::dump(&arguments, out),
        Command::Fmt(arguments) => commands::fmt::fmt(&arguments, out),
        Command::Strings(arguments) => commands::strings::strings(&arguments, out),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Command::Test(test) = &arguments.command
        && !test.show
        && test.world.asks_for_files()
    {
        let cause = "without --show this plays no single game, so there is none for --save, --record or --report";
        Arguments::command().error(ErrorKind::ArgumentConflict, cause).exit();
    }
    let mut out = Output::new(arguments.json);
    let outcome = dispatch(arguments.command, &mut out);
    let flushed = out.flush();
    outcome.and(flushed).map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
