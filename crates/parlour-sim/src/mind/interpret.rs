//! Gathers what an event means: for whom it is good or bad, and how each person present judges it.

use parlour_core::{CharacterId, EventId, Key, Viewpoint};
use parlour_mind::appraisal::{self, Outcome, Reading, Stir, anticipate, pending};
use parlour_model::{Aspect, Emotion, Number, Operation};
use parlour_rules::{Binding, Evidence, Term};

use crate::act::Occasion;
use crate::program::{Appraisal, CANDIDATE, Culprit};
use crate::record::{Happening, Reason};
use crate::simulation::Simulation;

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
    pub engaged: Vec<CharacterId>,
    /// Both, in order.
    pub present: Vec<CharacterId>,
    /// Those whose feelings it changes outright, though they may not be there.
    pub touched: Vec<CharacterId>,
    pub shown: Vec<(CharacterId, Emotion, f64)>,
    stated: Vec<(CharacterId, Stir)>,
    outcomes: Vec<(Outcome, Reason)>,
    judgements: Vec<Judgement>,
    turns: Vec<Turn>,
    /// The two people of an exchange, or of an event of the host's.
    pair: Option<Binding>,
}

/// What an event does to one person, before their personality has its say.
#[derive(Default)]
pub(super) struct Appraised {
    pub stirs: Vec<Stir>,
    pub spent: Vec<(Emotion, f64)>,
    pub reasons: Vec<Reason>,
    pub evidence: Vec<Evidence>,
}

/// Unless the author says, an outcome is the doing of the actor, or of the other one if it befalls the actor.
fn culprit(appraisal: &Appraisal, people: &Binding, pair: Option<&Binding>) -> Option<CharacterId> {
    match appraisal.agent {
        Culprit::Named(term) => Some(people.person(term)).filter(|person| person.is_person()),
        Culprit::Usual if appraisal.aspect == Aspect::Outcome && people.person(appraisal.whom) == pair?[0] => {
            pair?.get(1).or(pair?.get(0))
        }
        Culprit::Usual => pair?.get(0),
    }
}

fn add_to(sums: &mut Vec<(CharacterId, f64)>, person: CharacterId, amount: f64) {
    match sums.iter_mut().find(|own| own.0 == person) {
        Some(own) => own.1 += amount,
        None => sums.push((person, amount)),
    }
}

impl Simulation {
    /// Takes the emotions that are stated outright from the writes. `None` if nobody in this world feels.
    pub(crate) fn interpret(&self, occasion: &mut Occasion) -> Option<Meaning> {
        let emotions = self.program.emotions.as_ref().filter(|_| self.feels())?;
        let has_actor = occasion.happening.is_deed() || matches!(occasion.happening, Happening::Raised);
        let mut meaning = Meaning { pair: has_actor.then_some(occasion.principals), ..Meaning::default() };
        let shared = self.impacts(occasion).flat_map(|(impact, people, _)| {
            impact.stated.iter().map(move |own| (own.slot.key(&people), own.operation))
        });
        let mut stated: Vec<_> = shared.collect();
        stated.extend(occasion.writes.extract_if(.., |write| matches!(write.1, Operation::Stir(_))));
        for (key, operation) in stated {
            let Operation::Stir(intensity) = operation else { continue };
            let (intensity, toward) =
                (intensity.to_f64(), Some(key.second).filter(|own| own.is_person() && *own != key.first));
            meaning
                .stated
                .extend(emotions.felt_as(key.kind).map(|emotion| (key.first, Stir { emotion, intensity, toward })));
            meaning.shown.extend(emotions.shown_as(key.kind).map(|emotion| (key.first, emotion, intensity)));
            meaning.touched.push(key.first);
        }
        meaning.engaged = self.engaged(occasion);
        meaning.present = [meaning.engaged.as_slice(), &occasion.witnesses].concat();
        self.put_in_order(&mut meaning.present);
        for (impact, people, has_actor) in self.impacts(occasion) {
            let pair = has_actor.then(|| if people == occasion.binding { occasion.principals } else { people });
            for appraisal in &impact.appraisals {
                self.weigh_appraisal(appraisal, people, culprit(appraisal, &people, pair.as_ref()), None, &mut meaning);
            }
        }
        Some(meaning)
    }

    /// A third party in an exchange is there only if they speak or are spoken to. Elsewhere, everyone named is.
    pub(crate) fn engaged(&self, occasion: &Occasion) -> Vec<CharacterId> {
        let (scene, people) = (occasion.scene.map(|scene| &self.program.scenes[scene]), &occasion.binding);
        let talkers = scene.into_iter().flat_map(|scene| &scene.lines).flat_map(|line| [line.speaker, line.listener]);
        let mut engaged: Vec<_> = talkers.flatten().map(|term| people.person(term)).collect();
        if occasion.happening.is_deed() || matches!(occasion.happening, Happening::Raised) {
            engaged.extend(occasion.principals.people());
        } else {
            for (impact, people, _) in self.impacts(occasion).filter(|own| !own.0.appraisals.is_empty()) {
                engaged.extend(people.people());
                for appraisal in &impact.appraisals {
                    engaged
                        .extend(culprit(appraisal, &people, None).into_iter().chain([people.person(appraisal.whom)]));
                }
            }
        }
        let is_missed = |key: &Key| self.program.vocabulary.secret(key.kind).is_some_and(|own| own.unnoticed);
        for (key, _) in
            occasion.writes.iter().filter(|own| self.facts().kind(own.0.kind).momentary && is_missed(&own.0))
        {
            engaged.retain(|&person| person != key.second);
        }
        self.leave_out_sleepers(&mut engaged, occasion);
        self.put_in_order(&mut engaged);
        engaged
    }

    /// Someone takes news to heart as if they had looked on, so far as they believe it.
    pub(crate) fn take_to_heart(&mut self, hearer: CharacterId, about: Key, confidence: Number, event: EventId) {
        let Some(impact) = self.program.mind.labels.get(&about.kind).filter(|_| self.feels()) else { return };
        let (mut meaning, people) = (Meaning::default(), Binding::of([about.first, about.second]));
        meaning.present.push(hearer);
        for appraisal in &impact.appraisals {
            self.weigh_appraisal(
                appraisal,
                people,
                culprit(appraisal, &people, Some(&people)),
                Some(hearer),
                &mut meaning,
            );
        }
        meaning.outcomes.iter_mut().for_each(|own| own.0.desirability *= confidence.to_f64());
        for own in &mut meaning.judgements {
            own.reason.weight = Number::rounded(own.reason.weight.to_f64() * confidence.to_f64());
        }
        let reactions = self.feel(&meaning, event);
        self.relate(&reactions, event);
    }

    fn weigh_appraisal(
        &self,
        appraisal: &Appraisal,
        mut people: Binding,
        agent: Option<CharacterId>,
        hearer: Option<CharacterId>,
        meaning: &mut Meaning,
    ) {
        let (candidate, named) =
            (Term::Role(CANDIDATE), Some(people.person(appraisal.whom)).filter(|own| own.is_person()));
        let judges = match named {
            None if appraisal.whom != candidate => return,
            None if appraisal.guard.inputs.contains(&candidate) || self.program.knowledge.is_some() => {
                meaning.present.iter().copied().map(Some).collect()
            }
            judge => vec![judge],
        };
        for judge in judges {
            people[CANDIDATE] = judge.unwrap_or(CharacterId::NOBODY);
            let Some(reason) = self.passes(hearer.or(judge).unwrap_or(CharacterId::NOBODY), &appraisal.guard, &people)
            else {
                continue;
            };
            match (appraisal.aspect, judge, agent) {
                (Aspect::Outcome, Some(person), _) => {
                    meaning.outcomes.push((Outcome { person, desirability: reason.weight.to_f64(), agent }, reason));
                }
                (aspect, _, Some(of)) => meaning.judgements.push(Judgement { aspect, of, judge, reason }),
                _ => {}
            }
        }
    }
}

impl Meaning {
    /// Adds what the event's changes mean: prospects that turned, and feelings that were set outright.
    pub fn with_changes(mut self, world: &Simulation, event: EventId) -> Self {
        for change in world.chronicle.get(event).into_iter().flat_map(|event| &event.changes) {
            let (key, before, after) = (change.key, change.before.0.to_f64(), change.after.0.to_f64());
            self.touched.extend(world.program.vocabulary.kind(key.kind).is_emotional().then_some(key.first));
            let people = Binding::of([key.first, key.second]);
            for appraisal in world.program.mind.prospects.get(&key.kind).into_iter().flat_map(|own| &own.1.appraisals) {
                let Some(reason) = world.passes(key.first, &appraisal.guard, &people) else { continue };
                let (person, desirability) = (people.person(appraisal.whom), reason.weight.to_f64());
                let agent = culprit(appraisal, &people, self.pair.as_ref());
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
        world.put_in_order(&mut self.present);
        self
    }

    pub(super) fn appraise(&self, world: &Simulation, me: CharacterId) -> Appraised {
        let mut own = Appraised::default();
        own.stirs.extend(self.stated.iter().filter(|each| each.0 == me).map(|each| each.1));
        for turn in self.turns.iter().filter(|turn| turn.person == me) {
            own.stirs.push(turn.stir);
            own.spent.push(turn.spent);
            own.reasons.push(turn.reason.clone());
        }
        if !self.present.contains(&me) {
            return own;
        }
        let (mut outcomes, mut deeds, mut appeals) = (Vec::<Outcome>::new(), Vec::new(), Vec::new());
        for (outcome, reason) in &self.outcomes {
            match outcomes.iter_mut().find(|each| (each.person, each.agent) == (outcome.person, outcome.agent)) {
                Some(same) => same.desirability += outcome.desirability,
                None => outcomes.push(*outcome),
            }
            let liking = world.liking_key(me, outcome.person).and_then(|key| Evidence::of(world.facts(), key));
            let is_listed = own.reasons.iter().any(|listed| std::sync::Arc::ptr_eq(&listed.rule, &reason.rule));
            own.reasons.extend((!is_listed && (outcome.person == me || liking.is_some())).then(|| reason.clone()));
            own.evidence.extend(liking);
        }
        for each in self.judgements.iter().filter(|each| each.judge.is_none_or(|judge| judge == me)) {
            add_to(
                if each.aspect == Aspect::Deed { &mut deeds } else { &mut appeals },
                each.of,
                each.reason.weight.to_f64(),
            );
            own.reasons.push(each.reason.clone());
        }
        let amounts = outcomes.iter_mut().map(|each| &mut each.desirability);
        amounts
            .chain(deeds.iter_mut().chain(&mut appeals).map(|each| &mut each.1))
            .for_each(|sum| *sum = sum.clamp(-1.0, 1.0));
        let reading = Reading { outcomes: &outcomes, deeds: &deeds, appeals: &appeals };
        own.stirs.extend(appraisal::appraise(me, reading, |other| world.liking(me, other).to_f64()));
        own
    }
}
