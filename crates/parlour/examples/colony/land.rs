//! The game's own map, which Parlour never sees.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub type Cell = (i32, i32);

/// The map reaches so far from the fire, each way.
const EDGE: i32 = 12;

#[derive(Default)]
pub struct Land {
    walls: BTreeSet<Cell>,
    /// The middle of each hut.
    huts: Vec<Cell>,
}

impl Land {
    /// Walls in three cells by three, with a door to the south.
    pub fn build_hut(&mut self, (x, y): Cell) {
        for along in -2..=2 {
            self.walls.extend([(x + along, y - 2), (x + along, y + 2), (x - 2, y + along), (x + 2, y + along)]);
        }
        self.walls.remove(&(x, y + 2));
        self.huts.push((x, y));
    }

    /// Out of doors is room 0.
    pub fn room_at(&self, (x, y): Cell) -> u32 {
        let hut = self.huts.iter().position(|&(across, down)| (x - across).abs() <= 1 && (y - down).abs() <= 1);
        hut.map_or(0, |at| at as u32 + 1)
    }

    /// The next cell on a shortest way, if there is a way.
    pub fn step_toward(&self, from: Cell, to: Cell) -> Option<Cell> {
        let (mut next, mut open) = (BTreeMap::from([(to, to)]), VecDeque::from([to]));
        while let Some(cell @ (x, y)) = open.pop_front().filter(|_| !next.contains_key(&from)) {
            for beside in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if beside.0.abs().max(beside.1.abs()) <= EDGE
                    && !self.walls.contains(&beside)
                    && !next.contains_key(&beside)
                {
                    next.insert(beside, cell);
                    open.push_back(beside);
                }
            }
        }
        next.get(&from).copied()
    }
}
