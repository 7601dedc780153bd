//! Gathers what an event means: for whom it is good or bad, and how each person present judges it.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key};
use parlour_mind::appraisal::{self, Outcome, Reading, Stir, anticipate, pending};
use parlour_mind::beliefs::Belief;
use parlour_model::{Aspect, Emotion, Number, Operation};
use parlour_rules::{Binding, Evidence, Term};

use crate::circumstances::{Circumstances, roles_of_fact};
use crate::commit::Occasion;
use crate::program::{Appraisal, CANDIDATE};
use crate::record::Reason;
use crate::view::View;

/// A deed or an appeal, and the one person who judges it so, unless everyone does.
struct Judgement {
    aspect: Aspect,
    of: CharacterId,
    judge: Option<CharacterId>,
    reason: Reason,
}

/// A prospect's likelihood has changed.
struct Turn {
    person: CharacterId,
    stir: Stir,
    /// The hope or fear that it takes away.
    spent: (Emotion, f64),
    reason: Reason,
}

#[derive(Default)]
pub(crate) struct Meaning {
    /// Those who take part, as against those who look on.
    pub(super) engaged: Vec<CharacterId>,
    /// Both, in order.
    pub(super) present: Vec<CharacterId>,
    pub(super) shown: Vec<(CharacterId, Emotion, f64)>,
    /// Those whose feelings it changes outright, though they may not be there.
    touched: Vec<CharacterId>,
    stated: Vec<(CharacterId, Stir)>,
    outcomes: Vec<(Outcome, Reason)>,
    judgements: Vec<Judgement>,
    turns: Vec<Turn>,
    /// The two people of an exchange, or of an event of the host's.
    pair: Option<Binding>,
    /// Someone who has died, and how sure that is.
    loss: Option<(CharacterId, f64)>,
    /// They say whom each person takes another for.
    pub circumstances: Circumstances,
}

/// What an event does to one person, before their personality has its say.
pub(crate) struct Appraised {
    pub(super) person: CharacterId,
    pub(super) stirs: Vec<Stir>,
    pub(super) spent: Vec<(Emotion, f64)>,
    pub(super) reasons: Vec<Reason>,
    pub(super) evidence: Vec<Evidence>,
}

impl Appraised {
    pub(super) fn unmoved(person: CharacterId) -> Self {
        Self { person, stirs: Vec::new(), spent: Vec::new(), reasons: Vec::new(), evidence: Vec::new() }
    }
}

fn add_to(sums: &mut Vec<(CharacterId, f64)>, person: CharacterId, amount: f64) {
    match sums.iter_mut().find(|(other, _)| *other == person) {
        Some((_, sum)) => *sum += amount,
        None => sums.push((person, amount)),
    }
}

fn is_death(view: View, key: Key) -> bool {
    view.program.fates.dead.is_some() && Some(key.kind) == view.program.fates.died
}

/// Takes the emotions that are stated outright from the writes. `None` if nobody in this world feels.
pub(crate) fn interpret(view: View, occasion: &mut Occasion) -> Option<Meaning> {
    let rules = super::rules(view.program)?;
    let mut meaning = Meaning { pair: occasion.has_actor().then_some(occasion.principals), ..Meaning::default() };
    meaning.circumstances.masks.clone_from(&occasion.circumstances.masks);
    let mut stated = Vec::new();
    for (impact, people, _) in occasion.impacts(view.program) {
        stated.extend(impact.stated.iter().map(|write| (write.slot.key(&people), write.operation)));
    }
    stated.extend(occasion.writes.extract_if(.., |(_, operation)| matches!(operation, Operation::Stir(_))));
    for (key, operation) in stated {
        let Operation::Stir(intensity) = operation else { continue };
        let (intensity, toward) =
            (intensity.to_f64(), Some(key.second).filter(|&other| other.is_named() && other != key.first));
        meaning.stated.extend(rules.felt_as(key.kind).map(|emotion| (key.first, Stir { emotion, intensity, toward })));
        meaning.shown.extend(rules.shown_as(key.kind).map(|emotion| (key.first, emotion, intensity)));
        meaning.touched.push(key.first);
    }

    let death = occasion.writes.iter().find(|(key, _)| is_death(view, *key));
    meaning.loss = death.map(|(key, _)| (key.first, 1.0));
    meaning.engaged = occasion.engaged(view);
    meaning.present = [meaning.engaged.as_slice(), &occasion.witnesses].concat();
    view.roster().put_in_order(&mut meaning.present);
    for (impact, people, has_actor) in occasion.impacts(view.program) {
        let pair = has_actor.then(|| if people == occasion.binding { occasion.principals } else { people });
        for appraisal in &impact.appraisals {
            meaning.weigh(view, appraisal, people, appraisal.culprit(&people, pair.as_ref()), None);
        }
    }
    Some(meaning)
}

/// What a piece of news means to its hearer, so far as they believe it.
pub(crate) fn interpret_news(view: View, hearer: CharacterId, news: &Belief) -> Option<Meaning> {
    let Belief { about, confidence, particulars, .. } = *news;
    let impact = super::rules(view.program).map(|_| view.program.mind.labels.get(&about.kind))?;
    let loss = is_death(view, about).then(|| (about.first, confidence.to_f64()));
    if impact.is_none() && loss.is_none() {
        return None;
    }
    let (mut meaning, people) = (
        Meaning { present: vec![hearer], loss, ..Meaning::default() },
        roles_of_fact(&view.program.vocabulary, about, 2, particulars),
    );
    for appraisal in impact.into_iter().flat_map(|impact| &impact.appraisals) {
        meaning.weigh(view, appraisal, people, appraisal.culprit(&people, Some(&people)), Some(hearer));
    }
    for (outcome, _) in &mut meaning.outcomes {
        outcome.desirability *= confidence.to_f64();
    }
    for Judgement { reason, .. } in &mut meaning.judgements {
        reason.weight = Number::rounded(reason.weight.to_f64() * confidence.to_f64());
    }
    Some(meaning)
}

impl Meaning {
    /// A crowd may be.
    pub(super) fn is_present(&self, view: View, person: CharacterId) -> bool {
        let order = |&person: &CharacterId| (view.roster().fingerprint(person), person);
        self.present.binary_search_by_key(&order(&person), order).is_ok()
    }

    fn weigh(
        &mut self,
        view: View,
        appraisal: &Appraisal,
        mut people: Binding,
        agent: Option<CharacterId>,
        hearer: Option<CharacterId>,
    ) {
        let (candidate, named) =
            (Term::Role(CANDIDATE), Some(people.person(appraisal.whom)).filter(|whom| whom.is_named()));
        let judges = match named {
            None if appraisal.whom != candidate => return,
            None if appraisal.guard.inputs.contains(&candidate) || view.has_beliefs() => {
                self.present.iter().copied().map(Some).collect()
            }
            judge => vec![judge],
        };
        for judge in judges {
            people[CANDIDATE] = judge.unwrap_or(CharacterId::NOBODY);
            let seen = self.circumstances.binding_seen_by(judge, people);
            let Some(reason) = view.passes(hearer.or(judge).unwrap_or(CharacterId::NOBODY), &appraisal.guard, &seen)
            else {
                continue;
            };
            match (appraisal.aspect, judge, agent) {
                (Aspect::Outcome, Some(person), _) => {
                    self.outcomes.push((Outcome { person, desirability: reason.weight.to_f64(), agent }, reason));
                }
                (aspect, _, Some(of)) => self.judgements.push(Judgement { aspect, of, judge, reason }),
                _ => {}
            }
        }
    }

    /// Adds what the event's changes mean: prospects that turned, and feelings that were set outright.
    pub fn with_changes(mut self, view: View, event: EventId) -> Self {
        for change in view.event(event).into_iter().flat_map(|event| &event.changes) {
            let (key, before, after) = (change.key, change.before.0.to_f64(), change.after.0.to_f64());
            if view.program.vocabulary.kind(key.kind).is_emotional() {
                self.touched.push(key.first);
            }
            let Some((_, impact)) = view.program.mind.prospects.get(&key.kind) else { continue };
            let people = Binding::of([key.first, key.second]);
            for appraisal in &impact.appraisals {
                let Some(reason) = view.passes(key.first, &appraisal.guard, &people) else { continue };
                let (person, desirability) = (people.person(appraisal.whom), reason.weight.to_f64());
                let agent = appraisal.culprit(&people, self.pair.as_ref());
                let stir = anticipate(desirability, before, after, agent.filter(|agent| *agent != person));
                let lost = (pending(before) - pending(after)).max(0.0) * desirability.abs();
                let spent = (if desirability > 0.0 { Emotion::Hope } else { Emotion::Fear }, lost);
                if after >= 1.0 {
                    self.outcomes.push((Outcome { person, desirability, agent }, reason.clone()));
                    self.present.push(person);
                }
                self.touched.push(person);
                self.turns.push(Turn { person, stir, spent, reason });
            }
        }
        view.roster().put_in_order(&mut self.present);
        self
    }

    /// Those who take part come first, so that the story tells of them first.
    pub fn appraise_all(&self, view: View) -> Vec<Appraised> {
        let mut people = [self.present.as_slice(), &self.touched].concat();
        view.roster().put_in_order(&mut people);
        people.sort_by_key(|person| !self.engaged.contains(person));
        people.into_iter().map(|person| self.appraise(view, person)).collect()
    }

    fn appraise(&self, view: View, me: CharacterId) -> Appraised {
        let mut appraised = Appraised::unmoved(me);
        let seen = |person| Some(self.circumstances.seen_by(me, person)).filter(|seen| seen.is_known());
        let aimed = |stir: Stir| Stir { toward: stir.toward.and_then(seen), ..stir };
        appraised.stirs.extend(self.stated.iter().filter(|(person, _)| *person == me).map(|&(_, stir)| aimed(stir)));
        for turn in self.turns.iter().filter(|turn| turn.person == me) {
            appraised.stirs.push(aimed(turn.stir));
            appraised.spent.push(turn.spent);
            appraised.reasons.push(turn.reason.clone());
        }
        if !self.is_present(view, me) {
            return appraised;
        }

        if let Some((dead, confidence)) = self.loss.filter(|&(dead, _)| view.liking(me, dead) > Number::ZERO) {
            let intensity = view.liking(me, dead).to_f64() * confidence;
            appraised.stirs.push(Stir { emotion: Emotion::Distress, intensity, toward: None });
            appraised.evidence.extend(view.liking_key(me, dead).and_then(|key| Evidence::of(view.facts(), key)));
        }
        let (mut outcomes, mut deeds, mut appeals) = (Vec::<Outcome>::new(), Vec::new(), Vec::new());
        for (outcome, reason) in &self.outcomes {
            let Some(person) = seen(outcome.person) else { continue };
            let outcome = &Outcome { person, agent: outcome.agent.and_then(seen), ..*outcome };
            match outcomes.iter_mut().find(|each| (each.person, each.agent) == (outcome.person, outcome.agent)) {
                Some(same) => same.desirability += outcome.desirability,
                None => outcomes.push(*outcome),
            }
            let liking = view.liking_key(me, outcome.person).and_then(|key| Evidence::of(view.facts(), key));
            let is_listed = appraised.reasons.iter().any(|listed| Arc::ptr_eq(&listed.rule, &reason.rule));
            if !is_listed && (outcome.person == me || liking.is_some()) {
                appraised.reasons.push(reason.clone());
            }
            appraised.evidence.extend(liking);
        }
        for judgement in self.judgements.iter().filter(|each| each.judge.is_none_or(|judge| judge == me)) {
            let sums = if judgement.aspect == Aspect::Deed { &mut deeds } else { &mut appeals };
            let Some(of) = seen(judgement.of) else { continue };
            add_to(sums, of, judgement.reason.weight.to_f64());
            appraised.reasons.push(judgement.reason.clone());
        }
        let amounts = outcomes.iter_mut().map(|outcome| &mut outcome.desirability);
        for sum in amounts.chain(deeds.iter_mut().chain(&mut appeals).map(|(_, sum)| sum)) {
            *sum = sum.clamp(-1.0, 1.0);
        }
        let reading = Reading { outcomes: &outcomes, deeds: &deeds, appeals: &appeals };
        appraised.stirs.extend(appraisal::appraise(me, reading, |other| view.liking(me, other).to_f64()));
        appraised
    }
}
