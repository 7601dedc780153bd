//! The facts, and everything that must hear when one is written.

use std::collections::BTreeSet;
use std::sync::Arc;

use parlour_core::{Cause, FactChange, Facts, Key, Step, Timers, Value, Viewpoint};
use parlour_model::{Domain, Operation};
use parlour_rules::{Matches, Overrun, Scores, Strategy};

use crate::program::Program;

#[derive(Clone)]
pub(crate) struct Store {
    pub facts: Facts,
    pub expiries: Timers<Key>,
    pub pinned: BTreeSet<Key>,
    pub scores: Scores,
    pub trigger_matches: Matches,
}

impl Store {
    /// A store with no rules yet, so that the backstory costs no upkeep.
    pub fn new(program: &Program, beginning: Step) -> Result<Self, Overrun> {
        let facts = Facts::new(program.vocabulary.store_kinds(), program.fingerprints.len(), beginning);
        Ok(Self {
            scores: Scores::new(Arc::new([]), 0, &facts, Strategy::Outward)?,
            trigger_matches: Matches::new(Arc::new([]), &facts)?,
            expiries: Timers::default(),
            pinned: BTreeSet::new(),
            facts,
        })
    }

    pub fn index_rules(&mut self, program: &Program, strategy: Strategy) -> Result<(), Overrun> {
        self.scores = Scores::new(Arc::clone(&program.scored.0), program.tables, &self.facts, strategy)?;
        let patterns = program.triggers.iter().map(|trigger| trigger.pattern.clone()).collect();
        self.trigger_matches = Matches::new(patterns, &self.facts)?;
        Ok(())
    }

    pub fn refresh(&mut self) -> Result<(), Overrun> {
        self.trigger_matches.refresh(&self.facts)?;
        self.scores.refresh(&self.facts)
    }

    /// Whether a fact is pinned, or is about someone who has left.
    fn is_fixed(&self, key: Key) -> bool {
        self.pinned.contains(&key)
            || [key.first, key.second].iter().any(|&person| person.is_person() && !self.facts.is_present(person))
    }

    /// Whether an operation would change a fact or leave a label.
    pub fn would_show(&self, program: &Program, key: Key, operation: Operation) -> bool {
        !self.is_fixed(key)
            && (program.vocabulary.kind(key.kind).is_label()
                || self.result(program, key, operation) != self.facts.value(key))
    }

    /// The value that an operation would leave.
    fn result(&self, program: &Program, key: Key, operation: Operation) -> Value {
        let score = match operation {
            Operation::Start { .. } => return Value::TRUE,
            Operation::End => return Value::FALSE,
            Operation::Set(value) => value,
            Operation::Add(amount) => self.facts.value(key).0 + amount,
        };
        match program.vocabulary.kind(key.kind).declared.domain {
            Domain::Score { low, high, .. } => Value(score.min(high).max(low)),
            Domain::Flag { .. } => Value(score),
        }
    }

    /// Applies an operation, and returns the change if it made one. A label is no change.
    pub fn apply(&mut self, program: &Program, key: Key, operation: Operation, cause: Cause) -> Option<FactChange> {
        if self.is_fixed(key) {
            return None;
        }
        let (kind, now) = (program.vocabulary.kind(key.kind), self.facts.now());
        let (before, after) = (self.facts.value(key), self.result(program, key, operation));
        let expires = match (operation, kind.declared.domain) {
            (Operation::Start { renews: false, .. }, _) if before == after && !kind.is_label() => return None,
            (Operation::Start { lasts, .. }, Domain::Flag { lasts: usual, .. }) => {
                lasts.or(usual).map(|turns| now + Step::from(turns))
            }
            _ => None,
        };
        program.vocabulary.filings(key, |key| {
            let last = self.facts.cell(key).and_then(|cell| cell.entries.last()).copied();
            let written = if kind.is_label() {
                // Two labels of one category on one event are one occurrence of the category.
                last.is_none_or(|last| last.cause != cause).then_some(cause)
            } else if before != after {
                Some(cause)
            } else {
                let needed = program.sequenced[key.kind.index()] || (last.is_none() && expires.is_some());
                needed.then(|| last.map_or(cause, |last| last.cause))
            };
            if let Some(cause) = written {
                self.facts.write(key, after, cause);
                self.scores.written(key, now);
                self.trigger_matches.written(key, now);
            }
            self.facts.set_expiry(key, expires);
        });
        if let Some(step) = expires {
            self.expiries.set(step, key);
        }
        (before != after && !kind.is_label()).then_some(FactChange { key, before, after })
    }
}
