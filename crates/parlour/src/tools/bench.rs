//! The pieces of work that a benchmark times. The library has no clock of its own.

use crate::{Error, World};

/// Evaluates every rule for every pair, keeping no score or join from before.
pub fn score_afresh(world: &mut World) -> Result<(), Error> {
    let scored = world.simulation.score_everyone(true);
    world.checked(scored)
}

/// Decides on an exchange and plays it, with its triggers and the clock, and brings all volitions up to date.
pub fn turn(world: &mut World) -> Result<(), Error> {
    let played = world.simulation.step().and_then(|_| world.simulation.score_everyone(false));
    world.checked(played)
}

/// Since it was loaded: how often someone awake has weighed their goals, and how many paths have been found.
pub fn decisions_and_paths(world: &World) -> (u64, u64) {
    (world.simulation.glances(), world.simulation.life().paths_found())
}

/// Whether the world keeps totals for every pair, in rows of bits.
pub fn is_dense(world: &World) -> bool {
    world.simulation.is_dense()
}
