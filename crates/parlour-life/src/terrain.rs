//! A map and its copies, which lie side by side in rows. Only one copy is stored.

use std::sync::OnceLock;

use parlour_model::{Map, Tile};

/// A column and a row.
pub type Cell = (i32, i32);

const AROUND: [Cell; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// One patch, in one copy of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub u32);

#[derive(Debug)]
pub struct Terrain {
    width: i32,
    height: i32,
    copies: i32,
    columns: i32,
    pub(crate) tiles: Vec<Tile>,
    pub(crate) patches: Vec<Vec<u32>>,
    /// By patch: the one that it lies within.
    within: Vec<Option<usize>>,
    /// By cell: one more than the number of its patch, or 0.
    patch_of: Vec<u32>,
    /// By patch: how far each cell is from it. It is worked out when first walked to, and shared by every copy.
    pub(crate) distances: Vec<OnceLock<Vec<u32>>>,
}

/// No cells at all, for a world of turns.
impl Default for Terrain {
    fn default() -> Self {
        let (tiles, patches, within, patch_of, distances) = Default::default();
        Self { width: 0, height: 1, copies: 0, columns: 1, tiles, patches, within, patch_of, distances }
    }
}

impl Terrain {
    pub fn new(map: &Map, copies: u32) -> Self {
        let mut patch_of = vec![0; map.tiles.len()];
        for (patch, number) in map.patches.iter().zip(1..) {
            patch.cells.iter().for_each(|&cell| patch_of[cell as usize] = number);
        }
        Self {
            width: map.width as i32,
            height: (map.tiles.len() / map.width as usize) as i32,
            copies: copies as i32,
            columns: (copies - 1).isqrt() as i32 + 1,
            tiles: map.tiles.clone(),
            patches: map.patches.iter().map(|patch| patch.cells.clone()).collect(),
            distances: map.patches.iter().map(|_| OnceLock::new()).collect(),
            within: map.patches.iter().map(|patch| patch.within).collect(),
            patch_of,
        }
    }

    /// Its width and its height, with all its copies.
    pub fn size(&self) -> Cell {
        (self.width * self.columns, self.height * ((self.copies - 1) / self.columns + 1))
    }

    pub fn copies(&self) -> u32 {
        self.copies as u32
    }

    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + use<> {
        (0..self.copies() * self.patches.len() as u32).map(Place)
    }

    /// The copy that a cell is in, and its number within that.
    #[inline]
    pub fn locate(&self, (x, y): Cell) -> Option<(u32, usize)> {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            return Some((0, (y * self.width + x) as usize));
        }
        let copy = (y / self.height).checked_mul(self.columns)?.checked_add(x.checked_div(self.width)?)?;
        let is_inside = x >= 0 && y >= 0 && x < self.width * self.columns && (0..self.copies).contains(&copy);
        is_inside.then(|| (copy as u32, (y % self.height * self.width + x % self.width) as usize))
    }

    pub(crate) fn cell(&self, copy: u32, number: u32) -> Cell {
        let (copy, number) = (copy as i32, number as i32);
        (
            copy % self.columns * self.width + number % self.width,
            copy / self.columns * self.height + number / self.width,
        )
    }

    /// Past its edge, it is all wall.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.locate(cell).map_or(Tile::Wall, |(_, number)| self.tiles[number])
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Ground
    }

    /// Whether one can go straight from a cell to one beside it. Nobody cuts a corner.
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        let (across, down) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
        across.max(down) == 1
            && self.is_open(to)
            && (across + down == 1 || (self.is_open((to.0, from.1)) && self.is_open((from.0, to.1))))
    }

    pub fn steps_from(&self, from: Cell) -> impl Iterator<Item = Cell> {
        AROUND.into_iter().map(move |(x, y)| (from.0 + x, from.1 + y)).filter(move |&to| self.can_step(from, to))
    }

    pub fn place(&self, copy: u32, patch: usize) -> Place {
        Place(copy * self.patches.len() as u32 + patch as u32)
    }

    /// A place's copy, and its patch.
    pub fn split(&self, Place(place): Place) -> (u32, usize) {
        (place / self.patches.len() as u32, place as usize % self.patches.len())
    }

    pub fn place_at(&self, cell: Cell) -> Option<Place> {
        let (copy, number) = self.locate(cell)?;
        Some(self.place(copy, self.patch_of[number].checked_sub(1)? as usize))
    }

    pub fn place_round(&self, place: Place) -> Option<Place> {
        let (copy, patch) = self.split(place);
        Some(self.place(copy, self.within[patch]?))
    }

    /// A place, and then each that lies round it.
    pub fn outward_from(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&inner| self.place_round(inner))
    }

    pub fn cells_of(&self, place: Place) -> impl ExactSizeIterator<Item = Cell> + Clone {
        let (copy, patch) = self.split(place);
        self.patches[patch].iter().map(move |&number| self.cell(copy, number))
    }

    /// One of a copy's open cells, by any number.
    pub fn open_cell(&self, copy: u32, number: u64) -> Cell {
        let (count, first) = (self.tiles.len(), (number % self.tiles.len() as u64) as usize);
        let found = (first..count).chain(0..first).find(|&at| self.tiles[at] == Tile::Ground);
        self.cell(copy, found.unwrap_or(first) as u32)
    }

    /// One of a place's cells, by any number.
    pub fn spot(&self, place: Place, number: u64) -> Cell {
        let (copy, patch) = self.split(place);
        self.cell(copy, self.patches[patch][(number % self.patches[patch].len() as u64) as usize])
    }
}
