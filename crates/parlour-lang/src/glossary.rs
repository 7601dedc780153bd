use std::sync::Arc;

use parlour_model::{Condition, Effect, Fact, Problem, World};

use crate::check::{Fragment, Names, check_fragment};
use crate::parse::parse_fragment;

/// Reads and checks what a player or a host types, against the names of a world that is already sound.
#[derive(Clone)]
pub struct Glossary(Arc<Names>);

impl Glossary {
    pub fn new(world: &World) -> Self {
        Self(Arc::new(Names::of(world)))
    }

    /// One fact about named characters.
    pub fn fact(&self, text: &str) -> Result<Fact, Problem> {
        let fact = parse_fragment(text, &self.0.characters, |grammar, cursor| grammar.fact(cursor))?;
        check_fragment(&self.0, Fragment::Fact(&fact)).map(|()| fact)
    }

    pub fn conditions(&self, text: &str) -> Result<Vec<Condition>, Problem> {
        let conditions = parse_fragment(text, &self.0.characters, |grammar, cursor| grammar.conditions(cursor))?;
        check_fragment(&self.0, Fragment::Conditions(&conditions)).map(|()| conditions)
    }

    /// Effects on named characters.
    pub fn effects(&self, text: &str) -> Result<Vec<Effect>, Problem> {
        let effects = parse_fragment(text, &self.0.characters, |grammar, cursor| grammar.effects(cursor))?;
        check_fragment(&self.0, Fragment::Effects(&effects)).map(|()| effects)
    }
}
