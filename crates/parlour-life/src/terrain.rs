//! A map and its copies, which lie side by side in rows. Only one copy is stored, and any that is built on.

use std::sync::{Arc, OnceLock};

use parlour_model::{Map, Tile};

use crate::building::Works;

/// A column and a row.
pub type Cell = (i32, i32);

const AROUND: [Cell; 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// One patch in one copy of the map or, after all those, a place that was added in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub u32);

/// A copy shares all that was drawn.
#[derive(Clone, Debug)]
pub struct Terrain {
    width: i32,
    height: i32,
    copies: i32,
    columns: i32,
    pub(crate) tiles: Arc<[Tile]>,
    pub(crate) patches: Arc<[Vec<u32>]>,
    /// By patch: its kind of place, and the patch that it lies within.
    kinds: Arc<[usize]>,
    within: Arc<[Option<usize>]>,
    /// By cell: one more than the number of its patch, or 0.
    patch_of: Arc<[u32]>,
    /// By cell as it is drawn: a bit for each of [`AROUND`] that can be stepped to. Those at an edge have none worked out.
    exits: Arc<[Option<u8>]>,
    /// By patch: how far each cell is from it. It is worked out when first walked to, and shared by every copy.
    pub(crate) distances: Arc<[OnceLock<Vec<u32>>]>,
    pub(crate) works: Works,
    is_hosts: bool,
}

/// No cells at all, for a world of turns.
impl Default for Terrain {
    fn default() -> Self {
        let (tiles, patches, kinds, within, patch_of, exits, distances, works) = Default::default();
        let (width, height, copies, columns, is_hosts) = (0, 1, 0, 1, false);
        Self {
            width,
            height,
            copies,
            columns,
            tiles,
            patches,
            kinds,
            within,
            patch_of,
            exits,
            distances,
            works,
            is_hosts,
        }
    }
}

impl Terrain {
    /// `kinds` go by patch.
    pub fn new(map: &Map, kinds: &[usize], copies: u32) -> Self {
        let mut patch_of = vec![0; map.tiles.len()];
        for (patch, number) in map.patches.iter().zip(1..) {
            for &cell in &patch.cells {
                patch_of[cell as usize] = number;
            }
        }
        let this = Self {
            width: map.width as i32,
            height: (map.tiles.len() / map.width as usize) as i32,
            copies: copies as i32,
            columns: (copies - 1).isqrt() as i32 + 1,
            tiles: map.tiles.as_slice().into(),
            patches: map.patches.iter().map(|patch| patch.cells.clone()).collect(),
            kinds: kinds.into(),
            distances: map.patches.iter().map(|_| OnceLock::new()).collect(),
            within: map.patches.iter().map(|patch| patch.within).collect(),
            patch_of: patch_of.into(),
            ..Self::default()
        };
        let exits = (0..this.tiles.len() as u32).map(|number| {
            let (x, y) = this.cell(0, number);
            ((1..this.width - 1).contains(&x) && (1..this.height - 1).contains(&y)).then(|| this.exits_by_tiles((x, y)))
        });
        Self { exits: exits.collect(), ..this }
    }

    /// The host's space has no cells and no walls, and only the places that are added to it.
    pub fn of_host() -> Self {
        Self { is_hosts: true, ..Self::default() }
    }

    #[inline]
    pub fn is_hosts(&self) -> bool {
        self.is_hosts
    }

    /// Its width and its height, with all its copies.
    pub fn size(&self) -> Cell {
        (self.width * self.columns, self.height * ((self.copies - 1) / self.columns + 1))
    }

    pub fn copies(&self) -> u32 {
        self.copies as u32
    }

    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + use<> {
        (0..self.drawn_places() + self.works.places.len() as u32).map(Place)
    }

    pub(crate) fn drawn_places(&self) -> u32 {
        self.copies() * self.patches.len() as u32
    }

    /// A place's kind, as its number among the model's.
    #[inline]
    pub fn kind_of(&self, place: Place) -> usize {
        self.added(place).map_or_else(|| self.kinds[self.split(place).1], |added| added.kind)
    }

    /// The places of a kind that are drawn in one copy.
    pub fn drawn_of(&self, copy: u32, kind: usize) -> impl Iterator<Item = Place> + Clone {
        (0..self.kinds.len()).filter(move |&patch| self.kinds[patch] == kind).map(move |patch| self.place(copy, patch))
    }

    /// Every place of a kind.
    pub fn places_of(&self, kind: usize) -> Vec<Place> {
        let mut places = Vec::new();
        for first in self.drawn_of(0, kind) {
            places.extend((0..self.copies()).map(|copy| self.place(copy, first.0 as usize)));
        }
        places.extend(self.added_places().filter(|(_, added)| added.kind == kind).map(|(place, _)| place));
        places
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
        self.locate(cell).map_or(Tile::Wall, |(copy, number)| self.rebuilt(copy).unwrap_or(&self.tiles)[number])
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.tile(cell) == Tile::Ground
    }

    /// Whether one can go straight from a cell to one beside it. Nobody cuts a corner.
    #[inline]
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        let way = AROUND.iter().position(|&(x, y)| (from.0 + x, from.1 + y) == to);
        way.is_some_and(|way| self.exits(from) >> way & 1 == 1)
    }

    #[inline]
    pub fn steps_from(&self, from: Cell) -> impl Iterator<Item = Cell> + use<> {
        parlour_core::set_bits(self.exits(from).into()).map(move |way| (from.0 + AROUND[way].0, from.1 + AROUND[way].1))
    }

    #[inline]
    fn exits(&self, from: Cell) -> u8 {
        let drawn = self.locate(from).filter(|&(copy, _)| self.rebuilt(copy).is_none());
        drawn.and_then(|(_, number)| self.exits[number]).unwrap_or_else(|| self.exits_by_tiles(from))
    }

    fn exits_by_tiles(&self, (x, y): Cell) -> u8 {
        let mut exits = 0;
        for (way, (across, down)) in AROUND.into_iter().enumerate() {
            let has_clear_corners =
                across * down == 0 || (self.is_open((x + across, y)) && self.is_open((x, y + down)));
            exits |= u8::from(has_clear_corners && self.is_open((x + across, y + down))) << way;
        }
        exits
    }

    pub fn place(&self, copy: u32, patch: usize) -> Place {
        Place(copy * self.patches.len() as u32 + patch as u32)
    }

    /// The copy of the map that a place is in, or begins in.
    pub fn copy_of(&self, place: Place) -> u32 {
        self.cells_of(place).next().and_then(|cell| self.locate(cell)).map_or(0, |(copy, _)| copy)
    }

    /// A drawn place's copy, and its patch.
    pub(crate) fn split(&self, Place(place): Place) -> (u32, usize) {
        (place / self.patches.len() as u32, place as usize % self.patches.len())
    }

    pub fn place_at(&self, cell: Cell) -> Option<Place> {
        let (copy, number) = self.locate(cell)?;
        match self.patch_of[number].checked_sub(1) {
            Some(patch) => Some(self.place(copy, patch as usize)),
            None => self.works.place_at.get(&cell).copied(),
        }
    }

    pub fn place_round(&self, place: Place) -> Option<Place> {
        let (copy, patch) = self.added(place).is_none().then(|| self.split(place))?;
        Some(self.place(copy, self.within[patch]?))
    }

    /// A place, and then each that lies round it.
    pub fn outward_from(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&inner| self.place_round(inner))
    }

    pub fn cells_of(&self, place: Place) -> impl ExactSizeIterator<Item = Cell> + Clone {
        (0..self.cell_count(place)).map(move |at| self.nth_cell(place, at))
    }

    fn cell_count(&self, place: Place) -> usize {
        self.added(place).map_or_else(|| self.patches[self.split(place).1].len(), |added| added.cells.len())
    }

    fn nth_cell(&self, place: Place, at: usize) -> Cell {
        if let Some(added) = self.added(place) {
            return added.cells[at];
        }
        let (copy, patch) = self.split(place);
        self.cell(copy, self.patches[patch][at])
    }

    /// One of a copy's open cells, by any number.
    pub fn open_cell(&self, copy: u32, number: u64) -> Cell {
        let (count, first) = (self.tiles.len(), (number % self.tiles.len() as u64) as usize);
        let found = (first..count).chain(0..first).find(|&at| self.is_open(self.cell(copy, at as u32)));
        self.cell(copy, found.unwrap_or(first) as u32)
    }

    /// One of a place's cells, by any number. It is open ground, unless the whole place is built over.
    pub fn spot(&self, place: Place, number: u64) -> Cell {
        let count = self.cell_count(place);
        let first = (number % count as u64) as usize;
        let mut cells = (first..count).chain(0..first).map(|at| self.nth_cell(place, at));
        cells.find(|&cell| self.is_open(cell)).unwrap_or_else(|| self.nth_cell(place, first))
    }
}
