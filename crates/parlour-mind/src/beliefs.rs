//! What each character has been told.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId, Key, Value};
use parlour_model::Number;

/// The confidence that the word of someone neither liked nor disliked earns.
const TRUST: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Belief {
    pub about: Key,
    pub value: Value,
    pub source: Option<CharacterId>,
    pub confidence: Number,
    pub confidentiality: Number,
    /// The event in which it was learned.
    pub event: EventId,
}

/// By holder, and by the fact that it is about.
#[derive(Clone, Debug, Default)]
pub struct Beliefs(BTreeMap<CharacterId, BTreeMap<Key, Belief>>);

impl Beliefs {
    pub fn get(&self, holder: CharacterId, about: Key) -> Option<&Belief> {
        self.0.get(&holder)?.get(&about)
    }

    pub fn of(&self, holder: CharacterId) -> impl Iterator<Item = &Belief> {
        self.0.get(&holder).into_iter().flat_map(BTreeMap::values)
    }

    pub fn all(&self) -> impl Iterator<Item = (CharacterId, &Belief)> {
        self.0.iter().flat_map(|(holder, own)| own.values().map(|belief| (*holder, belief)))
    }

    /// Hearing the same thing from someone less trusted leaves the surer belief in place.
    pub fn learn(&mut self, holder: CharacterId, belief: Belief) {
        let held = self.0.entry(holder).or_default().entry(belief.about).or_insert(belief);
        if held.value != belief.value || held.confidence < belief.confidence {
            *held = belief;
        }
    }

    /// Drops what someone believes, and what is believed of them.
    pub fn remove_person(&mut self, leaver: CharacterId) {
        self.0.remove(&leaver);
        self.0.values_mut().for_each(|own| own.retain(|key, _| key.first != leaver && key.second != leaver));
    }
}

/// How sure a hearer is, from how sure the teller is and how much the hearer likes them.
pub fn confidence_on_hearing(tellers: Number, liking: Number) -> Number {
    Number::rounded(tellers.to_f64() * (TRUST + (1.0 - TRUST) * liking.to_f64()))
}
