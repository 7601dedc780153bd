//! What someone has to bring up with another.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Value};
use parlour_mind::beliefs::{Belief, Flaw, Way, may_hear, worth};
use parlour_model::{Business, Number, narration};
use parlour_rules::Evidence;

use super::MOST_SHARED;
use super::claims::{discredits, held, is_true, minor};
use super::confront::confront;
use super::drift::drifted;
use super::memory::note_shared;
use super::tell::{Disclosed, disclose};
use crate::commit::Commit;
use crate::decision::{Candidates, Move, Plan, Rank};
use crate::record::{Credit, Reason};
use crate::text::claims::claim_in_words;
use crate::text::{TOPIC, stock_clause};
use crate::view::View;

/// What fresh, certain news of the greatest worth adds to a desire.
const WEIGHT: f64 = 10.0;
/// Anything worth less is not worth mentioning.
const LEAST_WORTH: f64 = 0.05;
/// News is worth this much more to the one to whom it was done.
const CONCERN: f64 = 1.5;
/// The share of their liking for someone that makes that person's misdeed a matter for a friend.
const DISAPPOINTMENT: f64 = 0.5;

/// The belief that an exchange would be about.
#[derive(Clone, Copy)]
pub(crate) struct Topic {
    belief: Belief,
    pub weight: Number,
}

/// Whether it is something that its holder believes to hold of someone else.
fn is_news(view: View, holder: CharacterId, belief: &Belief) -> bool {
    belief.value == Value::TRUE && belief.is_believed() && !view.program.vocabulary.is_about(holder, belief.about)
}

/// The best that the actor has, if the exchange passes on news or confronts.
#[inline]
pub(crate) fn topic(view: View, made: Move) -> Option<Topic> {
    let business = view.program.exchanges[made.exchange].business.filter(|_| view.has_beliefs())?;
    best_topic(view, business, made.pair())
}

fn best_topic(view: View, business: Business, (me, other): (CharacterId, CharacterId)) -> Option<Topic> {
    let (vocabulary, mut candidates) = (&view.program.vocabulary, Candidates::new());
    for held in held(view, me) {
        let (belief, Some(secret)) = (&held.belief, vocabulary.secret(held.belief.about.kind)) else { continue };
        if !is_news(view, me, belief) || held.shared.contains(&other) || held.shared.len() >= MOST_SHARED {
            continue;
        }
        let bearing = match (business, vocabulary.is_about(other, belief.about)) {
            (Business::News, false) if let Some(bearing) = bearing_on_hearer(view, belief, me, other) => bearing,
            (Business::Confrontation, true) if discredits(view, belief) => stake(view, belief, me, other),
            _ => continue,
        };
        let worth = bearing * worth(secret.news, held, view.now(), minor(view));
        if worth >= LEAST_WORTH {
            candidates.offer(Rank::of(Number::rounded(WEIGHT * worth), 0), belief);
        }
    }
    candidates.best().map(|(rank, &belief)| Topic { belief, weight: rank.score })
}

/// Someone who is asked tells the best news that they have for the asker, of some person or of anyone.
pub(crate) fn share_news(commit: &mut Commit, me: CharacterId, asker: CharacterId, of: Option<CharacterId>) {
    let (view, mut candidates) = (commit.view(), Candidates::new());
    for held in held(view, me) {
        let (belief, about) = (held.belief, held.belief.about);
        if let Some(secret) = view.program.vocabulary.secret(about.kind)
            && secret.news > Number::ZERO
            && is_news(view, me, &belief)
            && !held.shared.contains(&asker)
            && bearing_on_hearer(view, &belief, me, asker).is_some()
            && of.is_none_or(|subject| [about.first, about.second].contains(&subject))
        {
            // Stale news is worth less than a score can show, so the exact worth breaks ties.
            let worth = worth(secret.news, held, view.now(), minor(view).max(1));
            candidates.offer(Rank::of(Number::rounded(WEIGHT * worth), worth.to_bits()), belief);
        }
    }
    if let Some((_, claim)) = candidates.best() {
        disclose(commit, Disclosed { teller: Some(me), hearer: asker, claim, flaw: None, evidence: Vec::new() }, None);
    }
}

/// `None` if it is not for this teller to tell this hearer.
fn bearing_on_hearer(view: View, belief: &Belief, teller: CharacterId, hearer: CharacterId) -> Option<f64> {
    let (about, secret) = (belief.about, view.program.vocabulary.secret(belief.about.kind)?);
    let deed = belief.deed.filter(|_| view.is_label(about) && !secret.unnoticed).and_then(|id| view.event(id));
    // A witness counts everyone who was there as knowing, so its victim can only have slept through it.
    let was_missed = belief.way == Way::Saw && about.second == hearer && view.program.town.is_some();
    // Nobody needs telling what was done to their face, or spreads a secret that they had a part in.
    let was_to_their_face = !was_missed && deed.is_some_and(|deed| [deed.actor, deed.target].contains(&Some(hearer)));
    if was_to_their_face || (about.second == teller && view.is_label(about) && belief.confidentiality > Number::ZERO) {
        return None;
    }
    let familiarity = view.program.vocabulary.relations.map(|[_, _, kind, _]| view.number(kind, teller, hearer));
    let (liking, for_subject) = (view.liking(teller, hearer), view.liking(teller, about.first));
    may_hear(belief.confidentiality, liking, familiarity.unwrap_or_default(), for_subject)
        .then_some(if about.second == hearer { CONCERN } else { 1.0 })
}

/// How far a misdeed is someone's business.
fn stake(view: View, &Belief { about, .. }: &Belief, me: CharacterId, accused: CharacterId) -> f64 {
    let liking = |other: CharacterId| if other.is_person() { view.liking(me, other).to_f64() } else { 0.0 };
    match about.second {
        victim if victim == me => CONCERN,
        _ if view.program.vocabulary.is_mutual(about) => liking(accused),
        victim => liking(victim).max(DISAPPOINTMENT * liking(accused)),
    }
}

/// Nobody owns up to what they did not do.
pub(crate) fn is_wronged(view: View, made: Move) -> bool {
    view.program.exchanges[made.exchange].business == Some(Business::Confrontation)
        && topic(view, made).is_some_and(|topic| !is_true(view, &topic.belief))
}

impl Topic {
    pub fn reason(&self, view: View, made: Move) -> Reason {
        let (belief, span) = (&self.belief, view.program.exchanges[made.exchange].root.pattern.span);
        let phrase = if belief.way == Way::Told { narration::HAS_NEWS } else { narration::HAS_CHARGE };
        let name = stock_clause(view, phrase, made.binding(), &[&claim_in_words(view, belief, None)], None);
        let credit = Credit { id: TOPIC.to_owned(), name, span, ..Credit::default() };
        let evidence = vec![Evidence { key: belief.about, value: belief.value, cause: belief.entry().cause }];
        Reason { rule: Arc::new(credit), binding: made.binding(), matches: 1, weight: self.weight, evidence }
    }
}

/// What comes of the topic of an exchange that has just been played.
pub(crate) fn bring_up(commit: &mut Commit, plan: &Plan, Topic { belief, .. }: Topic, scene: EventId) {
    let (actor, target) = plan.made.pair();
    if commit.program.exchanges[plan.made.exchange].business == Some(Business::Confrontation) {
        return confront(commit, (actor, target), belief, plan.accepted, scene);
    } else if !plan.accepted {
        return note_shared(commit, actor, &belief, target, false);
    }
    let muddled = drifted(commit.view(), &belief, actor, target);
    if muddled.is_some() {
        note_shared(commit, actor, &belief, target, true);
    }
    let (claim, flaw) = (Belief { about: muddled.unwrap_or(belief.about), ..belief }, muddled.map(|_| Flaw::Muddle));
    disclose(commit, Disclosed { teller: Some(actor), hearer: target, claim, flaw, evidence: Vec::new() }, Some(scene));
}
