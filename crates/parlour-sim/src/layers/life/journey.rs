//! Moves that are not walked cell by cell: those of people who live coarsely, and those in the host's space.

use parlour_core::{CharacterId, Room};
use parlour_life::{Cell, Place};
use parlour_model::Sense;

use super::walk::{LONG_SEARCH, WALKING};
use super::{Going, Hitch, Intention, Progress, Turn};
use crate::space::{self, Location};

/// Minutes that any move takes in the host's space, unless the host makes it.
const JOURNEY: f64 = 10.0;
/// How much longer a path tends to be than the straight line.
const WINDING: f64 = 1.25;

impl Turn<'_> {
    /// Whether the host makes their moves and carries out their actions.
    pub(super) fn is_hosted(&self) -> bool {
        self.life.grounds.hosted && !self.is_coarse
    }

    /// Spends this turn's time on a move that takes some steps at the usual speed, and says whether it is over.
    fn travel(&mut self, progress: &mut Progress, steps: f64, runs: bool) -> Going {
        let speed = self.view().score(self.town.speed, self.me) * if runs { 2.0 } else { 1.0 };
        if speed <= 0.0 {
            return self.wait(progress);
        }
        let left = ((steps / speed).ceil() as u32).saturating_sub(progress.stride);
        progress.stride = progress.stride.saturating_add(self.span);
        let is_over = left <= self.span;
        self.use_time(left);
        Ok(is_over)
    }

    /// They stay where they are for as long as the walk would take, and then are there.
    pub(super) fn jump(&mut self, intention: &mut Intention, target: Cell, runs: bool) -> Going {
        let (pose, terrain) = (self.view().pose(self.me), self.view().terrain());
        if intention.progress.target.is_none() {
            if !terrain.is_open(target) {
                return Err(Hitch::NoPath);
            } else if !self.may_leave(intention, terrain.place_at(target))? {
                return Ok(false);
            }
            intention.progress.target = Some(target);
        }
        let cells =
            WINDING * (pose.squared_distance(parlour_core::Pose { x: target.0, y: target.1, ..pose }) as f64).sqrt();
        let steps = cells / WALKING * self.town.clock.steps_a_second.to_f64();
        if !self.travel(&mut intention.progress, steps, runs)? {
            return Ok(false);
        }
        // Every place on the map as it was drawn can be reached.
        if !self.view().terrain().is_as_drawn() {
            self.life.paths_found += 1;
            self.view().terrain().path((pose.x, pose.y), target, LONG_SEARCH).ok_or(Hitch::NoPath)?;
        }
        intention.progress.stride = 0;
        self.put_at(target);
        Ok(true)
    }

    /// In the host's space: the move to a place, or with none to the open. It says whether they have got there.
    pub(super) fn journey(&mut self, intention: &mut Intention, bound_for: Option<Place>, runs: bool) -> Going {
        if intention.progress.target.is_none() {
            if !self.may_leave(intention, bound_for)? {
                return Ok(false);
            }
            // There is no cell to go to, but this is how anyone knows that they are on their way.
            intention.progress.target = Some((0, 0));
            if !self.is_hosted() {
                self.reach(None, None);
            }
        }
        if self.is_hosted() {
            return self.ask_host(intention);
        }
        self.travel(&mut intention.progress, self.town.clock.minutes(JOURNEY).into(), runs)
    }

    /// In the host's space. The engine takes nobody to another area, and only the host can close a gap between coordinates.
    pub(super) fn journey_to(&mut self, intention: &mut Intention, other: CharacterId, runs: bool) -> Going {
        let (here, there) = (self.view().pose(self.me).room, self.view().pose(other).room);
        let place = self.life.people[other].place;
        if here.area() != there.area() {
            return Err(Hitch::NoOne);
        } else if !self.journey(intention, place, runs)? {
            return self.wait(&mut intention.progress);
        } else if !self.is_hosted() && !self.may_enter_if_any(intention, place)? {
            return Ok(false);
        } else if !self.is_hosted() {
            self.reach(place, intention.cause());
            if !self.is_coarse && !space::senses(self.view(), self.me, Sense::Nearness, other) {
                return Err(Hitch::NoOne);
            }
        }
        intention.progress.stop();
        Ok(true)
    }

    fn may_enter_if_any(&mut self, intention: &mut Intention, place: Option<Place>) -> Going {
        place.map_or(Ok(true), |place| self.may_enter(intention, place))
    }

    /// In the host's space, they are now with whoever else is at their place. The host's coordinates and groups stand,
    /// unless they are far off.
    pub(super) fn join_room(&mut self, place: Option<Place>) {
        let room = self.view().pose(self.me).room;
        if let Some(area) = room.area()
            && (self.is_coarse || matches!(room, Room::Open(_) | Room::Place(..)))
        {
            self.commit.put_in(self.me, place.map_or(Room::Open(area), |place| Room::Place(area, place.0)), (0, 0));
        }
    }

    /// The host says where they are in its space. In another area, what they were about begins again there.
    pub fn be_located(&mut self, Location { room, cell, place }: Location) {
        let has_travelled = self.view().pose(self.me).room.area() != room.area();
        if has_travelled {
            self.begin_again();
        }
        if self.resident().place != place {
            self.reach(place, None);
        }
        self.commit.put_in(self.me, room, cell);
        if has_travelled {
            self.take_own_places();
        }
    }
}
