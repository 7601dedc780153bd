//! Maps saved by the Tiled editor, as XML or as JSON. `docs/tiled.md` has the rules.

mod element;
mod geometry;
mod legend;
mod picture;
mod places;
mod survey;
mod tiles;
mod tilesets;

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Life, Map, Patch, Problem, Severity, Tile, limits};

use self::element::Element;
use self::geometry::Grid;
use self::legend::Legend;
pub use self::picture::Picture;
use self::places::Claim;
use self::survey::{Figure, Mark, Survey};
use self::tilesets::Shelf;
use crate::Sources;
use crate::map::{Meaning, Tiled, flood};
use crate::paths::{self, Files, has_extension};

/// An infinite map keeps the editor's columns and rows if it begins within so many of their start.
const MARGIN: f64 = 256.0;

/// The tilesets and templates that a map or a template names.
pub(crate) fn files_named_in(name: &str, bytes: &[u8]) -> Vec<String> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    if has_extension(name, &["tmx", "tmj", "tx", "tj", "json"]) {
        let file = sources.add(name, bytes, &mut Vec::new());
        Element::parse(&sources.file(file).text, file).unwrap_or_default().paths(&mut found);
    }
    found.retain(|path| has_extension(path, &["tsx", "tsj", "tx", "tj", "json", "xml"]));
    BTreeSet::from_iter(found).into_iter().collect()
}

fn grid_of(root: &Element, [low, high]: [geometry::Point; 2]) -> Result<Grid, Problem> {
    let (origin, [width, height]) = match root.is_set("infinite") {
        true => {
            let origin = low.map(|edge| if (0.0..=MARGIN).contains(&edge) || edge == f64::MAX { 0.0 } else { edge });
            (origin, [0, 1].map(|axis| (high[axis] - origin[axis]).max(1.0)))
        }
        false => ([0.0; 2], root.pair("width", "height").map(f64::floor)),
    };
    if width.min(height).min(root.number("tilewidth")).min(root.number("tileheight")) < 1.0 {
        return Err(Problem::error(root.span, "this is not a Tiled map: it lacks a size, or a size of tile"));
    } else if width * height > limits::CELLS as f64 {
        return Err(Problem::error(root.span, format!("a map may have {} cells at most", limits::CELLS)));
    }
    Ok(Grid { origin, size: [width as u32, height as u32] })
}

/// Water never replaces a wall, and ground opens whatever is drawn below it.
fn draw(survey: &mut Survey, grid: Grid) -> Result<(Map, Vec<Claim>), Problem> {
    let (width, count) = (grid.size[0], (grid.size[0] * grid.size[1]) as usize);
    let (mut tiles, mut claims) = (vec![Tile::Ground; count], Vec::new());
    for Mark { meaning, warrant, figure, span } in std::mem::take(&mut survey.marks) {
        let mut cells = match &figure {
            Figure::Outline(outline) => survey.spend(outline.effort(grid), span).map(|()| outline.cells(grid))?,
            Figure::Tiles(middles) => middles.iter().filter_map(|middle| grid.cell(middle.map(f64::from))).collect(),
        };
        let kind = match meaning {
            Meaning::Place(kind) => kind,
            Meaning::Terrain(terrain) => {
                for cell in cells {
                    let tile = &mut tiles[cell as usize];
                    if terrain != Tile::Water || *tile != Tile::Wall {
                        *tile = terrain;
                    }
                }
                continue;
            }
        };
        let mut claim =
            |cells| claims.push(Claim { patch: Patch { kind: kind.clone(), cells, within: None, span }, warrant });
        if let Figure::Outline(_) = figure {
            claim(cells);
            continue;
        }
        // Each joined patch of tiles is a place, as each patch of a letter is.
        survey.spend(count as u64, span)?;
        cells.sort_unstable();
        let mut seen = vec![false; count];
        for &cell in &cells {
            if !seen[cell as usize] {
                claim(flood(cell, width, &mut seen, |next| cells.binary_search(&(next as u32)).is_ok()));
            }
        }
    }
    Ok((Map { width, tiles, ..Map::default() }, claims))
}

/// It draws on the `picture`, if there is one.
fn read(tiled: &Tiled, life: &Life, mut shelf: Shelf, picture: &mut Option<Picture>) -> Result<Map, Problem> {
    let (name, bytes) = paths::find(&tiled.path, shelf.files, shelf.sources)?;
    let file = shelf.sources.add(name, bytes, shelf.problems);
    let root = Element::parse(&shelf.sources.file(file).text, file)?;
    grid_of(&root, [[0.0; 2], [1.0; 2]])?;
    if let Some(other) = root.text("orientation").filter(|own| !["orthogonal", "isometric"].contains(own)) {
        let message = format!("this map is {other:.20}, and only an orthogonal or an isometric one has square cells");
        return Err(Problem::error(root.span, message));
    }
    let (tilesets, legend) = (shelf.tilesets(&root), Legend::new(&tiled.legend, &life.places));
    let Shelf { files, sources, problems, opened, templates } = shelf;
    let mut survey = Survey::new(
        &root,
        &tilesets,
        Shelf { files, sources, problems, opened, templates },
        legend,
        tiled.collision_shapes,
    );
    // Seen from above, an isometric map's tiles would be askew.
    survey.picture = picture.take().filter(|_| root.text("orientation") != Some("isometric"));
    survey.whole_map()?;
    let grid = grid_of(&root, survey.bounds)?;
    *picture = survey.picture.take().and_then(|picture| picture.framed(grid.origin, grid.size));
    let (map, claims) = draw(&mut survey, grid)?;
    let problems = survey.shelf.problems;
    survey.legend.report_unused(problems);
    if let Some(span) = survey.unheeded_shapes {
        let help = "under `map`, write `collision shapes are wall`, or `collision shapes are ground` to leave them so";
        problems.push(Problem::warning(span, "a tile here has collision shapes, which are in nobody's way").help(help));
    } else if map.tiles.iter().all(|&tile| tile == Tile::Ground) && tiled.legend.is_empty() {
        let help =
            "name the layers that block `walls` and `water`, or under `map` write a line such as `\"Trees\" is wall`";
        problems.push(Problem::warning(tiled.path.span, "nothing on this map is in anyone's way").help(help));
    }
    Ok(Map { patches: places::share_out(claims, &map, problems), ..map })
}

/// Fills in the map that a world has declared.
pub(crate) fn read_tiled(
    tiled: &Tiled,
    files: &Files,
    life: &mut Life,
    sources: &mut Sources,
    problems: &mut Vec<Problem>,
) {
    let shelf = Shelf { files, sources, problems, opened: BTreeMap::new(), templates: BTreeMap::new() };
    match (read(tiled, life, shelf, &mut None), &mut life.map) {
        (Ok(found), Some(map)) => *map = Map { repeats: map.repeats, span: map.span, ..found },
        (Ok(_), None) => {}
        (Err(problem), _) => problems.push(Problem { severity: Severity::Fatal, ..problem }),
    }
}

/// How a world's map looks, if it is from Tiled and has images.
pub fn picture_of_map(files: &Files) -> Option<Picture> {
    let (sources, problems) = (&mut Sources::default(), &mut Vec::new());
    let own = files.iter().filter(|(name, _)| has_extension(name, &["parlour"]));
    let numbers = Vec::from_iter(own.map(|(name, bytes)| sources.add(name, bytes, problems)));
    let draft = crate::packs::read(sources, &numbers, &[], None, None, problems);
    let shelf = Shelf { files, sources, problems, opened: BTreeMap::new(), templates: BTreeMap::new() };
    let mut picture = Some(Picture::default());
    read(&draft.tiled?, &draft.world.life, shelf, &mut picture).ok().and(picture)
}
