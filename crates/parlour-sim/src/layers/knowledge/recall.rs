//! What someone recalls of a subject or a time, what of that they would tell, and making them forget it.

use std::ops::RangeInclusive;

use parlour_core::{CharacterId, Key, Step, Value};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Nature, Number};

use super::ask::cover_story;
use super::claims::{beliefs, current_rules, is_guilty_secret, is_whereabouts, names, said};
use super::gossip::{Bearing, bearing_on_hearer, is_own_doing, reason_to_hide};
use super::memory::unlearn;
use super::trail::{Stay, forget_stay, sightings, stays_in};
use super::truth::is_true;
use crate::commit::Commit;
use crate::view::View;

/// Which memories are meant.
#[derive(Clone, Debug)]
pub struct Scope {
    /// A person, a thing, a place, a group or a guise that they must name.
    pub subject: Option<CharacterId>,
    pub steps: RangeInclusive<Step>,
}

/// A belief, or a stay somewhere, which is put as a belief that they were there as it began.
#[derive(Clone, Debug)]
pub struct Recalled {
    pub belief: Belief,
    /// Of a stay: its last step.
    pub until: Option<Step>,
    /// Of a stay: whom they saw, as they took them to be.
    pub saw: Vec<CharacterId>,
    pub is_asleep: bool,
}

impl Scope {
    fn covers(&self, belief: &Belief) -> bool {
        self.steps.contains(&belief.since) && self.subject.is_none_or(|subject| names(belief, subject))
    }
}

/// The parts of someone's stays that are in scope: for another person, those in which they saw them.
fn stays_in_scope(view: View, me: CharacterId, scope: &Scope) -> Vec<(Stay, Step)> {
    let mut found = Vec::new();
    for (stay, until) in stays_in(view, me, &scope.steps).filter(|(stay, _)| !stay.is_forgotten && !stay.is_unseen) {
        match scope.subject.filter(|&subject| subject != me && subject != stay.place) {
            None => found.push((stay, until)),
            Some(subject) => {
                let sighted = sightings(view, me, (stay, until)).into_iter().filter(|&(seen, ..)| seen == subject);
                found.extend(sighted.map(|(_, from, last)| (Stay { from, ..stay }, last)));
            }
        }
    }
    found
}

/// In order of time. With a listener, it is what they would tell that person, which need not be so.
pub fn recall(view: View, me: CharacterId, scope: &Scope, listener: Option<CharacterId>) -> Vec<Recalled> {
    let mut recalled = Vec::new();
    let is_tellable = |belief: &&Belief| {
        view.program.vocabulary.secret(belief.about.kind).is_some()
            && (belief.value == Value::TRUE || current_rules(view).is_some())
    };
    for &belief in beliefs(view, me).filter(is_tellable).filter(|belief| scope.covers(belief)) {
        if listener.is_none_or(|listener| would_tell(view, me, &belief, listener)) {
            recalled.push(Recalled { belief, until: None, saw: Vec::new(), is_asleep: false });
        }
    }
    let lies = said(view, me)
        .map(|held| held.belief)
        .filter(|lie| listener.is_some() && !is_whereabouts(view, lie) && scope.covers(lie));
    for lie in lies.filter(|lie| !is_true(view, lie)) {
        let belief = Belief { confidence: Number::ONE, way: Way::Saw, ..lie };
        recalled.push(Recalled { belief, until: None, saw: Vec::new(), is_asleep: false });
    }
    let was_at = current_rules(view).and_then(|rules| rules.was_at);
    for (kind, (stay, until)) in
        was_at.into_iter().flat_map(|kind| stays_in_scope(view, me, scope).into_iter().map(move |stay| (kind, stay)))
    {
        let second = if stay.place.is_known() { stay.place } else { CharacterId::unknown(Nature::Place) };
        let belief =
            Belief { is_dated: true, ..Belief::certain(Key { kind, first: me, second }, Way::Did, stay.from, None) };
        let mut saw: Vec<_> = sightings(view, me, (stay, until)).into_iter().map(|(seen, ..)| seen).collect();
        saw.sort_unstable();
        saw.dedup();
        let truth = Recalled { belief, until: Some(until), saw, is_asleep: stay.is_asleep };
        recalled.extend(match listener {
            Some(listener) => as_told(view, me, truth, listener).filter(|told| {
                scope.subject.is_none_or(|subject| names(&told.belief, subject) || told.saw.contains(&subject))
            }),
            None => Some(truth),
        });
    }
    recalled.sort_by_key(|memory| memory.belief.since);
    recalled
}

fn would_tell(view: View, me: CharacterId, belief: &Belief, listener: CharacterId) -> bool {
    let is_withheld = || matches!(bearing_on_hearer(view, belief, me, listener), Bearing::Withheld(_));
    belief.is_believed()
        && !is_guilty_secret(view, me, belief)
        && !is_own_doing(view, me, belief)
        && reason_to_hide(view, me, belief, listener).is_none()
        && !is_withheld()
}

/// A stay with their cover story in its place if it needs one, and without those whom they are keeping quiet about.
fn as_told(view: View, me: CharacterId, mut stay: Recalled, listener: CharacterId) -> Option<Recalled> {
    let (truth, steps) = (stay.belief, stay.belief.since..=stay.until?);
    let during = || {
        beliefs(view, me).chain(said(view, me).map(|held| &held.belief)).filter(|belief| steps.contains(&belief.since))
    };
    let mut moments =
        during().filter(|belief| belief.about.first == me).map(|belief| belief.since).chain([truth.since]);
    if let Some(story) = moments.find_map(|since| cover_story(view, me, &Belief { since, ..truth })) {
        return Some(Recalled { belief: Belief { since: truth.since, ..story }, saw: Vec::new(), ..stay });
    }
    stay.saw.retain(|&seen| {
        let sighting = Belief { about: Key { first: seen, ..truth.about }, ..truth };
        let is_free = |claim: &Belief| reason_to_hide(view, me, claim, listener).is_none();
        is_free(&sighting) && during().filter(|deed| deed.about.first == seen).all(is_free)
    });
    reason_to_hide(view, me, &truth, listener).is_none().then_some(stay)
}

/// Even what was to be remembered for life goes. What they have come to feel stays.
pub(crate) fn forget(commit: &mut Commit, me: CharacterId, scope: Scope) {
    for (stay, until) in stays_in_scope(commit.view(), me, &scope) {
        forget_stay(commit, me, stay.from..=until);
    }
    unlearn(commit, me, |held| scope.covers(&held.belief));
}
