//! Tells a large world by the best of its stories. Where people have schemes, they are joined into tales of some days.

mod showing;
mod tales;
mod threads;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use parlour::{Account, Event, EventKind, Question, World};

use self::showing::joined;
use self::threads::Thread;
use super::story::{Storyteller, name};
use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, DIM, NAME, Output, PLAIN};

/// In a world with no calendar, this many count as a day.
const TURNS_A_DAY: i64 = 100;
/// A day's stories stop once they have about this many lines.
const LINES_A_DAY: usize = 20;
/// Tales are told after so many days, under the names of a few of their people. Some more are introduced.
const DAYS_OF_TALES: i64 = 3;
const NAMED: usize = 3;
const LEADS: usize = 6;
/// What is left of a story's interest for each of its kind that has been told, and for each tale of one of its people.
const SAME_KIND: f64 = 0.4;
const SAME_PERSON: f64 = 0.85;
/// What is left of those counts a day later.
const RECALLED: f64 = 0.75;
/// A story is not told for less than this share of the greatest interest so far.
const LEAST_SHARE: f64 = 0.12;

#[derive(Default)]
pub struct Digest {
    waiting: Vec<Thread>,
    /// That of the first of them.
    day: Option<i64>,
    /// By the name of a story, and by the id of a person.
    kinds: BTreeMap<String, f64>,
    people: BTreeMap<String, f64>,
    introduced: BTreeSet<String>,
    shown: BTreeSet<u64>,
    keenest: f64,
    pub found: usize,
    pub told: usize,
    /// Of the events that were shown, the one with the most varied causes.
    pub deepest: Option<(u64, Account)>,
}

fn day_of(world: &World, step: i64) -> i64 {
    world.day_at(step).map_or(step / TURNS_A_DAY + 1, |(day, _)| day)
}

fn has_tales(world: &World) -> bool {
    world.counts().schemes > 0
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
        let today = day_of(world, event.step);
        if self.day.is_some_and(|day| day != today && (today - day >= DAYS_OF_TALES || !has_tales(world))) {
            self.tell_waiting(world, teller, out)?;
        }
        let interest = event.interest.unwrap_or_default();
        let thread = match event.kind {
            EventKind::Story if event.step >= 0 => Thread::of_story(world, event),
            EventKind::Scheme if event.interest.is_some() => Thread::of_scheme(world, event),
            EventKind::Gathering if event.interest.is_some() => Thread::of_gathering(world, event),
            _ => {
                let is_last =
                    |ending: parlour::Ending| event.id == ending.event || event.causes.contains(&ending.event);
                if let Some(gathering) = self.waiting.iter_mut().rfind(|thread| thread.goes_on_with(world, &event)) {
                    gathering.scenes.push(event);
                } else if world.ending().is_some_and(is_last) {
                    self.tell_waiting(world, teller, out)?;
                    teller.tell(world, &event, out)?;
                }
                return Ok(());
            }
        };
        self.day.get_or_insert(today);
        (self.found, self.keenest) = (self.found + 1, self.keenest.max(interest));
        self.waiting.push(thread);
        Ok(())
    }

    pub fn tell_waiting(&mut self, world: &World, teller: &Storyteller, out: &mut Output) -> Outcome {
        let (Some(day), mut waiting) = (self.day.take(), std::mem::take(&mut self.waiting)) else { return Ok(()) };
        if !has_tales(world) {
            return self.tell_day(world, teller, (day, waiting), out);
        }
        waiting.iter_mut().for_each(|thread| thread.scenes.retain(|scene| !self.shown.contains(&scene.id)));
        let (tales, told) = tales::tales(&waiting);
        self.told += told;
        for tale in &tales {
            self.introduce(world, tale, out)?;
            self.shown.extend(tale.iter().map(|scene| scene.id));
            self.tell_scenes(world, teller, (None, tale), out)?;
        }
        Ok(())
    }

    fn introduce(&mut self, world: &World, tale: &tales::Tale, out: &mut Output) -> Outcome {
        let (cast, mut leads) = (world.characters(), tales::leads(tale, LEADS));
        leads.retain(|id| cast.iter().any(|person| person.id == *id));
        out.gap()?;
        let names: Vec<_> = leads.iter().take(NAMED).map(|id| name(world, id)).collect();
        out.say(NAME, &names.join(", ").to_uppercase())?;
        for person in leads.iter().filter_map(|id| cast.iter().find(|person| person.id == *id)) {
            if let Some(about) = person.about.as_ref().filter(|_| self.introduced.insert(person.id.clone())) {
                out.wrapped(&[(PLAIN, &format!("  {}: ", person.name))], ASIDE, about)?;
            }
        }
        Ok(())
    }

    fn appeal(&self, Thread { story, scenes }: &Thread) -> f64 {
        let times = |counts: &BTreeMap<String, f64>, key: &String| counts.get(key).copied().unwrap_or(0.0);
        let new = scenes.iter().filter(|own| !self.shown.contains(&own.id)).count() as f64 / scenes.len().max(1) as f64;
        let staleness = SAME_KIND.powf(story.name.as_ref().map_or(0.0, |name| times(&self.kinds, name)))
            * SAME_PERSON.powf(story.roles.values().map(|id| times(&self.people, id)).sum());
        story.interest.unwrap_or_default() * staleness * new * new
    }

    fn tell_day(
        &mut self,
        world: &World,
        teller: &Storyteller,
        (day, mut waiting): (i64, Vec<Thread>),
        out: &mut Output,
    ) -> Outcome {
        let (mut chosen, mut lines) = (Vec::new(), 0);
        while lines < LINES_A_DAY
            && let Some(best) =
                (0..waiting.len()).rev().max_by(|&a, &b| self.appeal(&waiting[a]).total_cmp(&self.appeal(&waiting[b])))
            && self.appeal(&waiting[best]) > LEAST_SHARE * self.keenest
        {
            let thread = waiting.remove(best);
            thread.story.name.iter().for_each(|name| *self.kinds.entry(name.clone()).or_default() += 1.0);
            thread.story.roles.values().for_each(|id| *self.people.entry(id.clone()).or_default() += 1.0);
            self.shown.extend(thread.scenes.iter().map(|scene| scene.id));
            lines += 2 + thread.lines();
            chosen.push(thread);
        }
        chosen.sort_by_key(|thread| thread.story.id);
        // What was told some days ago can be told of again.
        self.kinds.values_mut().chain(self.people.values_mut()).for_each(|times| *times *= RECALLED);
        if world.day_at(0).is_some() && !chosen.is_empty() {
            out.gap()?;
            out.say(NAME, &world.phrase("play.day", &[&world.day_number(day)]).to_uppercase())?;
        }
        self.told += chosen.len();
        for thread in &chosen {
            out.gap()?;
            if thread.story.kind == EventKind::Story {
                out.say(BOLD, &thread.story.text)?;
            }
            self.tell_scenes(world, teller, (Some(day), &thread.scenes), out)?;
        }
        Ok(())
    }

    /// `day` is the one that the reader has in mind.
    fn tell_scenes(
        &mut self,
        world: &World,
        teller: &Storyteller,
        (day, scenes): (Option<i64>, &[Event]),
        out: &mut Output,
    ) -> Outcome {
        let mut day = day.map(Some);
        for scene in &joined(world, scenes) {
            let own = Some(day_of(world, scene.step)).filter(|_| scene.step >= 0);
            if day.replace(own) != Some(own) && world.day_at(0).is_some() {
                let when = own.map_or_else(
                    || world.phrase("play.long_before", &[]),
                    |day| world.phrase("play.on_day", &[&world.day_number(day)]),
                );
                out.say(DIM, &format!("  {when}"))?;
            }
            if scene.kind == EventKind::Gathering && scene.interest.is_some() {
                teller.scene(world, scene, out)?;
            } else {
                teller.within_story(world, scene, out)?;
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
