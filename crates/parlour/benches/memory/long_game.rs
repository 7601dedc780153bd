//! Plays `prom` for a million steps, and compares memory and time at the end with those at a tenth of the way.

use std::time::Instant;

use parlour::{Error, Options, World, samples};

use crate::HEAP;

const MARKS: [i64; 2] = [100_000, 1_000_000];
/// Memory is the mean over this many steps before a mark, which spans many rounds of forgetting.
const WINDOW: i64 = 10_000;
const ROUNDS: usize = 7;
const STEPS_A_ROUND: u32 = 3000;
const MOST_GROWTH: f64 = 1.2;

fn milliseconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn run() -> Result<(), Error> {
    let (files, options) = (samples::bundle("prom").unwrap_or_default(), Options::new());
    let (mut world, mut saves, mut memory) = (World::load(&files, &options)?, Vec::<Vec<u8>>::new(), Vec::new());
    for mark in MARKS {
        let (mut bytes, held) = (0, saves.iter().map(Vec::capacity).sum::<usize>());
        while world.now() < mark {
            world.step()?;
            bytes += if world.now() > mark - WINDOW { HEAP.current_usage() - held } else { 0 };
        }
        memory.push(bytes as f64 / WINDOW as f64 / 1e6);
        saves.push(world.save());
    }
    // The two moments are timed in turn from their saves, since a shared machine drifts over the minutes between them.
    let mut games =
        saves.iter().map(|save| Ok(World::restore(&files, &options, save)?.0)).collect::<Result<Vec<_>, Error>>()?;
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..2 * ROUNDS {
        let (played, time) = milliseconds(|| (0..STEPS_A_ROUND).try_for_each(|_| games[round % 2].step().map(drop)));
        played?;
        times[round % 2].push(time / f64::from(STEPS_A_ROUND));
    }
    let time_growth = median(times[0].iter().zip(&times[1]).map(|(early, late)| late / early).collect());
    println!("| steps | heap MB | step_ms | save MB | save ms | restore ms | fork ms |");
    for (at, times) in times.into_iter().enumerate() {
        let (saving, forking) = (milliseconds(|| games[at].save()).1, milliseconds(|| games[at].fork()).1);
        let restoring = milliseconds(|| World::restore(&files, &options, &saves[at])).1;
        let (step, size) = (median(times), saves[at].len() as f64 / 1e6);
        println!(
            "| {} | {:.1} | {step:.3} | {size:.1} | {saving:.0} | {restoring:.0} | {forking:.1} |",
            MARKS[at], memory[at]
        );
    }
    let memory_growth = memory[1] / memory[0];
    println!("growth: memory {memory_growth:.2}, time {time_growth:.2}; the target is {MOST_GROWTH} at most");
    crate::timing::require(memory_growth.max(time_growth) <= MOST_GROWTH)
}
