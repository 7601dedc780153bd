//! Joins threads that bear on one another into a few tales, each with a small cast.

use std::collections::{BTreeMap, BTreeSet};

use parlour::{Event, EventKind};

use super::threads::Thread;

/// A tale takes in no more threads once it has about this many lines, and no more tales are told past the second.
const LINES_A_TALE: usize = 62;
const LINES_IN_ALL: usize = 130;
/// What is left of a thread's interest for each of its kind that has been told.
const SAME_KIND: f64 = 0.15;
/// The same for a story that only happens to people, beside a scheme that one of them sees through.
const INCIDENT: f64 = 0.25;
/// A thread is not told for less interest than this.
const LEAST: f64 = 1.0;
/// A tale is not told for less than this share of the first's interest.
const LEAST_SHARE: f64 = 0.15;

/// Its scenes, in order.
pub type Tale = Vec<Event>;

/// The two people of a scheme.
fn pair(thread: &Thread) -> Option<BTreeSet<&String>> {
    let story = Some(&thread.story).filter(|story| story.kind == EventKind::Scheme)?;
    Some(BTreeSet::from([story.actor.as_ref()?, story.target.as_ref()?]))
}

/// Whether it is a lesser gathering that is about one of a scheme's two people, and has a part for the other.
fn has_parts_for(gathering: &Thread, other: &Thread) -> bool {
    let is_in = |scene: &Event, person: &String| scene.roles.values().any(|cast| cast == person);
    let has_a_part = |person: &&String| gathering.scenes.iter().any(|scene| is_in(scene, person));
    gathering.story.kind == EventKind::Gathering
        && gathering.story.interest <= other.story.interest
        && pair(other).is_some_and(|people| {
            people.iter().all(has_a_part) && people.iter().any(|person| is_in(&gathering.story, person))
        })
}

/// They have a scene in common, or are between the same two people.
fn are_linked(one: &Thread, other: &Thread) -> bool {
    one.scenes.iter().any(|scene| other.scenes.iter().any(|own| own.id == scene.id))
        || pair(one).is_some_and(|people| Some(people) == pair(other))
        || has_parts_for(one, other)
        || has_parts_for(other, one)
}

#[derive(Clone, Default)]
struct Selection {
    /// By their places.
    threads: Vec<usize>,
    scenes: BTreeSet<u64>,
    kinds: BTreeMap<Option<String>, i32>,
    lines: usize,
    interest: f64,
}

impl Selection {
    fn appeal(&self, thread: &Thread) -> f64 {
        let fresh = thread.scenes.iter().filter(|scene| !self.scenes.contains(&scene.id)).count();
        let staleness = SAME_KIND.powi(self.kinds.get(&thread.story.name).copied().unwrap_or(0));
        let weight = if thread.story.kind == EventKind::Story { INCIDENT } else { 1.0 };
        if fresh == 0 { 0.0 } else { thread.story.interest.unwrap_or_default() * staleness * weight }
    }

    fn take(&mut self, at: usize, thread: &Thread) {
        self.interest += self.appeal(thread);
        self.threads.push(at);
        *self.kinds.entry(thread.story.name.clone()).or_default() += 1;
        for scene in &thread.scenes {
            self.lines += if self.scenes.insert(scene.id) { 1 + scene.lines.len() } else { 0 };
        }
    }

    /// With one more tale, which grows from a thread by the best of those that are linked to it.
    fn with_tale(&self, seed: usize, threads: &[Thread], links: &[Vec<usize>]) -> Self {
        let (mut wider, mut next) = (self.clone(), Some(seed));
        while let Some(at) = next {
            wider.take(at, &threads[at]);
            let linked = wider.threads[self.threads.len()..].iter().flat_map(|&taken| &links[taken]).copied();
            let appeal = |at: &usize| wider.appeal(&threads[*at]);
            next = linked
                .filter(|at| {
                    wider.lines - self.lines < LINES_A_TALE && !wider.threads.contains(at) && appeal(at) >= LEAST
                })
                .max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
        }
        wider
    }
}

/// The best tales, in the order in which they end but with the best of all last, and how many threads they take in.
pub fn tales(threads: &[Thread]) -> (Vec<Tale>, usize) {
    let linked_to = |thread| (0..threads.len()).filter(|&at| are_linked(thread, &threads[at])).collect();
    let links: Vec<Vec<usize>> = threads.iter().map(linked_to).collect();
    let (mut chosen, mut tales, mut keenest) = (Selection::default(), Vec::<Tale>::new(), 0.0_f64);
    while chosen.lines < LINES_IN_ALL {
        let seeds =
            (0..threads.len()).filter(|at| !chosen.threads.contains(at) && chosen.appeal(&threads[*at]) >= LEAST);
        let wider = seeds.map(|seed| chosen.with_tale(seed, threads, &links));
        let Some(best) = wider.max_by(|a, b| a.interest.total_cmp(&b.interest)) else { break };
        keenest = keenest.max(best.interest - chosen.interest);
        if best.interest - chosen.interest < LEAST_SHARE * keenest {
            break;
        }
        let scenes = best.threads[chosen.threads.len()..].iter().flat_map(|&at| &threads[at].scenes);
        let fresh = scenes.filter(|scene| !chosen.scenes.contains(&scene.id)).map(|scene| (scene.id, scene.clone()));
        tales.push(fresh.collect::<BTreeMap<_, _>>().into_values().collect());
        chosen = best;
    }
    tales.reverse();
    if let Some((_, others)) = tales.split_last_mut() {
        others.sort_by_key(|tale| tale.last().map(|scene| scene.id));
    }
    (tales, chosen.threads.len())
}

/// Those with most to do in it, the foremost first.
pub fn leads(tale: &Tale, most: usize) -> Vec<&str> {
    let mut parts = Vec::<(&str, usize)>::new();
    for scene in tale {
        let speakers = scene.lines.iter().filter_map(|line| line.speaker.as_ref());
        for person in scene.actor.iter().chain(&scene.target).chain(speakers) {
            match parts.iter_mut().find(|part| part.0 == person) {
                Some(part) => part.1 += 1,
                None => parts.push((person, 1)),
            }
        }
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.1));
    parts.into_iter().take(most).map(|part| part.0).collect()
}
