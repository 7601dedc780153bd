//! Checks temperaments, their soft goals, and markers that people start with.

use std::collections::BTreeSet;

use parlour_model::{
    Claim, Condition, Fact, Layer, Link, Measure, Name, Problem, RELATIONS, Temperament, World, narration,
};

use super::names::unknown;
use super::{Checker, Context};

/// The names of the facts that some scene changes.
fn changed_by_scenes(world: &World) -> BTreeSet<&str> {
    let outcomes =
        world.exchanges.iter().flat_map(|own| own.root.descendants()).filter_map(|own| Some(&own.outcome()?.scene));
    let scenes = outcomes
        .chain(world.triggers.iter().map(|own| &own.scene))
        .chain(world.life.actions.iter().map(|own| &own.scene));
    let scenes = scenes.chain(world.institution.norms.iter().map(|own| &own.breach));
    let roles = |promotes: bool| world.institution.roles.iter().filter(move |_| promotes);
    scenes
        .flat_map(|own| own.effects.iter().map(|own| &own.fact.name).chain(roles(!own.promotions.is_empty())))
        .map(|name| &*name.text)
        .collect()
}

fn can_change(conditions: &[Condition], moves: &impl Fn(&Fact) -> bool) -> bool {
    conditions.iter().any(|condition| match &condition.claim {
        Claim::Fact(test) => moves(&test.fact),
        Claim::Compare(left, _, right, _) => moves(left) || moves(right),
        Claim::Either(parts) | Claim::All(parts) => can_change(parts, moves),
        Claim::Count(_, _, group) => can_change(&group.conditions, moves),
        Claim::Average(score, _, _, group) => moves(score) || can_change(&group.conditions, moves),
        Claim::Is(..) | Claim::Time(..) | Claim::Juncture(_) | Claim::Player(_) | Claim::Never => false,
        _ => true,
    })
}

impl Checker<'_> {
    pub(super) fn learning(&mut self, world: &World) {
        let (before, changed, mut seen) = (self.problems.len(), changed_by_scenes(world), BTreeSet::new());
        world.learning.temperaments.iter().for_each(|own| self.temperament(own, world, &changed));
        for (_, name) in world.ways().iter().filter(|own| !seen.insert(own.1.text.clone())) {
            self.report(Problem::error(
                name.span,
                format!("something else that is learned is named `{}` too", name.text),
            ));
        }
        let goals =
            world.learning.temperaments.iter().flat_map(|own| &own.goals).map(|own| own.name.text.clone()).collect();
        for raised in &world.learning.raised {
            self.standing(Link::Habit, &raised.way);
            raised.met.iter().for_each(|goal| _ = self.is_among(goal, "soft goal", &goals));
            // Who is generated is not yet known.
            world.population.orders.is_empty().then(|| self.character(&raised.who));
        }
        self.cannot_skip(before);
    }

    fn temperament(&mut self, temperament: &Temperament, world: &World, changed: &BTreeSet<&str>) {
        self.used.add(Layer::Learning);
        let own = Context::default().with_roles([&Name::new(narration::ROLES[0], temperament.name.span)]);
        self.conditions(&temperament.conditions, &own);
        if temperament.goals.is_empty() || temperament.learns.is_empty() {
            self.report(Problem::error(
                temperament.name.span,
                "a temperament needs a `values` line and a `learns` line",
            ));
        }
        for (at, goal) in temperament.goals.iter().enumerate() {
            match &goal.measure {
                Measure::Holds(conditions) => drop(self.conditions(conditions, &own)),
                Measure::Nearness(role, conditions) => {
                    self.in_real_time(role.span);
                    let pair = self.principals(&[own.roles[0].clone(), role.clone()]);
                    self.conditions(conditions, &pair);
                }
                Measure::Score(fact, _) if own.with_roles(fact.roles()).roles.len() > 2 => {
                    self.report(Problem::error(fact.name.span, "one of its people must be `x`"))
                }
                Measure::Score(fact, _) => self.score(fact, &own.with_roles(fact.roles())),
            }
            let moves = |fact: &Fact| {
                let name = &*fact.name.text;
                changed.contains(name)
                    || fact.link.is_some_and(|link| !Link::ALL.contains(&link))
                    || self.is_need(fact)
                    || (RELATIONS.contains(&name) && self.names.stock.contains_key(name))
                    || self
                        .names
                        .facts
                        .get(name)
                        .is_none_or(|own| own.is_exchange || own.members.iter().any(|own| changed.contains(&**own)))
            };
            let is_live = match &goal.measure {
                Measure::Holds(conditions) => can_change(conditions, &moves),
                Measure::Score(fact, _) => moves(fact),
                Measure::Nearness(..) => true,
            };
            self.problems.extend(
                (!is_live)
                    .then(|| Problem::warning(goal.name.span, "nothing that anyone does can affect this soft goal")),
            );
            let is_repeated = temperament.goals[..at].iter().any(|own| own.name.text == goal.name.text);
            self.problems.extend(
                is_repeated.then(|| Problem::error(goal.name.span, "there is already a soft goal of this name")),
            );
        }
        for (name, is_answer) in &temperament.learns {
            let (goals, exchanges) =
                (world.life.goals.iter().filter(|_| !is_answer), world.exchanges.iter().map(|own| &own.name.text));
            match goals.clone().find(|own| own.name.text == name.text) {
                Some(goal) if goal.plans.len() < 2 || goal.plans.iter().any(|own| own.gate.name.is_none()) => {
                    self.report(Problem::error(
                        name.span,
                        "a goal that is learned needs two plans or more, each with a name",
                    ));
                }
                None if !exchanges.clone().any(|own| *own == name.text) => {
                    self.report(unknown(name, "goal or exchange", goals.map(|own| &own.name.text).chain(exchanges)))
                }
                _ => {}
            }
        }
    }
}
