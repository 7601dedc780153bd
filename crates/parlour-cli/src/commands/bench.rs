//! `docs/performance.md` defines what is timed here.

use std::time::{Duration, Instant};

use parlour::World;
use parlour::tools::bench::{is_dense, score_afresh, turn};

use super::load;
use crate::arguments::WorldChoice;
use crate::failure::Outcome;
use crate::files;
use crate::output::Output;

const SAMPLES: usize = 21;
const FEWEST_SAMPLES: usize = 3;
/// Once a measure has taken this long, it makes do with fewer samples.
const PATIENCE: Duration = Duration::from_secs(2);
const TURNS: u32 = 5;
const WARM_UP_STEPS: u32 = 20;
const TIMED_STEPS: u32 = 100;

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
    let (mut world, bundle) = (load(choice)?, files::bundle(&choice.world)?);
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
    let loading = median(|| mean(1, || World::load(&bundle, &choice.options())))?;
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
    let row = |name: &str, time: f64, what: &str| [name.to_owned(), format!("{time:>10.4}"), what.to_owned()];
    let rows = [
        row("volitions_ms", volitions, &format!("every rule for every pair, from nothing ({evaluator})")),
        row("turn_ms", turns, "one exchange, its triggers, the clock, and all volitions brought up to date"),
        row("step_ms", step, "a whole step with its events, after a warm-up"),
        row("load_ms", loading, "reading, checking and compiling the world"),
    ];
    out.table(["measure", "      time", "what it is"], &rows)
}
