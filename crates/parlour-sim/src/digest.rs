//! A digest of all that could bear on how a game goes on. It is for tests, which pin it to see that no story changes.
//!
//! People and kinds of fact count by name, so a new layout of the engine's state need not change it.

use parlour_core::{CharacterId, EventId, Stream};
use parlour_mind::beliefs::{Belief, Held};
use parlour_model::stable_hash;

use crate::life::{Bound, Hold, Intention, Item, Leg, Progress, Resident, Route, Shown};
use crate::simulation::Simulation;

/// Stands for something that is absent.
const NONE: u64 = u64::MAX;

fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(Stream::default(), Stream::with).draw()
}

/// For things whose order means nothing.
fn sum(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::wrapping_add)
}

fn event(id: Option<EventId>) -> u64 {
    id.map_or(NONE, |id| id.0.into())
}

fn number(value: Option<impl TryInto<i64>>) -> u64 {
    value.and_then(|value| value.try_into().ok()).map_or(NONE, |value| value as u64)
}

fn leg(leg: &Leg) -> u64 {
    mix(match *leg {
        Leg::Go(Bound::Place(kind), runs) => [0, kind as u64, runs.into()],
        Leg::Go(Bound::Other, runs) => [1, 0, runs.into()],
        Leg::Go(Bound::Someone, runs) => [2, 0, runs.into()],
        Leg::Go(Bound::Away, runs) => [3, 0, runs.into()],
        Leg::Go(Bound::Anywhere, runs) => [4, 0, runs.into()],
        Leg::Wait(steps) => [5, steps.into(), 0],
        Leg::Do(action, is_directed) => [6, action as u64, is_directed.into()],
        Leg::Pursue(goal) => [7, goal as u64, 0],
    })
}

fn route(route: &Route) -> u64 {
    let steps = route.steps.iter().map(|step| match step {
        Shown::Go(place, runs) => mix([0, stable_hash(place), (*runs).into()]),
        Shown::GoToSomeone => 1,
        Shown::Wander => 2,
        Shown::Wait(steps) => mix([3, (*steps).into()]),
        Shown::Do(name) => mix([4, stable_hash(name)]),
        Shown::Pursue(name) => mix([5, stable_hash(name)]),
    });
    let names = [&route.role, &route.task].into_iter().chain(route.context.iter().flatten());
    mix(names.map(|name| stable_hash(name)).chain(steps).chain([route.times.into()]))
}

impl Simulation {
    /// All that [`Simulation::hash`] covers, with histories, intentions, beliefs in full and whatever else it leaves out.
    pub fn full_digest(&self) -> u64 {
        let histories = self.facts().cells().map(|(key, cell)| {
            let entries = cell.entries().iter().map(|entry| {
                let fade = entry.fade.map_or(NONE, |fade| mix([fade.half_life.get().into(), fade.rest as u64]));
                mix([entry.step as u64, entry.value.0.thousandths() as u64, event(entry.cause.event()), fade])
            });
            self.mix_key(Stream::default().with(mix(entries)), key).draw()
        });
        let storylines = self.storylines().into_iter().map(|own| {
            let name = stable_hash(&self.program.model.stories[own.story].name.text);
            mix([
                name,
                self.people(own.binding.people()),
                own.since as u64,
                mix(own.events.iter().map(|id| id.0.into())),
            ])
        });
        let played = self.program.outcomes.iter().zip(&self.last_played);
        let fired = self.fired_triggers().map(|firing| {
            let id = &self.program.scenes[self.program.triggers[firing.trigger].scene].credit.id;
            mix([stable_hash(id), self.people(firing.binding.people())])
        });
        mix([
            self.hash(),
            sum(histories),
            sum(self.cast().map(|person| self.person_digest(person))),
            mix(storylines),
            sum(played.filter_map(|(outcome, step)| Some(mix([stable_hash(&outcome.id), (*step)? as u64])))),
            mix(self.in_the_air.iter().map(|&exchange| stable_hash(self.program.exchange_name(exchange)))),
            sum(fired),
            mix(self.life.stocks.iter().map(|items| self.items_digest(items))),
            mix(self.life.scenes.iter().flat_map(|&(state, since)| [state as u64, since as u64])),
            mix([self.life.hosted.into(), self.life.errands_given]),
            mix(self.talk.routes.iter().map(route).chain(self.talk.corrections.iter().map(|text| stable_hash(text)))),
            sum(self.talk.conversations.iter().map(|(&(speaker, listener), conversation)| {
                mix([self.people([speaker, listener]), conversation.last_request().map_or(NONE, stable_hash)])
            })),
        ])
    }

    fn people(&self, people: impl IntoIterator<Item = CharacterId>) -> u64 {
        self.mix_people(Stream::default(), people).draw()
    }

    fn person_digest(&self, person: CharacterId) -> u64 {
        let beliefs = self.minds.of(person).held.iter().map(|Held { belief, until, rank, shared, times_told }| {
            mix([
                self.belief_digest(belief),
                number(*until),
                *rank as u64,
                self.people(shared.iter().copied()),
                (*times_told).into(),
            ])
        });
        let markers =
            self.learner(person).into_iter().flat_map(|learner| &learner.markers).map(|(&(context, way), marker)| {
                let shares = marker.shaped_by.iter().flat_map(|&(id, share)| [id.0.into(), share as u64]);
                mix([
                    context.temperament as u64,
                    context.met.into(),
                    way as u64,
                    marker.value as u64,
                    marker.times.into(),
                    mix(shares),
                ])
            });
        let surroundings = &self.facts().surroundings;
        let pose = surroundings.poses.get(person.index());
        mix([
            self.people([person]),
            mix(beliefs),
            mix(markers),
            number(self.learner(person).and_then(|learner| learner.context).map(|context| context.met)),
            pose.map_or(NONE, |pose| mix([pose.facing.0 as u64, pose.facing.1 as u64, pose.asleep.into()])),
            surroundings.reported.get(&person).map_or(NONE, |near| self.people(near.iter().copied())),
            self.life.people.get(person.index()).map_or(NONE, |resident| self.resident_digest(resident)),
            self.talk.teachers.contains(&person).into(),
            mix(self.talk.demonstrations.get(&person).into_iter().flatten().map(route)),
        ])
    }

    fn belief_digest(&self, belief: &Belief) -> u64 {
        let sources = [self.people(belief.source), self.people(belief.origin), event(belief.event), event(belief.deed)];
        let claim = [
            belief.value.0.thousandths() as u64,
            belief.since as u64,
            belief.way as u64,
            belief.confidence.thousandths() as u64,
        ];
        self.mix_key(Stream::default().with(mix(claim.into_iter().chain(sources))), belief.about).draw()
    }

    fn items_digest(&self, items: &[Item]) -> u64 {
        mix(items.iter().flat_map(|item| {
            let hold = match item.hold {
                Hold::Hand => 0,
                Hold::Stowed => 1,
                Hold::Worn => 2,
                Hold::Lying(claimant) => mix([3, self.people(claimant)]),
            };
            [item.object as u64, item.used.into(), hold]
        }))
    }

    fn resident_digest(&self, own: &Resident) -> u64 {
        let findings = own
            .findings
            .iter()
            .flat_map(|own| [own.object as u64, own.place as u64, own.was_there.into(), own.step as u64]);
        let conversation = own.conversation.as_ref().map_or(NONE, |own| {
            mix([self.people([own.with]), own.since as u64, mix(own.turns.iter().map(|&is_own| is_own.into()))])
        });
        mix([
            mix([own.is_bulky, own.is_far].map(u64::from)),
            mix(own.own.iter().map(|place| place.0.into())),
            number(own.place.map(|place| place.0)),
            number(own.last_scene),
            self.items_digest(&own.items),
            mix(findings),
            mix(own.intentions.iter().map(|intention| self.intention_digest(intention))),
            mix(own.rests.iter().flat_map(|&(until, failures)| [until as u64, failures.into()])),
            mix(own.duties.iter().flat_map(|duty| [duty.precept as u64, self.people(duty.other), number(duty.due)])),
            own.talks_at as u64,
            conversation,
        ])
    }

    fn intention_digest(&self, own: &Intention) -> u64 {
        let frames = own.frames.iter().map(|frame| {
            let legs = mix(frame.legs.iter().map(leg));
            mix([
                number(frame.goal),
                frame.tried,
                frame.searches.into(),
                self.people(frame.about),
                legs,
                frame.event.0.into(),
            ])
        });
        let Progress { partner, target, path, stride, blocked, waited, left, is_acting, errand } = &own.progress;
        let episode = own.episode.as_ref().map_or(NONE, |own| {
            mix([own.context.met.into(), own.before.into(), mix(own.ways.iter().map(|&way| way as u64))])
        });
        mix([
            mix([own.priority.into(), own.alongside.into(), self.people(own.other), own.since as u64]),
            mix(frames),
            self.people(*partner),
            mix(target.iter().chain(path).flat_map(|&(x, y)| [x as u64, y as u64])),
            mix([*stride, *blocked, *waited].map(u64::from)),
            mix([number(*left), (*is_acting).into()]),
            errand.map_or(NONE, |(id, report)| mix([id, number(report.map(|report| report as u8))])),
            episode,
        ])
    }
}
