//! Finds the feuds in a history. A grudge belongs to the feud of any grudge that was among the conditions of its beginning.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_sim::lives::is_living;
use parlour_sim::text::text_of;
use parlour_sim::{Event, Happening, LivesRules, View};

use super::annals::{Note, note_of};

/// A feud is told from so many causes before its first grudge, and from what passed between the two in so many years.
const PRELUDE: usize = 3;
/// Of an event that is told only because a feud began or ended in it, or came of it.
const INTEREST_OF_A_TURN: f64 = 0.5;

pub(super) struct Quarrel {
    pub founders: [CharacterId; 2],
    pub began: i64,
    /// The event in which it did, if that is in this history.
    pub opening: Option<EventId>,
    /// The last year in which any of its grudges held.
    pub last_held: i64,
    pub outlived_founders: bool,
    pub events: BTreeSet<EventId>,
}

pub(super) struct Feuds {
    pub quarrels: Vec<Quarrel>,
    /// Each pair that has been at odds, with the place of their quarrel.
    pairs: BTreeMap<[CharacterId; 2], usize>,
}

fn pair(one: CharacterId, other: CharacterId) -> [CharacterId; 2] {
    [one.min(other), one.max(other)]
}

/// Those that the living bear the living.
fn grudges(view: View) -> Vec<Key> {
    let (Some(rules), mut held) = (&view.program.lives, Vec::new()) else { return Vec::new() };
    for first in view.cast().filter(|&person| is_living(view, person)) {
        for &(kind, second) in view.facts().ties_from(rules.grudge, first) {
            let key = Key { kind, first, second };
            if second.is_person() && is_living(view, second) && view.facts().value(key) == Value::TRUE {
                held.push(key);
            }
        }
    }
    held
}

impl Feuds {
    pub fn new(view: View, year: i64) -> Self {
        let mut this = Self { quarrels: Vec::new(), pairs: BTreeMap::new() };
        for grudge in grudges(view) {
            if this.place_of(grudge).is_none() {
                this.begin(grudge, year);
            }
        }
        this
    }

    fn place_of(&self, grudge: Key) -> Option<usize> {
        self.pairs.get(&pair(grudge.first, grudge.second)).copied()
    }

    fn begin(&mut self, Key { first, second, .. }: Key, year: i64) -> usize {
        let quarrel = Quarrel {
            founders: [first, second],
            began: year,
            opening: None,
            last_held: year,
            outlived_founders: false,
            events: BTreeSet::new(),
        };
        self.pairs.insert(pair(first, second), self.quarrels.len());
        self.quarrels.push(quarrel);
        self.quarrels.len() - 1
    }

    /// The places of those that still go on.
    pub fn open(&self, view: View) -> BTreeSet<usize> {
        grudges(view).into_iter().filter_map(|grudge| self.place_of(grudge)).collect()
    }

    /// As a year ends.
    pub fn review(&mut self, view: View, year: i64) {
        let has_died = |person| view.lineage().of(person).and_then(|own| own.end).is_some_and(|end| end.is_death);
        for at in self.open(view) {
            let quarrel = &mut self.quarrels[at];
            quarrel.last_held = year;
            quarrel.outlived_founders |= quarrel.founders.into_iter().all(has_died);
        }
    }

    pub fn observe(&mut self, view: View, rules: &LivesRules, event: &Event, notes: &mut BTreeMap<EventId, Note>) {
        let is_grudge = |key: Key| key.kind == rules.grudge && key.first.is_person() && key.second.is_person();
        let behind = || event.detail.evidence.iter().filter(|fact| is_grudge(fact.key) && fact.value == Value::TRUE);
        let (year, mut place) = (rules.year_of(event.step), behind().find_map(|fact| self.place_of(fact.key)));
        for change in event.changes.iter().filter(|change| is_grudge(change.key)) {
            place = self.place_of(change.key).or(place);
            if change.after == Value::TRUE {
                let at = place.unwrap_or_else(|| self.begin(change.key, year));
                self.pairs.insert(pair(change.key.first, change.key.second), at);
                if place.replace(at).is_none() {
                    self.quarrels[at].events = prelude(view, rules, event, change.key, notes);
                    self.quarrels[at].opening = Some(event.id);
                }
            }
            if event.detail.authored {
                note_turn(view, rules, event, notes);
            }
        }
        let between = || self.pairs.get(&pair(event.actor?, event.target?)).copied();
        let is_lively = |&at: &usize| self.quarrels[at].last_held + 1 >= year;
        if let Some(at) = place.or_else(|| between().filter(is_lively)).filter(|_| notes.contains_key(&event.id)) {
            self.quarrels[at].events.insert(event.id);
            self.quarrels[at].last_held = year;
        }
    }
}

/// Notes an event in which a grudge began or ended. If it is of no interest in itself, it is told after the exchange that it answers.
fn note_turn(view: View, rules: &LivesRules, event: &Event, notes: &mut BTreeMap<EventId, Note>) {
    if notes.contains_key(&event.id) {
        return;
    }
    let is_between_them = |cause: &&Event| {
        cause.actor.is_some()
            && [[cause.actor, cause.target], [cause.target, cause.actor]].contains(&[event.actor, event.target])
    };
    let mut causes = event.causes.iter().rev().filter_map(|&id| view.event(id)).filter(is_between_them);
    let mut note = note_of(view, rules, event, INTEREST_OF_A_TURN);
    if let Some(deed) =
        causes.find(|cause| cause.detail.authored && matches!(cause.detail.happening, Happening::Exchange(_)))
    {
        note.interest = notes.remove(&deed.id).map_or(INTEREST_OF_A_TURN, |own| own.interest);
        note.text = format!("{} {}", text_of(view, deed), note.text);
    }
    notes.insert(event.id, note);
}

/// What led to a feud's first grudge: whatever has been noted of its causes or of the two lately.
fn prelude(
    view: View,
    rules: &LivesRules,
    opening: &Event,
    grudge: Key,
    notes: &BTreeMap<EventId, Note>,
) -> BTreeSet<EventId> {
    let founders = [grudge.first, grudge.second];
    let lately = notes.iter().rev().take_while(|(_, note)| note.year + PRELUDE as i64 >= rules.year_of(opening.step));
    let between_them =
        lately.filter(|(_, note)| founders.iter().all(|founder| note.people.iter().take(2).any(|one| one == founder)));
    let (mut found, mut frontier) = (BTreeSet::from_iter(between_them.map(|(&id, _)| id)), vec![opening]);
    let shared_people = |event: &Event| {
        event
            .detail
            .binding
            .people()
            .filter(|&one| one.is_person() && opening.detail.binding.people().any(|own| own == one))
            .count()
    };
    for _ in 0..PRELUDE {
        frontier = frontier.iter().flat_map(|event| &event.causes).filter_map(|&id| view.event(id)).collect();
        frontier.retain(|event| shared_people(event) > 1 && !matches!(event.detail.happening, Happening::Relation));
        for event in &frontier {
            found.extend(notes.get(&event.id).filter(|note| note.couple.is_none()).map(|_| event.id));
        }
    }
    found
}
