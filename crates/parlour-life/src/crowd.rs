//! Who is where: a count for each cell, and a list for each square of cells.

use parlour_core::CharacterId;

use crate::terrain::{Cell, Terrain};

const SQUARE: i32 = 8;

#[derive(Clone, Debug, Default)]
pub struct Crowd {
    width: i32,
    /// By cell: how many people, and how many of those are bulky.
    counts: Vec<[u16; 2]>,
    squares_across: i32,
    squares: Vec<Vec<CharacterId>>,
}

/// What a walker can do about the next cell of their path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Step(Cell),
    Blocked { by_bulk: bool },
}

impl Crowd {
    pub fn new((width, height): Cell) -> Self {
        let (across, down) = (width / SQUARE + 1, height / SQUARE + 1);
        Self {
            width,
            counts: vec![[0; 2]; (width * height) as usize],
            squares_across: across,
            squares: vec![Vec::new(); (across * down) as usize],
        }
    }

    fn square(&self, (x, y): Cell) -> usize {
        (y / SQUARE * self.squares_across + x / SQUARE) as usize
    }

    fn count(&self, (x, y): Cell) -> [u16; 2] {
        self.counts[(y * self.width + x) as usize]
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.count(cell)[0] == 0
    }

    /// Moves someone. With no `from` they appear, and with no `to` they are gone.
    pub fn shift(&mut self, person: CharacterId, bulky: bool, from: Option<Cell>, to: Option<Cell>) {
        for ((x, y), sign) in from.map(|cell| (cell, -1)).into_iter().chain(to.map(|cell| (cell, 1))) {
            let count = &mut self.counts[(y * self.width + x) as usize];
            *count = [count[0].wrapping_add_signed(sign), count[1].wrapping_add_signed(sign * i16::from(bulky))];
        }
        let [from, to] = [from, to].map(|cell| cell.map(|cell| self.square(cell)));
        if from != to {
            from.into_iter().for_each(|square| self.squares[square].retain(|own| *own != person));
            to.into_iter().for_each(|square| self.squares[square].push(person));
        }
    }

    /// Everyone within some cells of one, and some who are a little further, in no order that means anything.
    pub fn around(&self, (x, y): Cell, reach: u32) -> impl Iterator<Item = CharacterId> {
        let (reach, down) = (reach.min(1 << 24) as i32, self.squares.len() as i32 / self.squares_across);
        let span = move |middle: i32, count: i32| {
            (middle - reach).max(0) / SQUARE..=((middle + reach) / SQUARE).min(count - 1)
        };
        let row = move |row: i32| {
            span(x, self.squares_across).map(move |column| (row * self.squares_across + column) as usize)
        };
        span(y, down).flat_map(row).flat_map(|square| self.squares[square].iter().copied())
    }

    /// The next cell if it is free, or else a free one from which the cell after it is as near.
    pub fn footing(&self, terrain: &Terrain, here: Cell, next: Cell, after: Option<Cell>) -> Footing {
        if self.is_free(next) {
            return Footing::Step(next);
        }
        let round =
            |after| terrain.steps_from(here).find(|&aside| self.is_free(aside) && terrain.can_step(aside, after));
        after.and_then(round).map_or(Footing::Blocked { by_bulk: self.count(next)[1] > 0 }, Footing::Step)
    }
}
