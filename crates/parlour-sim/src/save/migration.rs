use std::collections::BTreeMap;

/// What became of something when a game met a changed world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Renamed,
    /// It is new, and starts as the source says.
    Defaulted,
    Adjusted,
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub fate: Fate,
    /// `character`, `fact`, `exchange`, `thing`, `trigger`, `outcome` or `backstory`.
    pub what: &'static str,
    pub name: String,
    pub detail: String,
}

#[derive(Clone, Debug, Default)]
pub struct Migration {
    pub characters: usize,
    pub facts: usize,
    pub events: usize,
    /// Each with how many stored values it concerns.
    pub notes: BTreeMap<Note, usize>,
}

impl Migration {
    pub(super) fn note(&mut self, fate: Fate, what: &'static str, name: &str, detail: &str, values: usize) {
        *self.notes.entry(Note { fate, what, name: name.to_owned(), detail: detail.to_owned() }).or_default() += values;
    }
}
