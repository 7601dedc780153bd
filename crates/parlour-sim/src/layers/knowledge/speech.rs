//! What a move in a conversation does. The words are the conversation's own, so most of these events have no lines.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Value};
use parlour_mind::beliefs::{Belief, Flaw, Way};
use parlour_model::{Emotion, Number, Operation, narration};
use parlour_rules::{Binding, Evidence};

use super::assert::assertion;
use super::claims::{current_rules, version_of};
use super::confront::confront;
use super::inquiry::{Candour, is_common};
use super::memory::learn;
use super::tell::{Disclosed, tell};
use crate::commit::{Commit, Occasion};
use crate::record::{Credit, Gist, Happening};
use crate::view::View;

/// Something that one person does to another in words.
pub enum Speech {
    /// They tell something that they know, in answer to a question.
    Answer(Belief),
    /// They say that a thing is so, or is not, which is a lie unless they believe it. The hearer replies.
    Statement(Belief),
    /// The same in answer to a question, with any deed of theirs that it covers.
    Story(Belief, Option<Belief>),
    /// They keep back something that they know.
    Refusal(Belief, Candour),
    /// They put a belief to the one whom it is about, who owns up or not.
    Charge(Belief, bool),
    /// An event that is told by one of the engine's phrases, and what it makes the hearer feel toward them.
    Gesture { name: &'static str, phrase: &'static str, stirs: Vec<(Emotion, Number)>, cause: Option<EventId> },
}

pub(super) fn as_evidence(claim: &Belief) -> Evidence {
    Evidence { key: claim.about, value: claim.value, cause: claim.entry().cause }
}

/// Whether someone has told another this already, or knows that they have it.
pub fn has_shared(view: View, [teller, hearer]: [CharacterId; 2], claim: &Belief) -> bool {
    version_of(view, hearer, claim)
        .is_some_and(|held| held.belief.source == Some(teller) || held.shared.contains(&teller))
}

/// Those whom someone knows to have heard a thing.
pub fn fellow_knowers<'a>(view: View<'a>, holder: CharacterId, claim: &Belief) -> &'a [CharacterId] {
    version_of(view, holder, claim).map_or(&[], |held| &held.shared)
}

/// Whether hearing it could give anyone a belief.
pub fn can_be_told(view: View, about: Key) -> bool {
    let kind = view.program.vocabulary.kind(about.kind);
    view.program.vocabulary.secret(about.kind).is_some()
        || (view.has_beliefs() && kind.link.is_none() && !kind.is_exchange() && !is_common(view, about.kind))
}

pub(crate) fn speak(commit: &mut Commit, pair @ [speaker, hearer]: [CharacterId; 2], speech: Speech) {
    let view = commit.view();
    match speech {
        Speech::Answer(claim) if can_be_told(view, claim.about) && !has_shared(view, pair, &claim) => {
            tell(commit, Disclosed { is_wordless: true, ..Disclosed::new(Some(speaker), hearer, claim) }, None);
        }
        Speech::Statement(claim) => tell(commit, assertion(view, Some(speaker), hearer, claim), None),
        Speech::Story(claim, covered) if view.has_beliefs() && !has_shared(view, pair, &claim) => {
            let told = assertion(view, Some(speaker), hearer, claim);
            let (flaw, evidence) =
                (covered.map(|_| Flaw::Lie).or(told.flaw), covered.iter().map(as_evidence).collect());
            tell(commit, Disclosed { flaw, evidence, is_wordless: true, ..told }, None);
        }
        Speech::Answer(_) | Speech::Story(..) => {}
        Speech::Refusal(claim, candour) => refuse(commit, pair, &claim, candour),
        Speech::Charge(claim, admits) => confront(commit, (speaker, hearer), claim, admits, None),
        Speech::Gesture { name, phrase, stirs, cause } => {
            let mut occasion = Occasion {
                credit: Some(Arc::new(Credit { name: name.to_owned(), ..Credit::default() })),
                causes: Vec::from_iter(cause),
                ..Occasion::new(Happening::Raised, Binding::of(pair), Gist::phrase(phrase))
            };
            for (emotion, intensity) in stirs {
                let Some(rules) = &view.program.emotions else { break };
                let key = Key { kind: rules.feels[emotion as usize], first: hearer, second: speaker };
                occasion.writes.push((key, Operation::Stir(intensity)));
            }
            commit.happen(occasion);
        }
    }
}

/// The guilty make out that they know nothing. Anyone else is seen to refuse.
fn refuse(commit: &mut Commit, [speaker, asker]: [CharacterId; 2], claim: &Belief, candour: Candour) {
    let (view, now) = (commit.view(), commit.view().now());
    let (phrase, flaw, evidence) = match candour {
        Candour::Guilty => (narration::GOT_NO_ANSWER, Some(Flaw::Lie), vec![as_evidence(claim)]),
        Candour::Hidden(evidence) => (narration::WAS_REFUSED, None, evidence),
        Candour::Private | Candour::Free => (narration::TOO_PRIVATE, None, Vec::new()),
    };
    let withheld = current_rules(view).and_then(|rules| rules.withheld).filter(|_| flaw.is_none());
    let label = withheld.map(|kind| Key { kind, first: speaker, second: asker });
    let event = commit.record(Occasion {
        writes: label.map(|key| (key, Operation::START)).into_iter().collect(),
        evidence,
        ..Occasion::new(Happening::Told(None, flaw), Binding::of([speaker, asker]), Gist::phrase(phrase))
    });
    if let Some(label) = label {
        learn(commit, asker, Belief::certain(label, Way::Saw, now, Some(event)), Vec::new());
    }
}

/// The claim that something is not so.
pub fn denial_of(claim: &Belief, now: parlour_core::Step) -> Belief {
    Belief { value: Value::FALSE, particulars: claim.particulars, ..Belief::certain(claim.about, Way::Did, now, None) }
}
