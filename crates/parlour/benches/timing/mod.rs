use std::time::Instant;

use parlour::{Error, World};

const SAMPLES: usize = 15;

/// The median microseconds of some work on a fresh fork of each world. They take turns, so that drift falls on all.
pub fn medians<const N: usize>(
    worlds: [&World; N],
    rounds: u32,
    mut work: impl FnMut(&mut World) -> Result<(), Error>,
) -> Result<[f64; N], Error> {
    let mut samples = [(); N].map(|()| Vec::new());
    for at in (0..N).cycle().take(SAMPLES * N) {
        let (mut fork, start) = (worlds[at].fork(), Instant::now());
        (0..rounds).try_for_each(|_| work(&mut fork))?;
        samples[at].push(start.elapsed().as_secs_f64() * 1e6 / f64::from(rounds));
    }
    Ok(samples.map(|mut own| *own.select_nth_unstable_by(SAMPLES / 2, f64::total_cmp).1))
}
