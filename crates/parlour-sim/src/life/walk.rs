//! Choosing where to go, and getting there.

use parlour_core::{CharacterId, EventId, Pose, Stream};
use parlour_life::crowd::Footing;
use parlour_life::{Cell, Place};
use parlour_model::{Number, Sense};

use super::rhythm::spend;
use super::{Actor, Bound, Going, Hitch, Intention};
use crate::program::Town;
use crate::simulation::Simulation;

/// Cells in a second of play.
const WALKING: f64 = 2.0;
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
const LONG_SEARCH: usize = 1 << 20;
/// Someone who follows another looks again after this many turns.
const CHASE: u32 = 8;

impl Simulation {
    pub(super) fn go(
        &mut self,
        actor @ Actor { town, me, .. }: Actor,
        intention: &mut Intention,
        bound: Bound,
        runs: bool,
    ) -> Going {
        match bound {
            Bound::Place(kind) => self.go_to_place(actor, intention, kind, runs),
            Bound::Other | Bound::Someone => {
                let chosen = || if bound == Bound::Other { intention.whom() } else { self.company_for(actor) };
                let other = intention.progress.partner.or_else(chosen).ok_or(Hitch::NoOne)?;
                intention.progress.partner = Some(other);
                self.go_to_person(actor, intention, other, runs)
            }
            Bound::Away | Bound::Anywhere => {
                let threat = intention.whom().filter(|_| bound == Bound::Away).map(|other| self.pose(other));
                let target =
                    intention.progress.target.or_else(|| self.somewhere(town, me, threat)).ok_or(Hitch::NoPath)?;
                self.walk(actor, intention, target, runs)
            }
        }
    }

    pub(super) fn go_to_place(
        &mut self,
        actor @ Actor { town, me, .. }: Actor,
        intention: &mut Intention,
        kind: usize,
        runs: bool,
    ) -> Going {
        let place = self.resident(me).own[kind];
        if self.resident(me).place == Some(place) {
            return Ok(true);
        } else if intention.progress.target.is_none()
            && !intention.is_order()
            && !self.may_enter(actor, intention, place)?
        {
            return Ok(false);
        }
        let target =
            intention.progress.target.unwrap_or_else(|| self.free_spot(town, place, self.own_stream("spot", me)));
        if !self.walk(actor, intention, target, runs)? || !self.may_enter(actor, intention, place)? {
            return Ok(false);
        }
        self.arrive(actor, Some(place), intention.cause());
        intention.progress = super::Progress {
            left: intention.progress.left,
            partner: intention.progress.partner,
            ..Default::default()
        };
        Ok(true)
    }

    pub(super) fn go_to_person(
        &mut self,
        actor: Actor,
        intention: &mut Intention,
        other: CharacterId,
        runs: bool,
    ) -> Going {
        let there = self.pose(other);
        if !self.is_onstage(other) {
            return Err(Hitch::NoOne);
        } else if self.senses(actor.me, Sense::Nearness, other) {
            self.face(actor.me, other);
            (intention.progress.target, intention.progress.errand) = (None, None);
            intention.progress.path.clear();
            return Ok(true);
        } else if intention.progress.waited.is_multiple_of(CHASE * actor.span) && !self.life.hosted {
            intention.progress.target = None;
        }
        if self.walk(actor, intention, intention.progress.target.unwrap_or((there.x, there.y)), runs)? {
            (intention.progress.target, intention.progress.errand) = (None, None);
            return Ok(self.life.hosted);
        }
        actor.wait(&mut intention.progress)
    }

    /// Someone in sight, by liking and by how their roles relate.
    fn company_for(&self, Actor { program, town, me, .. }: Actor) -> Option<CharacterId> {
        let appeal = |&other: &CharacterId| {
            let related =
                program.vocabulary.role_pairs.iter().filter(|own| self.has(own.0, me) && self.has(own.1, other));
            let whim =
                Number::from_thousandths(self.mix_people(self.own_stream("company", me), [other]).below(500) as i64);
            self.liking(me, other) + related.map(|own| own.2).max().unwrap_or_default() + whim
        };
        let seen = self.sensed_by(me, Sense::Sight).into_iter();
        seen.filter(|&other| !self.pose(other).asleep && !self.has(town.bulky, other)).max_by_key(appeal)
    }

    /// A cell near by, and outside any scene. With a threat, it is the one furthest from where that is heading.
    fn somewhere(&self, town: &Town, me: CharacterId, threat: Option<Pose>) -> Option<Cell> {
        let (here, stream, reach) =
            (self.pose(me), self.own_stream("somewhere", me), if threat.is_some() { FLIGHT } else { WANDER });
        let offset = |stream: Stream| stream.below(2 * reach as usize + 1) as i32 - reach;
        let mut cells: Vec<_> =
            (0..DRAWS).map(|at| (here.x + offset(stream.with(at)), here.y + offset(stream.with(at).with(1)))).collect();
        let own = town.terrain.place_at((here.x, here.y));
        cells.retain(|&cell| {
            cell != (here.x, here.y)
                && town.terrain.is_open(cell)
                && town.terrain.place_at(cell).is_none_or(|place| Some(place) == own)
        });
        if let Some(threat) = threat {
            let ahead = |cells: i32| Pose {
                x: threat.x + cells * i32::from(threat.facing.0),
                y: threat.y + cells * i32::from(threat.facing.1),
                ..threat
            };
            cells.sort_by_key(|&(x, y)| {
                std::cmp::Reverse(
                    [0, 2, 4].map(|cells| ahead(cells).squared_distance(Pose { x, y, ..here })).into_iter().min(),
                )
            });
        }
        cells
            .into_iter()
            .find(|&cell| town.terrain.path((here.x, here.y), cell, SHORT_SEARCH).is_some())
            .or(Some((here.x, here.y)))
    }

    pub(super) fn free_spot(&self, town: &Town, place: Place, stream: Stream) -> Cell {
        let spot = |attempt| town.terrain.spot(place, stream.with(attempt).draw());
        (0..DRAWS).map(spot).find(|&cell| self.crowd.is_free(cell)).unwrap_or_else(|| spot(0))
    }

    fn walk(
        &mut self,
        actor @ Actor { town, me, .. }: Actor,
        intention: &mut Intention,
        target: Cell,
        runs: bool,
    ) -> Going {
        let (terrain, mut here) = (&town.terrain, (self.pose(me).x, self.pose(me).y));
        // The host may have moved them off their path.
        if intention.progress.target.is_none()
            || intention.progress.path.last().is_some_and(|&next| !terrain.can_step(here, next))
        {
            if !self.may_leave(actor, intention, terrain.place_at(target))?
                || !spend(&mut self.quotas.paths, intention.is_order())
            {
                return Ok(false);
            }
            self.effort.paths += 1;
            intention.progress.path = if self.life.hosted {
                Vec::new()
            } else {
                terrain.path(here, target, LONG_SEARCH).ok_or(Hitch::NoPath)?
            };
            intention.progress.target = Some(target);
        }
        if self.life.hosted {
            let is_done = self.ask_host(actor, intention)?;
            (is_done && terrain.place_at(here).is_none_or(|own| terrain.place_at(target) != Some(own)))
                .then(|| self.put_at(actor, target));
            return Ok(is_done);
        }
        let (speed, progress) = (self.number(town.speed, me, CharacterId::NOBODY).to_f64(), &mut intention.progress);
        match (f64::from(STRAIGHT) * f64::from(actor.span) * WALKING * speed * if runs { 2.0 } else { 1.0 }
            / town.clock.steps_a_second.to_f64())
        .ceil() as u32
        {
            0 if !progress.path.is_empty() => return actor.wait(progress),
            pace => progress.stride = progress.stride.saturating_add(pace),
        }
        while let Some(&next) = progress.path.last().filter(|&&next| terrain.can_step(here, next)) {
            let cost = if next.0 != here.0 && next.1 != here.1 { DIAGONAL } else { STRAIGHT };
            if progress.stride < cost {
                break;
            }
            let after = progress.path.len().checked_sub(2).map(|at| progress.path[at]);
            here = match self.crowd.footing(terrain, here, next, after) {
                Footing::Step(cell) => cell,
                // Beside the spot is as good as on it.
                Footing::Blocked { .. } if after.is_none() && terrain.place_at(here) == terrain.place_at(next) => here,
                Footing::Blocked { by_bulk }
                    if progress.blocked < town.clock.seconds(SQUEEZE[usize::from(by_bulk)]) =>
                {
                    (progress.blocked, progress.stride) = (progress.blocked + actor.span, cost);
                    break;
                }
                Footing::Blocked { .. } => next,
            };
            progress.path.pop();
            (progress.blocked, progress.stride) = (0, progress.stride - cost);
            self.put_at(actor, here);
        }
        Ok(progress.path.is_empty())
    }

    pub(super) fn put_at(&mut self, actor @ Actor { town, me, .. }: Actor, (x, y): Cell) {
        let (from, is_bulky) = (self.pose(me), self.resident(me).is_bulky);
        if (from.x, from.y) != (x, y) {
            self.crowd.shift(me, is_bulky, Some((from.x, from.y)), Some((x, y)));
            self.store.facts.surroundings.poses[me.index()] =
                Pose { x, y, facing: ((x - from.x).signum() as i8, (y - from.y).signum() as i8), ..from };
        }
        if self.resident(me).place.is_some_and(|place| town.terrain.place_at((x, y)) != Some(place)) {
            self.arrive(actor, None, None);
        }
    }

    pub(super) fn face(&mut self, me: CharacterId, other: CharacterId) {
        let (there, pose) = (self.pose(other), &mut self.store.facts.surroundings.poses[me.index()]);
        if (there.x, there.y) != (pose.x, pose.y) {
            pose.facing = ((there.x - pose.x).signum() as i8, (there.y - pose.y).signum() as i8);
        }
    }

    /// With no place, they have left the one that they were at.
    pub(super) fn arrive(&mut self, actor: Actor, place: Option<Place>, cause: Option<EventId>) {
        if let Some(left) = std::mem::replace(&mut self.resident(actor.me).place, place) {
            self.release(actor.me, left, |_| true);
            self.resident(actor.me).last_scene = actor.town.scene_at(left);
        }
        self.show_place(actor, cause);
    }

    pub(super) fn show_place(&mut self, actor @ Actor { town, me, .. }: Actor, cause: Option<EventId>) {
        let place = self.resident(me).place;
        for (kind, &fact) in town.at.iter().enumerate() {
            let is_at = place.is_some_and(|place| town.outward_from(place).any(|place| town.kind_of(place) == kind));
            self.mark(actor, fact, is_at.into(), cause);
        }
        for place_scene in &town.scenes {
            let state = place
                .filter(|&place| town.kind_of(place) == place_scene.place)
                .map(|place| self.life.scenes[place.0 as usize].0);
            self.mark(actor, place_scene.within, state.map_or(0, |state| state + 1), cause);
        }
    }

    pub(super) fn count_bulk(&mut self, Actor { town, me, .. }: Actor) {
        let (is_bulky, pose) = (self.has(town.bulky, me), self.pose(me));
        if std::mem::replace(&mut self.resident(me).is_bulky, is_bulky) != is_bulky {
            self.crowd.shift(me, !is_bulky, Some((pose.x, pose.y)), None);
            self.crowd.shift(me, is_bulky, None, Some((pose.x, pose.y)));
        }
    }
}
