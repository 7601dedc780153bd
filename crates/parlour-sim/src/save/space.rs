//! What a host has made of the space, in a save: its own areas, or what it has built on the map.

use parlour_core::{Area, Room, Surroundings, Viewpoint};
use parlour_life::{AddedPlace, Place};
use parlour_model::{Tile, limits};
use serde::{Deserialize, Serialize};

use super::restore::{Checked, Restorer, require};
use super::{Fate, Migration};
use crate::space::Space;
use crate::view::View;

const SENSELESS: &str = "its places do not fit its space";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSpace {
    /// By name. The host's space has at least one, and a map has none.
    areas: Vec<String>,
    changes: Vec<((i32, i32), SavedTile)>,
    places: Vec<SavedPlace>,
    /// Each a person, and one of `places`.
    given: Vec<(u32, u32)>,
    spots: Vec<Spot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum SavedTile {
    Ground,
    Wall,
    Water,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPlace {
    kind: String,
    name: Option<String>,
    cells: Vec<(i32, i32)>,
    area: Option<u16>,
}

/// Where someone is in the host's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spot {
    person: u32,
    area: u16,
    room: SavedRoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum SavedRoom {
    Open,
    Place(u32),
    Group(u32, (i32, i32)),
}

impl SavedSpace {
    pub fn of(view: View) -> Self {
        let (space, terrain, mut saved) = (view.space(), view.terrain(), Self::default());
        saved.areas = space.area_names().iter().map(ToString::to_string).collect();
        for (cell, tile) in terrain.changes() {
            let tile = match tile {
                Tile::Ground => SavedTile::Ground,
                Tile::Wall => SavedTile::Wall,
                Tile::Water => SavedTile::Water,
            };
            saved.changes.push((cell, tile));
        }
        for (_, AddedPlace { kind, name, cells, area }) in terrain.added_places() {
            let (kind, name) =
                (view.program.model.life.places[*kind].name.text.clone(), name.as_deref().map(str::to_owned));
            saved.places.push(SavedPlace { kind, name, cells: cells.clone(), area: area.map(|area| area.0) });
        }
        let drawn = (terrain.places().len() - saved.places.len()) as u32;
        for person in view.cast() {
            saved.given.extend(space.given_to(person).iter().map(|place| (person.0, place.0 - drawn)));
            let Some(pose) = view.facts().surroundings().poses.get(person.index()) else { continue };
            let (Area(area), room) = match pose.room {
                Room::Map | Room::Nowhere => continue,

                Room::Open(area) => (area, SavedRoom::Open),
                Room::Place(area, place) => (area, SavedRoom::Place(place)),
                Room::Group(area, group) => (area, SavedRoom::Group(group, (pose.x, pose.y))),
            };
            saved.spots.push(Spot { person: person.0, area, room });
        }
        saved
    }

    pub fn is_hosts(&self) -> bool {
        !self.areas.is_empty()
    }
}

impl Restorer<'_> {
    /// Builds again on a space that is as it starts. On a map that has been drawn anew, what was built is dropped.
    pub fn space(&self, space: &mut Space, surroundings: &mut Surroundings, migration: &mut Migration) -> Checked<()> {
        let saved = &self.snapshot.space;
        if saved.is_hosts() {
            *space = Space::of_host();
            space.open(surroundings, self.roster.everyone().len());
        } else if !self.has_same_map(space.terrain()) {
            if !saved.changes.is_empty() || !saved.places.is_empty() {
                let detail = "has a new map, so what the game had built on the old one is gone";
                migration.note(Fate::Dropped, "layer", "life", detail, saved.changes.len() + saved.places.len());
            }
            return Ok(());
        }
        let places = space.alter(surroundings, |space| self.build(space, migration))?;
        let place = |number: u32| places.get(number as usize).copied().ok_or_else(|| super::restore::damage(SENSELESS));
        for &(person, given) in &saved.given {
            if let (person, Some(given)) = (self.person(person)?, place(given)?)
                && self.roster.is_present(person)
            {
                space.give(person, given);
            }
        }
        for &Spot { person, area, room } in &saved.spots {
            require(usize::from(area) < saved.areas.len(), SENSELESS)?;
            let (person, area) = (self.person(person)?, Area(area));
            let (room, cell) = match room {
                SavedRoom::Open => (Room::Open(area), (0, 0)),
                SavedRoom::Group(group, cell) => (Room::Group(area, group), cell),
                SavedRoom::Place(at) => (place(at)?.map_or(Room::Open(area), |at| Room::Place(area, at.0)), (0, 0)),
            };
            require(cell.0.unsigned_abs().max(cell.1.unsigned_abs()) <= limits::COORDINATE as u32, SENSELESS)?;
            if self.roster.is_present(person) {
                space.put(surroundings, person, room, cell);
            }
        }
        Ok(())
    }

    /// Gives each saved place as it is today, unless its kind has gone.
    fn build(&self, space: &mut Space, migration: &mut Migration) -> Checked<Vec<Option<Place>>> {
        let saved = &self.snapshot.space;
        let kinds = if self.program.town.is_some() { &self.program.model.life.places[..] } else { &[] };
        require(saved.areas.len() <= limits::AREAS && saved.places.len() <= limits::ADDED_PLACES, SENSELESS)?;
        for name in &saved.areas {
            require(space.area_named(name).is_none(), SENSELESS)?;
            space.add_area(name);
        }
        for &(cell, tile) in &saved.changes {
            let tile = match tile {
                SavedTile::Ground => Tile::Ground,
                SavedTile::Wall => Tile::Wall,
                SavedTile::Water => Tile::Water,
            };
            space.terrain_mut().build(cell, tile);
        }
        let mut places = Vec::new();
        for SavedPlace { kind: kind_name, name, cells, area } in &saved.places {
            let is_free = |&cell| space.terrain().locate(cell).is_some() && space.terrain().place_at(cell).is_none();
            let fits = match area {
                Some(area) => usize::from(*area) < saved.areas.len() && cells.is_empty(),
                None => !saved.is_hosts() && !cells.is_empty() && cells.iter().all(is_free) && name.is_some(),
            };
            require(fits, SENSELESS)?;
            let (kind, area) = (kinds.iter().position(|kind| kind.name.text == *kind_name), area.map(Area));
            if let Some(area) = area {
                // An area's own places come first, and so keep their numbers unless the kinds have changed.
                space.furnish(area, kinds.len());
            }
            places.push(match (kind, name, area) {
                (Some(kind), None, Some(area)) => Some(space.usual_place(area, kind)),
                (Some(kind), ..) => {
                    let added = AddedPlace { kind, name: name.as_deref().map(Into::into), cells: cells.clone(), area };
                    Some(space.add_place(added, kinds[kind].tenant.is_none()))
                }
                (None, ..) => None,
            });
            if let (None, Some(name)) = (kind, name) {
                migration.note(Fate::Dropped, "place", name, "is of a kind that the source no longer has", 0);
            }
        }
        for area in 0..saved.areas.len() {
            space.furnish(Area(area as u16), kinds.len());
        }
        Ok(places)
    }
}
