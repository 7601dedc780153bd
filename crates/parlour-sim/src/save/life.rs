//! A town in a save. What still makes sense after an edit is kept, and people decide the rest afresh.

use parlour_core::{ByPerson, CharacterId, Pose, Stream};
use parlour_life::{Cell, Place, Terrain};
use parlour_model::stable_hash;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use super::v1::{self, Frozen};
use super::{Fate, Migration};
use crate::layers::knowledge::{Finding, findings};
use crate::layers::learning::Episode;
use crate::layers::life::{Grounds, Hold, Intention, Item, Lessons, Life, Resident};
use crate::program::{Destination, PlanStep, Program, Town};
use crate::schedule::Schedule;
use crate::shared::Shared;
use crate::view::View;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTown {
    pub copies: u32,
    /// Digests of the map, and of all else that the numbers in `life` stand for.
    map: u64,
    ways: u64,
    /// The steps in a day, and the minute of step 0.
    pub clock: (u32, u32),
    objects: Vec<String>,
    poses: Vec<v1::Pose>,
    reported: Vec<(v1::Id, Vec<v1::Id>)>,
    life: v1::Life,
}

impl SavedTown {
    pub fn convert(&mut self, conversion: &Conversion) {
        for (_, since) in &mut self.life.scenes {
            conversion.moment(since);
        }
        for resident in &mut self.life.people {
            let moments = (resident.findings.iter_mut().map(|finding| &mut finding.step))
                .chain(resident.rests.iter_mut().map(|(until, _)| until))
                .chain(resident.duties.iter_mut().filter_map(|duty| duty.due.as_mut()))
                .chain(resident.conversation.iter_mut().map(|conversation| &mut conversation.since))
                .chain([&mut resident.talks_at]);
            for step in moments {
                conversion.moment(step);
            }
            for v1::Intention { since, frames, progress, .. } in &mut resident.intentions {
                conversion.moment(since);
                for steps in progress.left.iter_mut().chain([&mut progress.waited]) {
                    conversion.length(steps);
                }
                for leg in frames.iter_mut().flat_map(|frame| &mut frame.steps) {
                    if let v1::Leg::Wait(steps) = leg {
                        conversion.length(steps);
                    }
                }
            }
        }
    }
}

fn digests(Program { model, precepts, .. }: &Program, terrain: &Terrain) -> [u64; 2] {
    let (life, mix) = (&model.life, |mixed: Stream, part: u64| mixed.with(part));
    let map = life.map.iter().filter(|_| !terrain.is_hosts()).flat_map(|map| {
        let patches = map
            .patches
            .iter()
            .flat_map(|own| own.cells.iter().map(|&cell| cell.into()).chain([stable_hash(&own.kind.text)]));
        map.tiles.iter().map(|&tile| tile as u64).chain(patches).chain([map.width.into(), terrain.copies().into()])
    });
    let map = map.chain(life.places.iter().map(|own| stable_hash(&own.name.text))).fold(Stream::default(), mix);
    let names = life
        .objects
        .iter()
        .map(|own| &own.name)
        .chain(life.actions.iter().flat_map(|own| own.roles.iter().chain([&own.name])));
    let names = names.chain(life.goals.iter().flat_map(|own| own.roles.iter().chain([&own.name])));
    let names =
        names.chain(model.institution.scenes.iter().flat_map(|own| own.states.iter().chain([&own.name, &own.place])));
    let norms = precepts.iter().map(|own| own.goal.map_or(0, |goal| goal as u64 + 1));
    [map.draw(), names.map(|name| stable_hash(&name.text)).chain(norms).fold(map, mix).draw()]
}

impl SavedTown {
    pub fn of(view: View, life: &Life, schedule: &Schedule) -> Option<Self> {
        let (town, surroundings) = (view.program.town.as_ref()?, &view.facts().surroundings);
        let resident = |person| {
            let (pace, found) = (schedule.pace(person), findings(view, person).iter().map(Frozen::freeze).collect());
            if pace.skipped == 0 {
                return v1::Resident::freeze(life.resident(person), pace.is_far, found);
            }
            let mut resident = life.resident(person).clone();
            resident.catch_up(pace.skipped);
            v1::Resident::freeze(&resident, pace.is_far, found)
        };
        let ([map, ways], Grounds { stocks, scenes, hosted, errands_given }) =
            (digests(view.program, view.terrain()), life.grounds());
        Some(Self {
            copies: view.terrain().copies(),
            map,
            ways,
            clock: (town.clock.steps_a_day, town.clock.start),
            objects: view.program.model.life.objects.iter().map(|object| object.name.text.clone()).collect(),
            poses: Frozen::freeze(&surroundings.poses),
            reported: Frozen::freeze(&Vec::from_iter(surroundings.reported.clone())),
            life: v1::Life {
                people: view.roster().everyone().map(resident).collect(),
                stocks: Frozen::freeze(stocks),
                scenes: scenes.clone(),
                hosted: *hosted,
                errands_given: *errands_given,
            },
        })
    }
}

const SENSELESS: &str = "its town does not fit its map";

/// In the host's space, anyone can stand anywhere.
fn is_open(terrain: &Terrain, cell: Cell) -> bool {
    terrain.is_hosts() || terrain.is_open(cell)
}

impl Restorer<'_> {
    pub(super) fn has_same_map(&self, terrain: &Terrain) -> bool {
        let saved = self.snapshot.town.as_ref().filter(|_| self.program.town.is_some());
        saved.is_some_and(|saved| saved.map == digests(self.program, terrain)[0])
    }

    /// It also gives people their poses, their findings and their paces.
    pub fn town(
        &self,
        shared: &mut Shared,
        schedule: &mut Schedule,
        lessons: Lessons,
        migration: &mut Migration,
    ) -> Checked<Life> {
        let Some((town, saved)) = self.program.town.as_ref().zip(self.snapshot.town.as_ref()) else {
            return Ok(Life::resume(ByPerson::default(), Grounds::default(), lessons));
        };
        let terrain = shared.space.terrain();
        let [map, ways] = digests(self.program, terrain);
        let (same_map, same_ways) = (map == saved.map, map == saved.map && ways == saved.ways);
        if saved.clock.0 != town.clock.steps_a_day {
            let detail = "has another number of steps in a day, so steps are converted to keep the time";
            migration.note(Fate::Adjusted, "layer", "life", detail, 0);
        }
        if saved.clock.1 != town.clock.start {
            let detail = "starts its first day at another time, so every time of day has moved by as much";
            migration.note(Fate::Adjusted, "layer", "life", detail, 0);
        }
        let cast = self.snapshot.cast.people.len();
        require([saved.life.people.len(), saved.poses.len()] == [cast; 2], SENSELESS)?;
        let grounds = self.grounds((town, terrain), saved, (same_map, same_ways), migration)?;
        // The host's word on where people are outlasts any edit.
        let (mut people, mut poses) = (ByPerson::default(), std::mem::take(&mut shared.store.facts.surroundings.poses));
        poses.resize(self.roster.everyone().len(), Pose::default());
        for ((resident, pose), number) in saved.life.people.iter().zip(&saved.poses).zip(0..) {
            let (pose, person): (Pose, _) = (pose.thaw(), self.person(number)?);
            let pose = match poses[person.index()] {
                Pose { x, y, room, .. } if terrain.is_hosts() => Pose { x, y, room, ..pose },
                _ => pose,
            };
            if self.roster.has_left(person) {
                if terrain.is_hosts() || terrain.locate((pose.x, pose.y)).is_some() {
                    poses[person.index()] = pose;
                }
                continue;
            }
            if self.snapshot.cast.people[number as usize].presence.is_gone() {
                // They have been written back in, and are settled as any newcomer is.
                continue;
            }
            let items = self.items(saved, &resident.items.thaw(), false)?;
            let kept = Resident { items, rests: vec![(0, 0)], ..Resident::default() };
            *people.entry(person) = if same_map {
                require(is_open(terrain, (pose.x, pose.y)) && resident.is_settled, SENSELESS)?;
                poses[person.index()] = pose;
                self.resident((town, terrain), resident.thaw(), kept, same_ways)?
            } else {
                kept
            };
            schedule.set_far(person, resident.is_far);
            for finding in resident.findings.iter().filter(|_| same_ways) {
                let finding: Finding = finding.thaw();
                require(finding.object < town.objects.len() && finding.place < town.at.len(), SENSELESS)?;
                self.step(finding.step)?;
                shared.knowledge.find(person, finding);
            }
        }
        let (reported, surroundings): (Vec<(CharacterId, Vec<CharacterId>)>, _) =
            (saved.reported.thaw(), &mut shared.store.facts.surroundings);
        for (who, near) in reported {
            let near = near.iter().map(|other| self.person(other.0)).collect::<Checked<_>>()?;
            surroundings.reported.insert(self.person(who.0)?, near);
        }
        surroundings.poses = poses;
        Ok(Life::resume(people, grounds, lessons))
    }

    fn grounds(
        &self,
        (town, terrain): (&Town, &Terrain),
        saved: &SavedTown,
        (same_map, same_ways): (bool, bool),
        migration: &mut Migration,
    ) -> Checked<Grounds> {
        let mut grounds =
            Grounds { hosted: saved.life.hosted, errands_given: saved.life.errands_given, ..Grounds::default() };
        let places = terrain.places().len();
        if same_map {
            require([saved.life.stocks.len(), saved.life.scenes.len()] == [places; 2], SENSELESS)?;
            grounds.stocks = saved
                .life
                .stocks
                .iter()
                .map(|items| self.items(saved, &items.thaw(), same_ways))
                .collect::<Checked<_>>()?;
        } else {
            migration.note(Fate::Adjusted, "layer", "life", "has a new map, so places are dealt and stocked afresh", 0);
        }
        if same_ways {
            for (place, &(state, since)) in terrain.places().zip(&saved.life.scenes) {
                require(
                    state
                        < town
                            .scene_at(terrain.kind_of(place))
                            .map_or(1, |scene| self.program.model.institution.scenes[scene].states.len()),
                    SENSELESS,
                )?;
                grounds.scenes.push((state, self.step(since)?));
            }
        } else {
            migration.note(
                Fate::Dropped,
                "layer",
                "life",
                "has changed, so the plans that were under way are made afresh",
                0,
            );
        }
        Ok(grounds)
    }

    /// Those whose kind of object is still in the source.
    fn items(&self, saved: &SavedTown, items: &[Item], keeps_claims: bool) -> Checked<Vec<Item>> {
        let mut kept = Vec::new();
        for item in items {
            require(item.object < saved.objects.len(), SENSELESS)?;
            let hold = match item.hold {
                Hold::Lying(claimant) => {
                    Hold::Lying(self.someone(claimant)?.filter(|&own| keeps_claims && self.roster.is_present(own)))
                }
                hold => hold,
            };
            let object =
                self.program.model.life.objects.iter().position(|own| own.name.text == saved.objects[item.object]);
            kept.extend(object.map(|object| Item { object, hold, ..*item }));
        }
        Ok(kept)
    }

    fn someone(&self, person: Option<CharacterId>) -> Checked<Option<CharacterId>> {
        person.map(|person| self.person(person.0)).transpose()
    }

    fn resident(
        &self,
        (town, terrain): (&Town, &Terrain),
        saved: Resident,
        kept: Resident,
        same_ways: bool,
    ) -> Checked<Resident> {
        let is_place = |place: &Place| (place.0 as usize) < terrain.places().len();
        let are_own = saved.own.len() == town.at.len()
            && saved.own.iter().enumerate().all(|(kind, own)| is_place(own) && terrain.kind_of(*own) == kind);
        require(are_own && saved.place.iter().all(is_place), SENSELESS)?;
        if !same_ways {
            return Ok(Resident { is_settled: true, own: saved.own, place: saved.place, ..kept });
        }
        let mut own = Resident { items: kept.items, ..saved };
        for duty in &mut own.duties {
            require(
                self.program
                    .precepts
                    .get(duty.precept)
                    .is_some_and(|own| own.goal.is_some() && own.directed == duty.other.is_some()),
                SENSELESS,
            )?;
            duty.other = self.someone(duty.other)?;
        }
        if let Some(conversation) = &mut own.conversation {
            (conversation.with, conversation.since) =
                (self.person(conversation.with.0)?, self.step(conversation.since)?);
        }
        own.intentions.iter_mut().try_for_each(|intention| self.intention((town, terrain), intention))?;
        require(own.rests.iter().all(|rest| rest.0 <= 2 * LATEST_STEP), SENSELESS).map(|()| own)
    }

    fn intention(&self, (town, terrain): (&Town, &Terrain), intention: &mut Intention) -> Checked<()> {
        if let Some(episode) = intention.episode.take() {
            let ways = episode.ways.iter().filter_map(|&way| self.way(way).transpose()).collect::<Checked<_>>()?;
            intention.episode = self.context(episode.context)?.map(|context| Episode { context, ways, ..episode });
        }
        for frame in &mut intention.frames {
            frame.about = self.someone(frame.about)?;
        }
        let has_other = intention.whom().is_some();
        let (progress, goals) = (&mut intention.progress, &self.program.model.life.goals);
        (intention.other, progress.partner, intention.since) =
            (self.someone(intention.other)?, self.someone(progress.partner)?, self.step(intention.since)?);
        let is_goal = |goal: usize| goals.get(goal).is_some_and(|own| own.roles.len() == 1 || has_other);
        let is_step = |step: &PlanStep| match *step {
            PlanStep::Go(Destination::Place(kind), _) => kind < town.at.len(),
            PlanStep::Do(action, _) => action < town.actions.len(),
            PlanStep::Pursue(goal) => is_goal(goal),
            PlanStep::Go(..) | PlanStep::Wait(_) => true,
        };
        let frames_fit = intention.frames.iter().all(|own| {
            own.goal.is_none_or(is_goal)
                && own.steps.iter().all(is_step)
                && own.event.0 < self.snapshot.chronicle.next_id
        });
        require(
            frames_fit
                && !intention.frames.is_empty()
                && progress.path.iter().chain(&progress.target).all(|&cell| is_open(terrain, cell)),
            SENSELESS,
        )?;
        require(
            intention
                .action()
                .is_none_or(|action| town.actions[action].directed == intention.progress.partner.is_some()),
            SENSELESS,
        )
    }
}
