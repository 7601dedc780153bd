//! The yardstick for each binding's overhead: microseconds a step of `village`, built as the bindings are.

use std::time::Instant;

use parlour_host::{Settings, open, sample};

const STEPS: u32 = 1000;

fn main() -> Result<(), parlour::Error> {
    let (mut world, _) = open(&sample("village")?, &Settings { seed: 1, ..Settings::default() }, None)?;
    let start = Instant::now();
    (0..STEPS).try_for_each(|_| world.step().map(drop))?;
    println!("{}", start.elapsed().as_secs_f64() * 1e6 / f64::from(STEPS));
    Ok(())
}
