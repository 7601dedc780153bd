//! `parlour play`: the prompt, with line editing, history and completion.

mod game;
mod words;

use std::io::IsTerminal;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, highlight, hint, validate};

use self::game::Game;
use self::words::Words;
use crate::arguments::Play;
use crate::commands::load;
use crate::failure::{Failure, Outcome};
use crate::output::{BAD, DIM, Output, PLAIN, printable};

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
    let world = load(&arguments.world)?;
    let words = Words::new(&world);
    let player = match &arguments.character {
        Some(typed) => words.person(typed).map_err(Failure::Message)?,
        None => {
            let with_goal = world.goals()?.into_iter().find_map(|goal| goal.player);
            with_goal.or(world.characters().into_iter().next().map(|first| first.id)).unwrap_or_default()
        }
    };
    let unreadable = |error: ReadlineError| Failure::Message(format!("cannot read what is typed: {error}"));
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor = Editor::with_history(config, MemHistory::new()).map_err(unreadable)?;
    editor.set_helper(Some(words.clone()));
    let (prompt, typing) = (format!("{}> ", printable(&player)), std::io::stdin().is_terminal());
    let mut game = Game::begin(world, player, arguments.others, out)?;
    loop {
        out.gap()?;
        out.flush()?;
        let line = match editor.readline(if typing { prompt.as_str() } else { "" }) {
            Ok(line) => line,
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        };
        if !typing {
            out.line(&[(DIM, &prompt), (PLAIN, &line)])?;
        }
        match words.understand(&line).map_err(Failure::Message).and_then(|request| game.obey(request, out)) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(Failure::Message(message) | Failure::Engine(parlour::Error::Request(message))) => {
                out.say(BAD, &message)?
            }
            Err(failure) => return Err(failure),
        }
    }
}

#[cfg(test)]
mod tests;
