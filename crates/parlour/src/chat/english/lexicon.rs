//! What is known of English before there is any world: spellings, inflections and synonyms.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// The name of a line of `synonyms.txt`.
pub type Sense = &'static str;

/// How much a word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Filler,
    Grammar,
    Light,
    Content,
}

/// One word of a synonym.
pub struct Part {
    pub stem: String,
    /// The only form that will do, if only one will.
    pub form: Option<&'static str>,
}

pub struct Synonym {
    pub sense: Sense,
    pub parts: Vec<Part>,
}

pub struct Spelling {
    pub typed: Vec<&'static str>,
    pub read: Vec<&'static str>,
}

#[derive(Default)]
pub struct Lexicon {
    /// These two go by first word, the longest first.
    pub spellings: FxHashMap<&'static str, Vec<Spelling>>,
    pub synonyms: FxHashMap<String, Vec<Synonym>>,
    irregular: FxHashMap<&'static str, &'static str>,
    weights: FxHashMap<&'static str, Weight>,
    stems: FxHashSet<String>,
    /// What a slip of the fingers may have been meant for.
    pub words: Vec<&'static str>,
}

pub static ENGLISH: LazyLock<Lexicon> = LazyLock::new(Lexicon::read);

/// Each line of a table, as what is before its colon and what is after.
pub fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'))
}

fn is_vowel(letter: u8) -> bool {
    b"aeiou".contains(&letter)
}

/// Such as "hat" or "plan", to which a silent e makes a difference.
fn is_short(stem: &str) -> bool {
    matches!(stem.as_bytes(), [before @ .., vowel, last]
        if !before.is_empty() && !before.iter().any(|&letter| is_vowel(letter)) && is_vowel(*vowel) && !b"aeiouwxy".contains(last))
}

impl Lexicon {
    fn read() -> Self {
        let mut this = Self::default();
        for (verb, forms) in rows(include_str!("words/inflections.txt")) {
            this.irregular.extend(forms.split(',').map(|form| (form.trim(), verb)));
            this.words.extend(forms.split(',').map(str::trim));
        }
        for (weight, words) in rows(include_str!("words/plain.txt")) {
            let weight = match weight {
                "filler" => Weight::Filler,
                "grammar" => Weight::Grammar,
                _ => Weight::Light,
            };
            this.weights.extend(words.split_whitespace().map(|word| (word, weight)));
            this.words.extend(words.split_whitespace());
        }
        for (read, all) in rows(include_str!("words/spellings.txt")) {
            for typed in all.split(',').map(|typed| Vec::from_iter(typed.split_whitespace())) {
                this.words.extend(&typed);
                this.spellings
                    .entry(typed[0])
                    .or_default()
                    .push(Spelling { typed, read: read.split_whitespace().collect() });
            }
        }
        for (sense, all) in rows(include_str!("words/synonyms.txt")) {
            all.split(',').for_each(|phrase| this.add_synonym(sense, phrase));
        }
        for (_, patterns) in rows(include_str!("words/idioms.txt")) {
            this.words
                .extend(patterns.split(|letter: char| !letter.is_ascii_lowercase()).filter(|word| word.len() > 2));
        }
        this.spellings.values_mut().for_each(|all| all.sort_by_key(|own| std::cmp::Reverse(own.typed.len())));
        this.synonyms.values_mut().for_each(|all| all.sort_by_key(|own| std::cmp::Reverse(own.parts.len())));
        this.words.sort_unstable();
        this.words.dedup();
        let common = include_str!("words/common.txt").lines().skip(1).flat_map(str::split_whitespace);
        this.stems = this.words.iter().copied().chain(common).map(|word| this.stem(word)).collect();
        this
    }

    fn add_synonym(&mut self, sense: Sense, phrase: &'static str) {
        let mut parts = Vec::new();
        for word in phrase.split_whitespace().filter(|word| !["a", "an", "the"].contains(word)) {
            let form = word.strip_prefix('=');
            self.words.push(form.unwrap_or(word));
            parts.push(Part { stem: self.stem(form.unwrap_or(word)), form });
        }
        self.synonyms.entry(parts[0].stem.clone()).or_default().push(Synonym { sense, parts });
    }

    /// What all of a word's inflections share. The usual stemmers go further, and would take "lovely" for "love".
    pub fn stem(&self, word: &str) -> String {
        let mut stem = self.irregular.get(word).map_or(word, |verb| verb).to_owned();
        let is_regular = !self.irregular.contains_key(word) && word.len() > 3 && word.is_ascii();
        let has_body = |rest: &&str| rest.len() > 2 && rest.bytes().any(|letter| is_vowel(letter) || letter == b'y');
        if !is_regular {
        } else if let Some(rest) = word.strip_suffix("ies").or(word.strip_suffix("ied")).filter(|rest| rest.len() > 1) {
            stem = format!("{rest}y");
        } else if let Some(rest) = word.strip_suffix("ing").or(word.strip_suffix("ed")).filter(has_body) {
            stem = match rest.as_bytes() {
                // As in "quarrelled".
                [_, _, _, .., b'e', b'l', b'l'] => rest[..rest.len() - 1].to_owned(),
                [.., one, other] if one == other && !b"lsfzeo".contains(one) => rest[..rest.len() - 1].to_owned(),
                _ if is_short(rest) => format!("{rest}e"),
                _ => rest.to_owned(),
            };
        } else if word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
            stem.pop();
            // "Siblings" must come to what "sibling" does.
            if stem.ends_with("ing") {
                return self.stem(&stem);
            }
        }
        if stem.len() > 3 && stem.strip_suffix('e').is_some_and(|rest| !is_short(rest)) {
            stem.pop();
        }
        stem
    }

    /// A known word with an ending that a typed one has only most of, as "stayng" has of "ing".
    pub fn inflected(&self, typed: &str, ending: &str) -> Option<String> {
        let cuts = (ending.len() - 1..=ending.len()).filter_map(|cut| typed.get(..typed.len().checked_sub(cut)?));
        cuts.map(|body| format!("{body}{ending}")).find(|word| word.len() > 5 && self.has_stem(&self.stem(word)))
    }

    pub fn is_past(&self, word: &str) -> bool {
        (self.irregular.get(word).is_some_and(|verb| *verb != word) && !word.ends_with("ing"))
            || (word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed"))
    }

    pub fn weight(&self, word: &str) -> Weight {
        self.weights.get(word).copied().unwrap_or(Weight::Content)
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.contains(stem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_share_a_stem_and_other_words_do_not() {
        for forms in [
            "hate hates hated hating",
            "rob robs robbed robbing",
            "marry marries married",
            "kiss kisses kissed",
            "steal stole stolen stealing",
            "accuse accused accusing",
            "lie lied lying lies",
            "quarrel quarrelled quarrelling",
            "yell yelled",
        ] {
            let stems = Vec::from_iter(forms.split(' ').map(|word| ENGLISH.stem(word)));
            assert!(stems.iter().all(|stem| *stem == stems[0]), "{stems:?}");
        }
        for [one, other] in [["hat", "hate"], ["love", "lovely"], ["new", "news"], ["rob", "robe"], ["pip", "pipe"]] {
            assert_ne!(ENGLISH.stem(one), ENGLISH.stem(other));
        }
    }
}
