//! Matches the set ways of putting a move, which `words/idioms.txt` lists and explains.

use std::sync::LazyLock;

use super::clauses::Clause;
use super::lexicon::{ENGLISH, Weight, rows};
use super::names::Sort;
use super::tokens::{HELPING_VERBS, QUESTION_WORDS, Token};
use crate::Act;

/// Plain words with these senses are too telling to be passed over, as "like" is in "who does Tom like".
const TELLING: [&str; 4] = ["LIKE", "LOVE", "DATE", "STEAL"];

enum Choice {
    Word(&'static str, String),
    Sense(&'static str),
    Slot(char),
}

enum Element {
    One {
        choices: Vec<Choice>,
        is_optional: bool,
    },
    /// With `true`, it takes people and "not" too.
    Any(bool),
    Start,
    End,
    /// Only fillers can come before the next.
    Next,
}

struct Pattern {
    /// Helping verbs, which can be anywhere.
    floating: Vec<Vec<&'static str>>,
    elements: Vec<Element>,
    /// Whether it must be a question, or must not.
    asks: Option<bool>,
}

pub struct Idiom {
    pub act: Act,
    /// Such as `who=you`, `that` or `~FLIRT`.
    pub parts: Vec<&'static str>,
    patterns: Vec<Pattern>,
}

/// An idiom that fits, with the place of the token in each of its slots.
pub struct Fit {
    pub idiom: &'static Idiom,
    pub slots: Vec<(char, usize)>,
    /// How many words it accounts for.
    pub size: usize,
    /// A wildcard has taken words that say something.
    pub is_loose: bool,
}

static IDIOMS: LazyLock<Vec<Idiom>> =
    LazyLock::new(|| rows(include_str!("words/idioms.txt")).map(Idiom::read).collect());

impl Idiom {
    fn read((head, patterns): (&'static str, &'static str)) -> Self {
        let mut parts = Vec::from_iter(head.split_whitespace());
        let act = serde_json::from_value(parts.remove(0).into()).expect("each line of the table starts with an act");
        Self { act, parts, patterns: patterns.split('|').map(Pattern::read).collect() }
    }
}

impl Choice {
    fn read(word: &'static str) -> Self {
        match word.chars().next() {
            Some(slot) if slot.is_uppercase() && word.len() == 1 => Self::Slot(slot),
            Some(first) if first.is_uppercase() => Self::Sense(word),
            _ => Self::Word(word, ENGLISH.stem(word)),
        }
    }

    fn fits(&self, token: &Token) -> bool {
        let sort = token.named.first().map(|referent| referent.sort);
        match self {
            Self::Word(word, stem) => token.word == *word || (token.stem == *stem && !token.is_person()),
            Self::Sense(sense) => token.means(sense),
            Self::Slot('P') => token.is_person(),
            Self::Slot('O') => token.is_person() && !token.is(&["you", "me"]),
            Self::Slot('T') => matches!(sort, Some(Sort::Thing | Sort::Topic)),
            Self::Slot('L') => sort == Some(Sort::Place),
            Self::Slot('A') => sort == Some(Sort::Action),

            Self::Slot('N') => {
                token.is_content() && (token.is_capital || token.is_guess || !ENGLISH.has_stem(&token.stem))
            }
            Self::Slot(_) => token.is_content() && !token.is(&["thanks", "sorry", "goodbye"]),
        }
    }
}

/// One try of a pattern on a clause.
struct Attempt<'a> {
    tokens: &'a [Token],
    /// The helping verbs that the pattern has taken.
    floating: Vec<usize>,
    /// A word that is being overlooked.
    passed: Option<usize>,
    slots: Vec<(char, usize)>,
    size: usize,
    is_loose: bool,
    /// A "what" before it changes nothing, as in "what is your view of Tom".
    can_open: bool,
}

impl Attempt<'_> {
    fn can_pass(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        // As in "tell me about" or "can you say".
        let is_manners = token.is(&["me", "you"])
            && self.tokens[at.saturating_sub(1)..].iter().take(3).any(|own| own.is(&["tell", "give", "ask"]));
        let is_telling = (token.is(&QUESTION_WORDS) && !(self.can_open && at == 0 && token.is(&["what"])))
            || (token.is(&["not", "if"])
                && !(at == 1 && self.tokens[0].is(&["did", "was", "be", "have"]) && token.is(&["not"])))
            || TELLING.iter().any(|sense| token.means(sense));
        self.floating.contains(&at)
            || self.passed == Some(at)
            || is_manners
            || (token.weight != Weight::Content && token.named.is_empty() && !is_telling)
    }

    fn matches(&mut self, elements: &[Element], at: usize) -> bool {
        let is_idle = |at: usize| {
            self.floating.contains(&at)
                || self.tokens[at].is(&["have", "been"])
                || self.passed == Some(at)
                || self.tokens[at].weight == Weight::Filler
        };
        let (element, rest) = match elements {
            [] => return (at..self.tokens.len()).all(|at| self.can_pass(at)),
            [Element::End, ..] => return (at..self.tokens.len()).all(is_idle),
            [Element::Start | Element::Next, rest @ ..] => {
                let first = (at..self.tokens.len()).find(|&at| !is_idle(at)).unwrap_or(self.tokens.len());
                let optional =
                    rest.iter().take_while(|own| matches!(own, Element::One { is_optional: true, .. })).count();
                return (0..=optional).any(|missing| (at..=first).any(|at| self.takes(&rest[missing..], at)));
            }
            [element, rest @ ..] => (element, rest),
        };
        let Element::Any(takes_all) = *element else {
            let last = (at..self.tokens.len()).find(|&at| !self.can_pass(at)).unwrap_or(self.tokens.len());
            return (at..=last).any(|at| self.takes(elements, at))
                || (matches!(element, Element::One { is_optional: true, .. }) && self.matches(rest, at));
        };
        let is_taken = |token: &&Token| takes_all || (!token.is_person() && !token.is(&["not", "if"]));
        let most = self.tokens[at..].iter().take_while(is_taken).count();
        let length = (0..=most).find(|length| self.matches(rest, at + length));
        self.is_loose |= length
            .is_some_and(|length| self.tokens[at..at + length].iter().any(|token| token.weight == Weight::Content));
        length.is_some()
    }

    /// Whether the first element fits this very token, and the rest what follows it.
    fn takes(&mut self, elements: &[Element], at: usize) -> bool {
        let ([Element::One { choices, .. }, rest @ ..], Some(token)) = (elements, self.tokens.get(at)) else {
            return false;
        };
        let Some(choice) = choices.iter().find(|choice| choice.fits(token) && !self.floating.contains(&at)) else {
            return false;
        };
        let fits = self.matches(rest, at + 1);
        self.size += usize::from(fits);
        if let (true, Choice::Slot(slot)) = (fits, choice) {
            self.slots.insert(0, (*slot, at));
        }
        fits
    }
}

impl Pattern {
    fn read(pattern: &'static str) -> Self {
        let mut this = Self { floating: Vec::new(), elements: Vec::new(), asks: None };
        for word in pattern.split_whitespace() {
            let choices = Vec::from_iter(word.trim_end_matches('?').split('/'));
            match word {
                "!" | "?" => this.asks = Some(word == "?"),
                "*" | "**" => this.elements.push(Element::Any(word == "**")),
                "^" => this.elements.push(Element::Start),
                "+" => this.elements.push(Element::Next),
                "$" => this.elements.push(Element::End),
                _ if !word.ends_with('?') && (word == "not" && this.elements.iter().any(|own| matches!(own, Element::One { choices, .. } if matches!(choices[0], Choice::Word("why", _)))) || choices.iter().all(|choice| HELPING_VERBS.contains(choice))) => {
                    this.floating.push(choices)
                }
                _ => this.elements.push(Element::One {
                    choices: choices.into_iter().map(Choice::read).collect(),
                    is_optional: word.ends_with('?'),
                }),
            }
        }
        this
    }

    fn attempt<'a>(&self, clause: &'a Clause, passed: Option<usize>) -> Option<Attempt<'a>> {
        let tokens = &clause.tokens;
        let is_lacking = |element: &Element| matches!(element, Element::One { choices, is_optional: false } if !tokens.iter().any(|token| choices.iter().any(|choice| choice.fits(token))));
        if self.asks.is_some_and(|asks| asks != clause.is_question) || self.elements.iter().any(is_lacking) {
            return None;
        }
        let mut attempt = Attempt {
            tokens,
            floating: Vec::new(),
            passed,
            can_open: self.elements.len() > 2 && self.asks.is_none(),
            slots: Vec::new(),
            size: self.floating.len(),
            is_loose: false,
        };
        for choices in &self.floating {
            attempt
                .floating
                .push((0..tokens.len()).find(|at| tokens[*at].is(choices) && !attempt.floating.contains(at))?);
        }
        attempt.matches(&self.elements, 0).then_some(attempt)
    }
}

/// The idioms that fit, the best first, if need be without one of the words.
pub fn fitting(clause: &Clause, passed: Option<usize>) -> Vec<Fit> {
    let mut fits = Vec::new();
    for idiom in IDIOMS.iter() {
        let attempts = idiom.patterns.iter().filter_map(|pattern| pattern.attempt(clause, passed));
        fits.extend(attempts.map(|Attempt { slots, size, is_loose, .. }| Fit { idiom, slots, size, is_loose }));
    }
    fits.sort_by_key(|fit| std::cmp::Reverse(fit.size));
    fits
}
