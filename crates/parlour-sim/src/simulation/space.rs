//! What each part does as the host changes the space, or says where people are in it.

use parlour_core::{Area, CharacterId, Room};
use parlour_life::{AddedPlace, Cell, Place};
use parlour_model::{Problem, Tile};

use super::{Simulation, commit};
use crate::space::{Location, Space};

/// Someone on whose cell a wall is built steps aside by so many cells at most.
const FURTHEST_ASIDE: i32 = 16;

impl Simulation {
    /// Hands the space to the host for good. Everyone starts again from nowhere.
    pub fn take_space(&mut self) -> Result<(), Problem> {
        if self.view().space().is_hosts() {
            return Ok(());
        }
        let cast = self.view().roster().cast().to_vec();
        for &person in &cast {
            self.with_turn(person, |turn| turn.begin_again());
        }
        self.commit().replace_space(Space::of_host());
        self.area("");
        self.life.unsettle();
        self.life.arrive(&mut commit!(self), &mut self.learning, &cast, None);
        self.commit().finish()
    }

    /// An area of the host's space, which is added if it is new.
    pub fn area(&mut self, name: &str) -> Area {
        if let Some(area) = self.view().space().area_named(name) {
            return area;
        }
        let kinds = self.program.town.as_ref().map_or(0, |town| town.at.len());
        let area = self.commit().alter_space(|space| {
            let area = space.add_area(name);
            space.furnish(area, kinds);
            area
        });
        self.life.stock_up(commit!(self).view());
        area
    }

    /// The cell must be open ground.
    pub fn place(&mut self, person: CharacterId, cell: Cell) -> Result<(), Problem> {
        self.with_turn(person, |turn| turn.be_placed(cell));
        self.commit().finish()
    }

    /// On a map, each cell must be open ground.
    pub fn locate(&mut self, all: impl IntoIterator<Item = (CharacterId, Location)>) -> Result<(), Problem> {
        for (person, location) in all {
            let (pose, place) = (self.view().pose(person), self.life.resident(person).place);
            if location.room == Room::Map {
                if (pose.x, pose.y) != location.cell {
                    self.with_turn(person, |turn| turn.be_placed(location.cell));
                }
            } else if self.program.town.is_some() && (pose.room.area(), place) != (location.room.area(), location.place)
            {
                self.with_turn(person, |turn| turn.be_located(location));
            } else {
                self.commit().put_in(person, location.room, location.cell);
            }
        }
        self.commit().finish()
    }

    /// Changes cells of the map. It is refused, with who is in the way, if someone could not step aside.
    pub fn build(&mut self, cells: &[Cell], tile: Tile) -> Result<Result<(), Problem>, CharacterId> {
        let before: Vec<_> = cells.iter().map(|&cell| (cell, self.view().terrain().tile(cell))).collect();
        self.commit().build(cells.iter().map(|&cell| (cell, tile)));
        let (view, mut moves) = (self.view(), Vec::new());
        for person in view.cast().filter(|_| tile != Tile::Ground) {
            let pose = view.pose(person);
            if !view.terrain().is_open((pose.x, pose.y)) {
                moves.push((person, view.terrain().open_near((pose.x, pose.y), FURTHEST_ASIDE)));
            }
        }
        if let Some(&(trapped, _)) = moves.iter().find(|(_, aside)| aside.is_none()) {
            self.commit().build(before);
            return Err(trapped);
        }
        for (person, aside) in moves {
            if let Some(aside) = aside {
                self.with_turn(person, |turn| turn.be_placed(aside));
            }
        }
        if tile != Tile::Ground {
            self.life.drop_blocked_paths(commit!(self).view());
        }
        Ok(self.commit().finish())
    }

    /// One of a kind that has tenants is nobody's until it is given to them.
    pub fn add_place(&mut self, added: AddedPlace) -> Result<(), Problem> {
        let is_for_anyone = self.program.model.life.places[added.kind].tenant.is_none();
        let place = self.commit().alter_space(|space| space.add_place(added, is_for_anyone));
        self.life.stock_up(commit!(self).view());
        if is_for_anyone {
            for person in self.life.drawn_to(self.view(), place) {
                self.with_turn(person, |turn| turn.take_place(place));
            }
        }
        self.commit().finish()
    }

    /// It is then their own place of its kind. In the host's space, that is so while they are in its area.
    pub fn give_place(&mut self, place: Place, people: &[CharacterId]) -> Result<(), Problem> {
        for &person in people {
            self.commit().alter_space(|space| space.give(person, place));
            let view = self.view();
            if view.space().area_of(place).is_none_or(|area| area == view.pose(person).room.area().unwrap_or_default())
            {
                self.with_turn(person, |turn| turn.take_place(place));
            }
        }
        self.commit().finish()
    }
}
