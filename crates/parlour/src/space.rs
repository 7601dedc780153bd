//! A host's own space, and what it builds on our map.

use parlour_core::{CharacterId, Room};
use parlour_life::{AddedPlace, Cell};
use parlour_model::limits;
use parlour_sim::space::Location;
use serde::{Deserialize, Serialize};

use crate::{Command, Error, World};

/// Where some people are. Each list that is not empty has an entry for every one of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Locations {
    /// Their ids.
    pub(crate) characters: Vec<String>,
    /// Any names, such as those of towns. Nobody senses anyone in another area.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    areas: Vec<String>,
    /// Each the name of a place, a kind of place for their own of that kind, or empty for none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    places: Vec<String>,
    /// Such as the game's own rooms. Nobody senses anyone who has another number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<u32>,
    /// Each an x and a y, in cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    coordinates: Vec<(f64, f64)>,
}

fn texts(all: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    all.into_iter().map(Into::into).collect()
}

impl Locations {
    /// These people, by their ids. They stay in their areas and at their places, unless that is said too.
    pub fn of(characters: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { characters: texts(characters), ..Self::default() }
    }

    /// The area that each is in, by any name. Nobody senses anyone in another.
    #[must_use]
    pub fn areas(self, areas: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { areas: texts(areas), ..self }
    }

    /// They are all in this area.
    #[must_use]
    pub fn all_in(self, area: &str) -> Self {
        Self { areas: vec![area.to_owned(); self.characters.len()], ..self }
    }

    /// For each: the name of a place, a kind of place for their own of that kind, or `""` for none.
    #[must_use]
    pub fn places(self, places: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { places: texts(places), ..self }
    }

    /// A number for each, such as that of their room. Those who share one are together, or as near as their coordinates say.
    #[must_use]
    pub fn rooms(self, rooms: impl IntoIterator<Item = u32>) -> Self {
        Self { rooms: rooms.into_iter().collect(), ..self }
    }

    /// An x and a y for each, in cells. They are rounded down.
    #[must_use]
    pub fn coordinates(self, coordinates: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { coordinates: coordinates.into_iter().collect(), ..self }
    }
}

/// What a cell of the map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tile {
    /// It can be walked on, as an open door can.
    Ground,
    /// It stops walking and sight, as a shut door does.
    Wall,
    /// It stops walking, and can be seen across.
    Water,
}

/// A place to add in play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewPlace {
    /// The game's own name for it, which no other place or kind of place has.
    id: String,
    /// A kind of place that the world declares.
    kind: String,
    /// On the map: its cells, each a column and a row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cells: Vec<(i32, i32)>,
    /// In the host's space: its area.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    area: Option<String>,
}

impl NewPlace {
    /// `id` is the game's own name for it, and `kind` one that the world declares, such as `home`.
    pub fn new(id: impl Into<String>, kind: impl Into<String>) -> Self {
        Self { id: id.into(), kind: kind.into(), ..Self::default() }
    }

    /// On the map: its cells, which are open ground and no other place's.
    #[must_use]
    pub fn cells(self, cells: impl IntoIterator<Item = (i32, i32)>) -> Self {
        Self { cells: cells.into_iter().collect(), ..self }
    }

    /// In the host's space: its area.
    #[must_use]
    pub fn area(self, area: impl Into<String>) -> Self {
        Self { area: Some(area.into()), ..self }
    }
}

/// A place as a host has named it.
#[derive(Clone, Copy)]
enum Named {
    Unsaid,
    None,
    Place(parlour_life::Place),
    OwnOfKind(usize),
}

fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Request(message.into()))
}

const NOT_HOSTS: &str = "the game does not own the space yet: call `take_space` first";

impl World {
    /// From now on the game says where people are, and any map is gone. Everyone is nowhere until [`World::locate`].
    pub fn take_space(&mut self) -> Result<(), Error> {
        self.execute_quietly(Command::TakeSpace {})
    }

    /// Says where some people are, all at once. On the map it takes only coordinates.
    pub fn locate(&mut self, locations: Locations) -> Result<(), Error> {
        self.execute_quietly(Command::Locate(locations))
    }

    /// Changes cells of the map. Anyone who is in the way steps aside, and only the walks that it blocks are planned again.
    pub fn build(&mut self, cells: &[(i32, i32)], tile: Tile) -> Result<(), Error> {
        self.execute_quietly(Command::Build { cells: cells.to_vec(), tile })
    }

    /// Adds a place. If its kind is for each household or each of a role, it is nobody's until [`World::give_place`].
    pub fn add_place(&mut self, place: NewPlace) -> Result<(), Error> {
        self.execute_quietly(Command::AddPlace(place))
    }

    /// Makes a place that was added their own place of its kind.
    pub fn give_place(&mut self, place: &str, characters: &[&str]) -> Result<(), Error> {
        self.execute_quietly(Command::GivePlace {
            place: place.to_owned(),
            characters: texts(characters.iter().copied()),
        })
    }

    /// Whether the game says where people are.
    pub(crate) fn is_hosts_space(&self) -> bool {
        self.view().space().is_hosts()
    }

    pub(crate) fn area_name(&self, area: Option<parlour_core::Area>) -> Option<String> {
        area.map(|area| self.view().space().area_names()[usize::from(area.0)].to_string())
    }

    pub(crate) fn place_id(&self, place: parlour_life::Place) -> Option<String> {
        self.view().terrain().added(place)?.name.as_deref().map(str::to_owned)
    }

    fn kind_names(&self) -> impl Iterator<Item = &str> {
        let program = self.simulation.program();
        program.model.life.places.iter().filter(|_| program.town.is_some()).map(|kind| &*kind.name.text)
    }

    fn place_ids(&self) -> impl Iterator<Item = &str> {
        self.view().terrain().added_places().filter_map(|(_, added)| added.name.as_deref())
    }

    fn find_named(&self, name: &str) -> Result<Named, Error> {
        if name.is_empty() {
            Ok(Named::None)
        } else if let Some(place) = self.view().terrain().place_named(name) {
            Ok(Named::Place(place))
        } else if let Some(kind) = self.kind_names().position(|kind| kind == name) {
            Ok(Named::OwnOfKind(kind))
        } else if self.town().is_err() {
            refuse("a world of turns has no places: name them as `areas`")
        } else {
            Err(Error::unknown("place", name, self.kind_names().chain(self.place_ids())))
        }
    }

    fn find_cell(&self, (x, y): (f64, f64)) -> Result<Cell, Error> {
        let cell = (x.floor() as i32, y.floor() as i32);
        if ![x, y].iter().all(|part| part.abs() <= f64::from(limits::COORDINATE)) {
            refuse(format!("({x}, {y}) is no position: each number must be within {} of 0", limits::COORDINATE))
        } else if !self.is_hosts_space() && !self.view().terrain().is_open(cell) {
            refuse(format!("column {}, row {} is not open ground", cell.0, cell.1))
        } else {
            Ok(cell)
        }
    }

    fn require_room_for<'a>(&self, areas: impl Iterator<Item = &'a String>, places: usize) -> Result<(), Error> {
        let space = self.view().space();
        let new: std::collections::BTreeSet<_> = areas.filter(|name| space.area_named(name).is_none()).collect();
        if space.area_names().len() + new.len() > limits::AREAS {
            refuse(format!("a game may name {} areas at most; use `rooms` for those that pass", limits::AREAS))
        } else if space.terrain().added_places().len() + places + new.len() * self.kind_names().count()
            > limits::ADDED_PLACES
        {
            refuse(format!("a game may add {} places at most", limits::ADDED_PLACES))
        } else {
            Ok(())
        }
    }

    pub(crate) fn locate_now(&mut self, locations: &Locations) -> Result<(), Error> {
        let people = self.find_characters(&locations.characters)?;
        let Locations { areas, places, rooms, coordinates, .. } = locations;
        self.locate_people(&people, areas, places, rooms, coordinates)
    }

    pub(crate) fn locate_people(
        &mut self,
        people: &[CharacterId],
        areas: &[String],
        places: &[String],
        rooms: &[u32],
        coordinates: &[(f64, f64)],
    ) -> Result<(), Error> {
        let lengths = [
            ("areas", areas.len()),
            ("places", places.len()),
            ("rooms", rooms.len()),
            ("coordinates", coordinates.len()),
        ];
        if let Some((list, length)) = lengths.into_iter().find(|&(_, length)| length != 0 && length != people.len()) {
            return refuse(format!("`{list}` has {length} entries, but there are {} characters", people.len()));
        }
        let is_for_map = self.town().is_ok() && areas.len() + places.len() + rooms.len() == 0;
        if !self.is_hosts_space() && (!is_for_map || coordinates.len() != people.len()) {
            return refuse(NOT_HOSTS);
        }
        let cells = coordinates.iter().map(|&point| self.find_cell(point)).collect::<Result<Vec<_>, _>>()?;
        let places = places.iter().map(|name| self.find_named(name)).collect::<Result<Vec<_>, _>>()?;
        for (place, area) in places.iter().zip(areas) {
            if let Named::Place(place) = *place
                && let Some(own) = self.area_name(self.view().space().area_of(place)).filter(|own| own != area)
            {
                return refuse(format!(
                    "`{}` is in `{own}`, and not in `{area}`",
                    self.place_id(place).unwrap_or_default()
                ));
            }
        }
        self.require_room_for(areas.iter(), 0)?;

        let mut locations = Vec::with_capacity(people.len());
        for (at, &person) in people.iter().enumerate() {
            let cell = cells.get(at).copied();
            if !self.is_hosts_space() {
                locations.push((person, Location { room: Room::Map, cell: cell.unwrap_or_default(), place: None }));
                continue;
            }
            let said = areas.get(at).map(|name| self.simulation.area(name));
            let (space, named) = (self.view().space(), places.get(at).copied().unwrap_or(Named::Unsaid));
            let before = self.view().pose(person).room.area();
            let of_place = if let Named::Place(place) = named { space.area_of(place) } else { None };
            let area = said.or(of_place).or(before).unwrap_or_default();
            let place = match named {
                Named::Unsaid => self.simulation.life().resident(person).place.filter(|_| before == Some(area)),
                Named::None => None,
                Named::Place(place) => Some(place),
                Named::OwnOfKind(kind) => Some(space.place_for(person, area, kind)),
            };
            let room = match (rooms.get(at), self.view().pose(person).room, place) {
                (Some(&group), ..) => Room::Group(area, group),
                (_, Room::Group(same, group), _) if cell.is_some() && same == area => Room::Group(area, group),
                _ if cell.is_some() => Room::Group(area, 0),
                (.., Some(place)) => Room::Place(area, place.0),
                _ => Room::Open(area),
            };
            locations.push((person, Location { room, cell: cell.unwrap_or_default(), place }));
        }
        let done = self.simulation.locate(locations);
        self.checked(done)
    }

    pub(crate) fn place_now(&mut self, character: &str, (x, y): (i32, i32)) -> Result<(), Error> {
        let point = (x.into(), y.into());
        if self.is_hosts_space() {
            return self.locate_people(&[self.find_character(character)?], &[], &[], &[], &[point]);
        }
        let cell = self.town().and_then(|_| self.find_cell(point))?;
        let placed = self.simulation.place(self.find_character(character)?, cell);
        self.checked(placed)
    }

    fn require_on_map(&self, cells: &[Cell]) -> Result<(), Error> {
        self.town()?;
        match cells.iter().find(|&&cell| self.view().terrain().locate(cell).is_none()) {
            Some(_) if self.is_hosts_space() => refuse("the game owns the space, so there are no cells of ours"),
            Some((x, y)) => refuse(format!("column {x}, row {y} is off the map")),
            None => Ok(()),
        }
    }

    pub(crate) fn build_now(&mut self, cells: &[Cell], tile: Tile) -> Result<(), Error> {
        self.require_on_map(cells)?;
        let tile = match tile {
            Tile::Ground => parlour_model::Tile::Ground,
            Tile::Wall => parlour_model::Tile::Wall,
            Tile::Water => parlour_model::Tile::Water,
        };
        match self.simulation.build(cells, tile) {
            Ok(done) => self.checked(done),
            Err(trapped) => {
                refuse(format!("{} is in the way, and has no open ground to step aside to", self.id_of(trapped)))
            }
        }
    }

    pub(crate) fn add_place_now(&mut self, NewPlace { id, kind, cells, area }: &NewPlace) -> Result<(), Error> {
        self.require_on_map(cells)?;
        let (terrain, found) = (self.view().terrain(), self.kind_names().position(|name| name == kind));
        let kind = found.ok_or_else(|| Error::unknown("kind of place", kind, self.kind_names()))?;
        if id.trim().is_empty() || terrain.place_named(id).is_some() || self.kind_names().any(|name| name == id) {
            return refuse(format!(
                "a place needs an id that no other place or kind of place has, and `{id}` will not do"
            ));
        } else if !self.is_hosts_space() && area.is_some() {
            return refuse(NOT_HOSTS);
        } else if !self.is_hosts_space() && cells.is_empty() {
            return refuse("a place on the map needs some cells");
        } else if let Some((x, y)) =
            cells.iter().find(|&&cell| !terrain.is_open(cell) || terrain.place_at(cell).is_some())
        {
            return refuse(format!("column {x}, row {y} is not open ground, or belongs to another place"));
        }
        self.require_room_for(area.iter(), 1)?;
        let mut cells = cells.clone();
        cells.sort_unstable();
        cells.dedup();
        let area = self.is_hosts_space().then(|| self.simulation.area(area.as_deref().unwrap_or_default()));
        let done = self.simulation.add_place(AddedPlace { kind, name: Some(id.as_str().into()), cells, area });
        self.checked(done)
    }

    pub(crate) fn give_place_now(&mut self, id: &str, characters: &[String]) -> Result<(), Error> {
        let place =
            self.view().terrain().place_named(id).ok_or_else(|| Error::unknown("added place", id, self.place_ids()))?;
        let done = self.simulation.give_place(place, &self.find_characters(characters)?);
        self.checked(done)
    }
}
