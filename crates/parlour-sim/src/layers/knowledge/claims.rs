//! What someone has in mind, when two claims are the same, and whether one is so.

use parlour_core::{CharacterId, Key, Privity, Step};
use parlour_mind::beliefs::{Belief, Held, Way, trust};
use parlour_model::Number;

use super::each_filing;
use crate::program::KnowledgeRules;
use crate::view::View;

/// What someone has in mind, the earliest first, without what they have since learned to be otherwise.
pub fn beliefs(view: View<'_>, holder: CharacterId) -> impl Iterator<Item = &Belief> {
    held(view, holder).map(|held| &held.belief)
}

pub(super) fn held(view: View<'_>, holder: CharacterId) -> impl DoubleEndedIterator<Item = &Held> {
    held_where(view, holder, |_| true)
}

/// The test comes first, since finding out whether a belief is still current takes longer than most.
#[inline]
pub(super) fn held_where(
    view: View<'_>,
    holder: CharacterId,
    is_wanted: impl Fn(&Held) -> bool,
) -> impl DoubleEndedIterator<Item = &Held> {
    let (all, vocabulary) = (&view.knowledge().minds[holder].held, &view.program.vocabulary);
    let is_current = move |&(at, Held { belief, .. }): &(usize, &Held)| {
        let replaces =
            |later: &Held| later.belief.is_believed() && vocabulary.is_same_fact(later.belief.about, belief.about);
        view.is_label(belief.about) || !all[at + 1..].iter().any(replaces)
    };
    all.iter()
        .enumerate()
        .filter(move |(_, held)| is_wanted(held) && !held.is_only_said)
        .filter(is_current)
        .map(|(_, held)| held)
}

/// What someone has said without holding it as a belief.
pub(super) fn said(view: View<'_>, teller: CharacterId) -> impl DoubleEndedIterator<Item = &Held> {
    view.knowledge().minds[teller].held.iter().filter(|held| held.is_only_said)
}

/// The layer's rules, if they are those of edition 0.2.
#[inline]
pub(super) fn current_rules(view: View<'_>) -> Option<&KnowledgeRules> {
    view.program.knowledge.as_ref().filter(|rules| rules.is_current)
}

pub(super) fn is_whereabouts(view: View, claim: &Belief) -> bool {
    current_rules(view).is_some_and(|rules| rules.was_at == Some(claim.about.kind))
}

/// Whether it is their own doing, and something that they would not have known.
pub(super) fn is_guilty_secret(view: View, me: CharacterId, belief: &Belief) -> bool {
    if belief.about.first != me || belief.way != Way::Did || is_whereabouts(view, belief) {
        return false;
    }
    let secret = view.program.vocabulary.secret(belief.about.kind);
    let deed = belief.deed.and_then(|id| view.event(id));
    secret.is_some_and(|secret| secret.unnoticed || secret.confidentiality > Number::ZERO)
        || deed.is_some_and(|deed| deed.detail.circumstances().masks.iter().any(|mask| mask.wearer == me))
}

/// Whether it names someone or something, in any part.
pub(super) fn names(belief: &Belief, subject: CharacterId) -> bool {
    [belief.about.first, belief.about.second].contains(&subject) || belief.particulars.0.contains(&subject)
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
    view.program.vocabulary.is_same_fact(belief.about, fact) && belief.is_affirmed()
}

/// Whether two claims say the same of the same thing. Each may have particulars that the other lacks.
pub(super) fn is_same_claim(view: View, one: &Belief, other: &Belief) -> bool {
    if !view.program.vocabulary.is_same_fact(one.about, other.about) || one.value != other.value {
        return false;
    }
    let apart = (one.since - other.since).abs();
    match current_rules(view) {
        _ if !view.is_label(one.about) => true,
        None => apart <= minor(view),
        Some(rules) if rules.wore == Some(one.about.kind) => true,
        Some(_) if !one.particulars.agree_with(other.particulars) => false,
        Some(rules) if one.is_dated || other.is_dated => apart <= rules.moment,
        Some(_) => one.deed.zip(other.deed).map_or(apart <= minor(view), |(one, other)| one == other),
    }
}

pub(super) fn version_of<'a>(view: View<'a>, holder: CharacterId, claim: &Belief) -> Option<&'a Held> {
    held(view, holder).rev().find(|held| is_same_claim(view, &held.belief, claim))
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
    let others = subjects.into_iter().flatten().filter(move |&subject| subject != holder && subject.is_known());
    others.filter_map(move |second| Some(Key { kind: known?, first: holder, second }))
}

/// Whether `public` is the account that everyone has of a misdeed which its holder knows, from `own`, to be theirs.
pub(super) fn is_cover_for(view: View, me: CharacterId, public: &Belief, own: &Belief) -> bool {
    public.way == Way::Inferred && is_guilty_secret(view, me, own)
}
