//! Tables that swap whole words: contractions before matching, and pronouns in replies.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::words::{capitalised, is_in_word, is_unspaced};

const ENGLISH: &str = include_str!("english.json");
const NAMES: [&str; 5] = ["normal", "denormal", "person", "person2", "gender"];

/// Entries by their first letter in lower case, the longest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table(FxHashMap<char, Vec<(Vec<char>, String)>>);

#[derive(Clone, Debug)]
pub struct Substitutions([Table; 5]);

fn lower(c: char) -> char {
    match c {
        '’' => '\'',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

fn joins(one: char, other: char) -> bool {
    is_in_word(one) && is_in_word(other) && !is_unspaced(one) && !is_unspaced(other)
}

impl Table {
    fn new(entries: BTreeMap<String, String>) -> Self {
        let mut table = Self::default();
        for (from, to) in entries {
            let key: Vec<_> = from.trim().chars().map(lower).collect();
            let Some(own) = key.first().map(|&first| table.0.entry(first).or_default()) else { continue };
            own.insert(own.partition_point(|entry| entry.0.len() >= key.len()), (key, to));
        }
        table
    }

    /// The length of the entry that a text starts with, and what it becomes.
    fn leading(&self, text: &str, first: char) -> Option<(usize, &str)> {
        self.0.get(&lower(first))?.iter().find_map(|(key, to)| {
            let mut rest = text.chars();
            key.iter().all(|&wanted| rest.next().map(lower) == Some(wanted)).then_some(())?;
            let length = text.len() - rest.as_str().len();
            rest.next().zip(key.last()).is_none_or(|(next, &last)| !joins(last, next)).then_some((length, to.as_str()))
        })
    }

    /// Each word is swapped once at most, and keeps its capitals.
    pub fn apply(&self, text: &str) -> String {
        let (mut swapped, mut rest, mut before) = (String::with_capacity(text.len() + 8), text, ' ');
        while let Some(first) = rest.chars().next() {
            let found = if joins(before, first) { None } else { self.leading(rest, first) };
            let (old, after) = rest.split_at(found.map_or(first.len_utf8(), |own| own.0));
            match found.map(|own| own.1) {
                None => swapped.push(first),
                // A word of one capital says nothing of the case of what it becomes.
                Some(new) if !first.is_uppercase() || old.len() == first.len_utf8() => swapped += new,
                Some(new) if old.chars().any(char::is_lowercase) => swapped += &capitalised(new),
                Some(new) => swapped += &new.to_uppercase(),
            }
            (rest, before) = (after, old.chars().next_back().unwrap_or(first));
        }
        swapped
    }
}

impl Default for Substitutions {
    fn default() -> Self {
        Self(Default::default()).with(ENGLISH).unwrap_or_else(|_| Self(Default::default()))
    }
}

impl Substitutions {
    /// Replaces the tables that some JSON has, such as `{"normal": {"can't": "can not"}}`.
    pub fn with(mut self, json: &str) -> Result<Self, String> {
        let tables: BTreeMap<String, BTreeMap<String, String>> =
            serde_json::from_str(json.trim_start_matches('\u{feff}'))
                .map_err(|error| format!("this is not a JSON object of tables of words: {error}"))?;
        for (name, entries) in tables {
            let at = NAMES
                .iter()
                .position(|own| *own == name)
                .ok_or_else(|| format!("there is no table `{name}`: choose from {}", NAMES.join(", ")))?;
            self.0[at] = Table::new(entries);
        }
        Ok(self)
    }

    pub(crate) fn table(&self, name: &str) -> &Table {
        &self.0[NAMES.iter().position(|own| *own == name).unwrap_or(0)]
    }
}
