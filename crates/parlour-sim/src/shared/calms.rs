//! What is known to lie ahead of each person, so that their glances cost nothing until something could come of one.
//!
//! It is no part of the game: a world that has lost it all tells the same story.

use parlour_core::{CharacterId, Step};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Calm {
    /// It holds before this step.
    pub until: Step,
    /// As bits, the goals and the duties that could come up meanwhile.
    pub open: u64,
    /// What they are doing keeps them from talking.
    pub is_occupied: bool,
}

/// By id.
#[derive(Clone, Default)]
pub(crate) struct Calms(Vec<Calm>);

impl Calms {
    const OVER: Calm = Calm { until: Step::MIN, open: 0, is_occupied: false };

    #[inline]
    pub fn of(&self, person: CharacterId, now: Step) -> Option<Calm> {
        self.0.get(person.index()).copied().filter(|calm| now < calm.until)
    }

    pub fn begin(&mut self, person: CharacterId, calm: Calm) {
        self.0.resize(self.0.len().max(person.index() + 1), Self::OVER);
        self.0[person.index()] = calm;
    }

    #[inline]
    pub fn end(&mut self, person: CharacterId) {
        if let Some(calm) = self.0.get_mut(person.index()) {
            *calm = Self::OVER;
        }
    }
}
