//! One module for each job of the program, and what they share.

pub mod bench;
pub mod check;
pub mod create;
pub mod fmt;
pub mod run;
pub mod strings;
pub mod volitions;
pub mod why;

use indicatif::{ProgressBar, ProgressFinish};
use parlour::{Severity, World};

use crate::arguments::WorldChoice;
use crate::failure::Outcome;
use crate::files;
use crate::output::counted;
use crate::view::problems;

/// More warnings than this would bury the result, so they are only counted.
const WARNINGS_SHOWN: usize = 3;

/// Loads a world, lists what was skipped, and mentions its warnings.
pub fn load(choice: &WorldChoice) -> Outcome<World> {
    let world = World::load(&files::bundle(&choice.world)?, &choice.options())?;
    let (warnings, skipped): (Vec<_>, Vec<_>) = world.problems().iter().partition(|p| p.severity == Severity::Warning);
    skipped.into_iter().for_each(problems::show);
    if warnings.len() > WARNINGS_SHOWN {
        problems::note(&format!(
            "{}; `parlour check {}` lists them",
            counted(warnings.len(), "warning"),
            choice.as_typed()
        ));
    } else {
        warnings.into_iter().for_each(problems::show);
    }
    Ok(world)
}

/// A bar on standard error, for work long enough to need one. It shows only on a terminal.
pub fn progress(steps: u64) -> ProgressBar {
    if steps < 5000 { ProgressBar::hidden() } else { ProgressBar::new(steps).with_finish(ProgressFinish::AndClear) }
}

pub fn play_silently(world: &mut World, steps: u64) -> Outcome {
    progress(steps).wrap_iter(0..steps).try_for_each(|_| world.step().map(drop))?;
    Ok(())
}
