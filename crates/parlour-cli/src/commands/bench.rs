//! `docs/performance.md` defines what is timed here.

use std::ops::Range;
use std::time::{Duration, Instant};

use parlour::tools::bench::{decisions_and_paths, is_dense, score_afresh, turn};
use parlour::{Command, EventKind, Stretch, Time, World};

use super::load;
use crate::arguments::WorldChoice;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::Output;

const SAMPLES: usize = 21;
const FEWEST_SAMPLES: usize = 3;
/// Once a measure has taken this long, it makes do with fewer samples.
const PATIENCE: Duration = Duration::from_secs(2);
const TURNS: u32 = 5;
const WARM_UP_STEPS: u32 = 20;
const TIMED_STEPS: u32 = 100;
/// The minutes of the day at which the timing of a world in real time may begin. It lasts a sixth of a day at most.
const DAYTIME: Range<u32> = 8 * 60..16 * 60;
const SHARE_OF_A_DAY: u32 = 6;
const LOADING: &str = "reading, checking and compiling the world";

/// The mean time of some rounds of work, in milliseconds.
fn mean<T>(rounds: u32, mut work: impl FnMut() -> Result<T, parlour::Error>) -> Outcome<f64> {
    let start = Instant::now();
    (0..rounds).try_for_each(|_| work().map(|done| drop(std::hint::black_box(done))))?;
    Ok(start.elapsed().as_secs_f64() * 1e3 / f64::from(rounds))
}

fn median(mut sample: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    let (start, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < FEWEST_SAMPLES || (samples.len() < SAMPLES && start.elapsed() < PATIENCE) {
        samples.push(sample()?);
    }
    samples.sort_by(f64::total_cmp);
    Ok(samples[samples.len() / 2])
}

pub fn bench(choice: &WorldChoice, out: &mut Output) -> Outcome {
    let mut world = load(choice)?;
    match world.time() {
        Some(time) => bench_daytime(choice, &mut world, time, out),
        None => bench_turns(choice, world, out),
    }
}

fn loading(choice: &WorldChoice) -> Outcome<f64> {
    let bundle = files::bundle(&choice.world)?;
    median(|| mean(1, || World::load(&bundle, &choice.options())))
}

fn row(name: &str, figure: f64, what: &str) -> [String; 3] {
    [name.to_owned(), format!("{figure:>10.4}"), what.to_owned()]
}

/// A world in real time keeps no volitions and takes no turns, so those are not timed.
fn bench_daytime(choice: &WorldChoice, world: &mut World, time: Time, out: &mut Output) -> Outcome {
    if !DAYTIME.contains(&time.minute) {
        let minutes = (DAYTIME.start + 1440 - time.minute) % 1440;
        world.execute_quietly(Command::Skip(Stretch::minutes(minutes)))?;
    }
    mean(WARM_UP_STEPS, || world.step())?;
    let (start, paths, mut steps, mut kinds) = (Instant::now(), decisions_and_paths(world).1, Vec::new(), Vec::new());
    let most = (time.steps_a_day / SHARE_OF_A_DAY).max(1) as usize;
    while steps.len() < most && (steps.len() < TIMED_STEPS as usize || start.elapsed() < PATIENCE) {
        steps.push(mean(1, || world.step().map(|events| kinds.extend(events.iter().map(|event| event.kind))))?);
    }
    let people = world.characters().iter().filter(|person| !person.dead && !person.offstage).count();
    if people == 0 || world.ending().is_some() {
        return Err(Failure::Message(
            "there is nothing to time, since the story has ended or nobody is left in it".to_owned(),
        ));
    }
    super::session::keep(world, choice)?;
    let step = steps.iter().sum::<f64>() / steps.len() as f64;
    let person_days = (people * steps.len()) as f64 / f64::from(time.steps_a_day);
    let rate = |kind| kinds.iter().filter(|&&other| other == kind).count() as f64 / person_days;
    let journeys = (decisions_and_paths(world).1 - paths) as f64 / person_days;
    let figures = [
        ("people", people as f64, "alive and on stage"),
        (
            "hours",
            24.0 * steps.len() as f64 / f64::from(time.steps_a_day),
            "of daytime that were timed: fewer if steps are slow",
        ),
        ("step_ms", step, "a whole step with its events"),
        ("longest_step_ms", steps.iter().copied().fold(0.0, f64::max), "the longest of those"),
        ("times_real_time", 1e3 / step / time.steps_a_second, "how much faster than it is played"),
        ("load_ms", loading(choice)?, LOADING),
        ("exchanges", rate(EventKind::Exchange), "for each person, if the whole day were as busy"),
        ("tellings", rate(EventKind::Told), "likewise"),
        ("activities", rate(EventKind::Activity), "likewise"),
        ("journeys", journeys, "likewise"),
    ];
    if out.json {
        let mut all =
            serde_json::json!({"volitions_ms": null, "turn_ms": null, "sum_of_squares": null, "evaluator": "outward"});
        for (name, figure, _) in figures {
            all[name] = figure.into();
        }
        return out.value(&all);
    }
    out.table(["measure", "    figure", "what it is"], &figures.map(|(name, figure, what)| row(name, figure, what)))
}

fn bench_turns(choice: &WorldChoice, mut world: World, out: &mut Output) -> Outcome {
    let volitions = median(|| mean(1, || score_afresh(&mut world)))?;
    let mut sum_of_squares = 0.0;
    for character in world.characters() {
        sum_of_squares +=
            world.volitions(&character.id)?.iter().map(|volition| volition.weight * volition.weight).sum::<f64>();
    }
    let turns = median(|| {
        let mut fresh = world.clone();
        mean(TURNS, || turn(&mut fresh))
    })?;
    let loading = loading(choice)?;
    mean(WARM_UP_STEPS, || world.step())?;
    let step = mean(TIMED_STEPS, || world.step())?;
    super::session::keep(&world, choice)?;
    let evaluator = if is_dense(&world) { "dense" } else { "outward" };
    if out.json {
        return out.value(&serde_json::json!({
            "volitions_ms": volitions, "turn_ms": turns, "step_ms": step, "load_ms": loading,
            "sum_of_squares": sum_of_squares, "evaluator": evaluator,
        }));
    }
    let rows = [
        row("volitions_ms", volitions, &format!("every rule for every pair, from nothing ({evaluator})")),
        row("turn_ms", turns, "one exchange, its triggers, the clock, and all volitions brought up to date"),
        row("step_ms", step, "a whole step with its events, after a warm-up"),
        row("load_ms", loading, LOADING),
    ];
    out.table(["measure", "      time", "what it is"], &rows)
}
