//! Tasks that are learned from demonstrations.
//!
//! The routes of one task are a tree that branches wherever they part. An arc's probability is its share of the
//! demonstrations that came that far, and a step can be another task, with a tree of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{CharacterId, Stream};
use parlour_model::{self as model, Lesson, Number};

use super::pursue::DEEPEST;
use super::{Actor, Life};
use crate::program::{Destination, PlanStep};
use crate::record::{Credit, Reason};
use crate::view::View;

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

/// What has been taught in play.
#[derive(Clone, Debug, Default)]
pub struct Lessons {
    pub routes: Vec<Route>,
    /// By teacher: what they are showing, the innermost last.
    pub demonstrations: BTreeMap<CharacterId, Vec<Route>>,
}

impl Route {
    pub(crate) fn written(lesson: &Lesson) -> Self {
        use model::{Destination, PlanStep};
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
            context: lesson.context.clone().map(|names| names.map(|name| name.text)),
            steps: lesson.steps.iter().map(shown).collect(),
            times: lesson.times,
        }
    }
}

impl Life {
    /// The scene that someone is in, and its state.
    pub fn scene_and_state(&self, view: View, person: CharacterId) -> Option<[String; 2]> {
        let place = self.people[person].place?;
        let scene = &view.program.model.institution.scenes[view.scene_at(place)?];
        Some([&scene.name, &scene.states[self.scene_at(place).0]].map(|name| name.text.clone()))
    }

    /// Opens a demonstration, inside any that is open. From here on, each order that they carry out is a step of it.
    pub(crate) fn demonstrate(&mut self, view: View, teacher: CharacterId, task: &str) -> Result<(), String> {
        let role =
            view.roles_held(teacher).next().ok_or("a demonstration is for a role, and this character has none")?;
        if self.lessons.demonstrations.get(&teacher).is_some_and(|open| open.len() == DEEPEST) {
            return Err(format!("demonstrations may nest {DEEPEST} deep at most"));
        }
        let context = self.scene_and_state(view, teacher);
        let route = Route { role: role.text.clone(), task: task.to_owned(), context, steps: Vec::new(), times: 1 };
        self.lessons.demonstrations.entry(teacher).or_default().push(route);
        Ok(())
    }

    /// Closes the innermost demonstration. One with no steps teaches nothing.
    pub(crate) fn conclude_demonstration(&mut self, teacher: CharacterId) -> Result<(), String> {
        let mut open = self.lessons.demonstrations.remove(&teacher).unwrap_or_default();
        let route = open.pop().ok_or("this character is not demonstrating anything")?;
        if !route.steps.is_empty() {
            if let Some(outer) = open.last_mut() {
                outer.steps.push(Shown::Pursue(route.task.clone()));
            }
            match self.lessons.routes.iter_mut().find(|known| **known == Route { times: known.times, ..route.clone() })
            {
                Some(known) => known.times = known.times.saturating_add(1),
                None => self.lessons.routes.push(route),
            }
        }
        if !open.is_empty() {
            self.lessons.demonstrations.insert(teacher, open);
        }
        Ok(())
    }

    pub(crate) fn drop_demonstrations(&mut self, teacher: CharacterId) {
        self.lessons.demonstrations.remove(&teacher);
    }

    /// Someone has carried out an order.
    pub(super) fn note_shown(&mut self, life: &model::Life, teacher: CharacterId, step: PlanStep) {
        let open = self.lessons.demonstrations.get_mut(&teacher).and_then(|open| open.last_mut());
        let Some(route) = open.filter(|route| route.steps.len() < LONGEST) else { return };
        route.steps.push(match step {
            PlanStep::Go(Destination::Place(kind), runs) => Shown::Go(life.places[kind].name.text.clone(), runs),
            PlanStep::Go(Destination::Other | Destination::Someone, _) => Shown::GoToSomeone,
            PlanStep::Go(..) => Shown::Wander,
            PlanStep::Wait(steps) => Shown::Wait(steps),
            PlanStep::Do(action, _) => Shown::Do(life.actions[action].name.text.clone()),
            PlanStep::Pursue(goal) => Shown::Pursue(life.goals[goal].name.text.clone()),
        });
    }
}

impl<'a> Actor<'a> {
    /// One of the routes that their role has been shown for a task, and how many demonstrations those all have.
    /// Those that were shown in this scene and state are the only ones, if there are any.
    fn draw_route(self, task: &str, draw: Stream) -> Option<(&'a Route, u64)> {
        let is_theirs =
            |route: &&Route| route.task == task && self.view.roles_held(self.me).any(|role| role.text == route.role);
        let mut routes: Vec<_> = self.town.routes.iter().chain(&self.life.lessons.routes).filter(is_theirs).collect();
        let context = routes.first().and_then(|_| self.life.scene_and_state(self.view, self.me));
        if routes.iter().any(|route| route.context == context) {
            routes.retain(|route| route.context == context);
        }
        let total: u64 = routes.iter().map(|route| u64::from(route.times)).sum();
        let mut left = draw.draw().checked_rem(total)?;
        for route in routes {
            let Some(rest) = left.checked_sub(route.times.into()) else { return Some((route, total)) };
            left = rest;
        }
        None
    }

    /// `None` if it names something that the world no longer has, or has no end.
    fn unfold(self, route: &Route, depth: usize, draw: Stream, steps: &mut Vec<PlanStep>) -> Option<()> {
        let life = &self.view.program.model.life;
        for (shown, draw) in route.steps.iter().zip((0..).map(|at| draw.with(at))) {
            if depth >= DEEPEST || steps.len() >= LONGEST {
                return None;
            }
            let step = match shown {
                Shown::Pursue(task) if *task == route.task => return None,
                Shown::Pursue(task) if let Some((inner, _)) = self.draw_route(task, draw) => {
                    self.unfold(inner, depth + 1, draw, steps)?;
                    continue;
                }
                Shown::Pursue(name) => PlanStep::Pursue(life.goals.iter().position(|goal| goal.name.text == *name)?),
                Shown::Go(name, runs) => PlanStep::Go(
                    Destination::Place(life.places.iter().position(|place| place.name.text == *name)?),
                    *runs,
                ),
                Shown::Do(name) => {
                    PlanStep::Do(life.actions.iter().position(|action| action.name.text == *name)?, false)
                }
                Shown::GoToSomeone => PlanStep::Go(Destination::Someone, false),
                Shown::Wander => PlanStep::Go(Destination::Anywhere, false),
                Shown::Wait(steps) => PlanStep::Wait(*steps),
            };
            steps.push(step);
        }
        Some(())
    }

    /// A plan for a goal as their role has been shown it, with the reason for that one.
    pub(super) fn imitated(self, goal: usize) -> Option<(Vec<PlanStep>, Reason)> {
        if self.life.lessons.routes.is_empty() && self.town.routes.is_empty() {
            return None;
        }
        let (goal, draw) = (&self.view.program.model.life.goals[goal].name, self.view.own_stream("imitation", self.me));
        let ((route, total), mut steps) = (self.draw_route(&goal.text, draw)?, Vec::new());
        self.unfold(route, 0, draw, &mut steps)?;
        let name = crate::text::words(self.view, "why.imitation", &[&route.times.to_string(), &total.to_string()]);
        let credit = Credit { id: format!("taught/{}", goal.text), name, span: goal.span, ..Credit::default() };
        let weight = Number::rounded(f64::from(route.times) / total as f64);
        Some((
            steps,
            Reason { rule: Arc::new(credit), binding: self.with(None), matches: 1, weight, evidence: Vec::new() },
        ))
    }
}
