//! A map as rows of letters, with a legend.

use std::collections::BTreeMap;

use parlour_model::{Map, Name, Patch, Problem, Span, Tile, limits};

use super::Meaning;
use super::{Tiled, flood, tiled_path};
use crate::syntax::{Cursor, Kind, Parsed};

const PLAIN: [(char, Tile); 4] = [('#', Tile::Wall), ('~', Tile::Water), ('.', Tile::Ground), (' ', Tile::Ground)];

const TERRAINS: [(&str, Tile); 3] = [("wall", Tile::Wall), ("water", Tile::Water), ("ground", Tile::Ground)];

#[derive(Default)]
pub(crate) struct Sketch {
    /// Each letter with its place in the file.
    rows: Vec<(Vec<(char, Span)>, Span)>,
    legend: Vec<(Name, Meaning)>,
    path: Option<Name>,
    collision_shapes: Option<(Tile, Span)>,
}

impl Sketch {
    pub fn read_line(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if cursor.eat("from") {
            self.path = Some(tiled_path(cursor)?);
            return Ok(());
        } else if cursor.eat("collision shapes are") {
            let terrain = if cursor.eat("walls") { Tile::Wall } else { cursor.expect_choice(&TERRAINS)? };
            self.collision_shapes = Some((terrain, cursor.previous));
            return Ok(());
        }
        let token = cursor.take(Kind::Quoted, "a row in \"double quotes\", `from` or `repeats for every`")?;
        let placed = |(at, letter): (usize, char)| {
            (letter, Span::new(token.span.file, token.text_start + at..token.text_start + at + letter.len_utf8()))
        };
        let letters: Vec<_> = token.text.char_indices().map(placed).collect();
        if !cursor.eat("is") {
            self.rows.push((letters, token.span));
            return Ok(());
        }
        let meaning = match cursor.choose(&TERRAINS) {
            Some(tile) => Meaning::Terrain(tile),
            None => Meaning::Place(cursor.name("a place, `wall`, `water` or `ground`")?),
        };
        if self.legend.iter().any(|(name, _)| name.text == token.text) {
            let what = if letters.len() == 1 { "letter" } else { "name" };
            return Err(Problem::error(token.span, format!("this {what} already has a meaning")));
        }
        self.legend.push((Name::new(token.text, token.span), meaning));
        Ok(())
    }

    /// If the map is to come from a file, this takes that with the legend, which is then of the file's names.
    pub fn take_tiled(&mut self) -> Option<Tiled> {
        let path = self.path.clone()?;
        let collision_shapes = self.collision_shapes.take().map(|(terrain, _)| terrain);
        Some(Tiled { path, legend: std::mem::take(&mut self.legend), collision_shapes })
    }

    fn letters(&self, problems: &mut Vec<Problem>) -> BTreeMap<char, (Tile, Option<Name>)> {
        let mut legend: BTreeMap<_, _> = PLAIN.into_iter().map(|(letter, tile)| (letter, (tile, None))).collect();
        for (name, meaning) in &self.legend {
            match (name.text.parse::<char>(), meaning) {
                (Ok(letter), Meaning::Terrain(tile)) => _ = legend.insert(letter, (*tile, None)),
                (Ok(letter), Meaning::Place(kind)) => _ = legend.insert(letter, (Tile::Ground, Some(kind.clone()))),
                (Err(_), _) => problems.push(Problem::error(name.span, "a legend explains one letter at a time")),
            }
        }
        if let Some((_, span)) = self.collision_shapes {
            problems.push(Problem::error(span, "only a map from Tiled has collision shapes"));
        }
        legend
    }

    /// A map with a fault has no tiles.
    pub fn finish(self, span: Span, problems: &mut Vec<Problem>) -> Map {
        let mut legend = self.letters(problems);
        let (before, width) = (problems.len(), self.usual_width());
        match (self.path.is_some(), width * self.rows.len()) {
            (false, 0) => problems
                .push(Problem::fatal(span, "this map has no rows").help("draw them in quotes, as in `\"#..#\"`")),
            (true, 1..) => problems.push(Problem::fatal(span, "a map has rows or comes from a file, but not both")),
            (_, cells) if cells > limits::CELLS => {
                problems.push(Problem::fatal(span, format!("a map may have {} cells at most", limits::CELLS)))
            }
            _ => {}
        }

        for (row, span) in self.rows.iter().filter(|row| row.0.len() != width) {
            problems.push(Problem::fatal(
                *span,
                format!("this row has {} cells, where the others have {width}", row.len()),
            ));
        }
        let cells: Vec<_> = self.rows.into_iter().flat_map(|row| row.0).collect();
        for &(letter, span) in &cells {
            legend.entry(letter).or_insert_with(|| {
                let problem = Problem::fatal(span, format!("the map does not say what `{letter}` is"));
                problems.push(problem.help(format!("add a line such as `\"{letter}\" is market`")));
                (Tile::Ground, None)
            });
        }
        let (mut map, mut seen) = (Map { width: width as u32, span, ..Map::default() }, vec![false; cells.len()]);
        for (&(letter, span), at) in cells.iter().zip(0..).filter(|_| problems.len() == before) {
            let (tile, kind) = &legend[&letter];
            map.tiles.push(*tile);
            if let Some(kind) = kind.as_ref().filter(|_| !seen[at as usize]) {
                map.patches.push(Patch {
                    kind: kind.clone(),
                    cells: flood(at, map.width, &mut seen, |cell| cells[cell].0 == letter),
                    within: None,
                    span,
                });
            }
        }
        map
    }

    /// The commonest, so that the odd row is the one to be blamed.
    fn usual_width(&self) -> usize {
        let mut counts = BTreeMap::<usize, usize>::new();
        self.rows.iter().for_each(|row| *counts.entry(row.0.len()).or_default() += 1);
        counts.into_iter().max_by_key(|own| own.1).map_or(0, |own| own.0)
    }
}
