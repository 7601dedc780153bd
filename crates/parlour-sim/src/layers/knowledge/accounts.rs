//! What someone makes of it when two accounts meet.

use parlour_core::{Cause, CharacterId, EventId, KindId, Value};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Nature, Number, narration};

use super::claims::{beliefs, current_rules, discredits, is_guilty_secret, is_same_claim, is_whereabouts, said};
use super::confront::{PLEADING, blame};
use super::memory::{mark_as_known, revise, unlearn};
use super::truth::is_true;
use crate::commit::Commit;
use crate::view::View;

/// What a claim comes to beside all that its hearer had already.
#[derive(Clone, Copy)]
pub(super) enum Weighed {
    /// It is of their own secret doing, or is a lie of their own come back. They keep a straight face.
    OwnDoing,
    /// They had it already, with a name for its doer.
    Stale,
    /// It names another doer than the account that they have. They now have two suspects.
    OtherDoer(Belief),
    /// It cannot be so if what they have is. With `true`, it is the one that they go by.
    Clash(Belief, bool),
}

fn is_like(view: View, one: KindId, other: KindId) -> bool {
    let grows_into = |kind| view.program.vocabulary.secret(kind).and_then(|secret| secret.grows_into);
    one == other || grows_into(one) == Some(other) || grows_into(other) == Some(one)
}

/// Whether two accounts are of one deed, though they may differ. A lie keeps to the time of the deed that it covers.
pub(crate) fn is_same_deed(view: View, one: &Belief, other: &Belief) -> bool {
    let is_deed =
        |claim: &Belief| view.is_label(claim.about) && claim.value == Value::TRUE && !is_whereabouts(view, claim);
    let is_alike = || {
        (one.about.second == other.about.second && one.about.second.is_known())
            || one.particulars.share_a_role_with(other.particulars)
    };
    one.deed.zip(other.deed).map_or_else(|| one.since == other.since && is_alike(), |(one, other)| one == other)
        && is_deed(one)
        && is_deed(other)
        && is_like(view, one.about.kind, other.about.kind)
}

/// Where a claim puts its first person.
pub(super) fn place_claimed(view: View, claim: &Belief) -> Option<CharacterId> {
    if is_whereabouts(view, claim) {
        Some(claim.about.second).filter(|place| place.is_known())
    } else {
        claim.particulars.place()
    }
}

fn differ(one: CharacterId, other: CharacterId) -> bool {
    let is_name = |named: CharacterId| named.is_named() && named.nature() != Nature::Guise;
    one != other && is_name(one) && is_name(other)
}

/// Whether a denial is of what another claim says.
fn denies(view: View, denial: &Belief, claim: &Belief) -> bool {
    let (about, moment) = (denial.about, current_rules(view).map_or(0, |rules| rules.moment));
    if denial.value != Value::FALSE || claim.value != Value::TRUE || about.first != claim.about.first {
        return false;
    }
    if denial.is_dated && (denial.since - claim.since).abs() > moment {
        return false;
    }
    if is_whereabouts(view, denial) {
        return place_claimed(view, claim) == Some(about.second);
    }
    about.kind == claim.about.kind
        && (about.second == claim.about.second || !about.second.is_named())
        && denial.particulars.are_among(claim.particulars)
        && (denial.is_dated || claim.since <= denial.since)
}

/// Whether two claims about deeds or whereabouts cannot both be so.
pub(super) fn conflict(view: View, one: &Belief, other: &Belief) -> bool {
    let are_deeds = view.is_label(one.about) && view.is_label(other.about);
    // Edition 0.1 sets only a denial against an account.
    let rules = view.program.knowledge.as_ref().filter(|rules| rules.is_current || one.value != other.value);
    let Some(rules) = rules.filter(|_| are_deeds) else { return false };
    let is_at_odds = if one.value != other.value {
        denies(view, one, other) || denies(view, other, one)
    } else if is_whereabouts(view, one) || is_whereabouts(view, other) {
        let places = place_claimed(view, one).zip(place_claimed(view, other));
        one.value == Value::TRUE
            && one.about.first == other.about.first
            && (one.since - other.since).abs() <= rules.moment
            && places.is_some_and(|(here, there)| here != there)
    } else {
        is_same_deed(view, one, other)
            && (one.about.kind != other.about.kind
                || differ(one.about.first, other.about.first)
                || differ(one.about.second, other.about.second)
                || !one.particulars.agree_with(other.particulars))
    };
    // One event may hold two like deeds, and people move about within a quarter of an hour.
    is_at_odds && !(is_true(view, one) && is_true(view, other))
}

/// Whether it is someone's own word for themself.
fn is_plea(belief: &Belief) -> bool {
    belief.origin == Some(belief.about.first)
}

/// Whether it came straight from someone else who says that they were there.
fn is_from_a_witness(belief: &Belief) -> bool {
    belief.source.is_some() && belief.source == belief.origin && !is_plea(belief)
}

/// A witness outweighs anyone's word for themself, and all that is heard at second hand.
fn weight(belief: &Belief) -> (bool, f64) {
    let pleading = if is_plea(belief) && belief.value != Value::TRUE { PLEADING } else { 1.0 };
    (belief.way != Way::Told || is_from_a_witness(belief), belief.confidence.to_f64() * pleading)
}

/// Whether it clears someone, and does not accuse them.
fn is_defence(view: View, claim: &Belief) -> bool {
    claim.value != Value::TRUE || is_whereabouts(view, claim)
}

/// `None` if it bears on nothing that they have.
pub(super) fn weigh(view: View, me: CharacterId, heard: &Belief) -> Option<Weighed> {
    let is_current = view.program.knowledge.as_ref()?.is_current;
    let is_own_lie = |lie: &Belief| lie.about.first != me && is_same_claim(view, lie, heard) && !is_true(view, lie);
    let is_own_deed =
        |deed: &Belief| heard.about.first != me && is_same_deed(view, deed, heard) && is_guilty_secret(view, me, deed);
    if is_current && (said(view, me).any(|held| is_own_lie(&held.belief)) || beliefs(view, me).any(is_own_deed)) {
        return Some(Weighed::OwnDoing);
    }
    let known = || beliefs(view, me).filter(|known| known.is_believed());
    let rivals = known().filter(|known| !is_guilty_secret(view, me, known) && conflict(view, known, heard));
    let Some(&rival) =
        rivals.max_by(|one, other| weight(one).partial_cmp(&weight(other)).unwrap_or(std::cmp::Ordering::Equal))
    else {
        let names_more = |known: &&Belief| {
            heard.about.first.nature() == Nature::Guise
                && known.about.first != heard.about.first
                && known.about.first.is_known()
                && is_same_deed(view, known, heard)
        };
        return known().find(names_more).filter(|_| is_current).map(|_| Weighed::Stale);
    };
    if is_same_deed(view, &rival, heard) && differ(rival.about.first, heard.about.first) && rival.way == Way::Told {
        return Some(Weighed::OtherDoer(rival));
    }
    // The accused has the benefit of the doubt.
    let wins = heard.is_believed()
        && rival.way == Way::Told
        && if is_current && heard.source.is_some() && heard.source == rival.origin {
            // Someone who changes their story takes back the first.
            true
        } else if is_defence(view, heard) && !is_defence(view, &rival) {
            weight(heard) >= weight(&rival)
        } else {
            weight(heard) > weight(&rival)
        };
    Some(Weighed::Clash(rival, wins))
}

impl Weighed {
    /// The account that the hearer sets against it, if they say so.
    pub fn rival(&self) -> Option<&Belief> {
        if let Self::OtherDoer(rival) | Self::Clash(rival, _) = self { Some(rival) } else { None }
    }

    pub fn reply(&self, view: View, heard: &Belief) -> &'static str {
        match self {
            Self::OwnDoing if discredits(view, heard) => narration::SHOCKED,
            Self::OwnDoing => narration::BELIEVES,
            Self::Stale => narration::KNEW,
            Self::Clash(rival, _) if is_defence(view, rival) => narration::BREAKS_ALIBI,
            Self::Clash(_, true) if is_defence(view, heard) => narration::ACCEPTS_ALIBI,
            Self::Clash(..) if is_defence(view, heard) => narration::DOUBTS,
            Self::Clash(rival, _) if rival.way == Way::Did => narration::CONTRADICTS,
            Self::OtherDoer(_) | Self::Clash(..) => narration::DIFFERS,
        }
    }

    /// The claim as its hearer comes away with it. A charge that fails against a defence is only set aside.
    pub fn applied_to(&self, view: View, heard: Belief) -> Belief {
        match self {
            Self::Clash(rival, false) if is_defence(view, rival) && !is_defence(view, &heard) => {
                Belief { is_set_aside: true, ..heard }
            }
            Self::OwnDoing | Self::Clash(_, false) => Belief { confidence: Number::ZERO, ..heard },
            _ => heard,
        }
    }
}

/// The accounts that lost give way, and someone whose word for themself falls to a witness's is taken for a liar.
pub(super) fn settle(commit: &mut Commit, me: CharacterId, (heard, weighed): (&Belief, Weighed), event: EventId) {
    let Weighed::Clash(rival, wins) = weighed else { return };
    let (winner, loser) = if wins { (heard, &rival) } else { (&rival, heard) };
    let is_caught = is_plea(loser) && is_defence(commit.view(), loser) && is_from_a_witness(winner);
    if wins {
        let view = commit.view();
        let losers = beliefs(view, me)
            .filter(|known| known.way == Way::Told && known.is_believed() && conflict(view, known, heard));
        for loser in losers.copied().collect::<Vec<_>>() {
            if is_defence(commit.view(), heard) && !is_defence(commit.view(), &loser) {
                revise(commit, me, &loser, |belief| belief.is_set_aside = true);
            } else {
                unlearn(commit, me, |held| held.belief == loser);
            }
        }
    }
    if is_caught {
        blame(commit, me, loser, [event].into_iter().chain(rival.event).collect());
    }
    reopen(commit, me, event);
}

/// Takes up again whatever was set aside for a defence that no longer stands.
pub(super) fn reopen(commit: &mut Commit, me: CharacterId, event: EventId) {
    let view = commit.view();
    let is_answered = |charge: &Belief| {
        beliefs(view, me)
            .any(|defence| defence.is_believed() && is_defence(view, defence) && conflict(view, defence, charge))
    };
    let reopened: Vec<_> =
        beliefs(view, me).filter(|charge| charge.is_set_aside && !is_answered(charge)).copied().collect();
    for charge in reopened {
        revise(commit, me, &charge, |belief| belief.is_set_aside = false);
        mark_as_known(commit, me, &Belief { is_set_aside: false, ..charge }, Cause::Event(event));
    }
}
