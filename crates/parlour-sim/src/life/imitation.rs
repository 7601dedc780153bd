//! Tasks that are learned from demonstrations.
//!
//! The routes of one task are a tree that branches wherever they part. An arc's probability is its share of the
//! demonstrations that came that far, and a step can be another task, with a tree of its own.

use std::sync::Arc;

use parlour_core::{CharacterId, Stream};
use parlour_model::{Destination, Lesson, Number, PlanStep};
use parlour_rules::Binding;

use super::pursue::DEEPEST;
use super::{Bound, Leg};
use crate::record::{Credit, Reason};
use crate::simulation::Simulation;

/// The most steps of one demonstration, and of a plan that is made from some.
const LONGEST: usize = 200;

/// A step by its names, so that it outlasts an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    /// To a kind of place, and whether at a run.
    Go(String, bool),
    GoToSomeone,
    Wander,
    Wait(u32),
    Do(String),
    /// A task that is taught too, or else a goal.
    Pursue(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub role: String,
    pub task: String,
    /// The scene in which it began, and that scene's state.
    pub context: Option<[String; 2]>,
    pub steps: Vec<Shown>,
    pub times: u32,
}

impl Route {
    pub(crate) fn written(lesson: &Lesson) -> Self {
        let shown = |(step, _): &(PlanStep, _)| match step {
            PlanStep::Go { to: Destination::Place(place), runs } => Shown::Go(place.text.clone(), *runs),
            PlanStep::Go { to: Destination::Someone | Destination::Other, .. } => Shown::GoToSomeone,
            PlanStep::Go { .. } => Shown::Wander,
            PlanStep::Wait(steps) => Shown::Wait(*steps),
            PlanStep::Do(action, _) => Shown::Do(action.text.clone()),
            PlanStep::Pursue(task) => Shown::Pursue(task.text.clone()),
        };
        Self {
            role: lesson.role.text.clone(),
            task: lesson.task.text.clone(),
            context: lesson.context.clone().map(|names| names.map(|own| own.text)),
            steps: lesson.steps.iter().map(shown).collect(),
            times: lesson.times,
        }
    }
}

impl Simulation {
    /// The names of someone's roles.
    pub fn roles_held(&self, person: CharacterId) -> impl Iterator<Item = &parlour_model::Name> {
        let is_held = move |role: &&_| self.program.vocabulary.fact(role).is_ok_and(|kind| self.has(kind, person));
        self.program.model.institution.roles.iter().filter(is_held)
    }

    /// The scene that someone is in, and its state.
    pub fn scene_and_state(&self, person: CharacterId) -> Option<[String; 2]> {
        let place = self.life.people.get(person.index())?.place?;
        let scene = &self.program.model.institution.scenes[self.program.town.as_ref()?.scene_at(place)?];
        Some([&scene.name, &scene.states[self.life.scenes[place.0 as usize].0]].map(|own| own.text.clone()))
    }

    /// Opens a demonstration, inside any that is open. From here on, each order that they carry out is a step of it.
    pub fn demonstrate(&mut self, teacher: CharacterId, task: &str) -> Result<(), String> {
        let depth = self.talk.demonstrations.get(&teacher).map_or(0, Vec::len);
        let role =
            self.roles_held(teacher).next().ok_or("a demonstration is for a role, and this character has none")?;
        if depth == DEEPEST {
            return Err(format!("demonstrations may nest {DEEPEST} deep at most"));
        }
        let route = Route {
            role: role.text.clone(),
            task: task.to_owned(),
            context: self.scene_and_state(teacher),
            steps: Vec::new(),
            times: 1,
        };
        self.talk.demonstrations.entry(teacher).or_default().push(route);
        Ok(())
    }

    /// Closes the innermost demonstration. One with no steps teaches nothing.
    pub fn conclude_demonstration(&mut self, teacher: CharacterId) -> Result<(), String> {
        let open = self.talk.demonstrations.entry(teacher).or_default();
        let route = open.pop();
        if let Some(route) = route.clone().filter(|own| !own.steps.is_empty()) {
            open.last_mut().into_iter().for_each(|outer| outer.steps.push(Shown::Pursue(route.task.clone())));
            match self.talk.routes.iter_mut().find(|own| **own == Route { times: own.times, ..route.clone() }) {
                Some(known) => known.times = known.times.saturating_add(1),
                None => self.talk.routes.push(route),
            }
        }
        self.talk.demonstrations.retain(|_, open| !open.is_empty());
        route.map(drop).ok_or_else(|| "this character is not demonstrating anything".to_owned())
    }

    /// Someone has carried out an order.
    pub(super) fn note_shown(&mut self, teacher: CharacterId, leg: Leg) {
        let life = &self.program.model.life;
        let Some(route) = self.talk.demonstrations.get_mut(&teacher).and_then(|open| open.last_mut()) else { return };
        route.steps.extend((route.steps.len() < LONGEST).then(|| match leg {
            Leg::Go(Bound::Place(kind), runs) => Shown::Go(life.places[kind].name.text.clone(), runs),
            Leg::Go(Bound::Other | Bound::Someone, _) => Shown::GoToSomeone,
            Leg::Go(..) => Shown::Wander,
            Leg::Wait(steps) => Shown::Wait(steps),
            Leg::Do(action, _) => Shown::Do(life.actions[action].name.text.clone()),
            Leg::Pursue(goal) => Shown::Pursue(life.goals[goal].name.text.clone()),
        }));
    }

    /// One of the routes that someone's role has been shown for a task, and how many demonstrations they all have.
    /// Those that were shown in this scene and state are the only ones, if there are any.
    fn draw_route(&self, me: CharacterId, task: &str, draw: Stream) -> Option<(&Route, u64)> {
        let all = self.program.town.iter().flat_map(|town| &town.routes).chain(&self.talk.routes);
        let mut routes: Vec<_> =
            all.filter(|own| own.task == task && self.roles_held(me).any(|role| role.text == own.role)).collect();
        let context = routes.first().and_then(|_| self.scene_and_state(me));
        if routes.iter().any(|own| own.context == context) {
            routes.retain(|own| own.context == context);
        }
        let total: u64 = routes.iter().map(|own| u64::from(own.times)).sum();
        let mut left = draw.draw().checked_rem(total)?;
        routes
            .into_iter()
            .find(|own| left.checked_sub(own.times.into()).map(|rest| left = rest).is_none())
            .map(|own| (own, total))
    }

    /// `None` if it names something that the world no longer has, or has no end.
    fn unfold(&self, me: CharacterId, route: &Route, depth: usize, draw: Stream, legs: &mut Vec<Leg>) -> Option<()> {
        let life = &self.program.model.life;
        for (step, draw) in route.steps.iter().zip((0..).map(|at| draw.with(at))) {
            (depth < DEEPEST && legs.len() < LONGEST).then_some(())?;
            let leg = match step {
                Shown::Pursue(task)
                    if let Some((inner, _)) = self.draw_route(me, task, draw).filter(|_| *task != route.task) =>
                {
                    self.unfold(me, inner, depth + 1, draw, legs)?;
                    continue;
                }
                Shown::Pursue(goal) => {
                    Leg::Pursue(life.goals.iter().position(|own| own.name.text == *goal && *goal != route.task)?)
                }
                Shown::Go(place, runs) => {
                    Leg::Go(Bound::Place(life.places.iter().position(|own| own.name.text == *place)?), *runs)
                }
                Shown::Do(action) => Leg::Do(life.actions.iter().position(|own| own.name.text == *action)?, false),
                Shown::GoToSomeone => Leg::Go(Bound::Someone, false),
                Shown::Wander => Leg::Go(Bound::Anywhere, false),
                Shown::Wait(steps) => Leg::Wait(*steps),
            };
            legs.push(leg);
        }
        Some(())
    }

    /// A plan for a goal as someone's role has been shown it, with the reason for that one.
    pub(super) fn imitated(&self, me: CharacterId, goal: usize) -> Option<(Vec<Leg>, Reason)> {
        (!self.talk.routes.is_empty() || !self.program.town.as_ref()?.routes.is_empty()).then_some(())?;
        let (goal, draw, mut legs) =
            (&self.program.model.life.goals[goal].name, self.own_stream("imitation", me), Vec::new());
        let (route, total) = self.draw_route(me, &goal.text, draw)?;
        self.unfold(me, route, 0, draw, &mut legs)?;
        let name = format!("imitation: shown in {} of {total} demonstrations", route.times);
        let credit = Credit { id: format!("taught/{}", goal.text), name, span: goal.span, ..Credit::default() };
        let weight = Number::rounded(f64::from(route.times) / total as f64);
        Some((
            legs,
            Reason { rule: Arc::new(credit), binding: Binding::of([me]), matches: 1, weight, evidence: Vec::new() },
        ))
    }
}
