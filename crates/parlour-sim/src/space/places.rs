//! The host's areas, and the places that it adds and gives to people.

use std::sync::Arc;

use parlour_core::{Area, CharacterId, Room, Stream};
use parlour_life::{AddedPlace, Place};
use parlour_model::{Link, Nature, stable_hash};
use rustc_hash::FxHashMap;

use super::Space;
use crate::digest::{mix, sum};
use crate::view::View;

#[derive(Clone, Default)]
pub(super) struct Areas {
    names: Vec<Arc<str>>,
    by_name: FxHashMap<Arc<str>, Area>,
    /// By area and then by kind: the place of anyone there who has been given none.
    usual: Vec<Vec<Place>>,
}

/// The kind of place that someone is in, as an entity.
#[inline]
pub(crate) fn place_of(view: View, person: CharacterId) -> Option<CharacterId> {
    if view.program.town.is_none() {
        return view.linked_to(Link::At, person);
    }
    let pose = view.pose(person);
    let place = match pose.room {
        Room::Map if view.space().is_on_map(person) => view.terrain().place_at((pose.x, pose.y))?,
        Room::Place(_, place) => Place(place),
        _ => return None,
    };
    Some(CharacterId::entity(Nature::Place, view.kind_of(place)))
}

impl Space {
    pub fn area_named(&self, name: &str) -> Option<Area> {
        self.areas.by_name.get(name).copied()
    }

    /// By area. The first is empty, and is that of anyone for whom the host names none.
    pub fn area_names(&self) -> &[Arc<str>] {
        &self.areas.names
    }

    /// It has no places until [`Space::furnish`].
    pub(crate) fn add_area(&mut self, name: &str) -> Area {
        let (area, name) = (Area(self.areas.names.len() as u16), Arc::<str>::from(name));
        self.areas.by_name.insert(Arc::clone(&name), area);
        self.areas.names.push(name);
        self.areas.usual.push(Vec::new());
        area
    }

    /// Gives an area a place of each kind that it lacks, out of so many kinds.
    pub(crate) fn furnish(&mut self, area: Area, kinds: usize) {
        for kind in self.areas.usual[usize::from(area.0)].len()..kinds {
            self.add_place(AddedPlace { kind, name: None, cells: Vec::new(), area: Some(area) }, false);
        }
    }

    /// In an area, the first that is named and `is_for_anyone` stands in for the one that has no name.
    pub(crate) fn add_place(&mut self, added: AddedPlace, is_for_anyone: bool) -> Place {
        let (kind, area) = (added.kind, added.area);
        let place = self.terrain_mut().add_place(added);
        if let Some(usual) = area.map(|Area(area)| &mut self.areas.usual[usize::from(area)]) {
            let has_no_name = |place: Place| self.terrain.added(place).is_some_and(|added| added.name.is_none());
            match usual.get_mut(kind) {
                None => usual.push(place),
                Some(usual) if is_for_anyone && has_no_name(*usual) => *usual = place,
                Some(_) => {}
            }
        }
        place
    }

    pub fn area_of(&self, place: Place) -> Option<Area> {
        self.terrain.added(place)?.area
    }

    /// It takes the place of any of its kind that they have been given in its area.
    pub(crate) fn give(&mut self, person: CharacterId, place: Place) {
        let sort = |place| (self.terrain.kind_of(place), self.area_of(place));
        let kept = self.given[person].iter().copied().filter(|&earlier| sort(earlier) != sort(place));
        *self.given.entry(person) = kept.chain([place]).collect();
    }

    pub(crate) fn given_to(&self, person: CharacterId) -> &[Place] {
        &self.given[person]
    }

    pub(crate) fn take_places_back(&mut self, leaver: CharacterId) {
        self.given.remove(leaver);
    }

    /// Someone's own place of a kind in an area of the host's.
    pub fn place_for(&self, person: CharacterId, area: Area, kind: usize) -> Place {
        let fits = |&place: &Place| self.terrain.kind_of(place) == kind && self.area_of(place) == Some(area);
        self.given[person].iter().copied().find(fits).unwrap_or(self.usual_place(area, kind))
    }

    pub(crate) fn usual_place(&self, Area(area): Area, kind: usize) -> Place {
        self.areas.usual[usize::from(area)][kind]
    }

    /// Its part of the hash of a game, which is 0 until the host changes the space.
    pub(crate) fn hash(&self, view: View) -> u64 {
        let area = |Area(area)| stable_hash(&self.areas.names[usize::from(area)]);
        let mut parts: Vec<_> =
            self.terrain.changes().map(|((x, y), tile)| mix([0, x as u64, y as u64, tile as u64])).collect();
        for (place, added) in self.terrain.added_places() {
            let cells = mix(added.cells.iter().flat_map(|&(x, y)| [x as u64, y as u64]));
            parts.push(mix([1, place.0.into(), added.kind as u64, cells, added.area.map_or(0, area)]));
        }
        if parts.is_empty() && !self.is_hosts() {
            return 0;
        }
        for person in view.cast() {
            let room = match view.facts().surroundings.poses[person.index()].room {
                Room::Map | Room::Nowhere => [u64::from(self.is_hosts()), 0, 0],

                Room::Open(within) => [3, area(within), 0],
                Room::Place(within, place) => [4, area(within), place.into()],
                Room::Group(within, group) => [5, area(within), group.into()],
            };
            let given = self.given[person].iter().map(|place| place.0.into());
            parts.push(view.mix_people(Stream::default().with(mix(room.into_iter().chain(given))), [person]).draw());
        }
        sum(parts)
    }
}
