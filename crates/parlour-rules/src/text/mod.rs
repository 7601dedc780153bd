//! Text templates: wording that is fitted to whoever plays a scene.

mod compile;
mod lexicon;
mod page;
mod render;

use std::sync::Arc;

use parlour_model::Form;

pub use self::compile::Locals;
pub use self::lexicon::Lexicon;
pub use self::render::{Past, Telling, Writer};
use crate::condition::{Atom, Cond, Pattern, Slot, Subquery, Term};

/// A template with its names resolved.
#[derive(Clone, Debug, Default)]
pub struct Wording(Arc<[Part]>);

type Arms = Vec<(Option<String>, Wording)>;

#[derive(Debug)]
enum Measure {
    Score(Slot),
    Count(Subquery),
}

/// A `salt` tells one random choice from another. Equal salts choose alike throughout a scene.
#[derive(Debug)]
enum Part {
    Words(String),
    People(Vec<Term>, Form),
    /// A phrase, as the speaker or as someone else says it.
    Phrase(usize, Option<Term>),
    Include(Wording),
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
