use std::sync::Arc;

use parlour_model::{Assertion, Condition, Effect, Fact, Name, Observations, PlanStep, Problem, World};

use rustc_hash::FxHashSet;

use crate::check::{Fragment, Names, check_fragment, check_observations};
use crate::parse::{Nouns, parse_fragment, parse_observations};

/// Reads and checks what a player or a host types, against the names of a world that is already sound.
#[derive(Clone)]
pub struct Glossary {
    names: Arc<Names>,
    cast_count: usize,
}

impl Glossary {
    /// `cast` are the ids of all who are or were in a game of it.
    pub fn new<'a>(world: &World, cast: impl Iterator<Item = &'a str>) -> Self {
        let mut this = Self { names: Arc::new(Names::of(world)), cast_count: 0 };
        for id in cast {
            this.add_character(id);
        }
        this
    }

    pub fn add_character(&mut self, id: &str) {
        let names = Arc::make_mut(&mut self.names);
        self.cast_count += 1;
        names.characters.insert(id.to_owned());
        names.characters_in_small_letters.insert(id.to_lowercase(), id.to_owned());
    }

    /// A thing that was made in play.
    pub fn add_thing(&mut self, id: &str) {
        Arc::make_mut(&mut self.names).nouns.made.insert(id.to_owned());
    }

    /// How many people have been added.
    pub fn cast_count(&self) -> usize {
        self.cast_count
    }

    pub fn made_count(&self) -> usize {
        self.names.nouns.made.len()
    }

    fn known(&self) -> (&FxHashSet<String>, &Nouns) {
        (&self.names.characters, &self.names.nouns)
    }

    /// Something that can be told: a fact with any particulars, a denial, or where someone was.
    pub fn assertion(&self, text: &str) -> Result<Assertion, Problem> {
        let assertion =
            parse_fragment(text, self.known(), self.names.calendar, |grammar, cursor| grammar.assertion(cursor))?;
        check_fragment(&self.names, Fragment::Assertion(&assertion)).map(|()| assertion)
    }

    /// One fact about named characters.
    pub fn fact(&self, text: &str) -> Result<Fact, Problem> {
        let fact = parse_fragment(text, self.known(), self.names.calendar, |grammar, cursor| grammar.fact(cursor))?;
        check_fragment(&self.names, Fragment::Fact(&fact)).map(|()| fact)
    }

    pub fn conditions(&self, text: &str) -> Result<Vec<Condition>, Problem> {
        let conditions =
            parse_fragment(text, self.known(), self.names.calendar, |grammar, cursor| grammar.conditions(cursor))?;
        check_fragment(&self.names, Fragment::Conditions(&conditions)).map(|()| conditions)
    }

    /// A step of a plan, and the character whom it names.
    pub fn order(&self, text: &str) -> Result<(PlanStep, Option<Name>), Problem> {
        let order = parse_fragment(text, self.known(), self.names.calendar, |_, cursor| {
            crate::parse::order(cursor, &self.names.characters)
        })?;
        check_fragment(&self.names, Fragment::Order(&order.0, order.1.as_ref())).map(|()| order)
    }

    /// What a sweep's file observes in a world.
    pub fn observations(&self, world: &World, text: &str, file: u32) -> Result<Observations, Vec<Problem>> {
        let mut problems = Vec::new();
        let found = parse_observations((text, file), self.known(), self.names.calendar, &mut problems);
        check_observations(&self.names, world, &found, &mut problems);
        if problems.is_empty() { Ok(found) } else { Err(problems) }
    }

    /// Effects on named characters.
    pub fn effects(&self, text: &str) -> Result<Vec<Effect>, Problem> {
        let effects =
            parse_fragment(text, self.known(), self.names.calendar, |grammar, cursor| grammar.effects(cursor))?;
        check_fragment(&self.names, Fragment::Effects(&effects)).map(|()| effects)
    }
}
