//! How a falsehood comes to light, and who is blamed for it.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Flaw, Way};
use parlour_model::{Number, Operation, narration};
use parlour_rules::Binding;

use crate::act::Occasion;
use crate::program::KnowledgeRules;
use crate::record::Happening;
use crate::simulation::Simulation;

/// The word of someone who is accused counts for this much of what it usually does.
const PLEADING: f64 = 0.9;

impl Simulation {
    /// The label of a lie that someone tells about a fact.
    pub(super) fn lie_of(&self, knowledge: &KnowledgeRules, liar: CharacterId, about: Key) -> Key {
        Key {
            kind: knowledge.lied,
            first: liar,
            second: if self.is_about(liar, about) { CharacterId::NOBODY } else { about.first },
        }
    }

    /// What someone knows that shows a claim to be false.
    pub(super) fn refutation(&self, me: CharacterId, claim: &Belief) -> Option<Belief> {
        let (knowledge, about) = (self.program.knowledge.as_ref()?, claim.about);
        let secret = self.program.vocabulary.secret(about.kind)?;
        let would_know = self.is_about(me, about) || (about.second == me && self.is_label(about) && !secret.unnoticed);
        if would_know {
            return (!self.is_true(claim)).then(|| Belief::certain(about, Way::Knew, self.now(), None));
        } else if self.version_of(me, claim).is_some_and(|own| own.belief.way.is_first_hand()) {
            return None;
        }
        let (lie, is_whodunit) = (
            claim.origin.map(|origin| self.lie_of(knowledge, origin, about)),
            secret.unnoticed && about.kind != knowledge.lied,
        );
        let refutes = |own: &&Belief| {
            let is_like = own.about.kind == about.kind
                || self.program.vocabulary.secret(own.about.kind).is_some_and(|own| own.grows_into == Some(about.kind));
            match own.way {
                _ if !own.is_believed() => false,
                _ if Some(own.about) == lie => own.since >= claim.since,
                _ if !self.is_label(about) => {
                    self.is_same_fact(own.about, about) && own.value != claim.value && own.since >= claim.since
                }
                // Having seen one deed says nothing against another.
                Way::Saw if self.is_true(claim) => false,
                Way::Saw if is_like && own.deed == claim.deed => own.about != about,
                Way::Saw if is_whodunit && is_like && claim.deed.is_none() => {
                    own.about.second == about.second
                        && own.about.first != about.first
                        && (own.since - claim.since).abs() <= knowledge.minor
                }
                _ => false,
            }
        };
        self.beliefs(me).find(refutes).copied()
    }

    /// A hearer knows better, blames whoever began it, and says so to the teller.
    pub(super) fn contradict(
        &mut self,
        hearer: CharacterId,
        heard: &Belief,
        claim: &Belief,
        ground: Option<EventId>,
        event: EventId,
    ) {
        self.blame(hearer, heard, [event].into_iter().chain(ground).collect());
        // One who was there sets a garbled account straight, and nobody is thought a liar.
        if let Some(teller) = heard.source.filter(|&teller| self.is_swayed(teller, claim, hearer)) {
            self.give_up_belief(teller, claim, claim.deed.is_none(), event);
        }
    }

    fn is_swayed(&self, me: CharacterId, belief: &Belief, by: CharacterId) -> bool {
        let pleading = if self.is_about(by, belief.about) { PLEADING } else { 1.0 };
        belief.way == Way::Told && self.trust_in(me, by) * pleading > belief.confidence.to_f64()
    }

    fn give_up_belief(&mut self, me: CharacterId, belief: &Belief, blames: bool, event: EventId) {
        self.unlearn(me, |own| {
            own.belief.event == belief.event && own.belief.since == belief.since && own.belief.way == Way::Told
        });
        // What has been through several mouths may just have been garbled.
        if blames && belief.source == belief.origin {
            self.blame(me, belief, vec![event]);
        }
    }

    /// Someone takes a claim for a lie of whoever began it, rightly or not, unless they can tell that it is a
    /// garbled account of something real, or of a state that has ended.
    fn blame(&mut self, me: CharacterId, claim: &Belief, causes: Vec<EventId>) {
        let Some((knowledge, origin)) = self.program.knowledge.as_ref().zip(claim.origin.filter(|&own| own != me))
        else {
            return;
        };
        let is_its_end = |own: &Belief| {
            self.is_same_fact(own.about, claim.about)
                && own.value != Value::TRUE
                && own.event.is_some()
                && own.is_believed()
        };
        let was_so = !self.is_label(claim.about)
            && (self.beliefs(me).any(is_its_end)
                || self.outlook(me).cell(claim.about).is_some_and(|cell| {
                    cell.entries().iter().any(|own| own.value != Value::TRUE && own.cause.event().is_some())
                }));
        let is_garbled = claim.deed.is_some()
            && (self.is_about(me, claim.about)
                || claim.about.second == me
                || self.beliefs(me).any(|own| own.deed == claim.deed && own.way.is_first_hand()));
        if claim.about.kind != knowledge.lied && !was_so && !is_garbled && self.facts().is_present(origin) {
            self.conclude(me, self.lie_of(knowledge, origin, claim.about), claim.since, causes);
        }
    }

    /// Someone finds that a secret of theirs is going round. They know whom they told.
    pub(super) fn suspect_betrayal(&mut self, me: CharacterId, claim: &Belief, event: EventId) {
        let Some((knowledge, first)) = self.program.knowledge.as_ref().zip(claim.origin) else { return };
        let betrayal = Key { kind: knowledge.betrayed, first, second: me };
        if let Some(last) =
            self.facts().cell(betrayal).and_then(|cell| cell.entries().last()).filter(|own| own.step >= claim.since)
        {
            self.conclude(me, betrayal, last.step, vec![event]);
        }
    }

    fn conclude(&mut self, me: CharacterId, about: Key, since: parlour_core::Step, causes: Vec<EventId>) {
        let program = Arc::clone(&self.program);
        let Some(knowledge) = &program.knowledge else { return };
        let belief =
            Belief { deed: None, ..Belief::certain(about, Way::Inferred, since, Some(self.chronicle.next_id())) };
        if self.version_of(me, &belief).is_some_and(|own| own.belief.is_believed()) {
            return;
        }
        let (is_true, words) = (self.is_true(&belief), self.claim_after(&belief, &[me]));
        let exposure = (is_true && about.kind == knowledge.lied).then_some(Key {
            kind: knowledge.exposed,
            first: me,
            second: about.first,
        });
        let phrase = if is_true { narration::FOUND_OUT } else { narration::SUSPECTED };
        let event = self.record(Occasion {
            writes: self.marks(me, about).chain(exposure).map(|key| (key, Operation::START)).collect(),
            causes,
            ..Occasion::new(Happening::Exposure(Some(belief)), Binding::of([me, about.first]), (phrase, &words))
        });
        // They were there when it was a denial to their face, and the liar need not be told so.
        self.learn(me, belief, Some(about.first).into_iter().filter(|_| !about.second.is_person()).collect());
        self.take_in(me, &belief, event);
    }

    /// What follows from a new belief: feelings, and the end of whatever rested on a lie.
    pub(super) fn take_in(&mut self, me: CharacterId, belief: &Belief, event: EventId) {
        let about = belief.about;
        if self.program.knowledge.as_ref().is_some_and(|knowledge| knowledge.lied == about.kind) {
            self.unlearn(me, |own| own.belief.origin == Some(about.first) && own.belief.about.first == about.second);
        }
        self.take_to_heart(me, about, belief.confidence, event);
    }

    /// One puts a belief to the person whom it is about, who owns up or denies it.
    pub(super) fn confront(
        &mut self,
        accuser: CharacterId,
        accused: CharacterId,
        belief: Belief,
        admits: bool,
        scene: EventId,
    ) {
        let program = Arc::clone(&self.program);
        let Some(knowledge) = &program.knowledge else { return };
        let (is_true, event) = (self.is_true(&belief), self.chronicle.next_id());
        let (admits, lie) = (admits && is_true, Key::personal(knowledge.lied, accused));
        let (swayed, lies) = (!admits && self.is_swayed(accuser, &belief, accused), is_true && !admits);
        let (phrase, confidence) = match (admits, swayed) {
            (true, _) => (narration::ADMITTED, Number::ONE),
            (_, true) => (narration::DENIED, Number::ZERO),
            _ => (narration::DENIED_IN_VAIN, belief.confidence),
        };
        let after = Belief { confidence, event: Some(event), ..belief };
        let answer =
            Key { kind: if admits { knowledge.confessed } else { knowledge.denied }, first: accused, second: accuser };
        let (words, people) = (self.claim_after(&belief, &[accused, accuser]), Binding::of([accused, accuser]));
        self.record(Occasion {
            writes: [answer].into_iter().chain(lies.then_some(lie)).map(|key| (key, Operation::START)).collect(),
            causes: [scene].into_iter().chain(belief.event).collect(),
            lines: self.accusing_lines(accuser, accused, &belief, admits),
            ..Occasion::new(Happening::Told(Some(after), lies.then_some(Flaw::Lie)), people, (phrase, &words))
        });
        for (person, way) in [(accused, Way::Did), (accuser, Way::Saw)] {
            self.learn(person, Belief::certain(answer, way, self.now(), Some(event)), Vec::new());
        }
        self.note_shared(accuser, &belief, accused, false);
        if admits && belief.way == Way::Told {
            let shared = self
                .minds
                .drop_where(&program, accuser, |own| own.belief == belief)
                .into_iter()
                .flat_map(|own| own.shared);
            self.learn(accuser, after, shared.collect());
        } else if swayed {
            // An honest denial of something that has ended, or was garbled, makes nobody a liar.
            self.give_up_belief(accuser, &belief, lies || belief.deed.is_none(), event);
        } else if lies && belief.way == Way::Saw {
            self.conclude(accuser, lie, self.now(), vec![event]);
        }
        if is_true { self.suspect_betrayal(accused, &belief, event) } else { self.blame(accused, &belief, vec![event]) }
    }
}
