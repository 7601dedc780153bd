//! What comes of an event in people's minds. [`Simulation::happen`] lists these stages in order.

mod feel;
mod interpret;
mod relate;
mod witness;

use std::sync::Arc;

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::{Layer, Number};
use parlour_rules::Binding;

use crate::program::Guard;
use crate::record::Reason;
use crate::simulation::Simulation;

impl Simulation {
    /// The world uses the emotion layer, and it is not switched off.
    pub(crate) fn feels(&self) -> bool {
        self.program.emotions.is_some() && !self.program.model.without.has(Layer::Emotion)
    }

    pub(crate) fn number(&self, kind: KindId, first: CharacterId, second: CharacterId) -> Number {
        self.facts().value(Key { kind, first, second }).0
    }

    pub(crate) fn liking_key(&self, first: CharacterId, second: CharacterId) -> Option<Key> {
        self.program.vocabulary.relations.map(|[kind, ..]| Key { kind, first, second })
    }

    pub(crate) fn liking(&self, of: CharacterId, toward: CharacterId) -> Number {
        self.liking_key(of, toward).map_or(Number::ZERO, |key| self.facts().value(key).0)
    }

    /// Each person once, in an order that owes nothing to the order in which they are written.
    pub(crate) fn put_in_order(&self, people: &mut Vec<CharacterId>) {
        people.retain(|&person| person.is_person() && self.facts().is_present(person));
        people.sort_unstable_by_key(|&person| (self.program.fingerprints[person.index()], person));
        people.dedup();
    }

    /// A guard's rule as a reason, if it holds for a scene's people as far as someone knows.
    fn passes(&self, judge: CharacterId, guard: &Guard, people: &Binding) -> Option<Reason> {
        let outlook = self.outlook(judge);
        let reader = self.reader(&outlook);
        let rule = &self.program.rules[guard.rule];
        let given = Binding::of(guard.inputs.iter().map(|&term| people.person(term)));
        let binding =
            reader.first(&rule.pattern, Some(&given).filter(|own| own.people().count() == guard.inputs.len())?)?;
        let evidence = reader.evidence(&rule.pattern, &binding);
        Some(Reason { rule: Arc::clone(&rule.credit), binding, matches: 1, weight: rule.weight, evidence })
    }
}
