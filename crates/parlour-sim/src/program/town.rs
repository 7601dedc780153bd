//! Places, objects, actions and goals, with their names resolved.

use parlour_core::KindId;
use parlour_life::planner::{Literals, Operator};
use parlour_life::{HEARING, NEAR, SIGHT};
use parlour_model::{
    self as model, BULKY, Branch, Claim, Clock, Condition, Link, Name, Problem, SPEED, Sense, Span, Verb, narration,
    stable_hash,
};
use parlour_rules::{Pattern, Role, Scope};

use super::compile::{Compiler, credit};
use super::{Node, PlaceScene, Planned, Precept};
use crate::layers::life::Route;

/// Its lists are in the order of the model's.
pub struct Town {
    pub clock: Clock,

    /// By kind of place: the fact of being there.
    pub(crate) at: Vec<KindId>,
    pub(crate) objects: Vec<ObjectFacts>,
    pub(crate) actions: Vec<Action>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) routes: Vec<Route>,
    /// What each bit of a plan's state stands for.
    pub(crate) planned: Vec<Planned>,
    pub(crate) scenes: Vec<PlaceScene>,
    pub(crate) taboos: Vec<Pattern>,
    pub(crate) speed: KindId,
    pub(crate) bulky: KindId,
}

#[derive(Clone, Copy)]
pub(crate) struct ObjectFacts {
    pub carries: KindId,
    pub wears: KindId,
}

/// What an action does with an object.
#[derive(Clone, Copy)]
pub(crate) struct Handling {
    pub verb: Verb,
    pub object: usize,
    /// The object lies at the action's place.
    pub there: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// Their own place of a kind.
    Place(usize),
    Other,
    Someone,
    Away,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlanStep {
    /// Where to, and whether at a run.
    Go(Destination, bool),
    Wait(u32),
    /// An action, and whether it is done to the intention's other person.
    Do(usize, bool),
    Pursue(usize),
}

pub(crate) struct Action {
    pub label: KindId,
    pub doing: KindId,
    pub directed: bool,
    pub pattern: Pattern,
    /// Those of its conditions that a plan cannot bring about.
    pub unplanned: Pattern,
    pub operator: Operator,
    pub until: Option<Pattern>,
    pub place: Option<usize>,
    pub handlings: Vec<Handling>,
    pub scene: usize,
}

pub(crate) struct Goal {
    pub pursuing: KindId,
    pub gate: Node,
    /// How near its second person must be, if its conditions say.
    pub reach: Option<u32>,
    pub give_up: Option<Pattern>,
    pub plans: Vec<(Node, Vec<PlanStep>)>,
    pub wishes: Literals,
    /// The actions that could help toward those.
    pub means: Vec<usize>,
    pub scene: usize,
}

/// The place of a name that the checker has passed.
pub(super) fn position<'a>(names: impl IntoIterator<Item = &'a Name>, name: &Name) -> Result<usize, Problem> {
    names
        .into_iter()
        .position(|own| own.text == name.text)
        .ok_or_else(|| Problem::fatal(name.span, format!("`{}` is not declared", name.text)))
}

/// How near two roles must be for some conditions to hold, if those say.
pub(super) fn reach(conditions: &[Condition], roles: &[Name]) -> Option<u32> {
    let is_principal = |who: &model::Who| who.role().is_some_and(|role| roles.iter().any(|own| own.text == role.text));
    let of = |condition: &Condition| match &condition.claim {
        Claim::Senses(one, sense, other, within) if !condition.negated && is_principal(one) && is_principal(other) => {
            let furthest = match sense {
                Sense::Sight => SIGHT,
                Sense::Hearing => HEARING,
                Sense::Nearness => NEAR,
            };
            Some(within.map_or(furthest, |within| within.min(furthest)))
        }
        _ => None,
    };
    conditions.iter().filter_map(of).min()
}

/// By kind: whether a goal or a duty could turn on someone's personal fact of that kind.
pub(super) fn stirring_kinds(town: Option<&Town>, precepts: &[Precept], kinds: usize) -> Vec<bool> {
    let mut stirring = vec![false; kinds];
    let Some(town) = town else { return stirring };
    let of_goals = town.goals.iter().flat_map(|goal| goal.give_up.iter().chain([&goal.gate.pattern]));
    let patterns = of_goals.chain(precepts.iter().map(|precept| &precept.pattern));
    for kind in patterns.flat_map(Pattern::personal_kinds).chain([town.bulky]) {
        stirring[kind.index()] = true;
    }
    stirring
}

impl PlanStep {
    pub fn new(step: &model::PlanStep, life: &model::Life) -> Result<Self, Problem> {
        Ok(match step {
            model::PlanStep::Wait(steps) => Self::Wait(*steps),
            model::PlanStep::Do(action, directed) => {
                Self::Do(position(life.actions.iter().map(|own| &own.name), action)?, *directed)
            }
            model::PlanStep::Pursue(goal) => Self::Pursue(position(life.goals.iter().map(|own| &own.name), goal)?),
            model::PlanStep::Go { to, runs } => {
                let destination = match to {
                    model::Destination::Place(place) => {
                        Destination::Place(position(life.places.iter().map(|own| &own.name), place)?)
                    }
                    model::Destination::Other => Destination::Other,
                    model::Destination::Someone => Destination::Someone,
                    model::Destination::Away => Destination::Away,
                    model::Destination::Anywhere => Destination::Anywhere,
                };
                Self::Go(destination, *runs)
            }
        })
    }
}

impl Town {
    /// The kind of place that a step of a plan goes to, or is done at.
    pub fn place_kind_for(&self, step: Option<PlanStep>) -> Option<usize> {
        match step? {
            PlanStep::Go(Destination::Place(kind), _) => Some(kind),
            PlanStep::Do(action, _) => self.actions[action].place,
            _ => None,
        }
    }

    /// The scene at a kind of place.
    pub fn scene_at(&self, kind: usize) -> Option<usize> {
        self.scenes.iter().position(|scene| scene.place == kind)
    }

    /// The fact of being at a kind of place. The lexicon has the place's words under it.
    pub fn place_fact(&self, kind: usize) -> KindId {
        self.at[kind]
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn town(&mut self) -> Result<Option<Town>, Problem> {
        let (model, vocabulary, life) = (self.model, self.vocabulary, &self.model.life);
        let Some(clock) = model.settings.clock.filter(|_| life.map.is_some()) else { return Ok(None) };
        let mut planned = self.planned_flags()?;
        let actions: Vec<_> =
            life.actions.iter().map(|own| self.action(own, &mut planned)).collect::<Result<_, _>>()?;
        let operators: Vec<_> = actions.iter().map(|own| own.operator).collect();
        let goals = life.goals.iter().map(|own| self.goal(own, &mut planned, &operators)).collect::<Result<_, _>>()?;
        let one = Scope::of_roles(vocabulary, &narration::ROLES[..1]);
        let handled = |name| {
            Ok(ObjectFacts {
                carries: vocabulary.link(Link::Carries, name)?,
                wears: vocabulary.link(Link::Wears, name)?,
            })
        };
        Ok(Some(Town {
            routes: self.model.life.lessons.iter().map(Route::written).collect(),
            clock,

            at: life.places.iter().map(|own| vocabulary.link(Link::At, &own.name)).collect::<Result<_, _>>()?,
            objects: life.objects.iter().map(|own| handled(&own.name)).collect::<Result<_, Problem>>()?,
            scenes: model.institution.scenes.iter().map(|own| self.place_scene(own)).collect::<Result<_, _>>()?,
            taboos: model
                .bodies
                .taboos
                .iter()
                .map(|own| Ok(self.asked(&own.conditions, &one, own.span)?.0))
                .collect::<Result<_, Problem>>()?,
            speed: vocabulary.fact(&Name::new(SPEED, Span::NOWHERE))?,
            bulky: vocabulary.fact(&Name::new(BULKY, Span::NOWHERE))?,
            actions,
            goals,
            planned,
        }))
    }

    pub(super) fn place_kind(&self, name: &Name) -> Result<usize, Problem> {
        position(self.model.life.places.iter().map(|own| &own.name), name)
    }

    /// Conditions that are asked of the people of a scope. Those that are sure to explode are refused.
    pub(super) fn asked(
        &mut self,
        conditions: impl IntoIterator<Item = &'a Condition> + Clone,
        outer: &Scope<'a>,
        span: Span,
    ) -> Result<(Pattern, Scope<'a>), Problem> {
        let (pattern, scope) = outer.pattern(conditions, span)?;
        let given: Vec<_> = (0..outer.role_names().len() as Role).collect();
        match self.admit(&pattern, &given, "this".to_owned()) {
            true => Ok((pattern, scope)),
            false => Err(Problem::fatal(span, "the world cannot go on without this")),
        }
    }

    pub(super) fn if_any(
        &mut self,
        conditions: &'a [Condition],
        scope: &Scope<'a>,
    ) -> Result<Option<Pattern>, Problem> {
        conditions.first().map(|first| Ok(self.asked(conditions, scope, first.span)?.0)).transpose()
    }

    fn action(&mut self, action: &'a model::Action, planned: &mut Vec<Planned>) -> Result<Action, Problem> {
        let (name, pair) = (&action.name, Scope::new(self.vocabulary).with(&action.roles)?);
        let (pattern, scope) = self.asked(&action.conditions, &pair, name.span)?;
        let object = |name| position(self.model.life.objects.iter().map(|own| &own.name), name);
        let handlings: Vec<_> = action
            .handlings
            .iter()
            .map(|own| Ok(Handling { verb: own.verb, object: object(&own.object)?, there: own.there }))
            .collect::<Result<_, Problem>>()?;
        let place = action.place.as_ref().map(|place| self.place_kind(place)).transpose()?;
        let (operator, unplanned) = self.operator(action, place, &handlings, planned)?;
        Ok(Action {
            label: self.vocabulary.fact(name)?,
            doing: self.vocabulary.link(Link::Doing, name)?,
            directed: action.roles.len() > 1,
            unplanned: self.asked(unplanned, &pair, name.span)?.0,
            until: self.if_any(&action.until, &pair)?,
            scene: self.scene(
                &action.scene,
                &scope,
                action.roles.len(),
                credit(&format!("action/{}", name.text), &name.text, name.span),
            )?,
            pattern,
            operator,
            place,
            handlings,
        })
    }

    /// Conditions with what weighs on them, and the scope that they leave. `chooser` is whose personality counts.
    pub(super) fn gate(
        &mut self,
        (owner, chooser): (&Name, &Name),
        branch: &'a Branch,
        outer: &Scope<'a>,
    ) -> Result<(Node, Scope<'a>), Problem> {
        let (pattern, scope) = self.asked(&branch.conditions, outer, branch.span)?;
        let (leanings, fit) = (self.weights(owner, &branch.leanings, &scope, None)?, self.fit(branch, chooser)?);
        let (fingerprint, roles) = (stable_hash(&branch.id), scope.role_names());
        Ok((
            Node {
                chance: branch.chance,
                fingerprint,
                pattern,
                roles,
                children: Vec::new(),
                outcome: None,
                leanings,
                fit,
            },
            scope,
        ))
    }

    fn goal(
        &mut self,
        goal: &'a model::Goal,
        planned: &mut Vec<Planned>,
        operators: &[Operator],
    ) -> Result<Goal, Problem> {
        let (pair, mut plans) = (Scope::new(self.vocabulary).with(&goal.roles)?, Vec::new());
        for plan in &goal.plans {
            let steps =
                plan.steps.iter().map(|(step, _)| PlanStep::new(step, &self.model.life)).collect::<Result<_, _>>()?;
            plans.push((self.gate((&goal.name, &goal.roles[0]), &plan.gate, &pair)?.0, steps));
        }
        let (wishes, told) = (
            self.wishes(goal, &pair, planned)?,
            model::Scene { summary: goal.summary.clone(), ..model::Scene::default() },
        );
        Ok(Goal {
            pursuing: self.vocabulary.link(Link::Pursuing, &goal.name)?,
            gate: self.gate((&goal.name, &goal.roles[0]), &goal.gate, &pair)?.0,
            reach: reach(&goal.gate.conditions, &goal.roles),
            give_up: self.if_any(&goal.give_up, &pair)?,
            means: parlour_life::planner::relevant(operators, wishes),
            scene: self.scene(&told, &pair, 0, credit(&goal.gate.id, &goal.name.text, goal.name.span))?,
            plans,
            wishes,
        })
    }
}
