//! What the two programs of benchmarks share. They are two, and not one for each benchmark, since each takes minutes to link.

use std::process::ExitCode;
use std::time::Instant;

use parlour::{Error, World};

const SAMPLES: usize = 15;

pub type Benchmark = fn() -> Result<(), Error>;

/// Runs those that are named after `--`, or else all. One that fails does not stop the rest.
pub fn run_named(all: &[(&str, Benchmark)]) -> ExitCode {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let names = Vec::from_iter(all.iter().map(|(name, _)| *name));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no benchmark named {unknown}; there are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    let mut verdict = ExitCode::SUCCESS;
    for (name, benchmark) in all {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            println!("# {name}");
            if let Err(error) = benchmark() {
                eprintln!("{name}: {error}");
                verdict = ExitCode::FAILURE;
            }
        }
    }
    verdict
}

pub fn require(is_target_met: bool) -> Result<(), Error> {
    if is_target_met { Ok(()) } else { Err(Error::Request("it misses its target".to_owned())) }
}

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
