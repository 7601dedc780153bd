//! Shortest paths. Everyone who goes to a drawn place follows one table of distances to it. Any other path is found by A*,
//! and so is every path where there has been building, so that a new wall costs no new tables.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::terrain::{Cell, Place, Terrain};

const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
/// The cells that a search within one place tends to try.
const USUAL_SEARCH: usize = 56;
/// A map whose tables could come to more cells than this has none.
const TABLED_CELLS: usize = 32 << 20;

fn length(from: Cell, to: Cell) -> u32 {
    let (across, down) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    DIAGONAL * across.min(down) + STRAIGHT * across.abs_diff(down)
}

impl Terrain {
    /// The cells from one to another, the last first and without the start. `None` if the search tries `most` in vain.
    pub fn path(&self, from: Cell, to: Cell, most: usize) -> Option<Vec<Cell>> {
        let mut approach = self.place_at(to).and_then(|place| self.approach(from, place)).unwrap_or_default();
        let mut path = self.search(approach.last().copied().unwrap_or(from), to, most)?;
        approach.reverse();
        path.append(&mut approach);
        Some(path)
    }

    /// The cells up to a place's edge, if it is in the same copy of the map and can be reached within that.
    fn approach(&self, from: Cell, place: Place) -> Option<Vec<Cell>> {
        let (copy, patch) = self.added(place).is_none().then(|| self.split(place))?;
        if self.rebuilt(copy).is_some() {
            return None;
        }
        self.locate(from).filter(|own| own.0 == copy && self.tiles.len() * self.patches.len() <= TABLED_CELLS)?;
        let table = self.distances[patch].get_or_init(|| self.distances_to(copy, patch));
        let distance = |cell| self.locate(cell).filter(|own| own.0 == copy).map_or(u32::MAX, |own| table[own.1]);
        let (mut cells, mut here) = (Vec::new(), Some(from).filter(|&from| distance(from) < u32::MAX)?);
        while let left @ 1.. = distance(here) {
            here = self.steps_from(here).find(|&next| distance(next).saturating_add(length(here, next)) == left)?;
            cells.push(here);
        }
        Some(cells)
    }

    /// The table is the same for every copy that is as it was drawn.
    fn distances_to(&self, copy: u32, patch: usize) -> Vec<u32> {
        let mut table = vec![u32::MAX; self.tiles.len()];
        let mut open: BinaryHeap<_> = self.patches[patch].iter().map(|&number| Reverse((0, number))).collect();
        self.patches[patch].iter().for_each(|&number| table[number as usize] = 0);
        while let Some(Reverse((distance, number))) = open.pop() {
            let here = self.cell(copy, number);
            for next in self.steps_from(here) {
                let further = distance + length(here, next);
                if let Some((_, number)) = self.locate(next).filter(|&(within, _)| within == copy)
                    && further < table[number]
                {
                    table[number] = further;
                    open.push(Reverse((further, number as u32)));
                }
            }
        }
        table
    }

    fn search(&self, from: Cell, to: Cell, most: usize) -> Option<Vec<Cell>> {
        if from == to {
            return (most > 0 && self.is_open(to)).then(Vec::new);
        }
        let (mut best, mut open) = (
            FxHashMap::with_capacity_and_hasher(USUAL_SEARCH, Default::default()),
            BinaryHeap::with_capacity(USUAL_SEARCH),
        );
        best.insert(from, (0, from));
        // Of cells that promise the same, the one furthest along comes first.
        open.push((Reverse(length(from, to)), 0, from));
        while let Some((_, so_far, here)) = open.pop().filter(|_| best.len() <= most && self.is_open(to)) {
            if here == to {
                return Some(
                    std::iter::successors(Some(to), |cell| Some(best[cell].1))
                        .take_while(|&cell| cell != from)
                        .collect(),
                );
            }
            for next in self.steps_from(here) {
                let further = so_far + length(here, next);
                if best.get(&next).is_none_or(|known| further < known.0) {
                    best.insert(next, (further, here));
                    open.push((Reverse(further + length(next, to)), further, next));
                }
            }
        }
        None
    }
}
