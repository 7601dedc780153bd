//! What a host changes in play: walls that go up or come down, and new places.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::Area;
use parlour_model::Tile;
use rustc_hash::FxHashMap;

use crate::terrain::{Cell, Place, Terrain};

#[derive(Clone, Debug)]
pub struct AddedPlace {
    pub kind: usize,
    /// The host's. Each area has a place of every kind that has none.
    pub name: Option<Arc<str>>,
    /// It has cells on a map, and an area in the host's space.
    pub cells: Vec<Cell>,
    pub area: Option<Area>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Works {
    /// By copy: the cells that are not as they were drawn, and then all its tiles, if any is not.
    copies: Vec<(BTreeMap<Cell, Tile>, Vec<Tile>)>,
    pub places: Vec<AddedPlace>,
    pub place_at: FxHashMap<Cell, Place>,
    by_name: FxHashMap<Arc<str>, Place>,
}

impl Terrain {
    /// The tiles of a copy, unless it is as it was drawn.
    #[inline]
    pub(crate) fn rebuilt(&self, copy: u32) -> Option<&[Tile]> {
        self.works.copies.get(copy as usize).map(|(_, tiles)| tiles.as_slice()).filter(|tiles| !tiles.is_empty())
    }

    /// The cells that are not as they were drawn.
    pub fn changes(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.works.copies.iter().flat_map(|(changes, _)| changes).map(|(&cell, &tile)| (cell, tile))
    }

    pub fn is_as_drawn(&self) -> bool {
        self.works.copies.is_empty()
    }

    /// A cell that is off the map stays as it is.
    pub fn build(&mut self, cell: Cell, tile: Tile) {
        let Some((copy, number)) = self.locate(cell) else { return };
        let copies = &mut self.works.copies;
        copies.resize_with(copies.len().max(copy as usize + 1), Default::default);
        let (changes, tiles) = &mut copies[copy as usize];
        if tiles.is_empty() {
            *tiles = self.tiles.to_vec();
        }
        tiles[number] = tile;
        changes.insert(cell, tile);
        if tile == self.tiles[number] {
            changes.remove(&cell);
        }
        // Paths must follow from what stands now, and not from how it came to, since that is all that a save has.
        if changes.is_empty() {
            *tiles = Vec::new();
        }
        while copies.pop_if(|(changes, _)| changes.is_empty()).is_some() {}
    }

    /// The open cell that is nearest to one, if there is any within some cells.
    pub fn open_near(&self, (x, y): Cell, furthest: i32) -> Option<Cell> {
        (0..=furthest).find_map(|reach| {
            let square = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| (across, down)));
            let open = square.filter(|&(across, down)| self.is_open((x + across, y + down)));
            open.min_by_key(|&(across, down)| across * across + down * down)
                .map(|(across, down)| (x + across, y + down))
        })
    }

    /// Its name must be new, and its cells no other place's.
    pub fn add_place(&mut self, added: AddedPlace) -> Place {
        let place = Place(self.places().len() as u32);
        self.works.place_at.extend(added.cells.iter().map(|&cell| (cell, place)));
        self.works.by_name.extend(added.name.clone().map(|name| (name, place)));
        self.works.places.push(added);
        place
    }

    /// `None` for a place that was drawn.
    #[inline]
    pub fn added(&self, place: Place) -> Option<&AddedPlace> {
        self.works.places.get(place.0.checked_sub(self.drawn_places())? as usize)
    }

    pub fn added_places(&self) -> impl ExactSizeIterator<Item = (Place, &AddedPlace)> + Clone {
        self.works.places.iter().enumerate().map(|(at, added)| (Place(self.drawn_places() + at as u32), added))
    }

    pub fn place_named(&self, name: &str) -> Option<Place> {
        self.works.by_name.get(name).copied()
    }
}
