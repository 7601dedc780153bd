//! Views as facts: forming them, reading, discussing, and finding the groups that they fall into.

mod discuss;
mod form;
mod groups;
mod narrate;
mod read;

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, KindId, Step, Viewpoint};
use parlour_mind::views::View;
use parlour_model::{Layer, Number, Operation};
use parlour_rules::{Binding, Evidence};

use crate::program::{Manner, OpinionRules, Subject, ViewKinds};
use crate::record::Credit;
use crate::simulation::Simulation;

type Writes = Vec<(Key, Operation)>;

fn set(kind: KindId, person: CharacterId, value: f64) -> (Key, Operation) {
    (Key::personal(kind, person), Operation::Set(Number::rounded(value)))
}

/// The attitude comes first, since the opinion is written to fade toward it.
fn set_view(kinds: ViewKinds, person: CharacterId, view: View) -> [(Key, Operation); 3] {
    [
        set(kinds.attitude, person, view.attitude),
        set(kinds.opinion, person, view.opinion),
        set(kinds.uncertainty, person, view.uncertainty),
    ]
}

impl Simulation {
    /// The world uses the opinions layer, and it is not switched off.
    pub(crate) fn opines(&self) -> bool {
        self.program.opinions.is_some() && !self.program.model.without.has(Layer::Opinions)
    }

    pub fn view(&self, kinds: ViewKinds, person: CharacterId) -> View {
        let [attitude, opinion, uncertainty] =
            [kinds.attitude, kinds.opinion, kinds.uncertainty].map(|kind| self.own(kind, person));
        View { attitude, opinion, uncertainty }
    }

    fn own(&self, kind: KindId, person: CharacterId) -> f64 {
        self.number(kind, person, CharacterId::NOBODY).to_f64()
    }

    fn is_written(&self, kind: KindId, person: CharacterId) -> bool {
        self.facts().cell(Key::personal(kind, person)).is_some()
    }

    fn evidence_of(&self, kind: KindId, person: CharacterId) -> Option<Evidence> {
        Evidence::of(self.facts(), Key::personal(kind, person))
    }

    /// Someone's general bias, with that on one topic.
    fn bias(&self, opinions: &OpinionRules, topic: usize, person: CharacterId) -> f64 {
        (self.own(opinions.bias, person) + self.own(opinions.topics[topic].bias, person)).clamp(-1.0, 1.0)
    }

    /// Names an event for the subject that one of its facts is about.
    fn credit_to(&self, kind: KindId) -> Option<Arc<Credit>> {
        Some(Arc::new(Credit {
            name: self.program.vocabulary.kind(kind).declared.name.text.clone(),
            ..Credit::default()
        }))
    }

    /// The reading and discussing that a scene leads to.
    pub(crate) fn pursue(&mut self, scene: Option<usize>, people: Binding, principals: Binding, cause: EventId) {
        let program = Arc::clone(&self.program);
        let Some((opinions, scene)) = program.opinions.as_ref().zip(scene).filter(|_| self.opines()) else { return };
        for pursuit in &program.scenes[scene].pursuits {
            let subject = pursuit.subject.as_ref().and_then(|name| opinions.subject(name));
            match &pursuit.manner {
                Manner::Read(who) => self.read_about(opinions, people.person(*who), subject, Some(cause)),
                Manner::Discuss { rounds, others, most } => {
                    let mut others = self.onlookers(others.as_slice(), people, principals.get(0));
                    others.retain(|other| !principals.people().any(|principal| principal == *other));
                    others.sort_by_cached_key(|&other| self.mix_people(self.stream("company"), [other]).draw());
                    let mut people: Vec<_> = principals.people().chain(others.into_iter().take(*most)).collect();
                    people.retain(|&person| !self.is_asleep(person));
                    let subject = people.first().and_then(|&opener| self.talking_point(opinions, opener, subject));
                    subject
                        .into_iter()
                        .for_each(|subject| self.hold_discussion(opinions, subject, &people, *rounds, Some(cause)));
                }
            }
        }
    }

    /// What goes on in every turn, whoever acts: some people read, and now and then the groups are found again.
    pub(crate) fn keep_up(&mut self) {
        let program = Arc::clone(&self.program);
        let Some(opinions) = program.opinions.as_ref().filter(|_| self.opines()) else { return };
        let (habits, now) = (&program.model.opinions.habits, self.now() as u64);
        let due = habits.reading_turns.and_then(|turns| opinions.readers.get(&(now % u64::from(turns))));
        let mut readers = due.cloned().unwrap_or_default();
        readers.retain(|&reader| self.is_onstage(reader));
        self.put_in_order(&mut readers);
        readers.into_iter().for_each(|reader| self.read_about(opinions, reader, None, None));
        // A city takes one topic at a time.
        let every = u64::from(habits.grouping_turns);
        let apart = if self.is_city() { every / opinions.topics.len().max(1) as u64 } else { 0 };
        let due = (0..opinions.topics.len()).filter(|&topic| (now + 1 + apart * topic as u64).is_multiple_of(every));
        due.for_each(|topic| self.regroup(opinions, topic));
    }

    /// Someone who has slept through their time for the news reads it now.
    pub(crate) fn read_on_waking(&mut self, reader: CharacterId, slept_from: Step) {
        let program = Arc::clone(&self.program);
        let Some(opinions) = program.opinions.as_ref().filter(|opinions| self.opines() && !opinions.readers.is_empty())
        else {
            return;
        };
        let Some(turns) = program.model.opinions.habits.reading_turns else { return };
        let time = OpinionRules::reading_time(&program.model, &program.model.characters[reader.index()], turns) as Step;
        let next_time = slept_from + (time - slept_from).rem_euclid(turns.into());
        if next_time < self.now() {
            self.read_about(opinions, reader, None, None);
        }
    }

    /// The host has someone read. With no subject it is the news.
    pub fn have_read(&mut self, reader: CharacterId, subject: Option<Subject>) -> Result<(), parlour_model::Problem> {
        let program = Arc::clone(&self.program);
        if let Some(opinions) = program.opinions.as_ref().filter(|_| self.opines()) {
            self.read_about(opinions, reader, subject, None);
        }
        self.refresh()
    }

    /// The host has some people discuss a topic or an item.
    pub fn have_discuss(
        &mut self,
        subject: Subject,
        people: &[CharacterId],
        rounds: u32,
    ) -> Result<(), parlour_model::Problem> {
        let program = Arc::clone(&self.program);
        if let Some(opinions) = program.opinions.as_ref().filter(|_| self.opines()) {
            self.hold_discussion(opinions, subject, people, rounds, None);
        }
        self.refresh()
    }
}
