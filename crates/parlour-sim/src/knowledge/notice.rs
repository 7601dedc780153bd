//! What people learn by being there.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, Key, Privity, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Number, Operation, Sort};

use super::MOST_SHARED;
use crate::act::Occasion;
use crate::program::{KnowledgeRules, Program};
use crate::record::Happening;
use crate::simulation::Simulation;

/// Who is there as an event happens, and the labels that it will bear.
pub(crate) struct Sighting {
    present: Vec<CharacterId>,
    principals: Vec<CharacterId>,
    labels: Vec<Key>,
}

/// Whether a rule could ask about a belief of this kind, or anyone could pass it on.
fn is_worth_knowing(program: &Program, knowledge: &KnowledgeRules, key: Key) -> bool {
    let kind = program.vocabulary.kind(key.kind);
    kind.link.is_none()
        && (program.vocabulary.secret(key.kind).is_some()
            || (kind.is_label() && !kind.is_exchange() && knowledge.privity[key.kind.index()] != Privity::Everyone)
            || kind.categories.iter().chain([&key.kind]).any(|own| knowledge.indexed[own.index()]))
}

fn is_unnoticed(program: &Program, key: Key) -> bool {
    program.vocabulary.secret(key.kind).is_some_and(|own| own.unnoticed)
}

impl Simulation {
    pub(crate) fn sighting(&self, occasion: &Occasion) -> Option<Sighting> {
        let (program, knowledge) = (&self.program, self.program.knowledge.as_ref()?);
        let written =
            || occasion.writes.iter().map(|own| own.0).filter(|&key| is_worth_knowing(program, knowledge, key));
        written().next().filter(|_| !matches!(occasion.happening, Happening::Expiry))?;
        let (mut principals, is_outside) =
            (self.engaged(occasion), matches!(occasion.happening, Happening::Backstory | Happening::Change));
        if !occasion.happening.is_deed() && !matches!(occasion.happening, Happening::Raised) {
            // Nothing says who takes part, so those who are named do. A trigger's changes of state are its own affair.
            for key in written().filter(|&key| is_outside || self.is_label(key)) {
                principals
                    .extend([key.first].into_iter().chain(Some(key.second).filter(|_| !is_unnoticed(program, key))));
            }
        }
        self.leave_out_sleepers(&mut principals, occasion);
        let mut present = [principals.as_slice(), &occasion.witnesses].concat();
        self.put_in_order(&mut present);
        Some(Sighting { present, principals, labels: written().filter(|&key| self.is_label(key)).collect() })
    }

    pub(crate) fn notice(&mut self, Sighting { present, principals, labels }: Sighting, id: EventId) {
        let program = Arc::clone(&self.program);
        let Some((knowledge, event)) = program.knowledge.as_ref().zip(self.chronicle.get(id)) else { return };
        let is_loose = matches!(event.detail.happening, Happening::Change);
        let changes = event
            .changes
            .iter()
            .filter(|own| is_worth_knowing(&program, knowledge, own.key) && !is_unnoticed(&program, own.key));
        let seen: Vec<_> =
            labels.into_iter().map(|key| (key, Value::TRUE)).chain(changes.map(|own| (own.key, own.after))).collect();
        for (about, value) in seen {
            // Onlookers take in what an exchange or an action amounts to, which its labels say.
            let people = if program.vocabulary.kind(about.kind).is_exchange() { &principals } else { &present };
            // One change from outside may hold facts that have nothing to do with each other.
            let people: Vec<_> = people
                .iter()
                .copied()
                .filter(|&own| own.is_person() && (!is_loose || [about.first, about.second].contains(&own)))
                .collect();
            for &person in people.iter().filter(|&&own| self.facts().is_present(own)).collect::<Vec<_>>() {
                if self.is_label(about) || !self.is_about(person, about) {
                    let way = if person == about.first { Way::Did } else { Way::Saw };
                    self.observe(
                        person,
                        Belief { value, ..Belief::certain(about, way, self.now(), Some(id)) },
                        people[..people.len().min(MOST_SHARED)].to_vec(),
                    );
                }
            }
        }
    }

    pub(super) fn observe(&mut self, person: CharacterId, belief: Belief, shared: Vec<CharacterId>) {
        self.learn(person, belief, shared);
        for mark in self.marks(person, belief.about).filter(|_| belief.value == Value::TRUE) {
            self.store.apply(&self.program, mark, Operation::START, belief.entry().cause);
        }
        self.review_marks(person, belief.about);
    }

    /// Two who have an exchange each gather how they stand with the other.
    pub(crate) fn take_each_other_in(&mut self, one: CharacterId, other: CharacterId, event: EventId) {
        let program = Arc::clone(&self.program);
        let Some(knowledge) = program.knowledge.as_ref().filter(|_| one != other) else { return };
        for kind in program.vocabulary.relations.into_iter().flatten().filter(|own| knowledge.indexed[own.index()]) {
            for (me, first) in [(one, other), (other, one)] {
                let about = Key { kind, first, second: me };
                let value = self.facts().value(about);
                if value != self.outlook(me).value(about) {
                    self.learn(
                        me,
                        Belief { value, ..Belief::certain(about, Way::Inferred, self.now(), Some(event)) },
                        Vec::new(),
                    );
                }
            }
        }
    }

    /// At the start, people know how others stand toward them, secrets aside.
    pub(crate) fn learn_standing(&mut self) {
        let program = Arc::clone(&self.program);
        let Some(knowledge) = &program.knowledge else { return };
        let mut known = Vec::new();
        for (about, cell) in
            self.facts().cells().filter(|own| own.0.second.is_person() && knowledge.indexed[own.0.kind.index()])
        {
            let (kind, secret) = (program.vocabulary.kind(about.kind), program.vocabulary.secret(about.kind));
            let is_open = secret.is_none_or(|own| !own.unnoticed && own.confidentiality == Number::ZERO);
            let given = cell.entries().last().filter(|last| matches!(last.cause, Cause::Given(_)));
            if is_open && kind.link.is_none() && kind.declared.sort != Sort::Label && !self.is_mutual(about) {
                known.extend(
                    given.map(|last| Belief { value: last.value, ..Belief::certain(about, Way::Knew, 0, None) }),
                );
            }
        }
        known.sort_by_cached_key(|own| self.mix_key(Default::default(), own.about).draw());
        known.into_iter().for_each(|belief| self.learn(belief.about.second, belief, Vec::new()));
    }
}
