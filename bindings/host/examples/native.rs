//! The yardstick for each binding: microseconds a `step` of `village`, and then a `tick`, built as the bindings are.

use std::hint::black_box;
use std::time::Instant;

use parlour::{Error, World};
use parlour_host::{Game, Settings, sample};

const STEPS: u32 = 1000;

fn microseconds(mut step: impl FnMut(&mut World) -> Result<usize, Error>) -> Result<f64, Error> {
    let mut world = Game::open(&sample("village")?, &Settings { seed: 1, ..Settings::default() }, None)?.world;
    let start = Instant::now();
    for _ in 0..STEPS {
        black_box(step(&mut world)?);
    }
    Ok(start.elapsed().as_secs_f64() * 1e6 / f64::from(STEPS))
}

fn main() -> Result<(), Error> {
    let step = microseconds(|world| Ok(world.step()?.len()))?;
    let tick = microseconds(|world| Ok(world.tick()?.map(black_box).count()))?;
    println!("{step} {tick}");
    Ok(())
}
