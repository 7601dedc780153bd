//! Warns of a status that only things or places are ever given, where a condition looks for a person who has it.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Fact, Nature, Problem, Sort, Who};

use super::names::Shape;
use super::{Checker, Context};

/// By the name of a status, and the place of one of its two holders.
#[derive(Default)]
pub(super) struct Holders {
    given: BTreeMap<(String, usize), BTreeSet<Nature>>,
    sought_among_people: Vec<(Fact, usize)>,
}

fn is_status(fact: &Fact, shape: Option<&Shape>) -> bool {
    fact.link.is_none() && shape.is_some_and(|shape| shape.sort == Sort::Status)
}

impl Checker<'_> {
    pub(super) fn note_given(&mut self, fact: &Fact, shape: &Shape, context: &Context) {
        for (at, who) in fact.people.iter().enumerate().filter(|_| is_status(fact, Some(shape))) {
            let nature = self.nature(who, context).unwrap_or_default();
            self.holders.given.entry((fact.name.text.clone(), at)).or_default().insert(nature);
        }
    }

    pub(super) fn note_sought(&mut self, fact: &Fact, shape: Option<&Shape>, context: &Context) {
        let has_entities = self.names.entities.values().any(|names| !names.is_empty());
        for (at, who) in fact.people.iter().enumerate().filter(|_| has_entities && is_status(fact, shape)) {
            if !matches!(who, Who::Character(_)) && self.nature(who, context).unwrap_or_default() == Nature::Person {
                self.holders.sought_among_people.push((fact.clone(), at));
            }
        }
    }

    pub(super) fn mistaken_holders(&mut self) {
        let Holders { given, sought_among_people } = std::mem::take(&mut self.holders);
        for (fact, at) in sought_among_people {
            let natures = given.get(&(fact.name.text.clone(), at)).filter(|natures| !natures.contains(&Nature::Person));
            let Some(word) = natures.and_then(BTreeSet::first).map(|nature| nature.word()) else { continue };
            let (written, help) = match fact.people[at].role() {
                Some(role) => (&*role.text, format!("add the condition `{} is a {word}`", role.text)),
                None => ("anyone", format!("use a role, and say what it is, as in `t is a {word}`")),
            };
            let message =
                format!("`{written}` stands for a person, but `{}` only ever has a {word} there", fact.name.text);
            self.report(Problem::warning(fact.name.span, message).help(help));
        }
    }
}
