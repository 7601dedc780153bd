//! Finds the next plan for a goal, and tells of plans and of their failure.

use parlour_core::{CharacterId, EventId};
use parlour_life::planner::{Impasse, Operator, plan};
use parlour_model::{Number, Way, narration};
use parlour_rules::Binding;

use super::goals::Grounds;
use super::{Actor, Bound, Frame, Hitch, Leg};
use crate::act::Occasion;
use crate::habits::Episode;
use crate::program::Planned;
use crate::record::{Decision, Happening, SpokenLine};
use crate::simulation::Simulation;

const MOST_SEARCHES: u8 = 6;
/// Minutes after which something that was missing is expected back.
const EXPECTED_BACK: f64 = 360.0;

/// Among the plans that have been tried, the one that was taught.
const IMITATED: u64 = 1 << parlour_model::limits::PLANS;

impl Frame {
    pub(super) fn new(goal: Option<usize>) -> Self {
        Self { goal, tried: 0, searches: 0, about: None, legs: Vec::new(), event: EventId(0) }
    }
}

impl Simulation {
    /// Gives a frame a plan that was taught, or the best static plan that it has not tried, with its name, or else one that is searched for.
    pub(super) fn next_plan<'a>(
        &self,
        actor: Actor<'a>,
        other: Option<CharacterId>,
        frame: &mut Frame,
        episode: &mut Option<Episode>,
        grounds: &mut Grounds,
    ) -> Result<Option<&'a str>, Hitch> {
        let at = frame.goal.ok_or(Hitch::NoPlan)?;
        if let Some((legs, reason)) = self.imitated(actor.me, at).filter(|_| frame.tried & IMITATED == 0) {
            (frame.tried, frame.legs) = (frame.tried | IMITATED, legs.into_iter().rev().collect());
            grounds.reasons.push(reason);
            return Ok(None);
        }
        let outlook = self.outlook(actor.me);
        let (goal, written, reader) =
            (&actor.town.goals[at], &actor.program.model.life.goals[at], self.reader(&outlook));
        let (people, ties) = (actor.with(other.filter(|_| written.roles.len() > 1)), self.own_stream("plan", actor.me));
        let untried = goal.plans.iter().enumerate().filter(|(at, _)| frame.tried >> at & 1 == 0);
        let fitting = untried.filter_map(|(at, (gate, _))| {
            Some((self.opening_of(&reader, gate, actor.me, std::iter::once(people))?, at, gate))
        });
        let (fitting, ways): (Vec<_>, _) = (fitting.collect(), &actor.program.learning.ways);
        let is_open = |way| fitting.iter().any(|own| way == Way::Plan(at, own.1));
        if episode.is_none() && ways.iter().any(|own| is_open(own.0)) {
            *episode = self.begin_episode(actor.me);
        }
        let pull = episode.as_ref().and_then(|own| self.pull(actor.me, own.context, goal.gate.fingerprint, is_open));
        let pull_on = |plan| pull.filter(|own| ways[own.way].0 == Way::Plan(at, plan));
        let best = fitting.iter().max_by_key(|(found, plan, gate)| {
            (found.weight + pull_on(*plan).map_or(Number::ZERO, |own| own.weight), ties.with(gate.fingerprint).draw())
        });
        if let Some(&(found, plan, gate)) = best {
            grounds.reasons.extend(pull_on(plan).map(|own| self.pull_reason(own)));
            grounds.lessons.extend(pull_on(plan).into_iter().flat_map(|own| self.lessons(own)));
            if let Some(episode) = episode.as_mut().filter(|_| pull.is_some()) {
                episode.ways.extend(
                    ways.iter().position(|own| own.0 == Way::Plan(at, plan)).filter(|way| !episode.ways.contains(way)),
                );
            }
            let at = plan;
            frame.about = found.binding.get(1).filter(|_| written.roles.len() == 1);
            self.add_grounds(gate, &found.binding, grounds);
            (frame.tried, frame.legs) = (frame.tried | 1 << at, goal.plans[at].1.iter().rev().copied().collect());
            return Ok(written.plans[at].gate.name.as_deref());
        } else if written.wishes.is_empty() || frame.searches >= MOST_SEARCHES {
            return Err(Hitch::NoPlan);
        }
        frame.searches += 1;
        frame.legs = self.search(actor, goal)?.into_iter().rev().map(|action| Leg::Do(action, false)).collect();
        Ok(None)
    }

    fn search(&self, actor @ Actor { town, me, .. }: Actor, goal: &crate::program::Goal) -> Result<Vec<usize>, Hitch> {
        let means: Vec<_> = goal.means.iter().copied().filter(|&action| self.could_plan(actor, action)).collect();
        let operators: Vec<Operator> = means.iter().map(|&action| town.actions[action].operator).collect();
        let holds = |fact: &Planned| match *fact {
            Planned::Holds(kind) => self.has(kind, me),
            Planned::Lies { object, place } => self.expects(me, object, place),
            Planned::Moved(..) => false,
        };
        let start =
            town.planned.iter().enumerate().filter(|own| holds(own.1)).fold(0, |state, (at, _)| state | 1 << at);
        plan(&operators, start, goal.wishes).map(|steps| steps.into_iter().map(|at| means[at]).collect()).map_err(
            |impasse| match impasse {
                Impasse::Lacks(fact) => match town.planned[fact] {
                    Planned::Holds(kind) => Hitch::Lacks(kind),
                    Planned::Lies { object, .. } => Hitch::Lacks(town.objects[object][0]),
                    Planned::Moved(..) => Hitch::NoPlan,
                },
                Impasse::Tangled => Hitch::NoPlan,
            },
        )
    }

    fn could_plan(&self, actor: Actor, at: usize) -> bool {
        let (action, alone) = (&actor.town.actions[at], actor.with(None));
        let is_open =
            action.place.is_none_or(|kind| self.could_enter(actor, self.life.people[actor.me.index()].own[kind]));
        is_open
            && match action.directed {
                true => self.partner_for(actor, at, &action.unplanned).is_some(),
                false => self.fits(&action.unplanned, alone) && self.forbidden(action.label, alone).is_none(),
            }
    }

    /// Whether someone believes that an object lies at their place of a kind.
    pub fn expects(&self, person: CharacterId, object: usize, place: usize) -> bool {
        let (life, findings) = (&self.program.model.life, &self.life.people[person.index()].findings);
        let is_fresh = |step| {
            self.program.town.as_ref().is_some_and(|town| self.now() - step < town.clock.minutes(EXPECTED_BACK).into())
        };
        let found = findings
            .iter()
            .find(|own| (own.object, own.place) == (object, place) && (own.was_there || is_fresh(own.step)));
        found.map_or_else(
            || life.objects[object].stocks.iter().any(|own| own.1.text == life.places[place].name.text),
            |own| own.was_there,
        )
    }

    /// One of the layer's phrases, by the last part of its name.
    fn in_words(&self, phrase: &str, name: &str) -> String {
        self.draft(Binding::EMPTY, |writer, telling| {
            writer.fragment(&[narration::PREFIX, phrase].concat(), &[name], telling)
        })
    }

    /// Such as "go to the river".
    pub fn leg_in_words(&self, leg: Leg, other: Option<CharacterId>) -> String {
        let (lexicon, Some(town)) = (&self.program.lexicon, &self.program.town) else { return String::new() };
        let other = other.map_or("", |other| lexicon.character_name(other));
        match leg {
            Leg::Go(Bound::Place(kind), _) => self.in_words("go", lexicon.kind_name(town.at[kind])),
            Leg::Go(Bound::Other, _) => self.in_words("go", other),
            Leg::Go(Bound::Someone, _) => self.in_words("go_to_someone", ""),
            Leg::Go(Bound::Away, _) => self.in_words("flee", other),
            Leg::Go(Bound::Anywhere, _) => self.in_words("wander", ""),
            Leg::Wait(_) => self.in_words("wait", ""),
            Leg::Do(action, _) => lexicon.kind_name(town.actions[action].doing).to_owned(),
            Leg::Pursue(goal) => lexicon.kind_name(town.goals[goal].pursuing).to_owned(),
        }
    }

    fn purpose(&self, frame: &Frame, other: Option<CharacterId>) -> String {
        frame
            .goal
            .map(Leg::Pursue)
            .or(frame.legs.last().copied())
            .map(|leg| self.leg_in_words(leg, frame.about.or(other)))
            .unwrap_or_default()
    }

    pub(super) fn tell_plan(
        &mut self,
        actor: Actor,
        other: Option<CharacterId>,
        frame: &Frame,
        phrase: &str,
        name: Option<&str>,
        grounds: Grounds,
    ) -> EventId {
        let (purpose, scene) = (self.purpose(frame, other), frame.goal.map(|goal| actor.town.goals[goal].scene));
        let legs = frame.legs.iter().rev().map(|&leg| self.leg_in_words(leg, frame.about.or(other)));
        let text = self.draft(Binding::EMPTY, |writer, telling| {
            let legs =
                legs.reduce(|all, next| writer.fragment(narration::STEPS, &[&all, &next], telling)).unwrap_or_default();
            writer.sentence(writer.narration(narration::PLAN, &[&legs], telling), telling)
        });
        let plan = SpokenLine {
            id: format!("phrase/{}", narration::PLAN),
            speaker: None,
            listener: None,
            text,
            tags: name.map(str::to_owned).into_iter().collect(),
        };
        let decision = Decision { chosen: frame.goal.is_some(), desire: grounds.reasons, ..Decision::default() };
        let other =
            other.filter(|_| frame.goal.is_none_or(|goal| actor.program.model.life.goals[goal].roles.len() > 1));
        self.record(Occasion {
            scene: scene.filter(|_| phrase == narration::SET_OUT),
            credit: scene.map(|scene| actor.program.scenes[scene].credit.clone()),
            lines: scene.map(|_| plan).into_iter().collect(),
            evidence: grounds.evidence,
            causes: grounds.cause.into_iter().chain(grounds.lessons).collect(),
            ..Occasion::new(Happening::Goal(decision), actor.with(other), (phrase, &purpose))
        })
    }

    pub(super) fn tell_failure(
        &mut self,
        actor @ Actor { program, town, .. }: Actor,
        other: Option<CharacterId>,
        frame: &Frame,
        hitch: Hitch,
        grounds: Grounds,
    ) -> EventId {
        let named = |kind| program.lexicon.kind_name(kind);
        let (phrase, name) = match hitch {
            Hitch::Missing(object, _) => ("lacks", named(town.objects[object][0])),
            Hitch::Lacks(kind) => ("lacks", named(kind)),
            Hitch::Unfit(action) => ("unfit", named(town.actions[action].doing)),
            Hitch::NoPlan => ("no_plan", ""),
            Hitch::NoPath => ("no_path", ""),
            Hitch::NoOne => ("no_one", ""),
            Hitch::Barred => ("barred", ""),
            Hitch::Waited => ("waited", ""),
            Hitch::Refused => ("refused", ""),
        };
        let words = [self.purpose(frame, other), self.in_words(phrase, name)];
        self.tell_setback(actor, frame, (narration::GAVE_UP, [&words[0], &words[1], ""]), grounds)
    }

    pub(super) fn tell_setback(
        &mut self,
        actor: Actor,
        frame: &Frame,
        stock: (&str, [&str; 3]),
        grounds: Grounds,
    ) -> EventId {
        self.record(Occasion {
            credit: frame.goal.map(|goal| actor.program.scenes[actor.town.goals[goal].scene].credit.clone()),
            evidence: grounds.evidence,
            causes: grounds.cause.into_iter().collect(),
            stock,
            ..Occasion::new(Happening::Setback, actor.with(None), ("", ""))
        })
    }
}
