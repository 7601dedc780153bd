//! Finds the next plan for a goal, and tells of plans and of their failure.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId};
use parlour_life::planner::{Impasse, Operator, plan};
use parlour_model::{Way, narration};

use super::goals::Motive;
use super::{Actor, Frame, Hitch, Turn};
use crate::commit::Occasion;
use crate::decision::{Candidates, Filling, Rank, habit_term};
use crate::layers::knowledge::expects;
use crate::layers::learning::{Episode, begin_episode};
use crate::layers::norms::forbidden;
use crate::program::{Goal, PlanStep, Planned};
use crate::record::{Credit, Decision, Gist, Happening, Line, PlanLine};
use crate::text::{hitch_in_words, step_in_words};

const MOST_SEARCHES: u8 = 6;
/// Among the plans that have been tried, the one that was taught.
const IMITATED: u64 = 1 << parlour_model::limits::PLANS;

impl Actor<'_> {
    /// Gives a frame a plan that was taught, or the best static plan that it has not tried, or else one that is searched
    /// for. Of a static plan, it gives the place among the goal's.
    pub(super) fn next_plan(
        self,
        other: Option<CharacterId>,
        frame: &mut Frame,
        episode: &mut Option<Episode>,
        motive: &mut Motive,
    ) -> Result<Option<usize>, Hitch> {
        let at = frame.goal.ok_or(Hitch::NoPlan)?;
        if frame.tried & IMITATED == 0
            && let Some((steps, reason)) = self.imitated(at)
        {
            (frame.tried, frame.steps) = (frame.tried | IMITATED, steps.into_iter().rev().collect());
            motive.reasons.push(reason);
            return Ok(None);
        }
        let (goal, written) = (&self.town.goals[at], &self.view.program.model.life.goals[at]);
        if let Some((plan, found)) =
            self.best_plan(at, other.filter(|_| written.roles.len() > 1), frame.tried, episode, motive)
        {
            frame.about = found.binding.get(1).filter(|_| written.roles.len() == 1);
            (frame.tried, frame.steps) = (frame.tried | 1 << plan, goal.plans[plan].1.iter().rev().copied().collect());
            return Ok(Some(plan));
        } else if written.wishes.is_empty() || frame.searches >= MOST_SEARCHES {
            return Err(Hitch::NoPlan);
        }
        frame.searches += 1;
        frame.steps = self.search(goal)?.into_iter().rev().map(|action| PlanStep::Do(action, false)).collect();
        Ok(None)
    }

    fn best_plan(
        self,
        at: usize,
        other: Option<CharacterId>,
        tried: u64,
        episode: &mut Option<Episode>,
        motive: &mut Motive,
    ) -> Option<(usize, Filling)> {
        let (view, goal, outlook) = (self.view, &self.town.goals[at], self.view.outlook(self.me));
        let (reader, ways, mut fitting) = (view.reader(&outlook), &view.program.learning.ways, Vec::new());
        for (plan, (gate, _)) in goal.plans.iter().enumerate().filter(|(plan, _)| tried >> plan & 1 == 0) {
            fitting.extend(self.opening_of(&reader, gate, [self.with(other)]).map(|found| (plan, found)));
        }
        let is_open = |way| fitting.iter().any(|&(plan, _)| way == Way::Plan(at, plan));
        if episode.is_none() && ways.iter().any(|learned| is_open(learned.way)) {
            *episode = begin_episode(view, self.me);
        }
        let pull = episode
            .as_ref()
            .and_then(|episode| self.learning.pull(view, self.me, episode.context, goal.gate.fingerprint, is_open));
        let pull_on = |plan| pull.filter(|pull| ways[pull.way].way == Way::Plan(at, plan));

        let (ties, mut candidates) = (view.own_stream("plan", self.me), Candidates::new());
        for &(plan, found) in &fitting {
            let mut score = found.weight;
            habit_term(&mut score, view, pull_on(plan));
            candidates.offer(Rank::of(score, ties.with(goal.plans[plan].0.fingerprint).draw()), (plan, found));
        }
        let (_, (plan, found)) = candidates.best()?;
        habit_term(&mut motive.reasons, view, pull_on(plan));
        motive.lessons.extend(pull_on(plan).into_iter().flat_map(|pull| pull.lessons()));
        self.explain(&goal.plans[plan].0, &found.binding, motive);
        if let Some(episode) = episode.as_mut().filter(|_| pull.is_some())
            && let Some(way) = ways.iter().position(|learned| learned.way == Way::Plan(at, plan))
            && !episode.ways.contains(&way)
        {
            episode.ways.push(way);
        }
        Some((plan, found))
    }

    fn search(self, goal: &Goal) -> Result<Vec<usize>, Hitch> {
        let town = self.town;
        let means: Vec<_> = goal.means.iter().copied().filter(|&action| self.could_plan(action)).collect();
        let operators: Vec<Operator> = means.iter().map(|&action| town.actions[action].operator).collect();
        let mut start = 0;
        for (at, fact) in town.planned.iter().enumerate() {
            let holds = match *fact {
                Planned::Holds(kind) => self.view.has(kind, self.me),
                Planned::Lies { object, place } => expects(self.view, self.me, object, place),
                Planned::Moved(..) => false,
            };
            start |= u128::from(holds) << at;
        }
        match plan(&operators, start, goal.wishes) {
            Ok(steps) => Ok(steps.into_iter().map(|at| means[at]).collect()),
            Err(Impasse::Tangled) => Err(Hitch::NoPlan),
            Err(Impasse::Lacks(fact)) => Err(match town.planned[fact] {
                Planned::Holds(kind) => Hitch::Lacks(kind),
                Planned::Lies { object, .. } => Hitch::Lacks(town.objects[object].carries),
                Planned::Moved(..) => Hitch::NoPlan,
            }),
        }
    }

    fn could_plan(self, at: usize) -> bool {
        let (action, alone) = (&self.town.actions[at], self.with(None));
        action.place.is_none_or(|kind| self.could_enter(self.resident().own[kind]))
            && match action.directed {
                true => self.partner_for(action, &action.unplanned).is_some(),
                false => {
                    self.view.fits(&action.unplanned, alone) && forbidden(self.view, action.label, alone).is_none()
                }
            }
    }
}

/// Its goal or, of an order, the step in hand.
fn purpose(frame: &Frame) -> Option<PlanStep> {
    frame.goal.map(PlanStep::Pursue).or(frame.steps.last().copied())
}

impl Turn<'_> {
    fn credit_for(&self, frame: &Frame) -> Option<Arc<Credit>> {
        frame.goal.map(|goal| Arc::clone(&self.program.scenes[self.town.goals[goal].scene].credit))
    }

    pub(super) fn tell_plan(
        &mut self,
        other: Option<CharacterId>,
        frame: &Frame,
        phrase: &'static str,
        plan: Option<usize>,
        motive: Motive,
    ) -> EventId {
        let toward = frame.about.or(other);
        let line = |goal| {
            Line::Plan(Box::new(PlanLine { steps: frame.steps.iter().rev().copied().collect(), toward, goal, plan }))
        };
        let decision = Decision { chosen: frame.goal.is_some(), desire: motive.reasons, ..Decision::default() };
        let other = other.filter(|_| frame.goal.is_none_or(|goal| self.program.model.life.goals[goal].roles.len() > 1));
        self.commit.record(Occasion {
            scene: frame.goal.filter(|_| phrase == narration::SET_OUT).map(|goal| self.town.goals[goal].scene),
            credit: self.credit_for(frame),
            lines: frame.goal.map(line).into_iter().collect(),
            evidence: motive.evidence,
            causes: motive.cause.into_iter().chain(motive.lessons).collect(),
            ..Occasion::new(
                Happening::Goal(decision),
                self.actor().with(other),
                Gist::Purpose(phrase, purpose(frame), toward),
            )
        })
    }

    pub(super) fn tell_failure(
        &mut self,
        other: Option<CharacterId>,
        frame: &Frame,
        hitch: Hitch,
        motive: Motive,
    ) -> EventId {
        let (view, named) = (self.view(), |kind| self.program.lexicon.kind_name(kind));
        let (phrase, name) = match hitch {
            Hitch::Missing(object, _) => ("lacks", named(self.town.objects[object].carries)),
            Hitch::Lacks(kind) => ("lacks", named(kind)),
            Hitch::Unfit(action) => ("unfit", named(self.town.actions[action].doing)),
            Hitch::NoPlan => ("no_plan", ""),
            Hitch::NoPath => ("no_path", ""),
            Hitch::NoOne => ("no_one", ""),
            Hitch::Barred => ("barred", ""),
            Hitch::Waited => ("waited", ""),
            Hitch::Refused => ("refused", ""),
        };
        let purpose = purpose(frame).map(|step| step_in_words(view, step, frame.about.or(other))).unwrap_or_default();
        let gist = Gist::handed(narration::GAVE_UP, [purpose, hitch_in_words(view, phrase, name)]);
        self.tell_setback(frame, gist, motive)
    }

    pub(super) fn tell_setback(&mut self, frame: &Frame, gist: Gist, motive: Motive) -> EventId {
        self.commit.record(Occasion {
            credit: self.credit_for(frame),
            evidence: motive.evidence,
            causes: motive.cause.into_iter().collect(),
            ..Occasion::new(Happening::Setback, self.actor().with(None), gist)
        })
    }
}
