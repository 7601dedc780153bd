//! Tells a large world by the best of its stories, a day at a time.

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
            self.waiting.push(Found { story: event, scenes });
        } else if world.ending().is_some_and(|ending| event.id == ending.event || event.causes.contains(&ending.event))
        {
            self.tell_day(world, teller, out)?;
            teller.tell(world, &event, out)?;
        }
        Ok(())
    }

    fn appeal(&self, Found { story, scenes }: &Found) -> f64 {
        let times = |counts: &BTreeMap<String, f64>, key: &String| counts.get(key).copied().unwrap_or(0.0);
        let new = scenes.iter().filter(|own| !self.shown.contains(&own.id)).count() as f64 / scenes.len().max(1) as f64;
        let staleness = SAME_KIND.powf(story.name.as_ref().map_or(0.0, |name| times(&self.kinds, name)))
            * SAME_PERSON.powf(story.roles.values().map(|id| times(&self.people, id)).sum());
        story.interest.unwrap_or_default() * staleness * new * new
    }

    pub fn tell_day(&mut self, world: &World, teller: &Storyteller, out: &mut Output) -> Outcome {
        let Some(day) = self.day.take() else { return Ok(()) };
        let (mut waiting, mut chosen, mut lines) = (std::mem::take(&mut self.waiting), Vec::new(), 0);
        while lines < LINES_A_DAY
            && let Some(best) =
                (0..waiting.len()).rev().max_by(|&a, &b| self.appeal(&waiting[a]).total_cmp(&self.appeal(&waiting[b])))
            && self.appeal(&waiting[best]) > LEAST_SHARE * self.keenest
        {
            let found = waiting.remove(best);
            found.story.name.iter().for_each(|name| *self.kinds.entry(name.clone()).or_default() += 1.0);
            found.story.roles.values().for_each(|id| *self.people.entry(id.clone()).or_default() += 1.0);
            self.shown.extend(found.scenes.iter().map(|own| own.id));
            lines += 2 + found.scenes.iter().map(|own| 1 + own.lines.len()).sum::<usize>();
            chosen.push(found);
        }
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
        out.say(BOLD, &found.story.text)?;
        let mut day = found.scenes.first().map(|_| day_of(world, found.story.step));
        for scene in &found.scenes {
            let own = Some(day_of(world, scene.step)).filter(|_| scene.step >= 0);
            if own != std::mem::replace(&mut day, own) && world.time().is_some() {
                out.say(DIM, &own.map_or("  (long before)".to_owned(), |day| format!("  (day {day})")))?;
            }
            teller.within_story(world, scene, out)?;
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
