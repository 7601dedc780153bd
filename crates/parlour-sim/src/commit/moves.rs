//! Writes to the space. A footstep is no event.

use parlour_core::{CharacterId, Pose};
use parlour_life::Cell;

use super::Commit;

impl Commit<'_> {
    /// Makes room for everyone on the roster to stand somewhere.
    pub fn open_map(&mut self) {
        let facts = &mut self.shared.store.facts;
        self.shared.space.open(&mut facts.surroundings, facts.roster.everyone().len());
    }

    pub fn put_on_map(&mut self, person: CharacterId, pose: Pose, is_bulky: bool) {
        self.shared.space.enter(&mut self.shared.store.facts.surroundings, person, pose, is_bulky);
    }

    pub fn take_off_map(&mut self, person: CharacterId, is_bulky: bool) {
        self.shared.space.leave(&self.shared.store.facts.surroundings, person, is_bulky);
    }

    #[inline]
    pub fn move_to(&mut self, person: CharacterId, cell: Cell, is_bulky: bool) {
        self.shared.space.shift(&mut self.shared.store.facts.surroundings, person, cell, is_bulky);
    }

    pub fn face(&mut self, person: CharacterId, other: CharacterId) {
        let poses = &mut self.shared.store.facts.surroundings.poses;
        let there = poses[other.index()];
        poses[person.index()].face((there.x, there.y));
    }

    pub fn set_asleep(&mut self, person: CharacterId, is_asleep: bool) {
        self.shared.store.facts.surroundings.poses[person.index()].asleep = is_asleep;
    }

    /// The host's word on whom someone senses. With `None`, the map decides again.
    pub fn set_near(&mut self, person: CharacterId, near: Option<Vec<CharacterId>>) {
        let facts = &mut self.shared.store.facts;
        facts.surroundings.reported.remove(&person);
        if let Some(mut near) = near {
            near.retain(|&other| other != person);
            facts.roster.put_in_order(&mut near);
            facts.surroundings.reported.insert(person, near);
        }
    }
}
