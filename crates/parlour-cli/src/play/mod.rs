//! `parlour play`: the prompt, with line editing, history and completion.

mod about;
mod game;
mod help;
mod progress;
mod prompts;
mod surroundings;
mod words;

use std::io::IsTerminal;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, highlight, hint, validate};

use self::game::Game;
use self::words::Words;
use crate::arguments::Play;
use crate::commands::session;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{BAD, DIM, Output, PLAIN, printable};
use crate::view::problems;

impl Completer for Words {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.complete(&line[..cursor]))
    }
}

impl hint::Hinter for Words {
    type Hint = String;
}
impl highlight::Highlighter for Words {}
impl validate::Validator for Words {}
impl Helper for Words {}

pub fn play(arguments: &Play, out: &mut Output) -> Outcome {
    if out.json {
        return Err(Failure::Message(
            "`play` is for people, and has no JSON; a program can use `run --json` or the library".to_owned(),
        ));
    }
    let (choice, mut source) = (&arguments.world, files::bundle(&arguments.world.world)?);
    if let Some(save) = choice.save.as_deref().filter(|save| save.exists() && choice.load.is_none()) {
        let save = files::shell_word(save);
        return Err(Failure::Message(format!(
            "a new game would replace {save}; add --load {save} to go on with it, or name another file"
        )));
    }
    let mut world = session::open(choice, &source, &choice.options())?;
    let mut words = Words::new(&world);
    let player = match &arguments.character {
        Some(typed) => words.person(typed).map_err(Failure::Message)?,
        None => {
            let with_goal = world.goals()?.into_iter().find_map(|goal| goal.player);

            let cast = world.characters();
            let resumed = cast.iter().find(|own| own.player).map(|own| own.id.clone());
            resumed.or(with_goal).or(cast.first().map(|first| first.id.clone())).unwrap_or_default()
        }
    };
    world.authorise(&player, arguments.teacher)?;
    world.set_answering(&player, arguments.answer || world.is_of_current_edition())?;
    let unreadable = |error: ReadlineError| Failure::Message(format!("cannot read what is typed: {error}"));
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor = Editor::with_history(config, MemHistory::new()).map_err(unreadable)?;
    editor.set_helper(Some(words.clone()));
    let typing = std::io::stdin().is_terminal();
    let mut game = Game::begin(world, source.clone(), player, arguments.others, out)?;
    loop {
        // Kept after every command, so that closing the terminal loses nothing.
        session::keep(game.world(), choice)?;
        out.gap()?;
        out.flush()?;
        let prompt = format!("{}> ", printable(&game.player));
        let line = match editor.readline(if typing { prompt.as_str() } else { "" }) {
            Ok(line) => line,
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        };
        if !typing {
            out.line(&[(DIM, &prompt), (PLAIN, &line)])?;
        }
        // An editor may be halfway through saving, so a world that cannot be read is left until the next command.
        if let Some(edited) = files::bundle(&choice.world).ok().filter(|edited| *edited != source) {
            source = edited;
            take_edit(&mut game, source.clone(), out)?;
            words = Words::new(game.world());
            editor.set_helper(Some(words.clone()));
        }
        match words.understand(&line).map_err(Failure::Message).and_then(|request| game.obey(request, out)) {
            Ok(true) => {}
            Ok(false) => return session::keep(game.world(), choice),
            Err(Failure::Message(message) | Failure::Engine(parlour::Error::Request(message))) => {
                out.say(BAD, &message)?
            }
            Err(failure) => return Err(failure),
        }
    }
}

fn take_edit(game: &mut Game, source: parlour::Bundle, out: &mut Output) -> Outcome {
    out.flush()?;
    match game.reload(source) {
        Ok(migration) => {
            game.world().problems().iter().take(3).for_each(problems::show);
            session::report(&migration);
            out.say(DIM, &game.world().phrase("play.edit_in", &[]))
        }
        Err(failure) => {
            failure.report();
            out.say(BAD, &game.world().phrase("play.edit_refused", &[]))
        }
    }
}

#[cfg(test)]
mod tests;
