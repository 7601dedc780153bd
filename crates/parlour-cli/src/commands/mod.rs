//! One module for each job of the program, and what they share.

pub mod bench;
pub mod chat;
pub mod check;
pub mod compile;
pub mod create;
pub mod discuss;
pub mod fmt;
pub mod habits;
mod health;
pub mod history;
mod junit;
pub mod run;
pub mod session;
pub mod strings;
pub mod sweep;
pub mod test;
mod views;
pub mod volitions;
pub mod why;

use indicatif::{ProgressBar, ProgressFinish};
use parlour::{Command, World, tools};

use self::session::load;
use crate::arguments::Dump;
use crate::failure::Outcome;
use crate::output::Output;

/// A bar on standard error, for work long enough to need one. It shows only on a terminal.
pub fn progress(steps: u64) -> ProgressBar {
    if steps < 5000 { ProgressBar::hidden() } else { ProgressBar::new(steps).with_finish(ProgressFinish::AndClear) }
}

pub fn play_silently(world: &mut World, steps: u64) -> Outcome {
    progress(steps).wrap_iter(0..steps).try_for_each(|_| world.execute_quietly(Command::Step {}))?;
    Ok(())
}

pub fn dump(Dump { save }: &Dump, out: &mut Output) -> Outcome {
    let dumped = tools::dump(&session::read_save(save)?).map_err(session::about_file(save))?;
    if out.json { out.value(&dumped) } else { out.json_text(&format!("{dumped:#}")) }
}
