//! Finds what is wrong with a world that parses: unknown names, wrong kinds, unfilled roles, holes in text.
//!
//! Whatever has an error is taken out, so that what is left always compiles.

mod conditions;
mod drama;
mod entities;
mod grammar;
mod holders;
mod institution;
mod knowledge;
mod layers;
mod learning;
mod lessons;
mod life;
mod lives;
mod mind;
mod names;
mod opinions;
mod population;
mod renames;
mod rules;
mod scenarios;
mod space;
mod sweep;
mod telling;
mod text;
mod traps;

use parlour_model::{
    Assertion, Condition, Effect, Fact, Layer, Layers, Name, Nature, PlanStep, Problem, Severity, Span, World,
    add_roles, natures_in, roles_in,
};
use rustc_hash::FxHashSet;

pub(crate) use self::entities::needs_edition;
pub(crate) use self::life::no_clock;
pub(crate) use self::names::Names;
pub(crate) use self::sweep::check_observations;
pub use self::sweep::check_settings;
use crate::locale::Translation;

struct Checker<'a> {
    names: &'a Names,
    problems: &'a mut Vec<Problem>,
    faulty: &'a FxHashSet<Span>,
    translation: Option<&'a mut Translation>,
    /// The rule in hand lost a line to a syntax error, so its roles may seem unfilled when they are not.
    incomplete: bool,
    /// The layers that what has been checked so far uses.
    used: Layers,
    /// Some condition so far asks whether a goal is won or lost.
    asks_about_goals: bool,
    declensions: grammar::Declensions,
    holders: holders::Holders,
}

/// What is known at some place in a rule.
#[derive(Clone, Default)]
struct Context {
    roles: Vec<Name>,
    /// The conditions that must have held for this place to be reached.
    held: Vec<Condition>,
    /// The scene's own phrases.
    phrases: Vec<String>,
    /// Of the roles that are not people's. The first for each counts.
    natures: Vec<(String, Nature)>,
    /// Something is about to be told.
    has_news: bool,
}

impl Context {
    fn with_roles<'n>(&'n self, more: impl IntoIterator<Item = &'n Name>) -> Self {
        let mut roles = self.roles.iter().collect();
        add_roles(&mut roles, more);
        Self { roles: roles.into_iter().cloned().collect(), ..self.clone() }
    }

    fn with_conditions(&self, conditions: &[Condition]) -> Self {
        let mut wider = self.with_roles(roles_in(conditions));
        wider.held.extend_from_slice(conditions);
        let brought_in = natures_in(conditions).into_iter().filter(|(role, _)| !self.has_role(&role.text));
        wider.natures.extend(brought_in.map(|(role, nature)| (role.text.clone(), nature)));
        wider
    }

    fn has_role(&self, name: &str) -> bool {
        self.roles.iter().any(|role| role.text == name)
    }
}

pub(crate) fn check(
    world: &mut World,
    (stock, titles): (Vec<(Layer, World)>, Vec<parlour_model::Title>),
    faulty: &FxHashSet<Span>,
    translation: Option<&mut Translation>,
    problems: &mut Vec<Problem>,
) {
    let mut names = Names::declare(world, problems).with_stock(&stock);
    names.drama.can_ask_about_goals = true;
    let names = &names;
    let mut checker = Checker {
        names,
        problems,
        faulty,
        translation,
        incomplete: false,
        used: Layers::default(),
        asks_about_goals: false,
        declensions: Default::default(),
        holders: Default::default(),
    };
    checker.declarations(world);
    checker.entities(world);
    checker.opinions(&mut world.opinions);
    checker.mind(&mut world.mind);
    checker.population(&mut world.population);
    checker.renames(world);
    checker.knowledge_layer(world);
    checker.stories(&mut world.stories);
    checker.lives(world);
    checker.rules(world);
    checker.drama(world);
    checker.daily_life(world);
    checker.lessons(&mut world.life.lessons);
    checker.learning(world);
    checker.goals_and_scenarios(world);
    checker.unused_intents(world);
    checker.traps(world);
    checker.arguments(world);
    checker.wordings(world);
    checker.mistaken_holders();
    world.drama.asks_about_goals = checker.asks_about_goals;
    checker.take_on_layers(world, stock);
    lives::keep_children_out(world);
    world.titles = checker.translated_titles(titles);
    world.declensions = checker.all_declensions();
}

/// Something that a player or a host typed.
pub(crate) enum Fragment<'a> {
    Conditions(&'a [Condition]),
    Fact(&'a Fact),
    Effects(&'a [Effect]),
    Assertion(&'a Assertion),
    Order(&'a PlanStep, Option<&'a Name>),
}

/// Checks a fragment against a world that is already sound.
pub(crate) fn check_fragment(names: &Names, fragment: Fragment) -> Result<(), Problem> {
    let (mut problems, faulty) = (Vec::new(), FxHashSet::default());
    let mut checker = Checker {
        names,
        problems: &mut problems,
        faulty: &faulty,
        translation: None,
        incomplete: false,
        used: Layers::default(),
        asks_about_goals: false,
        declensions: Default::default(),
        holders: Default::default(),
    };
    let top = Context::default();
    match fragment {
        Fragment::Conditions(conditions) => drop(checker.conditions(conditions, &top)),
        Fragment::Fact(fact) if checker.is_standing(fact, &top) => drop(checker.fact(fact, &top)),
        Fragment::Fact(fact) => drop(checker.single_fact(fact, &top)),
        Fragment::Order(step, other) => checker.order(step, other, Span::NOWHERE),
        Fragment::Assertion(assertion) => checker.assertion(assertion, &top),
        Fragment::Effects(effects) => {
            checker.particulars_apart(effects);
            effects.iter().for_each(|effect| checker.effect(effect, &top, 0));
        }
    }
    if let Some(layer) = Layer::ALL.into_iter().find(|&layer| checker.used.has(layer) && !names.layers.has(layer)) {
        return Err(Problem::error(Span::NOWHERE, format!("this world does not use the {} layer", layer.name())));
    }
    problems.into_iter().find(|problem| problem.severity > Severity::Warning).map_or(Ok(()), Err)
}

impl Checker<'_> {
    fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Runs some checks of the thing named at `span`, and says whether it is sound.
    fn sound(&mut self, span: Span, check: impl FnOnce(&mut Self)) -> bool {
        let (before, faulty, outer) = (self.problems.len(), self.faulty.contains(&span), self.incomplete);
        self.incomplete |= faulty;
        check(self);
        self.incomplete = outer;
        !faulty && self.problems[before..].iter().all(|problem| problem.severity == Severity::Warning)
    }
}
