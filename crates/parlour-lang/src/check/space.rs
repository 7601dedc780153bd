//! Checks that a map has every place, and that each can be walked to.

use std::collections::BTreeSet;

use parlour_model::{Life, Problem};

use super::Checker;
use crate::map::{main_region, rooms};

impl Checker<'_> {
    pub(super) fn space(&mut self, life: &mut Life) {
        if self.names.clock.is_none() {
            return;
        }
        let map = life.map.get_or_insert_with(|| rooms(&life.places));
        // A map with no tiles has been reported already.
        if map.tiles.is_empty() {
            return;
        }
        let mut drawn = BTreeSet::new();
        for patch in map.patches.iter().filter(|patch| drawn.insert(&patch.kind.text)) {
            self.is_among(&patch.kind, "place", &self.names.life.places);
        }
        for place in life.places.iter().filter(|place| !drawn.contains(&place.name.text)) {
            let help = format!("draw it, and add a line such as `\"x\" is {}`", place.name.text);
            self.report(Problem::error(place.name.span, "the map has no such place").help(help));
        }
        let main = main_region(map, map.patches.iter());
        if main.is_empty() {
            return self.report(Problem::error(map.span, "this map has no open ground"));
        }
        for patch in &map.patches {
            if let Some(cell) = patch.cells.iter().find(|cell| main.binary_search(cell).is_err()) {
                let (kind, row, column) = (&patch.kind.text, cell / map.width + 1, cell % map.width + 1);
                let problem = Problem::error(
                    patch.span,
                    format!("nobody can walk to the `{kind}` at row {row}, column {column}"),
                );
                self.report(problem.help("leave a gap in its wall; nobody passes between two corners"));
            }
        }
    }
}
