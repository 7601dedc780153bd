//! The history of one fact. A city has millions, most of them written once, so one entry takes no allocation.

use crate::snug::{insert_snugly, trim};
use crate::{Entry, Step, Value};

#[derive(Clone, Debug)]
enum History {
    One(Entry),
    More(Box<More>),
}

#[derive(Clone, Debug)]
struct More {
    entries: Vec<Entry>,
    /// Of all that were ever written. They spare a search of a long history for a value that it never had.
    extremes: [i32; 2],
    expires: Option<Step>,
}

/// It is never empty.
#[derive(Clone, Debug)]
pub struct Cell(History);

/// Keeps the order of values, though not their differences far from zero.
fn coarse(value: Value) -> i32 {
    value.0.thousandths().clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

impl Cell {
    pub fn new(entry: Entry) -> Self {
        Self(History::One(entry))
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        match &self.0 {
            History::One(entry) => std::slice::from_ref(entry),
            History::More(more) => &more.entries,
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut More)) {
        if let History::One(first) = self.0 {
            let mut entries = Vec::with_capacity(2);
            entries.push(first);
            self.0 = History::More(Box::new(More { entries, extremes: [coarse(first.value); 2], expires: None }));
        }
        if let History::More(more) = &mut self.0 {
            edit(more);
            if let ([only], None) = (&more.entries[..], more.expires) {
                self.0 = History::One(*only);
            }
        }
    }

    pub fn expires(&self) -> Option<Step> {
        if let History::More(more) = &self.0 { more.expires } else { None }
    }

    pub fn set_expiry(&mut self, step: Option<Step>) {
        if step != self.expires() {
            self.edit(|more| more.expires = step);
        }
    }

    /// If this is false, no entry has a value from `low` to `high`.
    pub fn may_have_been(&self, low: Value, high: Value) -> bool {
        match &self.0 {
            History::One(_) => true,
            History::More(more) => coarse(low) <= more.extremes[1] && more.extremes[0] <= coarse(high),
        }
    }

    pub fn insert(&mut self, at: usize, entry: Entry) {
        self.edit(|More { entries, extremes: [lowest, highest], .. }| {
            insert_snugly(entries, at, entry);
            (*lowest, *highest) = (coarse(entry.value).min(*lowest), coarse(entry.value).max(*highest));
        });
    }

    pub fn push(&mut self, entry: Entry) {
        self.insert(self.entries().len(), entry);
    }

    /// Lets entries be taken out of a history of two or more. One must stay.
    pub fn thin(&mut self, thin: impl FnOnce(&mut Vec<Entry>)) {
        if self.entries().len() > 1 {
            self.edit(|more| {
                thin(&mut more.entries);
                trim(&mut more.entries);
            });
        }
    }
}
