//! A town of more than 1,024 people. Its work is spread evenly over the steps, and it keeps less of its past.

mod forget;
mod threads;

pub(crate) use self::threads::map_on_threads;
use crate::decide::LARGEST_ROOM;
use crate::simulation::Simulation;

/// What a town has done since it was loaded. It is no part of the game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Times that someone who is awake has weighed their goals.
    pub decisions: u64,
    pub paths: u64,
}

impl Simulation {
    pub fn is_city(&self) -> bool {
        self.program.town.is_some() && self.cast_count() > LARGEST_ROOM
    }
}
