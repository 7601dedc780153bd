//! The cost of a step of `uruk` at equal density, with 300 people and with 3,000, over a whole day.
//!
//! Ten separate cities of 300 hold as much memory as one of 3,000, which tells the cost of the cache from that of the design.

use std::time::{Duration, Instant};

use parlour::{Options, World, samples};

/// How many cities, and of what size.
const CASES: [(u64, usize); 3] = [(1, 300), (1, 3000), (10, 300)];
/// The cases take turns of so many steps, so that the machine's drift falls on all.
const TURN: u32 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bundle = samples::bundle("uruk").ok_or("there is no such sample")?;
    let load = |&(count, size): &(u64, usize)| {
        (1..=count).map(|seed| World::load(&bundle, &Options::new().seed(seed).cast(size))).collect()
    };
    let mut cases: Vec<Vec<World>> = CASES.iter().map(load).collect::<Result<_, _>>()?;
    let (day, mut spent) =
        (cases[0][0].time().ok_or("the city has no clock")?.steps_a_day, [Duration::ZERO; CASES.len()]);
    for _ in 0..day / TURN {
        for (cities, spent) in cases.iter_mut().zip(&mut spent) {
            let start = Instant::now();
            (0..TURN).try_for_each(|_| cities.iter_mut().try_for_each(|city| city.step().map(drop)))?;
            *spent += start.elapsed();
        }
    }
    println!("| cities | a step of all, ms | against one of 300 |");
    for ((count, size), own) in CASES.iter().zip(spent) {
        println!(
            "| {count} of {size} | {:.2} | {:.1} |",
            own.as_secs_f64() * 1e3 / f64::from(day),
            own.div_duration_f64(spent[0])
        );
    }
    Ok(())
}
