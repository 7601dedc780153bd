//! One person tells another a fact.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, confidence_on_hearing};
use parlour_mind::relations::familiarity_after;
use parlour_model::{Number, Operation, Reach, narration};
use parlour_rules::{Binding, Confidence, Evidence};

use crate::act::Occasion;
use crate::program::Disclosure;
use crate::record::{Happening, SpokenLine};
use crate::simulation::Simulation;

/// From this confidentiality on, telling is worded as confiding.
const INTIMATE: Number = Number::from_thousandths(300);

pub(crate) struct Disclosed {
    teller: CharacterId,
    hearer: CharacterId,
    about: Key,
    secret: Confidence,
    evidence: Vec<Evidence>,
}

impl Simulation {
    /// What someone has been told, in no order that means anything.
    pub fn beliefs(&self, holder: CharacterId) -> impl Iterator<Item = &Belief> {
        self.beliefs.of(holder)
    }

    pub(crate) fn disclosed(&self, occasion: &Occasion) -> Vec<Disclosed> {
        let written = occasion.scene.into_iter().flat_map(|scene| &self.program.scenes[scene].disclosures);
        written.filter_map(|disclosure| self.resolve(disclosure, &occasion.binding)).collect()
    }

    fn resolve(&self, disclosure: &Disclosure, people: &Binding) -> Option<Disclosed> {
        let (teller, hearer) = (people.person(disclosure.teller), people.person(disclosure.hearer));
        let (secrets, facts) = (&self.program.vocabulary.secrets, self.facts());
        let (secret, about) = match disclosure.fact {
            Some(slot) => (*secrets.iter().find(|own| own.kind == slot.kind)?, slot.key(people)),
            None => secrets.iter().find_map(|secret| {
                let is_news = self.number(secret.known, hearer, teller) == Number::ZERO;
                let own = (is_news && self.liking(teller, hearer) >= secret.confidentiality)
                    .then(|| self.own_secret(secret, teller))?;
                Some((*secret, own?))
            })?,
        };
        let liking = self.liking_key(teller, hearer).filter(|_| disclosure.fact.is_none());
        let evidence = liking.into_iter().chain([about]).filter_map(|key| Evidence::of(facts, key)).collect();
        let is_here = |person: CharacterId| !person.is_person() || facts.is_present(person);
        (teller != hearer && [teller, hearer, about.first, about.second].into_iter().all(is_here))
            .then_some(Disclosed { teller, hearer, about, secret, evidence })
    }

    /// A fact of this kind that holds of the teller.
    fn own_secret(&self, &Confidence { kind, .. }: &Confidence, teller: CharacterId) -> Option<Key> {
        let mut others = vec![CharacterId::NOBODY];
        if self.program.vocabulary.kind(kind).declared.reach != Reach::Personal {
            others = match self.facts().kind(kind).usually == Value::TRUE {
                true => self.cast().filter(|other| *other != teller).collect(),
                false => self.facts().ties_from(kind, teller).iter().map(|tie| tie.1).collect(),
            };
            self.put_in_order(&mut others);
        }
        others
            .into_iter()
            .map(|second| Key { kind, first: teller, second })
            .find(|&key| self.facts().value(key) == Value::TRUE)
    }

    pub(crate) fn tell(&mut self, Disclosed { teller, hearer, about, secret, evidence }: Disclosed, scene: EventId) {
        let (program, Confidence { known, confidentiality, .. }) = (Arc::clone(&self.program), secret);
        let heard = self.beliefs.get(teller, about).copied();
        let confidence =
            confidence_on_hearing(heard.map_or(Number::ONE, |own| own.confidence), self.liking(hearer, teller));
        let event = self.chronicle.next_id();
        let belief = Belief { about, value: Value::TRUE, source: Some(teller), confidence, confidentiality, event };
        let mut writes = Vec::new();
        program.vocabulary.filings(about, |about| {
            self.beliefs.learn(hearer, Belief { about, ..belief });
            writes.extend(
                (hearer != about.first)
                    .then_some((Key { kind: known, first: hearer, second: about.first }, Operation::START)),
            );
        });
        let said = program.mind.told.get(&about.kind).map(|(id, wording)| {
            let text = self.draft(Binding::of([about.first, about.second]), |writer, telling| {
                writer.sentence(writer.reported(wording, &telling.spoken(Some(teller), Some(hearer))), telling)
            });
            SpokenLine { id: id.clone(), speaker: Some(teller), listener: Some(hearer), text, tags: Vec::new() }
        });
        let phrase = if confidentiality >= INTIMATE { narration::CONFIDED } else { narration::TOLD };
        self.record(Occasion {
            writes,
            evidence,
            causes: std::iter::once(scene).chain(heard.map(|own| own.event)).collect(),
            lines: said.into_iter().collect(),
            ..Occasion::new(Happening::Told(Some(belief)), Binding::of([teller, hearer]), (phrase, ""))
        });
        if let Some([_, _, familiarity, _]) = program.vocabulary.relations {
            let after = familiarity_after(self.number(familiarity, teller, hearer), confidentiality);
            self.record_relation(teller, hearer, [None, None, Some(after), None], vec![event]);
        }
    }
}
