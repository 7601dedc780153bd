//! Plays a town's past, and prints its chronicle.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{load, session};
use crate::arguments::{History, WorldChoice};
use crate::failure::{Failure, Outcome};
use crate::output::{BOLD, DIM, NAME, Output, PLAIN};
use crate::view::chronicle::{Chronicle, Scope};
use crate::{files, report};

pub fn history(arguments: &History, out: &mut Output) -> Outcome {
    if out.json && arguments.family.is_some() {
        return Err(Failure::Message("the JSON has every family, so leave out --family".to_owned()));
    }
    let (choice, mut world) = (&arguments.world, load(&arguments.world)?);
    let style = ProgressStyle::with_template("{wide_bar} year {pos} of {len}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(arguments.years.into()).with_style(style).with_finish(ProgressFinish::AndClear);
    let history = world.play_history_watched(arguments.years, move |played| bar.set_position(played.into()))?;
    session::keep(&world, &WorldChoice { report: None, ..choice.clone() })?;
    let scope = match &arguments.family {
        Some(name) => Scope::Family(name),
        None if arguments.all => Scope::All,
        None => Scope::Leading,
    };
    let typed = choice.as_typed();
    let chronicle = Chronicle::of(&world, &history, scope, world.title().unwrap_or(&typed))?;
    if let Some(path) = &choice.report {
        files::replace(path, report::history::page(&world, &history, &chronicle, &typed).as_bytes())?;
    }
    if out.json {
        return out.value(&history);
    }
    out.say(BOLD, &chronicle.title)?;
    out.say(PLAIN, &chronicle.figures)?;
    for part in chronicle.times.iter().chain(&chronicle.families).chain(&chronicle.feuds) {
        out.gap()?;
        out.say(NAME, &part.heading)?;
        for entry in part.entries {
            out.wrapped(&[(DIM, &format!("  {}  ", entry.year))], PLAIN, &entry.text)?;
        }
        if let Some(close) = &part.close {
            out.wrapped(&[(PLAIN, "  ")], DIM, close)?;
        }
    }
    if let Some(left_out) = &chronicle.left_out {
        out.gap()?;
        out.say(DIM, left_out)?;
    }
    Ok(())
}
