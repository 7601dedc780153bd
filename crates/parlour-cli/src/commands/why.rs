use parlour::{EventKind, Move, Nature, Query, Question, World};
use serde_json::json;

use super::run::usual_steps;
use super::{load, play_silently, session};
use crate::arguments::{Ask, USUAL_STEPS, Why, WorldChoice};
use crate::failure::{Failure, Outcome};
use crate::moments;
use crate::output::{DIM, Output, PLAIN};
use crate::view::{hearsay, memories, reasons};

/// With no `--steps`, how long to play in search of an event.
const LONGEST_SEARCH: u64 = 10_000;

pub fn why(arguments: &Why, out: &mut Output) -> Outcome {
    let mut world = load(&arguments.world)?;
    let depth = arguments.depth.unwrap_or(if out.json { usize::MAX } else { 2 });
    if let Some(event) = arguments.if_not {
        let fork = without(&mut world, event, arguments.steps)?;
        let differences = world.differences(&fork);
        session::keep(&world, &arguments.world)?;
        return if out.json {
            out.value(&differences)
        } else {
            reasons::differences(&world, &differences, event, world.now(), out)
        };
    }
    play_up_to(&mut world, &arguments.world, arguments.steps, arguments.event)?;
    let question = match (arguments.event, &arguments.fact) {
        (Some(event), _) => Question::Event(event),
        (_, Some(fact)) => Question::Fact(fact.clone()),
        _ => {
            let [exchange, actor, target] = parlour::tools::parse_move(arguments.not.as_deref().unwrap_or_default())?;
            Question::Not(Move::new(exchange, actor, target))
        }
    };
    let account = world.explain(&question)?;
    if out.json {
        let mut answer = world.query(&match question {
            Question::Event(event) => Query::Why { event, depth },
            Question::Not(made) => Query::WhyNot(made),
            _ => Query::WhyFact { fact: arguments.fact.clone().unwrap_or_default(), depth },
        })?;
        answer["account"] = json!(account);
        out.value(&answer)
    } else if arguments.tree || arguments.depth.is_some() {
        reasons::tree(&world, &question, depth, out)
    } else {
        out.say(PLAIN, &account.text)?;
        out.say(DIM, &world.phrase("why.add_tree", &[]))
    }
}

/// With no `steps`, plays until an event has happened, or else as far as `run` does. A save is asked about as it is.
fn play_up_to(world: &mut World, choice: &WorldChoice, steps: Option<u64>, event: Option<u64>) -> Outcome {
    match event.filter(|_| steps.is_none()) {
        Some(event) => {
            let last_step = world.now() + LONGEST_SEARCH as i64;
            while world.next_event() <= event && world.now() < last_step {
                world.step()?;
            }
        }
        None => play_silently(world, steps.unwrap_or(if choice.load.is_some() { 0 } else { usual_steps(world) }))?,
    }
    session::keep(world, choice)
}

pub fn ask(arguments: &Ask, out: &mut Output) -> Outcome {
    let (mut world, id) = (load(&arguments.world)?, &arguments.character);
    if world.entities().iter().any(|own| own.nature == Nature::Group && own.id == *id) {
        play_up_to(&mut world, &arguments.world, arguments.steps, None)?;
        return memories::standings(&world, id, out);
    }
    if world.entities().iter().any(|own| own.id == *id) && world.beliefs(id).is_err() {
        return Err(Failure::Message(format!("`{id}` is no character; ask someone about it with `NAME --about {id}`")));
    }
    world.beliefs(id)?;
    if arguments.steps.is_none() && arguments.event.is_some() && arguments.world.load.is_none() {
        let steps = usual_steps(&world);
        play_silently(&mut world, steps)?;
    }
    play_up_to(&mut world, &arguments.world, arguments.steps, arguments.event)?;
    let Ask { about, at, listener, .. } = arguments;
    if about.is_some() || at.is_some() || listener.is_some() {
        let steps = at.as_deref().map_or(Ok(i64::MIN..=i64::MAX), |at| moments::steps_around(&world, at))?;
        let recalled = world.recall(id, about.as_deref(), steps, listener.as_deref())?;
        return if out.json { out.value(&recalled) } else { memories::show(&world, id, &recalled, out) };
    }
    match arguments.event {
        Some(event) if out.json => out.value(&world.account(id, event)?),
        Some(event) => hearsay::account(&world, id, event, out),
        None if out.json => out.value(&world.beliefs(id)?),
        None => hearsay::beliefs(&world, id, None, out),
    }
}

/// Plays the world, and a fork of it in which one exchange is vetoed: for `steps` in all, or else for 20 from that one.
fn without(world: &mut World, event: u64, steps: Option<u64>) -> Outcome<World> {
    // In real time a step has many events, so only playing it shows what is chosen in it.
    let (mut scout, mut before, mut found) = (world.fork(), 0, None);
    for played in 0..steps.unwrap_or(LONGEST_SEARCH) {
        if scout.next_event() > event {
            break;
        }
        (before, found) =
            (played, scout.step()?.into_iter().find(|own| own.id == event && own.kind == EventKind::Exchange));
    }
    let Some((exchange, actor, target)) = found.and_then(|found| Some((found.name?, found.actor?, found.target)))
    else {
        let world = &scout;
        let is_other = world.why(event, 0).is_ok_and(|why| why.event.kind != EventKind::Exchange);
        let cause = if is_other {
            "is not an exchange, so nobody chose it"
        } else {
            "is not among the exchanges of these steps"
        };
        let scene = world
            .why(event, 1)
            .into_iter()
            .flat_map(|why| why.because)
            .rfind(|own| own.event.kind == EventKind::Exchange);
        let hint =
            scene.filter(|_| is_other).map(|own| format!("; it came of exchange {}", own.event.id)).unwrap_or_default();
        return Err(Failure::Message(format!("event {event} {cause}{hint}")));
    };
    play_silently(world, before)?;
    let mut fork = world.fork();
    let (left, mut is_put_off) = (steps.map_or(USUAL_STEPS, |steps| steps - before), true);
    play_silently(world, left)?;
    for _ in 0..left {
        if is_put_off {
            fork.veto(&exchange, &actor, target.as_ref().unwrap_or(&actor))?;
        }
        let is_theirs = |own: &parlour::Event| {
            own.kind == EventKind::Exchange && [&own.actor, &own.target].contains(&&Some(actor.clone()))
        };
        // In real time they would only try again a moment later, so the veto holds until they have had another exchange.
        is_put_off &= !fork.step()?.iter().any(is_theirs) && fork.time().is_some();
    }
    Ok(fork)
}
