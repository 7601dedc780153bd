//! A map as rows of letters, with a legend.

use std::collections::BTreeMap;

use parlour_model::{Map, Name, Patch, Problem, Span, Tile, limits};

use super::flood;
use crate::syntax::{Cursor, Kind, Parsed};

const PLAIN: [(char, Tile); 4] = [('#', Tile::Wall), ('~', Tile::Water), ('.', Tile::Ground), (' ', Tile::Ground)];

#[derive(Default)]
pub(crate) struct Sketch {
    /// Each letter with its place in the file.
    rows: Vec<(Vec<(char, Span)>, Span)>,
    legend: BTreeMap<char, (Tile, Option<Name>)>,
}

impl Sketch {
    pub fn read_line(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let token = cursor.take(Kind::Quoted, "a row in \"double quotes\", `from` or `repeats for every`")?;
        let placed = |(at, letter): (usize, char)| {
            (letter, Span::new(token.span.file, token.text_start + at..token.text_start + at + letter.len_utf8()))
        };
        let letters: Vec<_> = token.text.char_indices().map(placed).collect();
        if !cursor.eat("is") {
            self.rows.push((letters, token.span));
            return Ok(());
        }
        let [(letter, _)] = letters[..] else {
            return Err(Problem::error(token.span, "a legend explains one letter at a time"));
        };
        let meaning = match cursor.choose(&[("wall", Tile::Wall), ("water", Tile::Water), ("ground", Tile::Ground)]) {
            Some(tile) => (tile, None),
            None => (Tile::Ground, Some(cursor.name("a place, `wall`, `water` or `ground`")?)),
        };
        self.legend
            .insert(letter, meaning)
            .map_or(Ok(()), |_| Err(Problem::error(token.span, "this letter already has a meaning")))
    }

    /// A map with a fault has no tiles.
    pub fn finish(mut self, span: Span, is_from_file: bool, problems: &mut Vec<Problem>) -> Map {
        let (before, width) = (problems.len(), self.usual_width());
        match (is_from_file, width * self.rows.len()) {
            (false, 0) => problems
                .push(Problem::fatal(span, "this map has no rows").help("draw them in quotes, as in `\"#..#\"`")),
            (true, 1..) => problems.push(Problem::fatal(span, "a map has rows or comes from a file, but not both")),
            (_, cells) if cells > limits::CELLS => {
                problems.push(Problem::fatal(span, format!("a map may have {} cells at most", limits::CELLS)))
            }
            _ => {}
        }
        PLAIN.into_iter().for_each(|(letter, tile)| _ = self.legend.entry(letter).or_insert((tile, None)));
        for (row, span) in self.rows.iter().filter(|row| row.0.len() != width) {
            problems.push(Problem::fatal(
                *span,
                format!("this row has {} cells, where the others have {width}", row.len()),
            ));
        }
        let cells: Vec<_> = self.rows.into_iter().flat_map(|row| row.0).collect();
        for &(letter, span) in &cells {
            self.legend.entry(letter).or_insert_with(|| {
                let problem = Problem::fatal(span, format!("the map does not say what `{letter}` is"));
                problems.push(problem.help(format!("add a line such as `\"{letter}\" is market`")));
                (Tile::Ground, None)
            });
        }
        let (mut map, mut seen) = (Map { width: width as u32, span, ..Map::default() }, vec![false; cells.len()]);
        for (&(letter, span), at) in cells.iter().zip(0..).filter(|_| problems.len() == before) {
            let (tile, kind) = &self.legend[&letter];
            map.tiles.push(*tile);
            if let Some(kind) = kind.as_ref().filter(|_| !seen[at as usize]) {
                map.patches.push(Patch {
                    kind: kind.clone(),
                    cells: flood(at, map.width, &mut seen, |cell| cells[cell].0 == letter),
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
