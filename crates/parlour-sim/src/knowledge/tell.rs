//! One person tells another something, and the other makes up their mind.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Flaw, Way, confidence_on_hearing, corroborated, trust};
use parlour_mind::relations::familiarity_after;
use parlour_model::{Number, Operation, Problem, Reach, narration};
use parlour_rules::{Binding, Confidence, Evidence};

use crate::act::Occasion;
use crate::program::Disclosure;
use crate::record::Happening;
use crate::simulation::Simulation;

/// From this confidentiality on, telling is confiding, and passing it on is betrayal.
const INTIMATE: Number = Number::from_thousandths(300);

pub(crate) struct Disclosed {
    /// With none, it is in the air.
    pub teller: Option<CharacterId>,
    pub hearer: CharacterId,
    /// As the teller has it, or pretends to.
    pub claim: Belief,
    pub flaw: Option<Flaw>,
    pub evidence: Vec<Evidence>,
}

impl Simulation {
    pub(crate) fn disclosed(&self, occasion: &Occasion) -> Vec<Disclosed> {
        let written = occasion.scene.into_iter().flat_map(|scene| &self.program.scenes[scene].disclosures);
        written.filter_map(|disclosure| self.resolve(disclosure, &occasion.binding)).collect()
    }

    fn resolve(&self, disclosure: &Disclosure, people: &Binding) -> Option<Disclosed> {
        let (teller, hearer) = (people.person(disclosure.teller), people.person(disclosure.hearer));
        let about = match disclosure.fact {
            Some(slot) => slot.key(people),
            None => self.program.vocabulary.confidences().find_map(|secret| {
                let is_news = self.outlook(teller).value(Key { kind: secret.known, first: hearer, second: teller })
                    == Value::FALSE;
                (is_news && self.liking(teller, hearer) >= secret.confidentiality)
                    .then(|| self.own_secret(secret, teller))?
            })?,
        };
        let (outlook, liking) =
            (self.outlook(teller), self.liking_key(teller, hearer).filter(|_| disclosure.fact.is_none()));
        let evidence = liking.into_iter().chain([about]).filter_map(|key| Evidence::of(&outlook, key)).collect();
        let is_here = |person: CharacterId| !person.is_person() || self.facts().is_present(person);
        (teller != hearer && is_here(teller) && is_here(hearer) && !self.is_asleep(hearer))
            .then(|| Disclosed { evidence, ..self.assertion(Some(teller), hearer, about) })
    }

    /// Someone says that a thing is so. With the knowledge layer, it is a lie unless they believe it.
    fn assertion(&self, teller: Option<CharacterId>, hearer: CharacterId, about: Key) -> Disclosed {
        let made_up = Belief::certain(about, Way::Saw, self.now(), None);
        let sincere = teller.and_then(|teller| {
            let is_it =
                |own: &&Belief| self.is_same_fact(own.about, about) && own.value == Value::TRUE && own.is_believed();
            let last = self.facts().cell(about).and_then(|cell| cell.entries().last());
            let own =
                last.filter(|last| last.value == Value::TRUE && self.is_about(teller, about)).map(|last| Belief {
                    deed: last.cause.event(),
                    ..Belief::certain(about, Way::Did, if self.is_label(about) { last.step } else { self.now() }, None)
                });
            own.or_else(|| self.beliefs(teller).filter(is_it).last().copied())
        });
        let flaw = (sincere.is_none() && teller.is_some() && self.program.knowledge.is_some()).then_some(Flaw::Lie);
        Disclosed { teller, hearer, claim: sincere.unwrap_or(made_up), flaw, evidence: Vec::new() }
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

    /// The host has someone hear that a thing is so, from another or from nobody in particular.
    pub fn plant(&mut self, about: Key, hearer: CharacterId, teller: Option<CharacterId>) -> Result<(), Problem> {
        self.disclose(self.assertion(teller, hearer, about), None);
        self.refresh()
    }

    /// What a hearer makes of a claim, before anything else that they know is brought to bear.
    fn as_heard(&self, Disclosed { teller, hearer, claim, .. }: &Disclosed) -> Belief {
        let fondness = if self.discredits(claim) { self.liking(*hearer, claim.about.first) } else { Number::ZERO };
        let trust = teller.map_or(trust(Number::ZERO, false), |teller| self.trust_in(*hearer, teller));
        let secret = self.program.vocabulary.secret(claim.about.kind);
        Belief {
            way: Way::Told,
            source: *teller,
            origin: if claim.way.is_first_hand() || self.betrays(claim) { *teller } else { claim.origin },
            confidence: confidence_on_hearing(claim.confidence, trust, fondness),
            confidentiality: secret.map_or(Number::ZERO, |own| own.confidentiality),
            event: Some(self.chronicle.next_id()),
            ..*claim
        }
    }

    pub(super) fn discredits(&self, claim: &Belief) -> bool {
        self.program.knowledge.as_ref().is_some_and(|knowledge| knowledge.discredits[claim.about.kind.index()])
    }

    /// Whether it was confided by the one whom it is about.
    fn betrays(&self, claim: &Belief) -> bool {
        claim.confidentiality >= INTIMATE && claim.source.is_some_and(|source| self.is_about(source, claim.about))
    }

    /// The labels of a telling, which only its teller knows to be there.
    fn misdeeds(&self, Disclosed { teller, claim, flaw, .. }: &Disclosed) -> Vec<Key> {
        let Some((knowledge, first)) = self.program.knowledge.as_ref().zip(*teller) else { return Vec::new() };
        let lie = (*flaw == Some(Flaw::Lie)).then(|| self.lie_of(knowledge, first, claim.about));
        let betrayal =
            claim.source.filter(|_| self.betrays(claim)).map(|second| Key { kind: knowledge.betrayed, first, second });
        lie.into_iter().chain(betrayal).collect()
    }

    pub(crate) fn disclose(&mut self, told: Disclosed, scene: Option<EventId>) {
        let (program, mut belief, misdeeds) = (Arc::clone(&self.program), self.as_heard(&told), self.misdeeds(&told));
        let Disclosed { teller, hearer, claim, flaw, evidence } = told;
        let (refutation, earlier) = (self.refutation(hearer, &belief), self.version_of(hearer, &belief).cloned());
        let is_own = program.knowledge.is_some() && self.is_about(hearer, belief.about);
        let knew = refutation.is_none() && (is_own || earlier.as_ref().is_some_and(|own| own.belief.is_believed()));
        if refutation.is_some() {
            belief.confidence = Number::ZERO;
        } else if let Some(own) =
            earlier.as_ref().filter(|own| program.knowledge.is_some() && own.belief.origin != belief.origin)
        {
            belief.confidence = corroborated(own.belief.confidence, belief.confidence);
        }
        let reply = match (refutation, knew) {
            (Some(_), _) => narration::CONTRADICTS,
            (_, true) => narration::KNEW,
            _ if !belief.is_believed() => narration::DOUBTS,
            _ if self.discredits(&belief) => narration::SHOCKED,
            _ => narration::BELIEVES,
        };
        let (phrase, words) = match program.model.knowledge {
            None if belief.confidentiality >= INTIMATE => (narration::CONFIDED, String::new()),
            None => (narration::TOLD, String::new()),
            Some(_) => (
                [narration::HEARD_THAT, narration::TOLD_THAT][usize::from(teller.is_some())],
                self.claim_in_words(&belief, None),
            ),
        };
        let marks = self.marks(hearer, belief.about).filter(|_| belief.is_believed());
        let people = Binding::of([teller.unwrap_or(CharacterId::NOBODY), hearer]);
        let event = self.record(Occasion {
            writes: marks.chain(misdeeds).map(|key| (key, Operation::START)).collect(),
            evidence,
            causes: scene.into_iter().chain(claim.event).collect(),
            lines: teller.map(|teller| self.telling_lines(teller, hearer, &claim, reply)).unwrap_or_default(),
            principals: people,
            ..Occasion::new(Happening::Told(Some(belief), flaw), people, (phrase, &words))
        });
        teller.into_iter().for_each(|teller| self.after_telling(teller, hearer, &claim, event));
        if let Some(ground) = refutation {
            return self.contradict(hearer, &belief, &claim, ground.event, event);
        } else if is_own {
            return self.suspect_betrayal(hearer, &belief, event);
        }
        let mut shared: Vec<_> = teller.into_iter().chain(belief.origin).collect();
        match earlier {
            Some(own) if own.belief.way.is_first_hand() || own.belief.confidence >= belief.confidence => {
                return teller.into_iter().for_each(|teller| self.note_shared(hearer, &belief, teller, false));
            }
            Some(own) => {
                self.minds.drop_where(&program, hearer, |each| each.belief == own.belief);
                shared.extend(own.shared);
            }
            None => {}
        }
        self.learn(hearer, belief, shared);
        if belief.is_believed() && !knew {
            self.take_in(hearer, &belief, event);
        }
    }

    fn after_telling(&mut self, teller: CharacterId, hearer: CharacterId, claim: &Belief, event: EventId) {
        let program = Arc::clone(&self.program);
        self.note_shared(teller, claim, hearer, true);
        let is_read =
            |mark: &Key| program.knowledge.as_ref().is_some_and(|knowledge| knowledge.indexed[mark.kind.index()]);
        for mark in self.marks(hearer, claim.about).filter(|mark| is_read(mark) && mark.second == teller) {
            self.learn(teller, Belief::certain(mark, Way::Inferred, self.now(), Some(event)), Vec::new());
        }
        if let Some(([_, _, familiarity, _], secret)) =
            program.vocabulary.relations.zip(program.vocabulary.secret(claim.about.kind))
        {
            let after = familiarity_after(self.number(familiarity, teller, hearer), secret.confidentiality);
            self.record_relation(teller, hearer, [None, None, Some(after), None], vec![event]);
        }
    }
}
