//! Plays 200 years of `parish`, and compares memory and time in the last twenty with those in the years 41 to 60.

use std::time::Instant;

use parlour::{Error, Options, World, samples};

use crate::HEAP;

const YEARS: u32 = 200;
/// By the first of these, everyone has a lifetime's memories.
const WINDOWS: [std::ops::Range<usize>; 2] = [40..60, 180..200];
const MOST_GROWTH: f64 = 1.2;

pub fn run() -> Result<(), Error> {
    let mut world = World::load(&samples::bundle("parish").unwrap_or_default(), &Options::new())?;
    let (mut heap, mut seconds, mut last) = (Vec::new(), Vec::new(), Instant::now());
    let history = world.play_history_watched(YEARS, |_| {
        heap.push(HEAP.current_usage() as f64 / 1e6);
        seconds.push(std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64());
    })?;
    let living = Vec::from_iter(history.years.iter().map(|year| year.living as f64));
    println!("| years | living | heap MB | ms a year |");
    let means = WINDOWS.map(|years| {
        let [living, heap, seconds] =
            [&living, &heap, &seconds].map(|all| all[years.clone()].iter().sum::<f64>() / years.len() as f64);
        println!("| {} to {} | {living:.0} | {heap:.1} | {:.0} |", years.start + 1, years.end, 1e3 * seconds);
        [heap, seconds]
    });
    let [memory, time] = [0, 1].map(|figure| means[1][figure] / means[0][figure]);
    println!("growth: memory {memory:.2}, time {time:.2}; the target for memory is {MOST_GROWTH} at most");
    crate::timing::require(memory <= MOST_GROWTH)
}
