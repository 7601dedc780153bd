//! One person's facts. A city's do not fit in the processor's cache, so a lookup touches as little memory as it can.

use crate::snug::{insert_snugly, trim};
use crate::{Cell, CharacterId, KindId};

pub(crate) type Tie = (KindId, CharacterId);

/// The personal facts of so many kinds are found by counting bits, and any others are filed as ties with nobody.
const WORDS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// A bit for each kind of which they have a personal fact, and for each word the number of bits before it.
    personal_kinds: [u64; WORDS],
    before: [u16; WORDS],
    personal: Vec<Cell>,
    /// A bit for each kind of which they have a tie, or for every 256th. Most lookups find nothing, and end here.
    tied_kinds: [u64; 4],
    /// Sorted, and kept apart from their cells so that a search touches little memory.
    outgoing: Vec<Tie>,
    tied: Vec<Cell>,
    pub incoming: Vec<Tie>,
    /// A bit for each kind of which some fact of theirs is forgotten. They are still among its holders.
    once_held: Vec<u64>,
}

#[inline]
fn is_personal((kind, second): Tie) -> bool {
    second == CharacterId::NOBODY && kind.index() < 64 * WORDS
}

pub(crate) fn people_of_kind(ties: &[Tie], kind: KindId) -> &[Tie] {
    let rest = &ties[ties.partition_point(|tie| tie.0 < kind)..];
    &rest[..rest.partition_point(|tie| *tie < (kind, CharacterId::FROM_ANYONE))]
}

/// In order.
fn kinds_in(words: impl AsRef<[u64]>) -> impl Iterator<Item = KindId> {
    (0..words.as_ref().len())
        .flat_map(move |at| crate::set_bits(words.as_ref()[at]).map(move |bit| KindId((64 * at + bit) as u32)))
}

impl Row {
    /// The place of a personal fact, or where it would go.
    #[inline]
    fn find_personal(&self, kind: KindId) -> Result<usize, usize> {
        let (word, bit) = (kind.index() / 64 % WORDS, 1 << (kind.0 % 64));
        let at = usize::from(self.before[word]) + (self.personal_kinds[word] & (bit - 1)).count_ones() as usize;
        if self.personal_kinds[word] & bit == 0 { Err(at) } else { Ok(at) }
    }

    #[inline]
    fn find_tie(&self, (kind, second): Tie) -> Result<usize, usize> {
        // One comparison of packed keys compiles without branches, where a comparison of tuples does not.
        let pack = |kind: KindId, second: CharacterId| u64::from(kind.0) << 32 | u64::from(second.0);
        self.outgoing.binary_search_by_key(&pack(kind, second), |tie| pack(tie.0, tie.1))
    }

    #[inline]
    fn may_have_tie(&self, kind: KindId) -> bool {
        self.tied_kinds[kind.index() / 64 % 4] >> (kind.0 % 64) & 1 == 1
    }

    fn note_tie(&mut self, kind: KindId) {
        self.tied_kinds[kind.index() / 64 % 4] |= 1 << (kind.0 % 64);
    }

    /// Sets the bit of a personal fact if it is clear, and clears it if it is set.
    fn flip_personal(&mut self, kind: KindId) {
        self.personal_kinds[kind.index() / 64] ^= 1 << (kind.0 % 64);
        for word in kind.index() / 64 + 1..WORDS {
            self.before[word] = self.before[word - 1] + self.personal_kinds[word - 1].count_ones() as u16;
        }
    }

    #[inline(always)]
    pub fn cell(&self, tie: Tie) -> Option<&Cell> {
        if is_personal(tie) {
            self.personal.get(self.find_personal(tie.0).ok()?)
        } else if self.may_have_tie(tie.0) {
            self.tied.get(self.find_tie(tie).ok()?)
        } else {
            None
        }
    }

    #[inline]
    pub fn cell_mut(&mut self, tie: Tie) -> Option<&mut Cell> {
        match is_personal(tie) {
            true => self.find_personal(tie.0).ok().map(|at| &mut self.personal[at]),
            false => self.find_tie(tie).ok().map(|at| &mut self.tied[at]),
        }
    }

    /// Says whether it was added, as it is unless there is one already.
    pub fn insert(&mut self, tie: Tie, cell: Cell) -> bool {
        if is_personal(tie) {
            let Err(at) = self.find_personal(tie.0) else { return false };
            insert_snugly(&mut self.personal, at, cell);
            self.flip_personal(tie.0);
        } else {
            let Err(at) = self.find_tie(tie) else { return false };
            insert_snugly(&mut self.outgoing, at, tie);
            insert_snugly(&mut self.tied, at, cell);
            self.note_tie(tie.0);
        }
        true
    }

    /// Makes room for as many facts as another row has.
    pub fn reserve(&mut self, [personal, tied]: [usize; 2]) {
        self.personal.reserve_exact(personal);
        self.outgoing.reserve_exact(tied);
        self.tied.reserve_exact(tied);
    }

    pub fn sizes(&self) -> [usize; 2] {
        [self.personal.len(), self.tied.len()]
    }

    pub fn trim(&mut self) {
        trim(&mut self.personal);
        trim(&mut self.tied);
        trim(&mut self.outgoing);
        trim(&mut self.incoming);
    }

    #[inline]
    pub fn ties_of(&self, kind: KindId) -> &[Tie] {
        if self.may_have_tie(kind) { people_of_kind(&self.outgoing, kind) } else { &[] }
    }

    /// In order. It leaves out nearly all of those that are with nobody.
    pub fn outgoing(&self) -> &[Tie] {
        &self.outgoing
    }

    /// Whether they have a fact of a kind, or have had.
    pub fn is_holder(&self, kind: KindId) -> bool {
        let has_tie = || self.outgoing.binary_search_by_key(&kind, |tie| tie.0).is_ok();
        self.cell((kind, CharacterId::NOBODY)).is_some()
            || self.once_held.get(kind.index() / 64).is_some_and(|word| word >> (kind.0 % 64) & 1 == 1)
            || (self.may_have_tie(kind) && has_tie())
    }

    /// The kinds of which they are a holder, each once.
    pub fn kinds(&self) -> Vec<KindId> {
        let mut kinds = Vec::from_iter(self.iter().map(|(tie, _)| tie.0).chain(kinds_in(&self.once_held[..])));
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    fn personal_ties(&self) -> impl Iterator<Item = Tie> + use<> {
        kinds_in(self.personal_kinds).map(|kind| (kind, CharacterId::NOBODY))
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = (Tie, &Cell)> {
        let mut personal = self.personal_ties().zip(&self.personal).peekable();
        let mut tied = self.outgoing.iter().copied().zip(&self.tied).peekable();
        std::iter::from_fn(move || {
            personal.next_if(|(own, _)| tied.peek().is_none_or(|(other, _)| own < other)).or_else(|| tied.next())
        })
    }

    /// Forgets one that is with someone.
    pub fn remove(&mut self, tie: Tie) {
        if let Ok(at) = self.find_tie(tie) {
            self.outgoing.remove(at);
            self.tied.remove(at);
            self.note_once_held(&[tie]);
        }
    }

    /// Forgets those that are not kept, and gives them.
    pub fn retain(&mut self, mut keeps: impl FnMut(Tie, &mut Cell) -> bool) -> Vec<Tie> {
        let mut dropped = Vec::new();
        let mut sift = |cells: &mut Vec<Cell>, ties: &mut dyn Iterator<Item = Tie>| {
            cells.retain_mut(|cell| {
                let gone = ties.next().filter(|&tie| !keeps(tie, cell));
                dropped.extend(gone);
                gone.is_none()
            });
        };
        let mut personal_ties = self.personal_ties();
        sift(&mut self.personal, &mut personal_ties);
        sift(&mut self.tied, &mut self.outgoing.iter().copied());
        if dropped.is_empty() {
            return dropped;
        }
        let (personal, tied) = dropped.split_at(dropped.partition_point(|&tie| is_personal(tie)));
        for &(kind, _) in personal {
            self.flip_personal(kind);
        }
        self.outgoing.retain(|tie| tied.binary_search(tie).is_err());
        self.tied_kinds = Default::default();
        for at in 0..self.outgoing.len() {
            self.note_tie(self.outgoing[at].0);
        }
        self.trim();
        self.note_once_held(&dropped);
        dropped
    }

    fn note_once_held(&mut self, ties: &[Tie]) {
        for &(kind, _) in ties {
            let words = self.once_held.len().max(kind.index() / 64 + 1);
            self.once_held.reserve_exact(words - self.once_held.len());
            self.once_held.resize(words, 0);
            self.once_held[kind.index() / 64] |= 1 << (kind.0 % 64);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::{Cause, Entry, EventId, Stream, Value};

    #[test]
    fn it_behaves_as_an_ordered_map_and_knows_what_it_has_ever_held() {
        let (mut row, mut map, mut ever) = (Row::default(), BTreeMap::new(), BTreeSet::new());
        for step in 0..3000 {
            let draw = Stream::new(1, "row").with(step as u64);
            let second = [CharacterId::NOBODY, CharacterId::FROM_ANYONE, CharacterId(3)][draw.with(1).below(3)];
            let tie = (KindId(9 * draw.below(80) as u32), second);
            assert_eq!(row.is_holder(tie.0), ever.contains(&tie.0));
            assert_eq!(row.cell(tie).map(|cell| cell.entries()[0].step), map.get(&tie).copied());
            let entry = Entry { step, value: Value::TRUE, cause: Cause::Event(EventId(1)), fade: None };
            assert_eq!(row.insert(tie, Cell::new(entry)), !map.contains_key(&tie));
            map.entry(tie).or_insert(step);
            ever.insert(tie.0);
            if step % 50 == 0 {
                row.retain(|_, cell| cell.entries()[0].step % 3 > 0);
                map.retain(|_, step| *step % 3 > 0);
            }
            assert!(row.iter().map(|(tie, cell)| (tie, cell.entries()[0].step)).eq(map.clone()));
        }
    }
}
