//! Tells a large world by the best of its schemes, gatherings and stories, a day at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use parlour::{Account, Event, EventKind, Question, World};

use super::story::Storyteller;
use crate::failure::Outcome;
use crate::output::{BOLD, DIM, NAME, Output};

/// In a world of turns, this many count as a day.
const TURNS_A_DAY: i64 = 100;
/// A day's stories stop once they have about this many lines.
const LINES_A_DAY: usize = 20;
/// Where people have schemes there is more room, and it goes first to those. What is left of the interest of a story
/// whose people have had no part in one that was told:
const LINES_A_DAY_OF_PLOTS: usize = 40;
const INCIDENT: f64 = 0.3;
/// What is left of a story's interest for each of its kind that has been told, and for each tale of one of its people.
const SAME_KIND: f64 = 0.4;
const SAME_PERSON: f64 = 0.85;
/// What is left of those counts a day later.
const RECALLED: f64 = 0.75;

/// A story is not told for less than this share of the greatest interest so far.
const LEAST_SHARE: f64 = 0.12;

struct Found {
    story: Event,
    scenes: Vec<Event>,
    /// Of a scheme: why it was taken up.
    motive: Option<String>,
}

#[derive(Default)]
pub struct Digest {
    waiting: Vec<Found>,
    day: Option<i64>,
    /// By the name of a story, and by the id of a person.
    kinds: BTreeMap<String, f64>,
    people: BTreeMap<String, f64>,
    shown: BTreeSet<u64>,
    keenest: f64,
    pub found: usize,
    pub told: usize,
    /// Of the events that were shown, the one with the most varied causes.
    pub deepest: Option<(u64, Account)>,
}

fn day_of(world: &World, step: i64) -> i64 {
    world.time_at(step).map_or(step / TURNS_A_DAY + 1, |time| time.day)
}

/// How many kinds of event an account goes through, and then how briefly.
fn depth(world: &World, account: &Account) -> (usize, Reverse<usize>) {
    let mut kinds = Vec::new();
    for event in account.events.iter().filter_map(|&id| world.events(id).next()) {
        kinds.extend((!kinds.contains(&event.kind)).then_some(event.kind));
    }
    (kinds.len(), Reverse(account.events.len()))
}

/// Whether an event is a part of another's scene.
fn follows(event: &Event, scene: &Event) -> bool {
    matches!(event.kind, EventKind::Told | EventKind::Discussion)
        && event.step == scene.step
        && event.causes.contains(&scene.id)
}

/// A scheme from its motive to its end, or the opening of a gathering.
fn thread_of(world: &World, last: Event) -> Found {
    let (causes, mut scenes) =
        (if last.kind == EventKind::Scheme { &last.causes[..] } else { &[] }, Vec::<Event>::new());
    let steps = causes.iter().filter_map(|&id| world.events(id).next().filter(|event| event.id == id));
    for step in steps
        .skip_while(|event| event.kind != EventKind::Scheme || event.name != last.name || event.actor != last.actor)
    {
        let told: Vec<_> = world
            .events(step.id)
            .take_while(|event| event.step == step.step)
            .filter(|event| {
                follows(event, &step)
                    && (event.kind != EventKind::Told || event.belief.is_some())
                    && !event.lines.is_empty()
            })
            .collect();
        for event in [step].into_iter().chain(told).filter(Event::is_worth_telling) {
            if scenes.iter().all(|scene| scene.id != event.id) {
                scenes.push(event);
            }
        }
    }
    let opening = (!scenes.is_empty()).then(|| scenes.remove(0));
    let motive = opening
        .as_ref()
        .and_then(|opening| world.explain(&Question::Event(opening.id)).ok())
        .map(|account| account.gist);
    scenes.push(last.clone());
    Found { story: last, scenes, motive }
}

fn is_part_of(world: &World, gathering: &Found, event: &Event) -> bool {
    let Some(last) = gathering.scenes.last().filter(|_| gathering.story.kind == EventKind::Gathering) else {
        return false;
    };
    let is_going_on =
        || event.step == last.step || world.plots().iter().any(|plot| plot.events.first() == Some(&gathering.story.id));
    match event.kind {
        EventKind::Gathering => event.name == gathering.story.name,
        EventKind::Exchange => {
            [gathering.story.id, last.id].iter().any(|id| event.causes.contains(id)) && is_going_on()
        }
        _ => follows(event, last),
    }
}

impl Digest {
    pub fn hear(&mut self, world: &World, teller: &Storyteller, event: Event, out: &mut Output) -> Outcome {
        if self.day.is_some_and(|day| day != day_of(world, event.step)) {
            self.tell_day(world, teller, out)?;
        }
        if event.kind == EventKind::Story && event.step >= 0 {
            let scenes =
                event.causes.iter().filter_map(|&id| world.events(id).next().filter(|own| own.id == id)).collect();
            (self.day, self.found) = (Some(day_of(world, event.step)), self.found + 1);
            self.keenest = self.keenest.max(event.interest.unwrap_or_default());
            self.waiting.push(Found { story: event, scenes, motive: None });
        } else if event.interest.is_some() && matches!(event.kind, EventKind::Scheme | EventKind::Gathering) {
            (self.day, self.found) = (Some(day_of(world, event.step)), self.found + 1);
            self.keenest = self.keenest.max(event.interest.unwrap_or_default());
            self.waiting.push(thread_of(world, event));
        } else if let Some(gathering) = self.waiting.iter_mut().rfind(|found| is_part_of(world, found, &event)) {
            gathering.scenes.push(event);
        } else if world.ending().is_some_and(|ending| event.id == ending.event || event.causes.contains(&ending.event))
        {
            self.tell_day(world, teller, out)?;
            teller.tell(world, &event, out)?;
        }
        Ok(())
    }

    fn appeal(&self, world: &World, Found { story, scenes, .. }: &Found) -> f64 {
        let times = |counts: &BTreeMap<String, f64>, key: &String| counts.get(key).copied().unwrap_or(0.0);
        let new = scenes.iter().filter(|own| !self.shown.contains(&own.id)).count() as f64 / scenes.len().max(1) as f64;
        let staleness = SAME_KIND.powf(story.name.as_ref().map_or(0.0, |name| times(&self.kinds, name)))
            * SAME_PERSON.powf(story.roles.values().map(|id| times(&self.people, id)).sum());
        let is_incident = story.kind == EventKind::Story
            && world.counts().schemes > 0
            && story.roles.values().all(|id| !self.people.contains_key(id));
        story.interest.unwrap_or_default() * staleness * new * new * if is_incident { INCIDENT } else { 1.0 }
    }

    pub fn tell_day(&mut self, world: &World, teller: &Storyteller, out: &mut Output) -> Outcome {
        let Some(day) = self.day.take() else { return Ok(()) };
        let (mut waiting, mut chosen, mut lines) = (std::mem::take(&mut self.waiting), Vec::new(), 0);
        let room = if world.counts().schemes > 0 { LINES_A_DAY_OF_PLOTS } else { LINES_A_DAY };
        while lines < room
            && let Some(best) = (0..waiting.len())
                .rev()
                .max_by(|&a, &b| self.appeal(world, &waiting[a]).total_cmp(&self.appeal(world, &waiting[b])))
            && self.appeal(world, &waiting[best]) > LEAST_SHARE * self.keenest
        {
            let found = waiting.remove(best);
            found.story.name.iter().for_each(|name| *self.kinds.entry(name.clone()).or_default() += 1.0);
            found.story.roles.values().for_each(|id| *self.people.entry(id.clone()).or_default() += 1.0);
            self.shown.extend(found.scenes.iter().map(|own| own.id));
            lines += 2 + found.scenes.iter().map(|own| 1 + own.lines.len()).sum::<usize>();
            chosen.push(found);
        }
        // A scheme that a gathering settles is told in one piece with it, so that its motive comes before the verdict.
        for at in 0..chosen.len() {
            let is_settled_here = |other: &Found| {
                other.story.kind == EventKind::Scheme
                    && chosen[at].story.kind == EventKind::Gathering
                    && other.scenes.iter().any(|own| chosen[at].scenes.iter().any(|scene| scene.id == own.id))
            };
            if let Some(scheme) = chosen.iter().position(is_settled_here) {
                let meeting = std::mem::take(&mut chosen[at].scenes);
                chosen[scheme].scenes.extend(meeting);
                chosen[scheme].scenes.sort_by_key(|scene| scene.id);
                chosen[scheme].scenes.dedup_by_key(|scene| scene.id);
            }
        }
        chosen.retain(|found| found.story.kind != EventKind::Gathering || !found.scenes.is_empty());
        chosen.sort_by_key(|own| own.story.id);
        // What was told some days ago can be told of again.
        self.kinds.values_mut().chain(self.people.values_mut()).for_each(|times| *times *= RECALLED);
        if world.time().is_some() && !chosen.is_empty() {
            out.gap()?;
            out.say(NAME, &format!("DAY {day}"))?;
        }
        chosen.iter().try_for_each(|found| self.tell(world, teller, found, out))
    }

    fn tell(&mut self, world: &World, teller: &Storyteller, found: &Found, out: &mut Output) -> Outcome {
        self.told += 1;
        out.gap()?;
        match (&found.motive, found.story.kind) {
            (Some(motive), _) => out.say(BOLD, motive)?,
            (None, EventKind::Story) => out.say(BOLD, &found.story.text)?,
            _ => {}
        }
        let mut day = found.scenes.first().map(|_| day_of(world, found.story.step));
        for scene in found.scenes.iter().filter(|scene| !scene.quiet) {
            let own = Some(day_of(world, scene.step)).filter(|_| scene.step >= 0);
            if own != std::mem::replace(&mut day, own) && world.time().is_some() {
                out.say(DIM, &own.map_or("  (long before)".to_owned(), |day| format!("  (day {day})")))?;
            }
            if scene.kind == EventKind::Gathering && scene.interest.is_some() {
                teller.scene(world, scene, out)?
            } else {
                teller.within_story(world, scene, out)?
            }
            let account = world.explain(&Question::Event(scene.id)).ok().filter(|_| scene.kind == EventKind::Exchange);
            let depth = |own: &Account| depth(world, own);
            if let Some(account) =
                account.filter(|own| self.deepest.as_ref().is_none_or(|best| depth(&best.1) < depth(own)))
            {
                self.deepest = Some((scene.id, account));
            }
        }
        Ok(())
    }
}
