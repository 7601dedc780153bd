//! This layer's part of the hash of a game, and of the fuller digest that tests pin.

use parlour_core::{CharacterId, Stream};
use parlour_model::stable_hash;

use super::{Hold, Intention, Item, Life, Progress, Route, Shown};
use crate::digest::{NONE, mix, number, people, sum};
use crate::layers::knowledge;
use crate::program::{Destination, PlanStep};
use crate::view::View;

fn step(step: &PlanStep) -> u64 {
    mix(match *step {
        PlanStep::Go(Destination::Place(kind), runs) => [0, kind as u64, runs.into()],
        PlanStep::Go(Destination::Other, runs) => [1, 0, runs.into()],
        PlanStep::Go(Destination::Someone, runs) => [2, 0, runs.into()],
        PlanStep::Go(Destination::Away, runs) => [3, 0, runs.into()],
        PlanStep::Go(Destination::Anywhere, runs) => [4, 0, runs.into()],
        PlanStep::Wait(steps) => [5, steps.into(), 0],
        PlanStep::Do(action, is_directed) => [6, action as u64, is_directed.into()],
        PlanStep::Pursue(goal) => [7, goal as u64, 0],
    })
}

fn items(view: View, items: &[Item]) -> u64 {
    mix(items.iter().flat_map(|item| {
        let hold = match item.hold {
            Hold::Hand => 0,
            Hold::Stowed => 1,
            Hold::Worn => 2,
            Hold::Lying(claimant) => mix([3, people(view, claimant)]),
        };
        [item.object as u64, item.used.into(), hold]
    }))
}

fn intention(view: View, intention: &Intention) -> u64 {
    let Intention { priority, alongside, other, since, frames, progress, episode } = intention;
    let Progress { partner, target, path, stride, blocked, waited, left, is_acting, errand } = progress;
    let frames = frames.iter().map(|frame| {
        let steps = mix(frame.steps.iter().map(step));
        mix([
            number(frame.goal),
            frame.tried,
            frame.searches.into(),
            people(view, frame.about),
            steps,
            frame.event.0.into(),
        ])
    });
    mix([
        mix([(*priority).into(), (*alongside).into(), people(view, *other), *since as u64]),
        mix(frames),
        people(view, *partner),
        mix(target.iter().chain(path).flat_map(|&(x, y)| [x as u64, y as u64])),
        mix([*stride, *blocked, *waited].map(u64::from)),
        mix([number(*left), (*is_acting).into()]),
        errand.map_or(NONE, |(id, report)| mix([id, number(report.map(|report| report as u8))])),
        episode.as_ref().map_or(NONE, |episode| {
            mix([episode.context.met.into(), episode.before.into(), mix(episode.ways.iter().map(|&way| way as u64))])
        }),
    ])
}

impl Route {
    pub(crate) fn digest(&self) -> u64 {
        let steps = self.steps.iter().map(|step| match step {
            Shown::Go(place, runs) => mix([0, stable_hash(place), (*runs).into()]),
            Shown::GoToSomeone => 1,
            Shown::Wander => 2,
            Shown::Wait(steps) => mix([3, (*steps).into()]),
            Shown::Do(name) => mix([4, stable_hash(name)]),
            Shown::Pursue(name) => mix([5, stable_hash(name)]),
        });
        let names = [&self.role, &self.task].into_iter().chain(self.context.iter().flatten());
        mix(names.map(|name| stable_hash(name)).chain(steps).chain([self.times.into()]))
    }
}

impl Life {
    /// Where everyone stands, and how much lies where.
    pub(crate) fn hash(&self, view: View) -> u64 {
        let poses = view.facts().surroundings.poses.iter().zip(view.roster().everyone());
        let poses = poses
            .map(|(pose, person)| view.mix_people(Stream::new(pose.x as u64, "pose").with(pose.y as u64), [person]));
        let stocks = self
            .grounds
            .stocks
            .iter()
            .zip(0..)
            .map(|(items, place)| Stream::new(place, "stock").with(items.len() as u64));
        sum(poses.chain(stocks).map(Stream::draw))
    }

    /// Of the stocks, the scenes and the dealings with the host.
    pub(crate) fn digest(&self, view: View) -> [u64; 3] {
        [
            mix(self.grounds.stocks.iter().map(|stock| items(view, stock))),
            mix(self.grounds.scenes.iter().flat_map(|&(state, since)| [state as u64, since as u64])),
            mix([self.grounds.hosted.into(), self.grounds.errands_given]),
        ]
    }

    /// Of someone who may be far off, and may have had some time in turns that were skipped.
    pub(crate) fn resident_digest(&self, view: View, person: CharacterId, is_far: bool, skipped: u32) -> u64 {
        let Some(mut resident) = self.people.get(person).cloned() else { return NONE };
        resident.catch_up(skipped);
        let findings = knowledge::findings(view, person).iter();
        let conversation = resident.conversation.as_ref().map_or(NONE, |talk| {
            mix([
                people(view, [talk.with]),
                talk.since as u64,
                mix(talk.turns.iter().map(|&is_theirs| is_theirs.into())),
            ])
        });
        mix([
            mix([resident.is_bulky, is_far].map(u64::from)),
            mix(resident.own.iter().map(|place| place.0.into())),
            number(resident.place.map(|place| place.0)),
            number(resident.last_scene),
            items(view, &resident.items),
            mix(findings.flat_map(|found| {
                [found.object as u64, found.place as u64, found.was_there.into(), found.step as u64]
            })),
            mix(resident.intentions.iter().map(|each| intention(view, each))),
            mix(resident.rests.iter().flat_map(|&(until, failures)| [until as u64, failures.into()])),
            mix(resident
                .duties
                .iter()
                .flat_map(|duty| [duty.precept as u64, people(view, duty.other), number(duty.due)])),
            resident.talks_at as u64,
            conversation,
        ])
    }
}
