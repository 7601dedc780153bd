//! Writes to the space. A footstep is no event.

use parlour_core::{CharacterId, Pose, Room};
use parlour_life::Cell;
use parlour_model::{Tenant, Tile};

use super::Commit;
use crate::space::Space;

impl Commit<'_> {
    /// Makes room for everyone on the roster to stand somewhere.
    pub fn open_map(&mut self) {
        let facts = &mut self.shared.store.facts;
        self.shared.space.open(&mut facts.surroundings, facts.roster.everyone().len());
    }

    /// Nobody is anywhere in the new one.
    pub fn replace_space(&mut self, space: Space) {
        let surroundings = &mut self.shared.store.facts.surroundings;
        (surroundings.space, surroundings.poses) = (None, Vec::new());
        self.shared.space = space;
        if self.shared.space.is_hosts() {
            self.open_map();
        }
    }

    pub fn alter_space<T>(&mut self, work: impl FnOnce(&mut Space) -> T) -> T {
        self.shared.space.alter(&mut self.shared.store.facts.surroundings, work)
    }

    pub fn build(&mut self, tiles: impl IntoIterator<Item = (Cell, Tile)>) {
        self.alter_space(|space| {
            for (cell, tile) in tiles {
                space.terrain_mut().build(cell, tile);
            }
        });
    }

    /// In the host's space, someone starts beside another, and shares the places of their household.
    pub fn move_in_with(&mut self, newcomer: CharacterId, host: CharacterId) {
        let there = self.view().pose(host);
        self.put_in(newcomer, there.room, (there.x, there.y));
        let places = &self.program.model.life.places;
        for place in self.shared.space.given_to(host).to_vec() {
            if matches!(places[self.view().kind_of(place)].tenant, Some(Tenant::Household)) {
                self.shared.space.give(newcomer, place);
            }
        }
    }

    /// In the host's space.
    pub fn put_in(&mut self, person: CharacterId, room: Room, cell: Cell) {
        self.shared.space.put(&mut self.shared.store.facts.surroundings, person, room, cell);
    }

    pub fn put_on_map(&mut self, person: CharacterId, pose: Pose, is_bulky: bool) {
        self.shared.space.enter(&mut self.shared.store.facts.surroundings, person, pose, is_bulky);
    }

    pub fn take_off_map(&mut self, person: CharacterId, is_bulky: bool) {
        self.shared.space.leave(&mut self.shared.store.facts.surroundings, person, is_bulky);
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
        crate::layers::knowledge::note_stay(self, person, |stay| stay.is_asleep = is_asleep);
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
