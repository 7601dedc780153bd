//! The history of one fact. A city has millions, most of them written once, so one entry takes no allocation.

use crate::snug::{insert_snugly, trim};
use crate::{Entry, Step, Value};

#[derive(Clone, Debug)]
enum History {
    One(Entry),
    /// This is a vector, but for the size of its length, which lets it fit where one entry does.
    More {
        room: Box<[Entry]>,
        count: u32,
        /// The lowest and the highest value. They spare a search of a long history for a value that it never had.
        extremes: [i16; 2],
    },
    Expiring(Box<(Vec<Entry>, Step)>),
}

/// It is never empty.
#[derive(Clone, Debug)]
pub struct Cell(History);

const _: () = assert!(size_of::<Cell>() <= size_of::<Entry>());

/// Keeps the order of values, though not their finer differences.
fn coarse(value: Value) -> i16 {
    (value.0.thousandths() >> 5).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

fn widened([lowest, highest]: [i16; 2], entry: &Entry) -> [i16; 2] {
    [lowest.min(coarse(entry.value)), highest.max(coarse(entry.value))]
}

impl Cell {
    pub fn new(entry: Entry) -> Self {
        Self(History::One(entry))
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        match &self.0 {
            History::One(entry) => std::slice::from_ref(entry),
            History::More { room, count, .. } => &room[..*count as usize],
            History::Expiring(expiring) => &expiring.0,
        }
    }

    /// The edit must leave an entry.
    fn edit(&mut self, expires: Option<Step>, edit: impl FnOnce(&mut Vec<Entry>)) {
        let first = self.entries()[0];
        let mut entries = match std::mem::replace(&mut self.0, History::One(first)) {
            History::One(_) => Vec::with_capacity(2),
            History::More { room, count, .. } => {
                let mut entries = room.into_vec();
                entries.truncate(count as usize);
                entries
            }
            History::Expiring(expiring) => expiring.0,
        };
        entries.resize(entries.len().max(1), first);
        edit(&mut entries);
        self.0 = match (&entries[..], expires) {
            (_, Some(step)) => History::Expiring(Box::new((entries, step))),
            (&[only], None) => History::One(only),
            _ => {
                let (count, extremes) = (entries.len() as u32, entries.iter().fold([i16::MAX, i16::MIN], widened));
                entries.resize(entries.capacity(), first);
                History::More { room: entries.into(), count, extremes }
            }
        };
    }

    pub fn expires(&self) -> Option<Step> {
        if let History::Expiring(expiring) = &self.0 { Some(expiring.1) } else { None }
    }

    pub fn set_expiry(&mut self, step: Option<Step>) {
        if step != self.expires() {
            self.edit(step, |_| {});
        }
    }

    /// If this is false, no entry has a value from `low` to `high`.
    pub fn may_have_been(&self, low: Value, high: Value) -> bool {
        match self.0 {
            History::More { extremes: [lowest, highest], .. } => coarse(low) <= highest && lowest <= coarse(high),
            _ => true,
        }
    }

    pub fn insert(&mut self, at: usize, entry: Entry) {
        match &mut self.0 {
            History::More { room, count, extremes } if (*count as usize) < room.len() => {
                room.copy_within(at..*count as usize, at + 1);
                (room[at], *count, *extremes) = (entry, *count + 1, widened(*extremes, &entry));
            }
            History::Expiring(expiring) => insert_snugly(&mut expiring.0, at, entry),
            _ => self.edit(None, |entries| insert_snugly(entries, at, entry)),
        }
    }

    pub fn push(&mut self, entry: Entry) {
        self.insert(self.entries().len(), entry);
    }

    /// Lets entries be taken out of a history of two or more. One must stay.
    pub fn thin(&mut self, thin: impl FnOnce(&mut Vec<Entry>)) {
        if self.entries().len() > 1 {
            self.edit(self.expires(), |entries| {
                thin(entries);
                trim(entries);
            });
        }
    }
}
