use super::{load, play_silently};
use crate::arguments::{USUAL_STEPS, Why};
use crate::failure::Outcome;
use crate::output::Output;
use crate::view::reasons;
use crate::view::story::Storyteller;

/// With no `--steps`, how long to play in search of an event.
const LONGEST_SEARCH: u64 = 10_000;

pub fn why(arguments: &Why, out: &mut Output) -> Outcome {
    let mut world = load(&arguments.world)?;
    let depth = arguments.depth.unwrap_or(if out.json { usize::MAX } else { 2 });
    match (arguments.steps, arguments.event) {
        (None, Some(event)) => {
            while world.events(event).next().is_none() && (world.now() as u64) < LONGEST_SEARCH {
                world.step()?;
            }
        }
        (steps, _) => play_silently(&mut world, steps.unwrap_or(USUAL_STEPS))?,
    }
    if let Some(event) = arguments.event {
        let answer = world.why(event, depth)?;
        if out.json { out.value(&answer) } else { reasons::event(&answer, &Storyteller::new(&world, true), out) }
    } else if let Some(fact) = &arguments.fact {
        let answer = world.why_fact(fact, depth)?;
        if out.json { out.value(&answer) } else { reasons::fact(&answer, out) }
    } else {
        let [exchange, actor, target] = parlour::tools::parse_move(arguments.not.as_deref().unwrap_or_default())?;
        let answer = world.why_not(&exchange, &actor, &target)?;
        if out.json { out.value(&answer) } else { reasons::why_not(&answer, out) }
    }
}
