//! A few facts as one person has them, indexed as the store's are.

use std::ops::Range;

use crate::row::{Tie, people_of_kind};
use crate::snug::{insert_snugly, trim};
use crate::{Cell, CharacterId, Entry, Key, KindId};

/// Ties in order of the person whom each is from, in two lists so that one person's are a slice.
#[derive(Clone, Debug, Default)]
struct Ties {
    owners: Vec<CharacterId>,
    ties: Vec<Tie>,
}

impl Ties {
    fn of(sorted: impl Iterator<Item = (CharacterId, Tie)>) -> Self {
        let (owners, ties) = sorted.unzip();
        Self { owners, ties }
    }

    fn span(&self, owner: CharacterId) -> Range<usize> {
        self.owners.partition_point(|&own| own < owner)..self.owners.partition_point(|&own| own <= owner)
    }

    fn find(&self, owner: CharacterId, tie: Tie) -> Result<usize, usize> {
        let span = self.span(owner);
        self.ties[span.clone()].binary_search(&tie).map(|at| span.start + at).map_err(|at| span.start + at)
    }

    fn insert(&mut self, owner: CharacterId, tie: Tie) {
        if let Err(at) = self.find(owner, tie) {
            insert_snugly(&mut self.owners, at, owner);
            insert_snugly(&mut self.ties, at, tie);
        }
    }

    fn remove(&mut self, owner: CharacterId, tie: Tie) {
        if let Ok(at) = self.find(owner, tie) {
            self.owners.remove(at);
            self.ties.remove(at);
            trim(&mut self.owners);
            trim(&mut self.ties);
        }
    }
}

/// It depends only on which entries it holds, and not on the order in which they came.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    outgoing: Ties,
    cells: Vec<Cell>,
    incoming: Ties,
    /// Someone is listed once for each of their cells of that kind.
    holdings: Vec<Tie>,
    holders: Vec<Tie>,
}

fn order(entry: &Entry) -> impl Ord + use<> {
    (entry.step, entry.cause.event(), entry.value)
}

impl Picture {
    /// The same as filing each in turn.
    pub fn of(mut filings: Vec<(Key, Entry)>) -> Self {
        filings.sort_unstable_by_key(|(key, entry)| (key.first, key.kind, key.second, order(entry)));
        let (mut keys, mut cells) = (Vec::with_capacity(filings.len()), Vec::with_capacity(filings.len()));
        for same in filings.chunk_by(|a, b| a.0 == b.0) {
            let mut cell = Cell::new(same[0].1);
            same[1..].iter().for_each(|own| cell.push(own.1));
            keys.push(same[0].0);
            cells.push(cell);
        }
        let mut incoming: Vec<_> =
            keys.iter().filter(|key| key.second.is_named()).map(|key| (key.second, (key.kind, key.first))).collect();
        incoming.sort_unstable();
        let mut holdings: Vec<_> = keys.iter().map(|key| (key.kind, key.first)).collect();
        holdings.sort_unstable();
        let mut holders = holdings.clone();
        holders.dedup();
        let outgoing = Ties::of(keys.iter().map(|key| (key.first, (key.kind, key.second))));
        Self { outgoing, cells, incoming: Ties::of(incoming.into_iter()), holdings, holders }
    }

    pub fn file(&mut self, key: Key, entry: Entry) {
        match self.outgoing.find(key.first, (key.kind, key.second)) {
            Ok(at) => {
                let cell = &mut self.cells[at];
                cell.insert(cell.entries().partition_point(|own| order(own) <= order(&entry)), entry);
            }
            Err(at) => {
                self.outgoing.insert(key.first, (key.kind, key.second));
                insert_snugly(&mut self.cells, at, Cell::new(entry));
                key.second.is_named().then(|| self.incoming.insert(key.second, (key.kind, key.first)));
                let holder = (key.kind, key.first);
                let place = self.holdings.partition_point(|own| *own < holder);
                insert_snugly(&mut self.holdings, place, holder);
                self.holders
                    .binary_search(&holder)
                    .err()
                    .into_iter()
                    .for_each(|at| insert_snugly(&mut self.holders, at, holder));
            }
        }
    }

    pub fn unfile(&mut self, key: Key, entry: Entry) {
        let Ok(at) = self.outgoing.find(key.first, (key.kind, key.second)) else { return };
        let is_last = self.cells[at].entries() == [entry];
        self.cells[at].thin(|entries| _ = entries.iter().position(|own| *own == entry).map(|at| entries.remove(at)));
        if is_last {
            self.cells.remove(at);
            trim(&mut self.cells);
            self.outgoing.remove(key.first, (key.kind, key.second));
            self.incoming.remove(key.second, (key.kind, key.first));
            let holder = (key.kind, key.first);
            self.holdings.binary_search(&holder).ok().map(|at| self.holdings.remove(at));
            if self.holdings.binary_search(&holder).is_err() {
                self.holders.retain(|own| *own != holder);
            }
        }
    }

    pub fn cell(&self, key: Key) -> Option<&Cell> {
        self.outgoing.find(key.first, (key.kind, key.second)).ok().map(|at| &self.cells[at])
    }

    pub(crate) fn ties_from(&self, kind: KindId, first: CharacterId) -> &[Tie] {
        people_of_kind(&self.outgoing.ties[self.outgoing.span(first)], kind)
    }

    pub(crate) fn ties_to(&self, kind: KindId, second: CharacterId) -> &[Tie] {
        people_of_kind(&self.incoming.ties[self.incoming.span(second)], kind)
    }

    pub(crate) fn holders(&self, kind: KindId) -> &[Tie] {
        people_of_kind(&self.holders, kind)
    }
}
