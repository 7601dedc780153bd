use parlour::{EventKind, World};

use super::{load, play_silently, session};
use crate::arguments::{USUAL_STEPS, Why};
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::view::reasons;
use crate::view::story::Storyteller;

/// With no `--steps`, how long to play in search of an event.
const LONGEST_SEARCH: u64 = 10_000;

pub fn why(arguments: &Why, out: &mut Output) -> Outcome {
    let mut world = load(&arguments.world)?;
    let depth = arguments.depth.unwrap_or(if out.json { usize::MAX } else { 2 });
    // A question about a save is about the game as it was saved.
    let steps = arguments.steps.unwrap_or(if arguments.world.load.is_some() { 0 } else { USUAL_STEPS });
    if let Some(event) = arguments.if_not {
        let fork = without(&mut world, event, arguments.steps)?;
        let differences = world.differences(&fork);
        session::keep(&world, &arguments.world)?;
        return if out.json {
            out.value(&differences)
        } else {
            reasons::differences(&differences, event, world.now(), out)
        };
    }
    match arguments.event.filter(|_| arguments.steps.is_none()) {
        Some(event) => {
            let last_step = world.now() + LONGEST_SEARCH as i64;
            while world.next_event() <= event && world.now() < last_step {
                world.step()?;
            }
        }
        None => play_silently(&mut world, steps)?,
    }
    session::keep(&world, &arguments.world)?;
    if let Some(event) = arguments.event {
        let answer = world.why(event, depth)?;
        if out.json {
            out.value(&answer)
        } else {
            reasons::event(&world, &answer, &Storyteller::new(&world, true), out)
        }
    } else if let Some(fact) = &arguments.fact {
        let answer = world.why_fact(fact, depth)?;
        if out.json { out.value(&answer) } else { reasons::fact(&answer, out) }
    } else {
        let [exchange, actor, target] = parlour::tools::parse_move(arguments.not.as_deref().unwrap_or_default())?;
        let answer = world.why_not(&exchange, &actor, &target)?;
        if out.json { out.value(&answer) } else { reasons::why_not(&answer, out) }
    }
}

/// Plays the world, and a fork of it in which one exchange is vetoed: for `steps` in all, or else for 20 from that one.
fn without(world: &mut World, event: u64, steps: Option<u64>) -> Outcome<World> {
    let mut left = steps.unwrap_or(LONGEST_SEARCH);
    while left > 0 && world.next_event() < event {
        world.step()?;
        left -= 1;
    }
    let (mut fork, upcoming) = (world.fork(), world.upcoming()?.filter(|_| left > 0 && world.next_event() == event));
    let Some(choice) = upcoming else {
        let is_other = world.why(event, 0).is_ok_and(|why| why.event.kind != EventKind::Exchange);
        let cause = if is_other {
            "is not an exchange, so nobody chose it"
        } else {
            "is not among the exchanges of these steps"
        };
        return Err(Failure::Message(format!("event {event} {cause}")));
    };
    fork.veto(&choice.exchange, &choice.actor, &choice.target)?;
    [world, &mut fork].into_iter().try_for_each(|each| play_silently(each, steps.map_or(USUAL_STEPS, |_| left)))?;
    Ok(fork)
}
