//! What someone has to bring up with another, and how it changes on the way.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Value};
use parlour_mind::beliefs::{Belief, Flaw, Held, Way, may_hear, worth};
use parlour_model::{Business, Number, Problem, narration};
use parlour_rules::Evidence;

use super::MOST_SHARED;
use super::tell::Disclosed;
use crate::decide::{Move, Plan};
use crate::record::{Credit, Reason};
use crate::simulation::Simulation;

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

impl Simulation {
    /// The best that the actor has, if the exchange passes on news or confronts.
    #[inline]
    pub(crate) fn topic(&self, made: Move) -> Option<Topic> {
        let business = self.program.exchanges[made.exchange].business?;
        let knowledge = self.program.knowledge.as_ref()?;
        let weigh = |held: &Held| {
            let (belief, me) = (&held.belief, made.actor);
            let secret = self.program.vocabulary.secret(belief.about.kind)?;
            (belief.value == Value::TRUE && belief.is_believed() && !self.is_about(me, belief.about)).then_some(())?;
            (!held.shared.contains(&made.target) && held.shared.len() < MOST_SHARED).then_some(())?;
            let bearing = match (business, self.is_about(made.target, belief.about)) {
                (Business::News, false) => self.bearing_on_hearer(belief, made)?,
                (Business::Confrontation, true) if self.discredits(belief) => self.stake(belief, made),
                _ => return None,
            };
            let worth = bearing * worth(secret.news, held, self.now(), knowledge.minor);
            (worth >= LEAST_WORTH).then(|| Topic { belief: *belief, weight: Number::rounded(WEIGHT * worth) })
        };
        self.held(made.actor).filter_map(weigh).max_by_key(|own| own.weight)
    }

    /// Someone who is asked tells the best news that they have for the asker, of some person or of anyone.
    pub fn share_news(&mut self, me: CharacterId, asker: CharacterId, of: Option<CharacterId>) -> Result<(), Problem> {
        let made = Move { exchange: 0, actor: me, target: asker };
        let weigh = |held: &Held| {
            let (belief, about) = (held.belief, held.belief.about);
            let is_news = belief.value == Value::TRUE
                && belief.is_believed()
                && !self.is_about(me, about)
                && !held.shared.contains(&asker);
            let secret = self.program.vocabulary.secret(about.kind).filter(|own| is_news && own.news > Number::ZERO)?;
            self.bearing_on_hearer(&belief, made)
                .filter(|_| of.is_none_or(|own| [about.first, about.second].contains(&own)))?;
            Some((worth(secret.news, held, self.now(), self.minor().max(1)), belief))
        };
        if let Some((_, claim)) = self.held(me).filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.disclose(Disclosed { teller: Some(me), hearer: asker, claim, flaw: None, evidence: Vec::new() }, None);
        }
        self.refresh()
    }

    fn bearing_on_hearer(&self, belief: &Belief, Move { actor, target, .. }: Move) -> Option<f64> {
        let (about, secret) = (belief.about, self.program.vocabulary.secret(belief.about.kind)?);
        let deed =
            belief.deed.and_then(|id| self.chronicle.get(id)).filter(|_| self.is_label(about) && !secret.unnoticed);
        let was_party = about.second == actor && self.is_label(about) && belief.confidentiality > Number::ZERO;
        // A witness counts everyone who was there as knowing, so its victim can only have slept through it.
        let was_missed = belief.way == Way::Saw && about.second == target && self.program.town.is_some();
        // Nobody needs telling what was done to their face, or spreads a secret that they had a part in.
        let is_news = was_missed || deed.is_none_or(|own| ![own.actor, own.target].contains(&Some(target)));
        (!was_party && is_news).then_some(())?;
        let familiarity = self.program.vocabulary.relations.map(|[_, _, kind, _]| self.number(kind, actor, target));
        let (liking, for_subject) = (self.liking(actor, target), self.liking(actor, belief.about.first));
        may_hear(belief.confidentiality, liking, familiarity.unwrap_or_default(), for_subject)
            .then_some(if belief.about.second == target { CONCERN } else { 1.0 })
    }

    /// How far a misdeed is someone's business.
    fn stake(&self, &Belief { about, .. }: &Belief, Move { actor, target, .. }: Move) -> f64 {
        let liking = |other: CharacterId| if other.is_person() { self.liking(actor, other).to_f64() } else { 0.0 };
        match about.second {
            victim if victim == actor => CONCERN,
            _ if self.is_mutual(about) => liking(target),
            victim => liking(victim).max(DISAPPOINTMENT * liking(target)),
        }
    }

    /// Nobody owns up to what they did not do.
    pub(crate) fn is_wronged(&self, made: Move) -> bool {
        self.program.exchanges[made.exchange].business == Some(Business::Confrontation)
            && self.topic(made).is_some_and(|own| !self.is_true(&own.belief))
    }

    /// Whether an exchange has nothing to be about.
    pub fn lacks_topic(&self, made: Move) -> bool {
        self.program.exchanges[made.exchange].business.is_some() && self.topic(made).is_none()
    }

    pub(crate) fn topic_reason(&self, made: Move, Topic { belief, weight }: &Topic) -> Reason {
        let exchange = &self.program.exchanges[made.exchange];
        let phrase = if belief.way == Way::Told { narration::HAS_NEWS } else { narration::HAS_CHARGE };
        let name = self.stock_clause(phrase, made.binding(), &[&self.claim_in_words(belief, None)], None);
        let credit = Credit {
            id: crate::account::TOPIC.to_owned(),
            name,
            span: exchange.root.pattern.span,
            ..Credit::default()
        };
        let evidence = vec![Evidence { key: belief.about, value: belief.value, cause: belief.entry().cause }];
        Reason { rule: Arc::new(credit), binding: made.binding(), matches: 1, weight: *weight, evidence }
    }

    pub(crate) fn bring_up(&mut self, plan: &Plan, Topic { belief, .. }: Topic, scene: EventId) {
        let (actor, target) = plan.made.pair();
        if self.program.exchanges[plan.made.exchange].business == Some(Business::Confrontation) {
            return self.confront(actor, target, belief, plan.accepted, scene);
        } else if !plan.accepted {
            return self.note_shared(actor, &belief, target, false);
        }
        let muddled = self.drifted(&belief, actor, target);
        muddled.iter().for_each(|_| self.note_shared(actor, &belief, target, true));
        let (claim, flaw) =
            (Belief { about: muddled.unwrap_or(belief.about), ..belief }, muddled.map(|_| Flaw::Muddle));
        self.disclose(
            Disclosed { teller: Some(actor), hearer: target, claim, flaw, evidence: Vec::new() },
            Some(scene),
        );
    }
}
