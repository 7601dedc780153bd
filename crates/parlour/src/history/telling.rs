//! Picks from the annals what is worth telling, and sorts it by feud and by family.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{CharacterId, EventId, Value, Viewpoint};
use parlour_model::{Link, Nature};
use parlour_sim::lives::is_living;

use super::annals::{Annals, DEATH, Note, is_written};
use super::{Census, Entry, Family, Feud, History};
use crate::World;

/// A quarrel is a feud if it lasts so many years, and has so much to tell.
const SHORTEST_FEUD: i64 = 3;
const FEWEST_ENTRIES: usize = 3;
/// The most entries under one heading, for each fifty years or part of that.
const ENTRIES: usize = 12;
/// What is left of a note's interest, for each of its sort that is under the same heading already.
const REPEATED: f64 = 0.55;
/// The same for each under an earlier heading, until it is down to that share.
const TOLD_ELSEWHERE: f64 = 0.85;
/// What is about one of the author's own characters is of so many times the interest.
const WRITTEN: f64 = 2.0;
/// What each child adds to the interest of a marriage.
const INTEREST_OF_A_CHILD: f64 = 0.5;
/// Nothing of less interest is told.
const DULL: f64 = 0.9;

struct Teller<'a> {
    world: &'a World,
    /// Those that have not been told yet.
    notes: BTreeMap<EventId, Note>,
    room: usize,
    /// How often each sort has been told, under any heading.
    told: BTreeMap<String, i32>,
}

impl Teller<'_> {
    /// Adds to each marriage how many children came of it.
    fn count_children(&mut self) {
        let lineage = self.world.view().lineage();
        let children = |parent| lineage.of(parent).map_or(&[][..], |own| &own.children);
        for note in self.notes.values_mut() {
            let Some([one, other]) = note.couple else { continue };
            let count = children(one).iter().filter(|child| children(other).contains(child)).count();
            note.interest += INTEREST_OF_A_CHILD * count as f64;
            match count {
                0 => {}
                1 => note.text += &format!(" {}", self.world.phrase("history.children_one", &[])),
                _ => note.text += &format!(" {}", self.world.phrase("history.children", &[&count])),
            }
        }
    }

    /// Tells the best of some notes, and all that are `needed`. None is told twice.
    fn tell(&mut self, mut candidates: Vec<EventId>, needed: impl Fn(EventId) -> bool) -> Vec<Entry> {
        let (mut chosen, mut repeats) = (BTreeMap::new(), BTreeMap::<String, i32>::new());
        while chosen.len() < self.room {
            candidates.retain(|id| self.notes.contains_key(id));
            let worth = |id: &EventId| {
                let note = &self.notes[id];
                let times = |counts: &BTreeMap<String, i32>| counts.get(&note.sort).copied().unwrap_or(0);
                let elsewhere = if note.couple.is_some() || note.sort == DEATH { 0 } else { times(&self.told) };
                let fresh = REPEATED.powi(times(&repeats)) * TOLD_ELSEWHERE.powi(elsewhere).max(REPEATED);
                if needed(*id) { f64::INFINITY } else { note.interest * fresh }
            };
            let best = candidates.iter().rev().max_by(|one, other| worth(one).total_cmp(&worth(other)));
            let Some((id, note)) = best.filter(|id| worth(id) >= DULL).and_then(|id| self.notes.remove_entry(id))
            else {
                break;
            };
            *repeats.entry(note.sort.clone()).or_default() += 1;
            chosen.insert(id, note);
        }
        for (sort, times) in repeats {
            *self.told.entry(sort).or_default() += times;
        }
        let entries = chosen.into_iter().map(|(id, Note { year, text, people, .. })| Entry {
            year,
            event: id.0.into(),
            text,
            people: self.ids(&people),
        });
        entries.collect()
    }

    fn ids(&self, people: &[CharacterId]) -> Vec<String> {
        people.iter().map(|&person| self.world.id_of(person)).collect()
    }

    /// What the things that some people own are called.
    fn property_of(&self, people: &[CharacterId]) -> Vec<String> {
        let view = self.world.view();
        let owns = |person, thing| {
            let key = view.program.vocabulary.link_key(Link::Owns, person, thing);
            is_living(view, person) && key.is_some_and(|key| view.facts().value(key) == Value::TRUE)
        };
        let things = view
            .roster()
            .present_entities(Nature::Thing)
            .filter(|&thing| people.iter().any(|&person| owns(person, thing)));
        things.map(|thing| view.roster().name(thing).to_owned()).collect()
    }

    fn family_of(&self, person: CharacterId) -> String {
        self.world.view().lineage().of(person).map(|own| own.family.to_string()).unwrap_or_default()
    }

    fn feuds(&mut self, feuds: &super::feuds::Feuds) -> Vec<Feud> {
        let (open, mut told) = (feuds.open(self.world.view()), Vec::new());
        for (at, quarrel) in feuds.quarrels.iter().enumerate() {
            let events = Vec::from_iter(quarrel.events.iter().copied().filter(|id| self.notes.contains_key(id)));
            if events.len() < FEWEST_ENTRIES || quarrel.last_held - quarrel.began < SHORTEST_FEUD {
                continue;
            }
            // Its beginning and its end are told, and so is the first that is heard of each person in it.
            let (mut met, mut needed) = (BTreeSet::new(), BTreeSet::from_iter(events.last().copied()));
            let mut interest = BTreeMap::new();
            for &id in &events {
                let (note, known) = (&self.notes[&id], met.len());
                met.extend(note.people.iter().take(2).copied());
                needed.extend((met.len() > known || Some(id) <= quarrel.opening).then_some(id));
                interest.insert(note.sort.clone(), note.interest);
            }
            let feud = Feud {
                founders: self.ids(&quarrel.founders),
                families: quarrel.founders.map(|founder| self.family_of(founder)).into(),
                began: quarrel.began,
                ended: (!open.contains(&at)).then_some(quarrel.last_held),
                outlived_founders: quarrel.outlived_founders,
                entries: self.tell(events.clone(), |id| needed.contains(&id)),
            };
            self.notes.retain(|id, _| !quarrel.events.contains(id));
            told.push((interest.values().sum::<f64>() + if feud.outlived_founders { 10.0 } else { 0.0 }, feud));
        }
        let mut ranked = Vec::new();
        while let Some(best) = (0..told.len()).rev().max_by(|&one, &other| told[one].0.total_cmp(&told[other].0)) {
            let (_, feud) = told.remove(best);
            // One quarrelsome person should not fill the chronicle.
            for (interest, _) in
                told.iter_mut().filter(|(_, other)| other.founders.iter().any(|one| feud.founders.contains(one)))
            {
                *interest *= REPEATED;
            }
            ranked.push(feud);
        }
        ranked
    }

    fn families(&mut self) -> Vec<Family> {
        let (view, mut members) = (self.world.view(), BTreeMap::<&str, Vec<CharacterId>>::new());
        for (person, own) in view.lineage().all() {
            members.entry(&own.family).or_default().push(person);
        }
        let living = |people: &[CharacterId]| people.iter().filter(|&&person| is_living(view, person)).count();
        let mut members = Vec::from_iter(members);
        members.sort_by_cached_key(|(_, people)| {
            Reverse((people.iter().any(|&one| is_written(view, one)), living(people), people.len()))
        });
        let mut families = Vec::new();
        for (name, people) in members {
            let is_theirs = |note: &Note| note.people.iter().take(2).any(|person| people.contains(person));
            let candidates = self.notes.iter().filter(|(_, note)| is_theirs(note)).map(|(&id, _)| id).collect();
            let entries = self.tell(candidates, |_| false);
            families.push(Family {
                name: name.to_owned(),
                living: living(&people),
                members: self.ids(&people),
                owns: self.property_of(&people),
                entries,
            });
        }
        families
    }
}

pub(super) fn history(world: &World, Annals { mut years, notes, feuds, .. }: Annals) -> History {
    let view = world.view();
    // What is fixed for the very end is counted in the last year that was played.
    if let Some((after, last)) = years.pop().zip(years.last_mut()) {
        last.births += after.births;
        last.deaths += after.deaths;
        last.marriages += after.marriages;
        last.arrivals += after.arrivals;
        last.departures += after.departures;
        last.living = view.cast().filter(|&person| is_living(view, person)).count();
    }
    let mut teller = Teller { world, notes, told: BTreeMap::new(), room: ENTRIES * years.len().div_ceil(50) };
    teller.count_children();
    for note in teller.notes.values_mut().filter(|note| note.people.iter().any(|&person| is_written(view, person))) {
        note.interest *= WRITTEN;
    }
    let of_nobody = Vec::from_iter(teller.notes.iter().filter(|(_, note)| note.people.is_empty()).map(|(&id, _)| id));
    let total = |figure: fn(&Census) -> usize| years.iter().map(figure).sum();
    History {
        first_year: years.first().map_or(0, |first| first.year),
        last_year: world.year().unwrap_or_default(),
        living: years.last().map_or(0, |last| last.living),
        births: total(|year| year.births),
        deaths: total(|year| year.deaths),
        marriages: total(|year| year.marriages),
        arrivals: total(|year| year.arrivals),
        departures: total(|year| year.departures),
        times: teller.tell(of_nobody, |_| false),
        feuds: teller.feuds(&feuds),
        families: teller.families(),
        years,
    }
}
