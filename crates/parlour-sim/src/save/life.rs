//! A town in a save. What still makes sense after an edit is kept, and people decide the rest afresh.

use parlour_core::{CharacterId, Pose, Stream};
use parlour_life::Place;
use parlour_model::stable_hash;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use super::v1::{self, Frozen};
use super::{Fate, Migration};
use crate::life::{Bound, Hold, Intention, Item, Leg, Life, Resident};
use crate::program::{Program, Town};
use crate::simulation::Simulation;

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
                for leg in frames.iter_mut().flat_map(|frame| &mut frame.legs) {
                    if let v1::Leg::Wait(steps) = leg {
                        conversion.length(steps);
                    }
                }
            }
        }
    }
}

fn digests(Program { model, precepts, .. }: &Program, town: &Town) -> [u64; 2] {
    let (life, mix) = (&model.life, |mixed: Stream, part: u64| mixed.with(part));
    let map = life.map.iter().flat_map(|map| {
        let patches = map
            .patches
            .iter()
            .flat_map(|own| own.cells.iter().map(|&cell| cell.into()).chain([stable_hash(&own.kind.text)]));
        map.tiles.iter().map(|&tile| tile as u64).chain(patches).chain([map.width.into(), town.terrain.copies().into()])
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

impl Simulation {
    pub(super) fn saved_town(&self) -> Option<SavedTown> {
        let (town, surroundings) = (self.program.town.as_ref()?, &self.facts().surroundings);
        let [map, ways] = digests(&self.program, town);
        Some(SavedTown {
            copies: town.terrain.copies(),
            map,
            ways,
            clock: (town.clock.steps_a_day, town.clock.start),
            objects: self.program.model.life.objects.iter().map(|own| own.name.text.clone()).collect(),
            poses: Frozen::freeze(&surroundings.poses),
            reported: Frozen::freeze(&Vec::from_iter(surroundings.reported.clone())),
            life: Frozen::freeze(&self.life),
        })
    }
}

const SENSELESS: &str = "its town does not fit its map";

impl Restorer<'_> {
    pub(super) fn town(&self, game: &mut Simulation, migration: &mut Migration) -> Checked<()> {
        let Some((town, saved)) = self.program.town.as_ref().zip(self.snapshot.town.as_ref()) else { return Ok(()) };
        let [map, ways] = digests(self.program, town);
        let (same_map, same_ways, places) =
            (map == saved.map, map == saved.map && ways == saved.ways, town.terrain.places().len());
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
        let mut life = Life { hosted: saved.life.hosted, errands_given: saved.life.errands_given, ..Life::default() };
        life.people.resize_with(game.standings.len(), Resident::default);
        if same_map {
            require([saved.life.stocks.len(), saved.life.scenes.len()] == [places; 2], SENSELESS)?;
            life.stocks = saved
                .life
                .stocks
                .iter()
                .map(|items| self.items(saved, &items.thaw(), same_ways, game))
                .collect::<Checked<_>>()?;
        } else {
            migration.note(Fate::Adjusted, "layer", "life", "has a new map, so places are dealt and stocked afresh", 0);
        }
        if same_ways {
            for (place, &(state, since)) in town.terrain.places().zip(&saved.life.scenes) {
                require(
                    state
                        < town
                            .scene_at(place)
                            .map_or(1, |scene| self.program.model.institution.scenes[scene].states.len()),
                    SENSELESS,
                )?;
                life.scenes.push((state, self.step(since)?));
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
        let mut poses = vec![Pose::default(); game.standings.len()];
        for ((resident, pose), number) in saved.life.people.iter().zip(&saved.poses).zip(0..) {
            let (resident, pose, person) = (resident.thaw(), pose.thaw(), self.person(number)?);
            if game.standing(person).presence.is_gone() {
                poses[person.index()] =
                    Some(pose).filter(|own| town.terrain.is_open((own.x, own.y))).unwrap_or_default();
                continue;
            }
            if self.snapshot.cast.people[number as usize].presence.is_gone() {
                // They have been written back in, and are settled as any newcomer is.
                continue;
            }
            let kept = Resident {
                is_far: resident.is_far,
                items: self.items(saved, &resident.items, false, game)?,
                rests: vec![(0, 0)],
                ..Resident::default()
            };
            life.people[person.index()] = if same_map {
                require(town.terrain.is_open((pose.x, pose.y)) && resident.is_settled, SENSELESS)?;
                poses[person.index()] = pose;
                self.resident(town, resident, kept, same_ways)?
            } else {
                kept
            };
        }
        let reported: Vec<(CharacterId, Vec<CharacterId>)> = saved.reported.thaw();
        for (who, near) in reported {
            let near = near.iter().map(|own| self.person(own.0)).collect::<Checked<_>>()?;
            game.store.facts.surroundings.reported.insert(self.person(who.0)?, near);
        }
        (game.life, game.store.facts.surroundings.poses) = (life, poses);
        Ok(())
    }

    /// Those whose kind of object is still in the source.
    fn items(&self, saved: &SavedTown, items: &[Item], keeps_claims: bool, game: &Simulation) -> Checked<Vec<Item>> {
        let mut kept = Vec::new();
        for item in items {
            require(item.object < saved.objects.len(), SENSELESS)?;
            let hold = match item.hold {
                Hold::Lying(claimant) => Hold::Lying(
                    self.someone(claimant)?.filter(|&own| keeps_claims && !game.standing(own).presence.is_gone()),
                ),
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

    fn resident(&self, town: &Town, saved: Resident, kept: Resident, same_ways: bool) -> Checked<Resident> {
        let is_place = |place: &Place| (place.0 as usize) < town.terrain.places().len();
        let are_own = saved.own.len() == town.at.len()
            && saved.own.iter().enumerate().all(|(kind, own)| is_place(own) && town.kind_of(*own) == kind);
        require(are_own && saved.place.iter().all(is_place), SENSELESS)?;
        if !same_ways {
            return Ok(Resident { is_settled: true, own: saved.own, place: saved.place, ..kept });
        }
        let mut own = Resident { items: kept.items, ..saved };
        for finding in &own.findings {
            require(finding.object < town.objects.len() && finding.place < town.at.len(), SENSELESS)?;
            self.step(finding.step)?;
        }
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
        own.intentions.iter_mut().try_for_each(|intention| self.intention(town, intention))?;
        require(own.rests.iter().all(|rest| rest.0 <= 2 * LATEST_STEP), SENSELESS).map(|()| own)
    }

    fn intention(&self, town: &Town, intention: &mut Intention) -> Checked<()> {
        if let Some(episode) = intention.episode.take() {
            let ways = episode.ways.iter().filter_map(|&way| self.way(way).transpose()).collect::<Checked<_>>()?;
            intention.episode =
                self.context(episode.context)?.map(|context| crate::habits::Episode { context, ways, ..episode });
        }
        for frame in &mut intention.frames {
            frame.about = self.someone(frame.about)?;
        }
        let has_other = intention.whom().is_some();
        let (progress, goals) = (&mut intention.progress, &self.program.model.life.goals);
        (intention.other, progress.partner, intention.since) =
            (self.someone(intention.other)?, self.someone(progress.partner)?, self.step(intention.since)?);
        let is_goal = |goal: usize| goals.get(goal).is_some_and(|own| own.roles.len() == 1 || has_other);
        let is_leg = |leg: &Leg| match *leg {
            Leg::Go(Bound::Place(kind), _) => kind < town.at.len(),
            Leg::Do(action, _) => action < town.actions.len(),
            Leg::Pursue(goal) => is_goal(goal),
            Leg::Go(..) | Leg::Wait(_) => true,
        };
        let frames_fit = intention.frames.iter().all(|own| {
            own.goal.is_none_or(is_goal) && own.legs.iter().all(is_leg) && own.event.0 < self.snapshot.chronicle.next_id
        });
        require(
            frames_fit
                && !intention.frames.is_empty()
                && progress.path.iter().chain(&progress.target).all(|&cell| town.terrain.is_open(cell)),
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
