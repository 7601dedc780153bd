//! Understands typed English as the moves of a conversation, by the world's own words.

mod clauses;
mod follow_ups;
mod frames;
mod idioms;
mod last_resort;
mod lexicon;
mod mentions;
mod names;
mod parts;
mod predicates;
mod reader;
mod recollection;
pub mod shapes;
mod subjects;
mod times;
mod tokens;
mod typos;

pub use self::clauses::Clause;
pub use self::names::{Names, Sort, description, epithet, stamp_of};
pub use self::reader::{Reader, Reading};
pub use self::subjects::Subjects;
pub use self::tokens::sentences;

/// The senses by which a place, a thing or someone's trade can be named.
const NOUNS: [&str; 24] = [
    "KNIFE",
    "GUN",
    "TELESCOPE",
    "PURSE",
    "SPECTACLES",
    "POLICE",
    "CLERIC",
    "PUBLICAN",
    "SMITH",
    "FISHER",
    "DOCTOR",
    "SHOPKEEPER",
    "INN",
    "SHOP",
    "CHURCH",
    "FORGE",
    "FIELD",
    "LAKE",
    "HARBOUR",
    "HOME",
    "RAILWAY",
    "BOAT",
    "MONEY",
    "NEWCOMER",
];
/// Senses that are too broad to say that two words mean the same.
const ONLY_FOR_IDIOMS: [&str; 7] = ["INSULTING", "FLATTERING", "HARM", "BREACH", "NEWS", "OPINION", "SUPPORT"];
/// A longer clause is not understood, which bounds the work of matching.
const MOST_WORDS: usize = 40;

/// The clauses of a sentence, with its slips mended and its names found.
pub fn clauses_of(sentence: &str, names: &Names, subjects: &Subjects) -> Vec<Clause> {
    let mut tokens = tokens::cut(sentence);
    if tokens.len() > 3 * MOST_WORDS {
        return Vec::new();
    }
    typos::mend(&mut tokens, names, subjects);
    names.mark_people(&mut tokens);
    let first = tokens.first().map(|token| token.respelled("ok"));
    let mut tokens = tokens::respell(&tokens);
    // It was all laughter, or the like.
    tokens.extend(first.filter(|_| tokens.is_empty()));
    names.mark_others(&mut tokens);
    tokens::add_senses(&mut tokens);
    let mut clauses = clauses::split(tokens, sentence.contains('?'));
    clauses.retain(|clause| (1..=MOST_WORDS).contains(&clause.tokens.len()));
    clauses
}

/// The people and things that a reply names, in order.
pub fn named_in(reply: &str, names: &Names) -> Vec<names::Referent> {
    let mut tokens = tokens::cut(reply);
    names.mark_people(&mut tokens);
    names.mark_others(&mut tokens);
    tokens.into_iter().filter_map(|mut token| token.named.pop().filter(|_| token.named.is_empty())).collect()
}

/// Whether a word is English, so far as our lists go.
pub fn is_a_word(word: &str) -> bool {
    lexicon::ENGLISH.has_stem(&lexicon::ENGLISH.stem(&word.to_lowercase()))
}

impl Clause {
    /// The id of the first thing that it names.
    pub fn thing(&self) -> Option<String> {
        self.tokens
            .iter()
            .find_map(|token| token.named.first().filter(|own| own.sort == Sort::Thing && token.named.len() == 1))
            .map(|own| own.id.clone())
    }

    /// The ids of those whom it names beyond doubt.
    pub fn people(&self) -> Vec<String> {
        self.tokens
            .iter()
            .filter(|token| token.is_person() && token.named.len() == 1)
            .map(|token| token.named[0].id.clone())
            .collect()
    }

    /// Its words as they were typed.
    pub fn text<'a>(&self, sentence: &'a str) -> &'a str {
        let end = self.tokens.iter().map(|token| token.span.end).max().unwrap_or(0);
        &sentence[self.tokens.first().map_or(0, |token| token.span.start)..end]
    }
}
