//! The history of one fact. A city has millions, most of them written once, so one entry takes no allocation.

use crate::snug::{insert_snugly, trim};
use crate::{Entry, Step, Value};

#[derive(Clone, Debug)]
enum History {
    One(Entry),
    /// With the extremes ever written, which spare a search of a long history for a value that it never had.
    Many(Vec<Entry>, [i32; 2]),
}

/// It is never empty.
#[derive(Clone, Debug)]
pub struct Cell {
    history: History,
    expires: Step,
}

const NEVER: Step = Step::MIN;

/// Keeps the order of values, though not their differences far from zero.
fn coarse(value: Value) -> i32 {
    value.0.thousandths().clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

impl Cell {
    pub fn new(entry: Entry) -> Self {
        Self { history: History::One(entry), expires: NEVER }
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        match &self.history {
            History::One(entry) => std::slice::from_ref(entry),
            History::Many(entries, _) => entries,
        }
    }

    pub fn expires(&self) -> Option<Step> {
        Some(self.expires).filter(|&step| step != NEVER)
    }

    pub fn set_expiry(&mut self, step: Option<Step>) {
        self.expires = step.unwrap_or(NEVER);
    }

    /// If this is false, no entry has a value from `low` to `high`.
    pub fn may_have_been(&self, low: Value, high: Value) -> bool {
        match &self.history {
            History::One(_) => true,
            History::Many(_, [lowest, highest]) => coarse(low) <= *highest && *lowest <= coarse(high),
        }
    }

    pub fn insert(&mut self, at: usize, entry: Entry) {
        if let History::One(first) = self.history {
            let mut entries = Vec::with_capacity(2);
            entries.push(first);
            self.history = History::Many(entries, [coarse(first.value); 2]);
        }
        if let History::Many(entries, [lowest, highest]) = &mut self.history {
            insert_snugly(entries, at, entry);
            (*lowest, *highest) = (coarse(entry.value).min(*lowest), coarse(entry.value).max(*highest));
        }
    }

    pub fn push(&mut self, entry: Entry) {
        self.insert(self.entries().len(), entry);
    }

    /// Lets entries be taken out of a history of two or more. One must stay.
    pub fn thin(&mut self, thin: impl FnOnce(&mut Vec<Entry>)) {
        if let History::Many(entries, _) = &mut self.history {
            thin(entries);
            trim(entries);
            if let [only] = entries[..] {
                self.history = History::One(only);
            }
        }
    }
}
