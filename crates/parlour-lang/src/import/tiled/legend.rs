//! What the names on a map stand for.

use std::collections::BTreeMap;

use parlour_model::{Name, PlaceKind, Problem, Span, Tile};

use crate::map::Meaning;
use crate::table::simplified;

#[rustfmt::skip]
const WALLS: [&str; 16] = [
    "wall", "walls", "collision", "collisions", "collide", "collides", "collider", "colliders", "obstacle", "obstacles",
    "blocked", "blocking", "blockers", "solid", "solids", "impassable",
];

pub(super) struct Legend {
    /// By name, without capitals or punctuation: the author's lines, and whether each has been used.
    stated: BTreeMap<String, (Meaning, Span, bool)>,
    places: BTreeMap<String, Name>,
}

impl Legend {
    pub fn new(lines: &[(Name, Meaning)], places: &[PlaceKind]) -> Self {
        Self {
            stated: lines
                .iter()
                .map(|(name, meaning)| (simplified(&name.text), (meaning.clone(), name.span, false)))
                .collect(),
            places: places.iter().rev().map(|place| (simplified(&place.name.text), place.name.clone())).collect(),
        }
    }

    /// What the author has said of the first of some names that they have said anything of.
    pub fn stated<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Option<Meaning> {
        let mut first = None;
        for name in names {
            if let Some((meaning, _, is_used)) = self.stated.get_mut(&simplified(name)) {
                *is_used = true;
                first = first.or(Some(meaning.clone()));
            }
        }
        first
    }

    pub fn place<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<Name> {
        names.into_iter().find_map(|name| self.places.get(&simplified(name)).cloned())
    }

    /// What is usually meant, as by "Walls 2" or "Collision Layer".
    pub fn usual<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Meaning> {
        names.into_iter().find_map(|name| {
            let name = simplified(name);
            match name.trim_end_matches(char::is_numeric).trim_end_matches("layer") {
                "water" => Some(Meaning::Terrain(Tile::Water)),
                word => WALLS.contains(&word).then_some(Meaning::Terrain(Tile::Wall)),
            }
        })
    }

    pub fn report_unused(&self, problems: &mut Vec<Problem>) {
        for (_, span, _) in self.stated.values().filter(|(_, _, is_used)| !is_used) {
            problems.push(Problem::warning(*span, "no layer, group, object or tile on the map has this name or class"));
        }
    }
}
