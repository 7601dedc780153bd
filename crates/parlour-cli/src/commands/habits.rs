//! Studies of what a cast learns.

use parlour::World;

use super::{load, play_silently, session};
use crate::arguments::{Study, WorldChoice};
use crate::failure::{Failure, Outcome};
use crate::output::{BOLD, Output, PLAIN};
use crate::view::story::name;
use crate::{files, report};

const PAIRS_SHOWN: usize = 30;

fn steps(study: &Study, world: &World) -> u64 {
    study.steps.unwrap_or(if world.time().is_some() { 40_000 } else { 4000 })
}

pub fn raise(study: &Study, out: &mut Output) -> Outcome {
    let mut world = load(&study.world)?;
    let steps = steps(study, &world);
    play_silently(&mut world, steps)?;
    session::keep(&world, &study.world)?;
    match world.habits_as_source() {
        source if source.is_empty() => {
            Err(Failure::Message("nobody learned anything; a world learns by its `temperament`".to_owned()))
        }
        source if out.json => out.value(&serde_json::json!({"source": source})),
        source => out.raw(&source),
    }
}

pub fn individuality(study: &Study, out: &mut Output) -> Outcome {
    let mut world = load(&study.world)?;
    let found = world.individuality(steps(study, &world))?;
    session::keep(&world, &WorldChoice { report: None, ..study.world.clone() })?;
    study.world.report.iter().try_for_each(|path| {
        files::replace(path, report::choices::page(&world, &found, &study.world.as_typed()).as_bytes())
    })?;
    if out.json {
        return out.value(&found);
    }
    let row = |own: &parlour::Contrast| {
        let [one, other] = own.people.each_ref().map(|id| name(&world, id));
        let verdict = if own.differs { "differ" } else { "" };
        [
            format!("{one}, {other}"),
            own.option.clone(),
            own.t.map_or("∞".to_owned(), |t| format!("{t:.2}")),
            format!("{:.1e}", own.p),
            verdict.to_owned(),
        ]
    };
    out.table(
        ["Pair", "Furthest apart on", "t", "p", ""],
        &found.contrasts.iter().take(PAIRS_SHOWN).map(row).collect::<Vec<_>>(),
    )?;
    out.gap()?;
    out.say(
        BOLD,
        &format!("{} of {} pairs differ ({:.0}%).", found.pairs_differing, found.pairs, 100.0 * found.share),
    )?;
    if found.achievement > 0.0 {
        out.say(PLAIN, &format!("Soft goals were met at {:.2} of 1.", found.achievement))
    } else {
        Ok(())
    }
}
