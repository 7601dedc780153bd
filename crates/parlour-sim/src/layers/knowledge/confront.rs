//! How a falsehood comes to light, and who is blamed for it.

use parlour_core::{CharacterId, Entry, EventId, Key, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Flaw, Held, Way};
use parlour_model::{Number, Operation, narration};
use parlour_rules::Binding;

use super::accounts::{conflict, reopen};
use super::ask::whereabouts;
use super::claims::{beliefs, current_rules, held, is_guilty_secret, is_whereabouts, marks, trust_in, version_of};
use super::memory::{learn, note_shared, unlearn};
use super::speech::as_evidence;
use super::truth::{is_true, is_true_in_the_main};
use crate::commit::{Commit, Occasion};
use crate::program::KnowledgeRules;
use crate::record::{Gist, Happening};
use crate::text::claims::{accusing_lines, claim_after};
use crate::view::View;

/// The word of someone who is accused counts for this much of what it usually does.
pub(super) const PLEADING: f64 = 0.9;

/// The label of a lie that someone tells about a fact.
pub(super) fn lie_of(view: View, rules: &KnowledgeRules, liar: CharacterId, about: Key) -> Key {
    let second = if view.program.vocabulary.is_about(liar, about) || about.first.is_unknown() {
        CharacterId::NOBODY
    } else {
        about.first
    };
    Key { kind: rules.lied, first: liar, second }
}

/// What someone knows that shows a claim to be false.
pub(super) fn refutation(view: View, me: CharacterId, claim: &Belief) -> Option<Belief> {
    let (rules, vocabulary, about) = (view.program.knowledge.as_ref()?, &view.program.vocabulary, claim.about);
    let secret = vocabulary.secret(about.kind)?;
    // Whoever did not see a face cannot say whose it was not.
    let saw_no_face = || {
        let suffered = view.facts().cell(Key { first: me, second: CharacterId::FROM_ANYONE, ..about });
        let mut deeds =
            suffered.into_iter().flat_map(|cell| cell.entries()).filter_map(|entry| view.event(entry.cause.event()?));
        deeds.any(|deed| deed.detail.circumstances().fools(me))
            || beliefs(view, me).any(|known| {
                (known.about.kind, known.about.second) == (about.kind, me) && known.about.first.is_entity()
            })
    };
    let would_know = vocabulary.is_about(me, about)
        || (about.second == me && view.is_label(about) && !secret.unnoticed && !saw_no_face());
    if would_know {
        return (!is_true(view, claim)).then(|| Belief::certain(about, Way::Knew, view.now(), None));
    } else if version_of(view, me, claim).is_some_and(|held| held.belief.way.is_first_hand()) {
        return None;
    }
    let lie = claim.origin.map(|origin| lie_of(view, rules, origin, about));
    let is_whodunit = secret.unnoticed && about.kind != rules.lied;
    let refutes = |known: &&Belief| {
        let is_like = known.about.kind == about.kind
            || vocabulary.secret(known.about.kind).is_some_and(|lesser| lesser.grows_into == Some(about.kind));
        match known.way {
            _ if !known.is_believed() || (rules.is_current && is_guilty_secret(view, me, known)) => false,
            _ if Some(known.about) == lie => known.since >= claim.since,
            _ if !view.is_label(about) => {
                vocabulary.is_same_fact(known.about, about) && known.value != claim.value && known.since >= claim.since
            }
            // Having seen one deed says nothing against another.
            Way::Saw if is_true(view, claim) => false,
            Way::Saw if conflict(view, known, claim) => true,
            Way::Saw
                if known.about.first.is_entity()
                    || about.first.is_entity()
                    || claim.value != Value::TRUE
                    || is_whereabouts(view, claim) =>
            {
                false
            }
            Way::Saw if is_like && known.deed == claim.deed => known.about != about,
            Way::Saw if is_whodunit && is_like && claim.deed.is_none() => {
                known.about.second == about.second
                    && known.about.first != about.first
                    && (known.since - claim.since).abs() <= rules.minor
                    && known.particulars.agree_with(claim.particulars)
            }
            _ => false,
        }
    };
    beliefs(view, me).find(refutes).copied().or_else(|| seen_elsewhere(view, me, claim))
}

/// Where someone saw another to be, or not to be, if that tells against a claim about them.
fn seen_elsewhere(view: View, me: CharacterId, claim: &Belief) -> Option<Belief> {
    current_rules(view)?.whereabouts?;
    if !view.is_label(claim.about)
        || !claim.about.first.is_person()
        || !(claim.is_dated || claim.particulars.place().is_some())
    {
        return None;
    }
    let seen = whereabouts(view, me, claim.about.first, claim.since).filter(|seen| seen.way.is_first_hand())?;
    // Not to have noticed someone is no proof against what another saw them do.
    let is_telling = seen.value == Value::TRUE || is_whereabouts(view, claim);
    (is_telling && conflict(view, &seen, claim) && !is_true(view, claim)).then_some(seen)
}

/// A hearer knows better, blames whoever began it, and says so to the teller.
pub(super) fn contradict(
    commit: &mut Commit,
    hearer: CharacterId,
    heard: &Belief,
    claim: &Belief,
    ground: Option<EventId>,
    event: EventId,
) {
    blame(commit, hearer, heard, [event].into_iter().chain(ground).collect());
    // One who was there sets a garbled account straight, and nobody is thought a liar.
    if let Some(teller) = heard.source.filter(|&teller| is_swayed(commit.view(), teller, claim, hearer)) {
        give_up_belief(commit, teller, claim, claim.deed.is_none(), event);
    }
}

fn is_swayed(view: View, me: CharacterId, belief: &Belief, by: CharacterId) -> bool {
    let pleading = if view.program.vocabulary.is_about(by, belief.about) { PLEADING } else { 1.0 };
    belief.way == Way::Told && trust_in(view, me, by) * pleading > belief.confidence.to_f64()
}

fn give_up_belief(commit: &mut Commit, me: CharacterId, hearsay: &Belief, blames: bool, event: EventId) {
    let is_it = |Held { belief, .. }: &Held| {
        belief.event == hearsay.event && belief.since == hearsay.since && belief.way == Way::Told
    };
    let told: Vec<_> =
        held(commit.view(), me).filter(|held| is_it(held)).flat_map(|held| held.shared.to_vec()).collect();
    unlearn(commit, me, is_it);
    if commit.program.model.is_current() && !told.is_empty() {
        // They remember whom they have told, in case they come to believe it again.
        learn(commit, me, Belief { confidence: Number::ZERO, event: Some(event), ..*hearsay }, told);
    }
    // What has been through several mouths may just have been garbled.
    if blames && hearsay.source == hearsay.origin {
        blame(commit, me, hearsay, vec![event]);
    }
}

/// Someone takes a claim for a lie of whoever began it, rightly or not, unless they can tell that it is a
/// garbled account of something real, or of a state that has ended.
pub(super) fn blame(commit: &mut Commit, me: CharacterId, claim: &Belief, causes: Vec<EventId>) {
    let (view, vocabulary, about) = (commit.view(), &commit.program.vocabulary, claim.about);
    let Some((rules, origin)) = view.program.knowledge.as_ref().zip(claim.origin.filter(|&origin| origin != me)) else {
        return;
    };
    let believes_it_ended = |known: &Belief| {
        vocabulary.is_same_fact(known.about, about)
            && known.value != Value::TRUE
            && known.event.is_some()
            && known.is_believed()
    };
    let ends_it = |entry: &Entry| entry.value != Value::TRUE && entry.cause.event().is_some();
    let was_so = !view.is_label(about)
        && (beliefs(view, me).any(believes_it_ended)
            || view.outlook(me).cell(about).is_some_and(|cell| cell.entries().iter().any(ends_it)));
    let is_garbled = claim.deed.is_some()
        && (rules.is_current
            || vocabulary.is_about(me, about)
            || about.second == me
            || beliefs(view, me).any(|known| known.deed == claim.deed && known.way.is_first_hand()));
    if about.kind != rules.lied && !was_so && !is_garbled && view.roster().is_present(origin) {
        let lie = lie_of(view, rules, origin, about);
        conclude(commit, me, lie, when_told(commit.view(), claim), causes);
    }
}

/// When a lie was told, as far as its hearer can say. One that covers a deed, or is dated, is of an earlier time.
fn when_told(view: View, claim: &Belief) -> Step {
    let lies = view.program.knowledge.as_ref().zip(claim.origin).filter(|(rules, _)| rules.is_current);
    let cell = lies.and_then(|(rules, origin)| view.facts().cell(lie_of(view, rules, origin, claim.about)));
    let mut steps = cell.into_iter().flat_map(|cell| cell.entries()).map(|entry| entry.step);
    steps.find(|&step| step >= claim.since).unwrap_or(claim.since)
}

/// Someone finds that a secret of theirs is going round. They know whom they told.
pub(super) fn suspect_betrayal(commit: &mut Commit, me: CharacterId, claim: &Belief, event: EventId) {
    let Some((rules, first)) = commit.program.knowledge.as_ref().zip(claim.origin) else { return };
    let betrayal = Key { kind: rules.betrayed, first, second: me };
    let last = commit.view().facts().cell(betrayal).and_then(|cell| cell.entries().last());
    if let Some(step) = last.map(|last| last.step).filter(|&step| step >= claim.since) {
        conclude(commit, me, betrayal, step, vec![event]);
    }
}

fn conclude(commit: &mut Commit, me: CharacterId, about: Key, since: Step, causes: Vec<EventId>) {
    let view = commit.view();
    let Some(rules) = &view.program.knowledge else { return };
    let belief = Belief { deed: None, ..Belief::certain(about, Way::Inferred, since, Some(view.next_event())) };
    if version_of(view, me, &belief).is_some_and(|held| held.belief.is_believed()) {
        return;
    }
    let is_right = is_true(view, &belief);
    let exposure =
        (is_right && about.kind == rules.lied).then_some(Key { kind: rules.exposed, first: me, second: about.first });
    let phrase = if is_right { narration::FOUND_OUT } else { narration::SUSPECTED };
    let gist = Gist::handed(phrase, [claim_after(view, &belief, &[me])]);
    let occasion = Occasion {
        writes: marks(view, me, about).chain(exposure).map(|key| (key, Operation::START)).collect(),
        causes,
        ..Occasion::new(Happening::Exposure(Some(belief)), Binding::of([me, about.first]), gist)
    };
    let event = commit.record(occasion);
    // They were there when it was a denial to their face, and the liar need not be told so.
    learn(commit, me, belief, if about.second.is_person() { Vec::new() } else { vec![about.first] });
    take_in(commit, me, &belief, event);
}

/// What follows from a new belief: feelings, and the end of whatever rested on a lie.
pub(super) fn take_in(commit: &mut Commit, me: CharacterId, belief: &Belief, event: EventId) {
    let about = belief.about;
    if commit.program.knowledge.as_ref().is_some_and(|rules| rules.lied == about.kind) {
        let is_plea = !about.second.is_named() && commit.program.model.is_current();
        let (program, subject) = (commit.program, if is_plea { about.first } else { about.second });
        let is_defence = |belief: &Belief| {
            belief.value != Value::TRUE
                || program.knowledge.as_ref().is_some_and(|rules| rules.was_at == Some(belief.about.kind))
        };
        unlearn(commit, me, |Held { belief, .. }| {
            belief.origin == Some(about.first) && belief.about.first == subject && (!is_plea || is_defence(belief))
        });
        reopen(commit, me, event);
    }
    commit.take_to_heart(me, belief, event);
}

/// One puts a belief to the person whom it is about, who owns up or denies it.
pub(super) fn confront(
    commit: &mut Commit,
    (accuser, accused): (CharacterId, CharacterId),
    belief: Belief,
    admits: bool,
    scene: Option<EventId>,
) {
    let (view, now) = (commit.view(), commit.view().now());
    let Some(rules) = &commit.program.knowledge else { return };
    // A charge stands though a particular of it is garbled.
    let is_right = is_true(view, &belief) || is_true_in_the_main(view, &belief);
    let (admits, lie) = (admits && is_right, Key::personal(rules.lied, accused));
    let (swayed, lies) = (!admits && is_swayed(view, accuser, &belief, accused), is_right && !admits);
    let (phrase, confidence) = match (admits, swayed) {
        (true, _) => (narration::ADMITTED, Number::ONE),
        (_, true) => (narration::DENIED, Number::ZERO),
        _ => (narration::DENIED_IN_VAIN, belief.confidence),
    };
    let after = Belief { confidence, event: Some(view.next_event()), ..belief };
    let answer = Key { kind: if admits { rules.confessed } else { rules.denied }, first: accused, second: accuser };
    let gist = Gist::handed(phrase, [claim_after(view, &belief, &[accused, accuser])]);
    let occasion = Occasion {
        writes: [answer].into_iter().chain(lies.then_some(lie)).map(|key| (key, Operation::START)).collect(),
        causes: scene.into_iter().chain(belief.event).collect(),
        // With no scene to give the reasons for a denial, the deed must.
        evidence: Vec::from_iter(
            (lies && scene.is_none()).then(|| as_evidence(&Belief { event: belief.deed, ..belief })),
        ),
        lines: accusing_lines(view, accuser, accused, &belief, admits),
        ..Occasion::new(Happening::Told(Some(after), lies.then_some(Flaw::Lie)), Binding::of([accused, accuser]), gist)
    };
    let event = commit.record(occasion);

    for (person, way) in [(accused, Way::Did), (accuser, Way::Saw)] {
        learn(commit, person, Belief::certain(answer, way, now, Some(event)), Vec::new());
    }
    note_shared(commit, accuser, &belief, accused, false);
    if admits && belief.way == Way::Told {
        let hearsay = commit.knowledge().drop_where(accuser, |held| held.belief == belief);
        learn(commit, accuser, after, hearsay.into_iter().flat_map(|held| held.shared).collect());
    } else if swayed {
        // An honest denial of something that has ended, or was garbled, makes nobody a liar.
        give_up_belief(commit, accuser, &belief, lies || belief.deed.is_none(), event);
    } else if lies && belief.way == Way::Saw {
        conclude(commit, accuser, lie, now, vec![event]);
    }
    if is_right {
        suspect_betrayal(commit, accused, &belief, event);
    } else {
        blame(commit, accused, &belief, vec![event]);
    }
}
