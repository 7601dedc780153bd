//! Text templates: wording that is fitted to whoever plays a scene.

mod compile;
mod deck;
mod grammar;
mod lexicon;
mod mention;
mod page;
mod render;

use std::sync::Arc;

use parlour_model::Form;

pub use self::compile::Locals;
pub use self::deck::{Dealer, hand};
pub use self::lexicon::Lexicon;
pub use self::render::{Past, Telling, Writer};
use crate::Memory;
use crate::condition::{Atom, Cond, Pattern, Slot, Subquery};
use crate::roles::Term;

/// A template with its names resolved.
#[derive(Clone, Debug, Default)]
pub struct Wording(Arc<[Part]>);

impl Wording {
    /// Whether it reads the facts or the past, given which phrases do not.
    fn asks(&self, timeless: &[bool]) -> bool {
        self.0.iter().any(|part| match part {
            Part::If(_)
            | Part::Kinship(..)
            | Part::Amount(..)
            | Part::Label(..)
            | Part::Retelling { .. }
            | Part::Pick { .. } => true,
            Part::Phrase(number, _) => !timeless[*number],
            Part::Include(inner) | Part::InCase(inner, _) => inner.asks(timeless),
            Part::Variants { choices, .. } => choices.iter().any(|choice| choice.asks(timeless)),
            Part::Select(_, arms) => arms.iter().any(|(_, inner)| inner.asks(timeless)),
            Part::Words(_) | Part::People(..) | Part::Handed(_) | Part::Verb(..) | Part::Article(_) | Part::Figure => {
                false
            }
        })
    }

    /// Whether any of its own parts is so, outside its conditions and the phrases that it uses.
    fn has(&self, is_so: &impl Fn(&Part) -> bool) -> bool {
        self.0.iter().any(|part| match part {
            _ if is_so(part) => true,
            Part::InCase(inner, _) => inner.has(is_so),
            Part::Variants { choices, .. } => choices.iter().any(|choice| choice.has(is_so)),
            Part::Select(_, arms) => arms.iter().any(|(_, inner)| inner.has(is_so)),
            _ => false,
        })
    }

    fn has_variants(&self, wanted: u64) -> bool {
        self.has(&|part| matches!(part, Part::Variants { salt, .. } if *salt == wanted))
    }

    /// Whether it must be dealt as it is spoken, since it draws on a deck that some other line does too.
    pub fn shares_a_deck<'a>(&self, mut others: impl Iterator<Item = &'a Self>) -> bool {
        self.has(&|part| matches!(part, Part::Phrase(..)))
            || others
                .any(|other| self.has(&|part| matches!(part, Part::Variants { salt, .. } if other.has_variants(*salt))))
    }

    /// Whether it is sure to come to some words.
    pub fn always_speaks(&self) -> bool {
        self.0.iter().any(|part| match part {
            Part::Words(words) => words.contains(char::is_alphanumeric),
            Part::Include(inner) => inner.always_speaks(),
            Part::Variants { choices, .. } => !choices.is_empty() && choices.iter().all(Self::always_speaks),
            _ => false,
        })
    }

    /// Whether it may name someone of whom `is_one` holds, outside any condition of its own.
    pub fn names(&self, is_one: &impl Fn(Term) -> bool) -> bool {
        self.0.iter().any(|part| match part {
            Part::People(terms, _) => terms.iter().any(|&term| is_one(term)),
            Part::Include(inner) | Part::InCase(inner, _) => inner.names(is_one),
            Part::Variants { choices, .. } => choices.iter().any(|choice| choice.names(is_one)),
            _ => false,
        })
    }

    /// Visits the author's own words, in every variant.
    pub fn each_passage<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        for part in self.0.iter() {
            match part {
                Part::Words(words) | Part::Verb(_, [words, ..]) => visit(words),
                Part::Include(inner) | Part::InCase(inner, _) => inner.each_passage(visit),
                Part::Variants { choices, .. } => choices.iter().for_each(|choice| choice.each_passage(visit)),
                Part::If(arms) => arms.iter().for_each(|(_, inner)| inner.each_passage(visit)),
                Part::Select(_, arms) => arms.iter().for_each(|(_, inner)| inner.each_passage(visit)),
                _ => {}
            }
        }
    }

    /// Tells the memory what this wording can ask of the past.
    pub fn note(&self, memory: &mut Memory) {
        for part in self.0.iter() {
            match part {
                Part::If(arms) => arms.iter().for_each(|(pattern, _)| memory.note(pattern)),
                Part::Amount(Measure::Count(group), _) => {
                    group.query.parts().for_each(|part| memory.note_condition(part))
                }
                Part::Amount(Measure::Score(slot), _) => memory.note_reading(slot.kind),
                Part::Pick { choices, .. } => choices.iter().for_each(|choice| memory.note_condition(&choice.0)),
                Part::Retelling { label, .. } => memory.note_retelling(label, render::RETELLABLE as u32),
                _ => {}
            }
            match part {
                Part::Include(inner) | Part::InCase(inner, _) => inner.note(memory),
                Part::Variants { choices, .. } => choices.iter().for_each(|choice| choice.note(memory)),
                Part::If(arms) => arms.iter().for_each(|(_, inner)| inner.note(memory)),
                Part::Select(_, arms) | Part::Amount(_, arms) => arms.iter().for_each(|(_, inner)| inner.note(memory)),
                Part::Retelling { fallback, .. } | Part::Pick { fallback, .. } => {
                    fallback.iter().for_each(|inner| inner.note(memory))
                }
                _ => {}
            }
        }
    }
}

type Arms = Vec<(Option<String>, Wording)>;

#[derive(Debug)]
enum Measure {
    Score(Slot),
    Count(Subquery),
    /// An opinion, and the uncertainty of it.
    Conviction(Slot, Slot),
}

/// A `salt` tells one random choice from another. Equal salts choose alike throughout a scene.
#[derive(Debug)]
enum Part {
    Words(String),
    People(Vec<Term>, Form),
    /// A phrase, as the speaker or as someone else says it.
    Phrase(usize, Option<Term>),
    Include(Wording),
    InCase(Wording, String),
    Kinship(Term, Term),
    /// One of the words that the engine hands to its own phrases.
    Handed(usize),
    Verb(Term, [String; 3]),
    Article([String; 2]),
    Variants {
        salt: u64,
        choices: Vec<Wording>,
    },
    If(Vec<(Pattern, Wording)>),
    Select(Term, Arms),
    Amount(Measure, Arms),
    Figure,
    /// A view, in the words of a scale.
    Label(Slot, usize),
    Retelling {
        salt: u64,
        label: Atom,
        fallback: Option<Wording>,
    },
    Pick {
        salt: u64,
        choices: Vec<(Cond, String)>,
        fallback: Option<Wording>,
    },
}
