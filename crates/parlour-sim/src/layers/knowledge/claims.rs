//! What someone has in mind, when two claims are the same, and whether one is so.

use parlour_core::{CharacterId, Key, Privity, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Held, trust};

use super::each_filing;
use crate::view::View;

/// What someone has in mind, the earliest first, without what they have since learned to be otherwise.
pub fn beliefs(view: View<'_>, holder: CharacterId) -> impl Iterator<Item = &Belief> {
    held(view, holder).map(|held| &held.belief)
}

pub(super) fn held(view: View<'_>, holder: CharacterId) -> impl DoubleEndedIterator<Item = &Held> {
    let (all, vocabulary) = (&view.knowledge().minds[holder].held, &view.program.vocabulary);
    let is_current = move |&(at, Held { belief, .. }): &(usize, &Held)| {
        let replaces =
            |later: &Held| later.belief.is_believed() && vocabulary.is_same_fact(later.belief.about, belief.about);
        view.is_label(belief.about) || !all[at + 1..].iter().any(replaces)
    };
    all.iter().enumerate().filter(is_current).map(|(_, held)| held)
}

/// Those of their beliefs that bear on a fact, as `stole(Ben, Cy)` does on `stole(Ben)`.
pub fn beliefs_on(view: View<'_>, holder: CharacterId, fact: Key) -> impl Iterator<Item = &Belief> {
    beliefs(view, holder).filter(move |belief| {
        let mut bears = false;
        view.program.vocabulary.filings(belief.about, |key| bears |= key == fact);
        bears
    })
}

/// The belief that someone goes by, if they have no way to the truth and their outlook leaves it out, as no rule reads it.
pub fn unread_belief(view: View<'_>, holder: CharacterId, fact: Key) -> Option<&Belief> {
    let rules = view.program.knowledge.as_ref()?;
    let is_own = view.program.vocabulary.is_about(holder, fact) && fact.second != CharacterId::FROM_ANYONE;
    if is_own || rules.privity[fact.kind.index()] == Privity::Everyone || rules.indexed[fact.kind.index()] {
        return None;
    }
    beliefs_on(view, holder, fact).filter(|belief| belief.is_believed()).last()
}

/// How long the least belief lasts.
pub(super) fn minor(view: View) -> Step {
    view.program.knowledge.as_ref().map_or(0, |rules| rules.minor)
}

/// Whether a belief is that a fact holds, and is firm enough to act on.
pub(super) fn affirms(view: View, belief: &Belief, fact: Key) -> bool {
    view.program.vocabulary.is_same_fact(belief.about, fact) && belief.value == Value::TRUE && belief.is_believed()
}

/// Two accounts of a deed are of the same one if they put it at about the same time.
fn is_same_claim(view: View, one: &Belief, other: &Belief) -> bool {
    view.program.vocabulary.is_same_fact(one.about, other.about)
        && one.value == other.value
        && (!view.is_label(one.about) || (one.since - other.since).abs() <= minor(view))
}

pub(super) fn version_of<'a>(view: View<'a>, holder: CharacterId, claim: &Belief) -> Option<&'a Held> {
    held(view, holder).rev().find(|held| is_same_claim(view, &held.belief, claim))
}

/// Whether something is so. A deed must have been done at about that time, or since.
pub fn is_true(view: View, claim: &Belief) -> bool {
    match view.is_label(claim.about) {
        true => was_done(view, claim) == (claim.value == Value::TRUE),
        false => view.facts().value(claim.about) == claim.value,
    }
}

/// The facts lose a deed when one of its people leaves, and a city's with time. Its event stays while it is believed.
fn was_done(view: View, claim: &Belief) -> bool {
    let mut about = claim.about;
    if claim.deed.and_then(|id| view.event(id)).is_some_and(|deed| deed.detail.labels.contains(&about)) {
        return true;
    }
    let is_lie = view.program.knowledge.as_ref().is_some_and(|rules| rules.lied == about.kind);
    if is_lie && view.roster().has_left(about.second) {
        about.second = CharacterId::NOBODY;
    }
    let last = view.facts().cell(about).and_then(|cell| cell.entries().last());
    last.is_some_and(|last| last.step >= claim.since - minor(view))
}

pub(super) fn trust_in(view: View, hearer: CharacterId, teller: CharacterId) -> f64 {
    let lies = view.program.knowledge.as_ref().map(|rules| Key::personal(rules.lied, teller));
    let mut is_liar = false;
    for held in &view.knowledge().minds[hearer].held {
        each_filing(view.program, &held.belief, |key| is_liar |= Some(key) == lies);
    }
    trust(view.liking(hearer, teller), is_liar)
}

/// Whether it does its first person no credit.
pub(super) fn discredits(view: View, claim: &Belief) -> bool {
    view.program.knowledge.as_ref().is_some_and(|rules| rules.discredits[claim.about.kind.index()])
}

/// The facts, such as `z knows stole(x)`, that say that someone believes a thing of this kind about its people.
pub(super) fn marks(view: View, holder: CharacterId, about: Key) -> impl Iterator<Item = Key> + use<> {
    let vocabulary = &view.program.vocabulary;
    let known = vocabulary.secret(about.kind).map(|secret| secret.known);
    let subjects = [Some(about.first), vocabulary.is_mutual(about).then_some(about.second)];
    let others = subjects.into_iter().flatten().filter(move |&subject| subject != holder);
    others.filter_map(move |second| Some(Key { kind: known?, first: holder, second }))
}
