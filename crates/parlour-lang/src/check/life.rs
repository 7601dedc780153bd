//! Checks objects, actions, goals, plans and bodies.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    Action, Destination, Fact, Goal, Life, Link, Name, PlanStep, Problem, Reach, Severity, Sort, Span, Tenant, Verb,
    Who, Wish, World, narration,
};

use super::mind::emotions_and_groups;
use super::names::{Shape, keep_first, unknown};
use super::{Checker, Context};

#[derive(Clone, Default)]
pub(crate) struct LifeNames {
    pub places: BTreeSet<String>,
    pub roles: BTreeSet<String>,
    objects: BTreeSet<String>,
    needs: BTreeSet<String>,
    pub ways: BTreeSet<String>,
    /// Each with how many roles it has.
    pub actions: BTreeMap<String, usize>,
    goals: BTreeMap<String, usize>,
    /// Each with its states.
    pub scenes: BTreeMap<String, BTreeSet<String>>,
}

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> BTreeSet<String> {
    names.into_iter().map(|name| name.text.clone()).collect()
}

impl LifeNames {
    pub fn is_object(&self, name: &str) -> bool {
        self.objects.contains(name)
    }

    pub fn of(world @ World { life, institution, facts, .. }: &World) -> Self {
        Self {
            places: texts(life.places.iter().map(|own| &own.name)),
            ways: world.ways().into_iter().map(|own| own.1.text).collect(),
            roles: texts(&institution.roles),
            objects: texts(life.objects.iter().map(|own| &own.name)),
            needs: texts(facts.iter().filter(|own| own.fills.is_some()).map(|own| &own.name)),
            actions: life.actions.iter().map(|own| (own.name.text.clone(), own.roles.len())).collect(),
            goals: life.goals.iter().map(|own| (own.name.text.clone(), own.roles.len())).collect(),
            scenes: institution.scenes.iter().map(|own| (own.name.text.clone(), texts(&own.states))).collect(),
        }
    }
}

pub(crate) fn no_clock(span: Span) -> Problem {
    Problem::error(span, "this needs a world that runs in real time").help("put `a day lasts 20 minutes` under `world`")
}

pub(super) fn declare(world: &mut World, problems: &mut Vec<Problem>) {
    let facts = world.facts.iter().map(|own| &own.name).chain(world.categories.iter().map(|own| &own.name));
    let (mut taken, fresh) = (texts(facts.chain(world.exchanges.iter().map(|own| &own.name))), BTreeSet::new);
    keep_first(&mut world.life.actions, |own| &own.name, "a fact, an exchange or an action", &mut taken, problems);
    keep_first(&mut world.life.places, |own| &own.name, "a place", &mut fresh(), problems);
    keep_first(&mut world.life.objects, |own| &own.name, "an object", &mut fresh(), problems);
    keep_first(&mut world.life.goals, |own| &own.name, "a goal", &mut fresh(), problems);
    keep_first(&mut world.institution.scenes, |own| &own.name, "a scene", &mut fresh(), problems);
    keep_first(&mut world.institution.scenes, |own| &own.place, "a scene at the place", &mut fresh(), problems);
    keep_first(&mut world.bodies.ancestors, |own| &own.name, "an ancestor", &mut fresh(), problems);
}

impl Checker<'_> {
    /// These parts lean on each other, so none can be left out for an error.
    pub(super) fn daily_life(&mut self, world: &mut World) {
        let (before, life) = (self.problems.len(), &mut world.life);
        // From edition 0.2 on, a world of turns can have places, where its scenes put people.
        let places = life.places.iter().filter(|place| !self.names.nouns.is_current || place.tenant.is_some());
        let names = places.map(|own| &own.name).chain(life.objects.iter().map(|own| &own.name));
        let names = names.chain(life.actions.iter().map(|own| &own.name)).chain(life.goals.iter().map(|own| &own.name));
        names
            .map(|name| name.span)
            .chain(life.map.iter().map(|map| map.span))
            .min()
            .into_iter()
            .for_each(|span| self.in_real_time(span));
        for place in &mut life.places {
            self.plain_text(&mut place.called);
            if let Some(Tenant::Each(role)) = &place.tenant {
                self.personal_flag(role);
            }
        }
        for object in &mut life.objects {
            self.plain_text(&mut object.called);
            object.stocks.iter().for_each(|(_, place)| _ = self.is_among(place, "place", &self.names.life.places));
            object.issued.iter().for_each(|(role, _)| self.personal_flag(role));
        }
        life.actions.iter_mut().for_each(|action| self.action(action));
        life.goals.iter_mut().for_each(|goal| self.goal(goal, &life.actions));
        self.supplies(life);
        self.space(life);
        self.institution(world);
        self.bodies(world);
        self.cannot_skip(before);
    }

    /// Makes the errors since some point fatal.
    pub(super) fn cannot_skip(&mut self, since: usize) {
        let errors = self.problems[since..].iter_mut().filter(|problem| problem.severity > Severity::Warning);
        errors.for_each(|problem| problem.severity = Severity::Fatal);
    }

    /// Warns of an object that is needed, and that the world can never have.
    fn supplies(&mut self, life: &Life) {
        let handlings = || life.actions.iter().flat_map(|own| &own.handlings);
        for object in life.objects.iter().filter(|own| own.stocks.is_empty() && own.issued.is_empty()) {
            let mut own = handlings().filter(|own| own.object.text == object.name.text);
            if own.clone().all(|own| !matches!(own.verb, Verb::Makes(_)))
                && let Some(first) = own.next()
            {
                let problem = Problem::warning(
                    first.object.span,
                    format!("nothing makes `{}`, and the world starts with none", object.name.text),
                );
                self.report(
                    problem.help("add `starts with 1 in each PLACE` under the object, or an action that `makes` it"),
                );
            }
        }
    }

    pub(super) fn in_real_time(&mut self, span: Span) {
        self.problems.extend(self.names.clock.is_none().then(|| no_clock(span)));
    }

    pub(super) fn is_need(&self, fact: &Fact) -> bool {
        fact.link.is_none() && self.names.life.needs.contains(&fact.name.text)
    }

    /// The shape of a fact such as `x is at river`.
    pub(super) fn standing(&mut self, link: Link, name: &Name) -> Option<Shape> {
        let life = &self.names.life;
        let (what, known): (_, Vec<_>) = match link {
            Link::Habit => ("learned plan, exchange or answer", life.ways.iter().collect()),
            Link::At => ("place", life.places.iter().collect()),
            Link::Doing => ("action", life.actions.keys().collect()),
            Link::Pursuing => ("goal", life.goals.keys().collect()),
            Link::In => ("scene", life.scenes.keys().collect()),
            _ => ("object", life.objects.iter().collect()),
        };
        if known.contains(&&name.text) {
            return Some(Shape::of(&link.view_of(name.clone())));
        }
        self.report(unknown(name, what, known));
        None
    }

    pub(super) fn state(&mut self, scene: &Name, state: &Name) {
        if self.standing(Link::In, scene).is_some() {
            self.is_among(state, "state", &self.names.life.scenes[&scene.text]);
        }
    }

    /// The shape of a fact about one person that is named with no people.
    fn personal(&mut self, name: &Name) -> Option<Shape> {
        let role = Name::new(narration::ROLES[0], name.span);
        let context = Context::default().with_roles([&role]);
        self.single_fact(&Fact::new(name.clone(), vec![Who::Role(role)]), &context)
    }

    pub(super) fn personal_flag(&mut self, name: &Name) {
        if self.personal(name).is_some_and(|shape| !matches!(shape.sort, Sort::Trait | Sort::Status)) {
            self.report(Problem::error(name.span, "a role, a trait or a status is needed here"));
        }
    }

    pub(super) fn urge(&mut self, name: &Name) {
        if self.personal(name).is_some_and(|shape| shape.sort != Sort::Score) {
            self.report(Problem::error(name.span, "a need, or another personal score, is needed here"));
        }
    }

    pub(super) fn principals(&mut self, roles: &[Name]) -> Context {
        let (top, context) = (Context::default(), Context::default().with_roles(roles));
        self.new_roles(&context, &top);
        if context.roles.len() < roles.len() {
            self.report(Problem::error(roles[1].span, "the two roles need different names"));
        }
        context
    }

    fn action(&mut self, action: &mut Action) {
        let pair = self.principals(&action.roles);
        let context = self.conditions(&action.conditions, &pair);
        self.plain_text(&mut action.called);
        self.conditions(&action.until, &pair);
        action.place.iter().for_each(|place| _ = self.standing(Link::At, place));
        for handling in &action.handlings {
            self.standing(Link::Carries, &handling.object);
            if handling.there && action.place.is_none() {
                self.report(
                    Problem::error(handling.object.span, "this does not say where the object lies")
                        .help("add a line such as `at workshop`"),
                );
            }
        }
        self.scene(&mut action.scene, &context, action.roles.len(), true);
    }

    fn goal(&mut self, goal: &mut Goal, actions: &[Action]) {
        let pair = self.principals(&goal.roles);
        self.plain_text(&mut goal.called);
        self.branch(&mut goal.gate, &pair, 0);
        self.conditions(&goal.give_up, &pair);
        goal.summary.iter_mut().for_each(|summary| self.text(summary, &pair, None));
        for plan in &mut goal.plans {
            self.branch(&mut plan.gate, &pair, 0);
            let people = plan.roles(&goal.roles).len();
            plan.steps.iter().for_each(|(step, span)| self.step(step, people, *span));
            self.problems
                .extend(plan.steps.is_empty().then(|| Problem::error(plan.gate.span, "this plan has no steps")));
        }
        goal.wishes.iter().for_each(|wish| self.wish(wish, &goal.roles[0], &pair, actions));
        if goal.plans.is_empty() && goal.wishes.is_empty() {
            self.report(
                Problem::error(goal.name.span, "this goal has no plan").help("add a `plan`, or say what to `achieve`"),
            );
        }
    }

    fn wish(&mut self, wish: &Wish, actor: &Name, context: &Context, actions: &[Action]) {
        let Some(shape) = self.single_fact(&wish.fact, context) else { return };
        if !wish.fact.is_only_about(actor)
            || shape.reach != Reach::Personal
            || !matches!(wish.fact.link, None | Some(Link::Carries | Link::Wears))
        {
            let help =
                "a goal achieves what its own person carries or wears, or a personal trait, status or score of theirs";
            self.report(Problem::error(wish.span, "this cannot be planned for").help(help));
        } else if !actions.iter().any(|action| {
            action.results().any(|(link, name, up)| {
                (link, &name.text) == (wish.fact.link, &wish.fact.name.text) && up.is_none_or(|up| up == wish.up)
            })
        }) {
            self.report(
                Problem::error(wish.span, "no action achieves this")
                    .help("give an action an effect that does, or write a `plan`"),
            );
        }
    }

    /// `people` is how many the step has to hand.
    fn step(&mut self, step: &PlanStep, people: usize, span: Span) {
        let life = &self.names.life;
        let fault = match step {
            PlanStep::Go { to: Destination::Place(place), .. } => return drop(self.standing(Link::At, place)),
            PlanStep::Do(action, directed)
                if self.standing(Link::Doing, action).is_some() && *directed && life.actions[&action.text] == 1 =>
            {
                "this action is done alone"
            }
            PlanStep::Pursue(goal)
                if self.standing(Link::Pursuing, goal).is_some() && life.goals[&goal.text] > people =>
            {
                "that goal is about someone, and there is nobody here for it to be about"
            }
            _ => return,
        };
        self.report(Problem::error(span, fault));
    }

    pub(super) fn order(&mut self, step: &PlanStep, other: Option<&Name>, span: Span) {
        self.in_real_time(span);
        other.iter().for_each(|other| self.character(other));
        self.step(step, 1, span);
    }

    fn bodies(&mut self, World { bodies, characters, population, .. }: &mut World) {
        let (features, ancestors) =
            (texts(bodies.features.iter().map(|own| &own.name)), texts(bodies.ancestors.iter().map(|own| &own.name)));
        let looks =
            bodies.ancestors.iter().flat_map(|own| &own.looks).chain(characters.iter().flat_map(|own| &own.looks));
        looks.for_each(|(feature, _)| _ = self.is_among(feature, "feature", &features));
        population
            .archetypes
            .iter()
            .flat_map(|own| &own.ancestors)
            .for_each(|name| _ = self.is_among(name, "ancestor", &ancestors));
        characters.iter().flat_map(|own| &own.lives_with).for_each(|other| self.character(other));
        for emotion in bodies.manners.iter().flat_map(|own| &own.emotions) {
            self.in_real_time(emotion.span);
            self.is_one_of(emotion, "emotion", emotions_and_groups());
        }
        for taboo in &bodies.taboos {
            self.in_real_time(taboo.span);
            self.conditions(
                &taboo.conditions,
                &Context::default().with_roles([&Name::new(narration::ROLES[0], taboo.span)]),
            );
        }
    }
}
