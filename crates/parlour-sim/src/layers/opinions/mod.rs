//! Views as facts: forming them, reading, discussing, and finding the groups that they fall into.

mod discuss;
mod form;
mod groups;
mod read;

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, KindId, Step, Stream, Viewpoint};
use parlour_mind::views::View as Stance;
use parlour_model::{Layer, Number, Operation};
use parlour_rules::{Binding, Evidence};

pub(crate) use self::discuss::discuss;
pub(crate) use self::groups::Grouping;
pub(crate) use self::read::read_about;
use crate::commit::{Commit, onlookers};
use crate::program::{Manner, OpinionRules, Program, ViewKinds};
use crate::record::Credit;
use crate::view::View;

type Writes = Vec<(Key, Operation)>;

/// All else that this layer knows is facts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opinions {
    /// Who reads at each step of the cycle of reading.
    readers: BTreeMap<u64, Vec<CharacterId>>,
}

/// `None` unless the world uses this layer, and it is not switched off.
pub(crate) fn rules(program: &Program) -> Option<&OpinionRules> {
    program.opinions.as_ref().filter(|_| !program.model.without.has(Layer::Opinions))
}

fn set(kind: KindId, person: CharacterId, value: f64) -> (Key, Operation) {
    (Key::personal(kind, person), Operation::Set(Number::rounded(value)))
}

/// The attitude comes first, since the opinion is written to fade toward it.
fn set_stance(kinds: ViewKinds, person: CharacterId, stance: Stance) -> [(Key, Operation); 3] {
    [
        set(kinds.attitude, person, stance.attitude),
        set(kinds.opinion, person, stance.opinion),
        set(kinds.uncertainty, person, stance.uncertainty),
    ]
}

/// Someone's view of a topic or an item.
pub fn stance(view: View, kinds: ViewKinds, person: CharacterId) -> Stance {
    let [attitude, opinion, uncertainty] =
        [kinds.attitude, kinds.opinion, kinds.uncertainty].map(|kind| view.score(kind, person));
    Stance { attitude, opinion, uncertainty }
}

fn is_written(view: View, kind: KindId, person: CharacterId) -> bool {
    view.facts().cell(Key::personal(kind, person)).is_some()
}

fn evidence_of(view: View, kind: KindId, person: CharacterId) -> Option<Evidence> {
    Evidence::of(view.facts(), Key::personal(kind, person))
}

/// Someone's general bias, with that on one topic.
fn bias(view: View, rules: &OpinionRules, topic: usize, person: CharacterId) -> f64 {
    (view.score(rules.bias, person) + view.score(rules.topics[topic].bias, person)).clamp(-1.0, 1.0)
}

/// Names an event for the subject that one of its facts is about.
fn credit_to(program: &Program, kind: KindId) -> Option<Arc<Credit>> {
    Some(Arc::new(Credit { name: program.vocabulary.kind(kind).declared.name.text.clone(), ..Credit::default() }))
}

/// The length of the cycle of reading, if there is news to read in it.
fn reading_turns(program: &Program) -> Option<u64> {
    rules(program)
        .filter(|rules| !rules.items.is_empty())
        .and(program.model.opinions.habits.reading_turns)
        .map(u64::from)
}

/// The step of that cycle at which someone reads.
fn reading_time(view: View, reader: CharacterId) -> Option<u64> {
    Some(view.mix_people(Stream::default().with(0), [reader]).below(reading_turns(view.program)? as usize) as u64)
}

impl Opinions {
    /// Gives some people whatever views they lack, and their time for reading.
    pub fn arrive(&mut self, commit: &mut Commit, people: &[CharacterId], grouping: Grouping) {
        form::form_views(commit, people, grouping);
        for &person in people {
            if let Some(time) = reading_time(commit.view(), person) {
                self.readers.entry(time).or_default().push(person);
            }
        }
    }

    pub fn depart(&mut self, view: View, leaver: CharacterId) {
        if let Some(readers) = reading_time(view, leaver).and_then(|time| self.readers.get_mut(&time))
            && let Ok(at) = readers.binary_search(&leaver)
        {
            readers.remove(at);
        }
    }

    /// What goes on in every turn, whoever acts: some people read, and now and then the groups are found again.
    pub fn keep_up(&self, commit: &mut Commit) {
        let (program, view) = (commit.program, commit.view());
        let Some(rules) = rules(program) else { return };
        if view.era().is_some() && program.town.is_none() {
            return;
        }
        let (now, every) = (view.now() as u64, u64::from(program.model.opinions.habits.grouping_turns));
        // A city takes one topic at a time.
        let apart = if view.is_city() { every / rules.topics.len().max(1) as u64 } else { 0 };
        let mut readers =
            reading_turns(program).and_then(|turns| self.readers.get(&(now % turns))).cloned().unwrap_or_default();
        readers.retain(|&reader| view.is_onstage(reader));
        view.roster().put_in_order(&mut readers);
        for reader in readers {
            commit.record_all(read_about(commit.view(), reader, None, None));
        }
        for topic in (0..rules.topics.len()).filter(|&topic| (now + 1 + apart * topic as u64).is_multiple_of(every)) {
            commit.record_all(groups::regroup(commit.view(), rules, topic));
        }
    }
}

/// In a history in turns, someone reads in each of their own turns.
pub(crate) fn read_in_passing(commit: &mut Commit, reader: CharacterId) {
    if reading_turns(commit.program).is_some() && !super::lives::is_child(commit.view(), reader) {
        commit.record_all(read_about(commit.view(), reader, None, None));
    }
}

/// Finds the groups of every topic again, as a history does once a year.
pub(crate) fn regroup_all(commit: &mut Commit) {
    let Some(rules) = rules(commit.program) else { return };
    for topic in 0..rules.topics.len() {
        commit.record_all(groups::regroup(commit.view(), rules, topic));
    }
}

/// The reading and discussing that a scene leads to. In company, everyone discusses unless the author says who.
pub(crate) fn pursue(
    commit: &mut Commit,
    scene: usize,
    (people, principals): (Binding, Binding),
    company: Option<&[CharacterId]>,
    cause: EventId,
) {
    let Some(rules) = rules(commit.program) else { return };
    for pursuit in &commit.program.scenes[scene].pursuits {
        let (view, subject) = (commit.view(), pursuit.subject.as_ref().and_then(|name| rules.subject(name)));
        match &pursuit.manner {
            Manner::Read(who) if view.is_dead(people.person(*who)) || !people.person(*who).is_person() => {}
            Manner::Read(who) => commit.record_all(read_about(view, people.person(*who), subject, Some(cause))),
            Manner::Discuss { rounds, others, most } => {
                let (mut others, most) = match company.filter(|_| others.is_none()) {
                    Some(company) => (company.to_vec(), parlour_model::limits::ROOM),
                    None => (onlookers(view, others.as_slice(), people, principals.get(0)), *most),
                };
                others.retain(|other| company.is_none_or(|company| company.contains(other)));
                others.retain(|other| !principals.people().any(|principal| principal == *other));
                others.sort_by_cached_key(|&other| view.own_stream("company", other).draw());
                let mut people: Vec<_> = principals.people().chain(others.into_iter().take(most)).collect();
                people.retain(|&person| !view.is_asleep(person) && !view.is_dead(person));
                if let Some(subject) =
                    people.first().and_then(|&opener| read::talking_point(view, rules, opener, subject))
                {
                    discuss(commit, subject, &people, *rounds, Some(cause));
                }
            }
        }
    }
}

/// Someone who has slept through their time for the news reads it now.
pub(crate) fn read_on_waking(view: View, reader: CharacterId, slept_from: Step) -> Option<crate::commit::Occasion> {
    let (turns, time) = (reading_turns(view.program)? as Step, reading_time(view, reader)? as Step);
    let next_time = slept_from + (time - slept_from).rem_euclid(turns);
    if next_time < view.now() { read_about(view, reader, None, None) } else { None }
}
