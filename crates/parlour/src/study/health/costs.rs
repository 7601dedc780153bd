//! How long each rule takes, by the host's clock.

use std::time::Duration;

use parlour_rules::{Binding, Reader};
use parlour_sim::Simulation;

use super::Cost;
use super::probes::{Feeler, Probe, Sort};
use crate::World;

const TIMED_PEOPLE: usize = 4;
const LISTED: usize = 10;

/// Adds each probe's seconds for one character. The quicker of two tries counts, as the machine may be busy.
pub(super) fn take(
    simulation: &Simulation,
    probes: &[Probe],
    feelers: &[Feeler],
    clock: &dyn Fn() -> Duration,
    seconds: &mut [f64],
) {
    let cast: Vec<_> = simulation.view().cast().collect();
    let people: Vec<_> = (0..TIMED_PEOPLE.min(cast.len()))
        .map(|at| cast[(at + simulation.view().now() as usize) % cast.len()])
        .collect();
    let alone: Vec<_> = people.iter().map(|&own| Binding::of([own])).collect();
    let with = |&me: &_| {
        simulation
            .decider()
            .company(me)
            .into_iter()
            .filter(move |&own| own != me)
            .map(move |own| Binding::of([me, own]))
    };
    let pairs: Vec<_> = people.iter().flat_map(with).collect();
    for ((probe, feeler), seconds) in probes.iter().zip(feelers).zip(seconds) {
        // These are asked only of the one move that is made.
        if matches!(
            probe.sort,
            Sort::Way | Sort::Outcome { .. } | Sort::Plan | Sort::Action | Sort::Story | Sort::Reply | Sort::Scheme
        ) {
            continue;
        }
        let time = || {
            let (reader, start) = (Reader::new(simulation.view().facts()), clock());
            for given in if probe.roles.len() > 1 { &pairs } else { &alone } {
                reader.each(&feeler.whole, given, |found| _ = std::hint::black_box(found));
            }
            clock().saturating_sub(start)
        };
        *seconds += time().min(time()).as_secs_f64() / people.len().max(1) as f64;
    }
}

pub(super) fn dearest(world: &World, probes: &[Probe], seconds: &[f64], readings: usize) -> Vec<Cost> {
    let (total, mut ranked): (f64, Vec<_>) =
        (seconds.iter().sum(), probes.iter().zip(seconds).filter(|own| *own.1 > 0.0).collect());
    ranked.sort_by(|a, b| b.1.total_cmp(a.1));
    let cost = |(probe, seconds): (&Probe, &f64)| Cost {
        id: probe.id.clone(),
        text: probe.title.clone(),
        microseconds: 1e6 * seconds / readings.max(1) as f64,
        share: seconds / total,
        source: world.source(probe.span),
    };
    ranked.into_iter().take(LISTED).map(cost).collect()
}
