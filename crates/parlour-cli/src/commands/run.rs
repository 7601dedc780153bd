use parlour::{Event, EventKind};
use serde_json::json;

use super::{load, progress};
use crate::arguments::Run;
use crate::failure::Outcome;
use crate::output::{DIM, Output, counted};
use crate::view::story::{MARGIN, Storyteller, heading};

/// A longer backstory is cut to its latest events, so that the story itself comes into view.
const LONGEST_PROLOGUE: usize = 20;

pub fn run(arguments: &Run, out: &mut Output) -> Outcome {
    let mut world = load(&arguments.world)?;
    let teller = Storyteller::new(&world, arguments.changes);
    if !out.json {
        heading(&world, out)?;
        if world.title().is_some() && world.events(1).any(|event| event.authored) {
            out.gap()?;
        }
    }
    let backstory: Vec<_> = world.events(1).filter(|event| event.authored).map(|event| event.id).collect();
    let (mut next, mut last_exchange) = (1, None);
    if !out.json && !arguments.changes && backstory.len() > LONGEST_PROLOGUE {
        let passed_over = backstory.len() - LONGEST_PROLOGUE / 2;
        next = backstory[passed_over];
        out.line(&[(
            DIM,
            &format!("{MARGIN}({passed_over} earlier events of the backstory are shown with --changes.)"),
        )])?;
    }
    let mut tell = |world: &parlour::World, out: &mut Output| {
        world.events(next).try_for_each(|event: Event| {
            next = event.id + 1;
            last_exchange = (event.kind == EventKind::Exchange).then_some(event.id).or(last_exchange);
            if out.json { out.value(&event) } else { teller.tell(&event, out).map(drop) }
        })
    };
    tell(&world, out)?;
    let bar = progress(if out.is_terminal() { 0 } else { arguments.steps });
    for _ in bar.wrap_iter(0..arguments.steps) {
        let stepped = world.step();
        tell(&world, out)?;
        stepped?;
    }
    if out.json {
        return out.value(&json!({"kind": "end", "step": world.now(), "hash": format!("{:016x}", world.hash())}));
    }
    out.gap()?;
    let (turns, world) = (counted(arguments.steps as usize, "turn"), arguments.world.as_typed());
    match last_exchange {
        Some(event) => out.line(&[(DIM, &format!("{turns}. Ask why with: parlour why {world} --event {event}"))]),
        None if arguments.steps == 0 => Ok(()),
        None => out.say(DIM, &format!("In {turns}, nobody could do anything that they wanted. See what they want with: parlour volitions {world}")),
    }
}
