//! Tables that swap whole words: contractions before matching, and pronouns in replies.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::words::{capitalised, is_in_word, is_unspaced};

const ENGLISH: &str = include_str!("english.json");
pub(crate) const NAMES: [&str; 5] = ["normal", "denormal", "person", "person2", "gender"];

/// Entries by their first letter in lower case, the longest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table(FxHashMap<char, Vec<Entry>>);

#[derive(Clone, Debug)]
struct Entry {
    key: Vec<char>,
    replacement: String,
    /// Whether its key has a space before it and after it. `None` for one that stands for whole words without them.
    spaces: Option<[bool; 2]>,
}

impl Entry {
    /// The length of its key in a text, if that starts with it.
    fn length_in(&self, before: char, text: &str) -> Option<usize> {
        let mut rest = text.chars();
        self.key.iter().all(|&wanted| rest.next().map(lower) == Some(wanted)).then_some(())?;
        let (length, after) = (text.len() - rest.as_str().len(), rest.next().unwrap_or(' '));
        let is_bounded = match self.spaces {
            None => !joins(before, self.key[0]) && !joins(*self.key.last()?, after),
            Some([opens, closes]) => {
                let is_first = !is_in_word(before) && !"'’.".contains(before);
                let is_last = !is_in_word(after) && !"'’".contains(after);
                (is_first || !opens) && (is_last || !closes)
            }
        };
        is_bounded.then_some(length)
    }
}

#[derive(Clone, Debug)]
pub struct Substitutions {
    tables: [Table; 5],
    /// Which of them a host has set. Those come before a bot's own files.
    are_chosen: [bool; 5],
}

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
    fn add(&mut self, from: &str, replacement: String, spaces: Option<[bool; 2]>) {
        let key: Vec<_> = from.trim().chars().map(lower).collect();
        let Some(entries) = key.first().map(|&first| self.0.entry(first).or_default()) else { return };
        entries
            .insert(entries.partition_point(|entry| entry.key.len() >= key.len()), Entry { key, replacement, spaces });
    }

    fn of_words(entries: BTreeMap<String, String>) -> Self {
        let mut table = Self::default();
        for (from, to) in entries {
            table.add(&from, to, None);
        }
        table
    }

    /// As Pandorabots writes one, where a key can be any part of a word unless it has spaces round it.
    pub fn of_spaced(entries: Vec<(String, String)>) -> Self {
        let mut table = Self::default();
        for (from, to) in entries {
            let spaces = [from.starts_with(' '), from.ends_with(' ')];
            // The space after a key is never taken, so its replacement need not bring one.
            table.add(&from, if spaces[1] { to.trim_end().to_owned() } else { to }, Some(spaces));
        }
        table
    }

    /// Each word is swapped once at most, and keeps its capitals.
    pub fn apply(&self, text: &str) -> String {
        let (mut swapped, mut rest, mut before) = (String::with_capacity(text.len() + 8), text, ' ');
        while let Some(first) = rest.chars().next() {
            let mut entries = self.0.get(&lower(first)).into_iter().flatten();
            let found = entries.find_map(|entry| Some((entry.length_in(before, rest)?, entry)));
            let (old, after) = rest.split_at(found.map_or(first.len_utf8(), |(length, _)| length));
            let mut new = found.map(|(_, entry)| entry.replacement.as_str());
            if found.is_some_and(|(_, entry)| matches!(entry.spaces, Some([true, _]))) {
                match new.and_then(|new| new.strip_prefix(' ')) {
                    Some(rest) => new = Some(rest),
                    None => swapped.truncate(swapped.trim_end().len()),
                }
            }
            match new {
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
        let (tables, are_chosen) = Default::default();
        let empty = Self { tables, are_chosen };
        Self { are_chosen, ..empty.clone().with(ENGLISH).unwrap_or(empty) }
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
            (self.tables[at], self.are_chosen[at]) = (Table::of_words(entries), true);
        }
        Ok(self)
    }

    /// The table of a name, and whether it came from one of the layers' files.
    pub(crate) fn table<'a>(&'a self, name: &str, layers: &[&'a crate::Brain]) -> (&'a Table, bool) {
        let at = NAMES.iter().position(|own| *own == name).unwrap_or(0);
        let filed = layers.iter().find_map(|brain| brain.substitutions.get(name)).filter(|_| !self.are_chosen[at]);
        (filed.unwrap_or(&self.tables[at]), filed.is_some())
    }
}
