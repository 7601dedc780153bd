//! Choosing where to go, and getting there.

use std::cmp::Reverse;

use parlour_core::{Cause, CharacterId, EventId, Key, Pose, Stream, Viewpoint};
use parlour_life::crowd::Footing;
use parlour_life::{Cell, Place};
use parlour_model::{Nature, Number, Operation, Sense, Span};
use smallvec::SmallVec;

use super::turn::spend;
use super::{Actor, Going, Hitch, Intention, Life, Progress, Turn, foremost};
use crate::commit::Commit;
use crate::decision::{Candidates, Rank};
use crate::layers::knowledge;
use crate::program::{Destination, Town};
use crate::space;
use crate::view::View;

/// Cells in a second of play.
pub(super) const WALKING: f64 = 2.0;
/// In thousandths of a cell.
const STRAIGHT: u32 = 1000;
const DIAGONAL: u32 = 1414;
/// Seconds of play before someone squeezes past a person, and past something bulky.
const SQUEEZE: [f64; 2] = [0.5, 5.0];
/// How far a wander and a flight go, and how many cells are drawn for them and searched for each.
const WANDER: i32 = 8;
const FLIGHT: i32 = 4;
const DRAWS: u64 = 10;
const SHORT_SEARCH: usize = 200;
pub(super) const LONG_SEARCH: usize = 1 << 20;
/// Someone who follows another looks again after this many turns.
const CHASE: u32 = 8;

pub(super) fn free_spot(view: View, place: Place, stream: Stream) -> Cell {
    let spot = |attempt| view.terrain().spot(place, stream.with(attempt).draw());
    (0..DRAWS).map(spot).find(|&cell| view.space().crowd().is_free(cell)).unwrap_or_else(|| spot(0))
}

/// Brings the facts of where someone is, and of the scene that they are in, up to date.
pub(super) fn show_place(commit: &mut Commit, life: &Life, town: &Town, person: CharacterId, cause: Option<EventId>) {
    let place = life.people[person].place;
    let kind =
        place.map_or(CharacterId::NOBODY, |place| CharacterId::entity(Nature::Place, commit.view().kind_of(place)));
    knowledge::note_stay(commit, person, |stay| (stay.place, stay.spot) = (kind, place.map_or(0, |place| place.0)));
    let terrain = commit.view().terrain();
    let kinds: SmallVec<[_; 4]> =
        place.into_iter().flat_map(|place| terrain.outward_from(place)).map(|place| terrain.kind_of(place)).collect();
    for (kind, &fact) in town.at.iter().enumerate() {
        mark(commit, Key::personal(fact, person), kinds.contains(&kind).into(), cause);
    }
    for scene in &town.scenes {
        let state =
            place.filter(|&place| commit.view().kind_of(place) == scene.place).map(|place| life.scene_at(place).0);
        mark(commit, Key::personal(scene.within, person), state.map_or(0, |state| state + 1), cause);
    }
}

/// Keeps a fact in step with the town. It is no event.
pub(super) fn mark(commit: &mut Commit, key: Key, count: usize, event: Option<EventId>) {
    let value = Number::whole(count as i64);
    if commit.view().facts().value(key).0 != value {
        commit.write(key, Operation::Set(value), event.map_or(Cause::given(Span::NOWHERE), Cause::Event));
    }
}

impl Actor<'_> {
    /// Someone in sight, by liking and by how their roles relate.
    fn companion(self) -> Option<CharacterId> {
        let (view, me, mut candidates) = (self.view, self.me, Candidates::new());
        for other in space::sensed_by(view, me, Sense::Sight) {
            if view.is_asleep(other) || view.has(self.town.bulky, other) {
                continue;
            }
            let pairs = view.program.vocabulary.role_pairs.iter();
            let related = pairs.filter(|&&(mine, theirs, _)| view.has(mine, me) && view.has(theirs, other));
            let closeness = related.map(|&(.., strength)| strength).max().unwrap_or_default();
            let whim =
                Number::from_thousandths(view.mix_people(view.own_stream("company", me), [other]).below(500) as i64);
            candidates.offer(Rank::of(view.liking(me, other) + closeness + whim, 0), other);
        }
        candidates.best().map(|(_, other)| other)
    }

    /// A cell near by, and outside any scene. With a threat, it is the one furthest from where that is heading.
    fn somewhere(self, threat: Option<Pose>) -> Cell {
        let (terrain, pose, stream) =
            (self.view.terrain(), self.view.pose(self.me), self.view.own_stream("somewhere", self.me));
        let (here, reach) = ((pose.x, pose.y), if threat.is_some() { FLIGHT } else { WANDER });
        let offset = |stream: Stream| stream.below(2 * reach as usize + 1) as i32 - reach;
        let mut cells: Vec<_> =
            (0..DRAWS).map(|at| (pose.x + offset(stream.with(at)), pose.y + offset(stream.with(at).with(1)))).collect();
        let is_in_bounds = |cell| terrain.place_at(cell).is_none_or(|place| Some(place) == terrain.place_at(here));
        cells.retain(|&cell| cell != here && terrain.is_open(cell) && is_in_bounds(cell));
        if let Some(threat) = threat {
            let ahead = |cells: i32| Pose {
                x: threat.x + cells * i32::from(threat.facing.0),
                y: threat.y + cells * i32::from(threat.facing.1),
                ..threat
            };
            cells.sort_by_key(|&(x, y)| {
                Reverse([0, 2, 4].map(|cells| ahead(cells).squared_distance(Pose { x, y, ..pose })).into_iter().min())
            });
        }
        cells.into_iter().find(|&cell| terrain.path(here, cell, SHORT_SEARCH).is_some()).unwrap_or(here)
    }
}

impl Turn<'_> {
    pub(super) fn go(&mut self, intention: &mut Intention, destination: Destination, runs: bool) -> Going {
        match destination {
            Destination::Place(kind) => self.go_to_place(intention, kind, runs),
            Destination::Other | Destination::Someone => {
                let chosen =
                    || if destination == Destination::Other { intention.whom() } else { self.actor().companion() };
                let other = intention.progress.partner.or_else(chosen).ok_or(Hitch::NoOne)?;
                intention.progress.partner = Some(other);
                self.go_to_person(intention, other, runs)
            }
            Destination::Away | Destination::Anywhere if self.view().space().is_hosts() => {
                let is_over = self.journey(intention, None, runs)?;
                if is_over {
                    self.reach(None, None);
                }
                Ok(is_over)
            }
            Destination::Away | Destination::Anywhere => {
                let threat =
                    intention.whom().filter(|_| destination == Destination::Away).map(|other| self.view().pose(other));
                let target = intention.progress.target.unwrap_or_else(|| self.actor().somewhere(threat));
                self.walk(intention, target, runs)
            }
        }
    }

    pub(super) fn go_to_place(&mut self, intention: &mut Intention, kind: usize, runs: bool) -> Going {
        let (resident, is_hosts) = (&self.life.people[self.me], self.view().space().is_hosts());
        let place = resident.own[kind];
        if resident.place == Some(place) {
            // The host may have put them there before it reported the move.
            if is_hosts && intention.progress.target.is_some() {
                intention.progress.stop();
            }
            return Ok(true);
        } else if intention.progress.target.is_none() && !intention.is_order() && !self.may_enter(intention, place)? {
            return Ok(false);
        }
        let is_there = if is_hosts {
            self.journey(intention, Some(place), runs)?
        } else {
            let spot = || free_spot(self.view(), place, self.view().own_stream("spot", self.me));
            self.walk(intention, intention.progress.target.unwrap_or_else(spot), runs)?
        };
        if !is_there || !self.may_enter(intention, place)? {
            return Ok(false);
        }
        self.reach(Some(place), intention.cause());
        intention.progress =
            Progress { left: intention.progress.left, partner: intention.progress.partner, ..Progress::default() };
        Ok(true)
    }

    pub(super) fn go_to_person(&mut self, intention: &mut Intention, other: CharacterId, runs: bool) -> Going {
        let (there, hosted) = (self.view().pose(other), self.is_hosted());
        if !self.view().is_onstage(other) {
            return Err(Hitch::NoOne);
        } else if space::senses(self.view(), self.me, Sense::Nearness, other) {
            self.commit.face(self.me, other);
            (intention.progress.target, intention.progress.errand) = (None, None);
            intention.progress.path.clear();
            return Ok(true);
        } else if self.view().space().is_hosts() {
            return self.journey_to(intention, other, runs);
        } else if self.is_coarse {
            // They catch up in the end, wherever the other has got to.
            intention.progress.target = intention.progress.target.map(|_| (there.x, there.y));
            let has_met = self.jump(intention, (there.x, there.y), runs)?;
            if has_met {
                intention.progress.stop();
            }
            return Ok(has_met);
        } else if intention.progress.waited.is_multiple_of(CHASE * self.span) && !hosted {
            intention.progress.target = None;
        }
        if self.walk(intention, intention.progress.target.unwrap_or((there.x, there.y)), runs)? {
            (intention.progress.target, intention.progress.errand) = (None, None);
            return Ok(hosted);
        }
        self.wait(&mut intention.progress)
    }

    fn walk(&mut self, intention: &mut Intention, target: Cell, runs: bool) -> Going {
        if self.is_coarse {
            return self.jump(intention, target, runs);
        }
        let (pose, hosted) = (self.view().pose(self.me), self.life.grounds.hosted);
        let here = (pose.x, pose.y);
        // The host may have moved them off their path.
        let has_strayed =
            intention.progress.path.last().is_some_and(|&next| !self.view().terrain().can_step(here, next));
        if intention.progress.target.is_none() || has_strayed {
            let bound_for = self.view().terrain().place_at(target);
            if !self.may_leave(intention, bound_for)? || !spend(&mut self.life.paths_left, intention.is_order()) {
                return Ok(false);
            }
            self.life.paths_found += 1;
            intention.progress.path = if !self.view().terrain().is_open(target) {
                return Err(Hitch::NoPath);
            } else if hosted {
                Vec::new()
            } else {
                self.view().terrain().path(here, target, LONG_SEARCH).ok_or(Hitch::NoPath)?
            };
            intention.progress.target = Some(target);
        }
        if !hosted {
            match self.pace(runs) {
                0 if !intention.progress.path.is_empty() => return self.wait(&mut intention.progress),
                pace => self.follow_path(&mut intention.progress, here, pace),
            }
            return Ok(intention.progress.path.is_empty());
        }
        let (is_done, terrain) = (self.ask_host(intention)?, self.view().terrain());
        if is_done && terrain.place_at(here).is_none_or(|place| terrain.place_at(target) != Some(place)) {
            self.put_at(target);
        }
        Ok(is_done)
    }

    /// Plays the turn of someone who is between places, unless it could end their walk. It says whether it did.
    pub(super) fn keep_walking(&mut self, runs: bool) -> bool {
        let (pose, resident, pace) = (self.view().pose(self.me), &self.life.people[self.me], self.pace(runs));
        let is_plain = resident.place.is_none() && !self.life.grounds.hosted && !self.is_coarse && pace > 0;
        let Some(first) = foremost(&resident.intentions).filter(|_| is_plain) else { return false };
        let Progress { target, path, stride, .. } = &resident.intentions[first].progress;
        let is_far_from_over = target.is_some() && ((stride.saturating_add(pace) / STRAIGHT) as usize) < path.len();
        if !is_far_from_over || !self.view().terrain().can_step((pose.x, pose.y), path[path.len() - 1]) {
            return false;
        }
        let mut progress = std::mem::take(&mut self.resident().intentions[first].progress);
        self.follow_path(&mut progress, (pose.x, pose.y), pace);
        self.resident().intentions[first].progress = progress;
        true
    }

    /// The thousandths of a cell that they go in this turn.
    fn pace(&self, runs: bool) -> u32 {
        let (facts, kind) = (self.view().facts(), self.town.speed);
        // In most worlds nobody has a speed of their own, and then nobody's facts need be fetched.
        let speed = match facts.holder_count(kind) {
            0 => facts.kind(kind).usually.0.to_f64(),
            _ => self.view().score(kind, self.me),
        };
        let pace = f64::from(STRAIGHT) * f64::from(self.span) * WALKING * speed * if runs { 2.0 } else { 1.0 };
        (pace / self.town.clock.steps_a_second.to_f64()).ceil() as u32
    }

    fn follow_path(&mut self, progress: &mut Progress, mut here: Cell, pace: u32) {
        let clock = self.town.clock;
        progress.stride = progress.stride.saturating_add(pace);
        while let (Some(&next), space) = (progress.path.last(), self.view().space()) {
            let (terrain, cost) =
                (space.terrain(), if next.0 != here.0 && next.1 != here.1 { DIAGONAL } else { STRAIGHT });
            if progress.stride < cost || !terrain.can_step(here, next) {
                break;
            }
            let after = progress.path.len().checked_sub(2).map(|at| progress.path[at]);
            here = match space.crowd().footing(terrain, here, next, after) {
                Footing::Step(cell) => cell,
                // Beside the spot is as good as on it.
                Footing::Blocked { .. } if after.is_none() && terrain.place_at(here) == terrain.place_at(next) => here,
                Footing::Blocked { by_bulk } if progress.blocked < clock.seconds(SQUEEZE[usize::from(by_bulk)]) => {
                    (progress.blocked, progress.stride) = (progress.blocked + self.span, cost);
                    break;
                }
                Footing::Blocked { .. } => next,
            };
            progress.path.pop();
            (progress.blocked, progress.stride) = (0, progress.stride - cost);
            self.put_at(here);
        }
    }

    pub(super) fn put_at(&mut self, cell: Cell) {
        let resident = &self.life.people[self.me];
        self.commit.move_to(self.me, cell, resident.is_bulky);
        if resident.place.is_some_and(|place| self.view().terrain().place_at(cell) != Some(place)) {
            self.reach(None, None);
        }
    }

    /// With no place, they have left the one that they were at.
    pub(super) fn reach(&mut self, place: Option<Place>, cause: Option<EventId>) {
        if let Some(left) = std::mem::replace(&mut self.resident().place, place) {
            self.life.release(self.me, left, |_| true);
            self.resident().last_scene = self.view().scene_at(left);
        }
        self.join_room(place);
        show_place(&mut self.commit, self.life, self.town, self.me, cause);
    }

    pub(super) fn count_bulk(&mut self) {
        let (is_bulky, pose) = (self.view().has(self.town.bulky, self.me), self.view().pose(self.me));
        if std::mem::replace(&mut self.resident().is_bulky, is_bulky) != is_bulky {
            self.commit.take_off_map(self.me, !is_bulky);
            self.commit.put_on_map(self.me, pose, is_bulky);
        }
    }
}
