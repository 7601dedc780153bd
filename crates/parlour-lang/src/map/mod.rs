//! Maps: drawn in text, read from Tiled, or laid out for a world that has none.

mod sketch;
mod tiled;

use parlour_model::{Map, Patch, PlaceKind, Span, Tile};

pub(crate) use self::sketch::Sketch;
pub(crate) use self::tiled::{Meaning, Tiled, tiled_path};

/// The side of a room in a world with no map.
const ROOM: u32 = 5;

/// The cells that are joined to one by their sides, among those that are not yet `seen` and that `fit`. In order.
pub(crate) fn flood(start: u32, width: u32, seen: &mut [bool], fit: impl Fn(usize) -> bool) -> Vec<u32> {
    let (mut open, mut cells) = (vec![start], Vec::new());
    while let Some(cell) = open.pop() {
        if seen.get(cell as usize) == Some(&false) && fit(cell as usize) {
            seen[cell as usize] = true;
            cells.push(cell);
            open.extend(
                [
                    (cell % width > 0).then(|| cell - 1),
                    (cell % width + 1 < width).then_some(cell + 1),
                    cell.checked_sub(width),
                    Some(cell + width),
                ]
                .into_iter()
                .flatten(),
            );
        }
    }
    cells.sort_unstable();
    cells
}

/// The stretch of ground that has most of some places on it, or else the largest, in order. It is empty if there is no ground.
pub(crate) fn main_region<'a>(map: &Map, places: impl Iterator<Item = &'a Patch>) -> Vec<u32> {
    let mut is_place = vec![false; map.tiles.len()];
    for &cell in places.flat_map(|patch| &patch.cells) {
        is_place[cell as usize] = true;
    }
    // A place that is walled in by itself is no town.
    let merit = |region: &Vec<u32>| {
        let placed = region.iter().filter(|&&cell| is_place[cell as usize]).count();
        (if placed < region.len() { placed } else { 0 }, region.len())
    };
    let (mut seen, is_open) = (vec![false; map.tiles.len()], |cell: usize| map.tiles[cell] == Tile::Ground);
    let starts = (0..map.tiles.len() as u32).filter(|&cell| is_open(cell as usize));
    starts.map(|cell| flood(cell, map.width, &mut seen, is_open)).max_by_key(merit).unwrap_or_default()
}

/// One room for each kind of place, in a row above a corridor.
pub(crate) fn rooms(places: &[PlaceKind]) -> Map {
    let (width, height) = (places.len().max(1) as u32 * (ROOM + 1), ROOM + 4);
    let tile = |cell: u32| match (cell % width % (ROOM + 1), cell / width) {
        (ROOM, ..=ROOM) => Tile::Wall,
        (across, ROOM) if across != ROOM / 2 => Tile::Wall,
        _ => Tile::Ground,
    };
    let room = |(place, at): (&PlaceKind, u32)| Patch {
        kind: place.name.clone(),
        cells: (0..ROOM * ROOM).map(|cell| cell / ROOM * width + at * (ROOM + 1) + cell % ROOM).collect(),
        within: None,
        span: place.name.span,
    };
    Map {
        width,
        tiles: (0..width * height).map(tile).collect(),
        patches: places.iter().zip(0..).map(room).collect(),
        span: Span::NOWHERE,
        ..Map::default()
    }
}
