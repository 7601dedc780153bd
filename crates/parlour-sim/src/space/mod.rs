//! The map as it lies in this game, or else the host's word on where people are. It knows no rule and no mind.
//!
//! Poses are kept beside the facts, as [`Surroundings`], since conditions such as `x sees y` read them.

mod near;
mod places;

use std::sync::Arc;

use parlour_core::{ByPerson, CharacterId, Pose, Room, Surroundings};
use parlour_life::crowd::Crowd;
use parlour_life::rooms::Rooms;
use parlour_life::{Cell, Place, Terrain};
use parlour_model::{Patch, Problem, World, limits};

pub use self::near::sensed_by;
pub(crate) use self::near::{is_within, nearby, nearest_first, room_of, senses, watchers_of, within};
use self::places::Areas;
pub(crate) use self::places::place_of;

#[derive(Clone)]
pub struct Space {
    terrain: Arc<Terrain>,
    /// Who is where: the first on a map, and the second in the host's space.
    crowd: Crowd,
    rooms: Rooms,
    /// By id. Nobody is in a world of turns, during the backstory or as they arrive.
    is_on_map: Vec<bool>,
    areas: Areas,
    /// The places that the host has given to each person, the latest last.
    given: ByPerson<Vec<Place>>,
}

/// The host's word on where someone is.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub room: Room,
    pub cell: Cell,
    pub place: Option<Place>,
}

impl Space {
    fn of(terrain: Terrain) -> Self {
        let (rooms, is_on_map, areas, given) = Default::default();
        Self { crowd: Crowd::new(terrain.size()), terrain: Arc::new(terrain), rooms, is_on_map, areas, given }
    }

    /// A map that repeats has as many copies as it had `before`, or else as the cast needs.
    pub(crate) fn new(model: &World, cast: usize, before: Option<u32>) -> Result<Self, Problem> {
        let Some(map) = model.life.map.as_ref().filter(|_| model.settings.clock.is_some()) else {
            return Ok(Self::of(Terrain::default()));
        };
        let copies = map.repeats.map_or(1, |people| before.unwrap_or((cast as u32).div_ceil(people)).max(1));
        if map.tiles.len().saturating_mul(copies as usize) > limits::CELLS {
            let message = format!("a map may have {} cells at most, with its copies", limits::CELLS);
            return Err(Problem::fatal(map.span, message));
        }
        let kind_of = |Patch { kind, .. }: &Patch| {
            let found = model.life.places.iter().position(|place| place.name.text == kind.text);
            found.ok_or_else(|| Problem::fatal(kind.span, format!("`{}` is not declared", kind.text)))
        };
        let kinds: Vec<_> = map.patches.iter().map(kind_of).collect::<Result<_, _>>()?;
        Ok(Self::of(Terrain::new(map, &kinds, copies)))
    }

    /// The host's space, with no area yet.
    pub(crate) fn of_host() -> Self {
        Self::of(Terrain::of_host())
    }

    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The senses let go of it meanwhile, so that it is copied only if a fork shares it.
    pub(crate) fn alter<T>(&mut self, surroundings: &mut Surroundings, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_open = surroundings.space.take().is_some();
        let done = work(self);
        surroundings.space = was_open.then(|| Arc::clone(&self.terrain) as _);
        done
    }

    pub(crate) fn terrain_mut(&mut self) -> &mut Terrain {
        Arc::make_mut(&mut self.terrain)
    }

    #[inline]
    pub fn is_hosts(&self) -> bool {
        self.terrain.is_hosts()
    }

    #[inline]
    pub(crate) fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    pub(crate) fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    #[inline]
    pub(crate) fn is_on_map(&self, person: CharacterId) -> bool {
        self.is_on_map.get(person.index()) == Some(&true)
    }

    /// Lets conditions sense through this space, and gives a pose to each of so many people.
    pub(crate) fn open(&self, surroundings: &mut Surroundings, people: usize) {
        surroundings.space.get_or_insert_with(|| Arc::clone(&self.terrain) as _);
        let room = if self.is_hosts() { Room::Nowhere } else { Room::Map };
        surroundings.poses.resize(people, Pose { room, ..Pose::default() });
    }

    pub(crate) fn enter(&mut self, surroundings: &mut Surroundings, person: CharacterId, pose: Pose, is_bulky: bool) {
        self.is_on_map.resize(self.is_on_map.len().max(person.index() + 1), false);
        self.is_on_map[person.index()] = true;
        if self.is_hosts() {
            self.put(surroundings, person, pose.room, (pose.x, pose.y));
        } else {
            self.crowd.shift(person, is_bulky, None, Some((pose.x, pose.y)));
        }
        surroundings.poses[person.index()] = pose;
    }

    /// Their last pose on a map stays, since the hash of a game covers it.
    pub(crate) fn leave(&mut self, surroundings: &mut Surroundings, person: CharacterId, is_bulky: bool) {
        if self.is_hosts() {
            self.put(surroundings, person, Room::Nowhere, (0, 0));
        } else if self.is_on_map(person) {
            let pose = surroundings.poses[person.index()];
            self.crowd.shift(person, is_bulky, Some((pose.x, pose.y)), None);
        }
        if let Some(is_on_map) = self.is_on_map.get_mut(person.index()) {
            *is_on_map = false;
        }
    }

    /// Moves someone on a map. They end up facing the way that they went.
    pub(crate) fn shift(&mut self, surroundings: &mut Surroundings, person: CharacterId, (x, y): Cell, is_bulky: bool) {
        let pose = &mut surroundings.poses[person.index()];
        if (pose.x, pose.y) != (x, y) {
            self.crowd.shift(person, is_bulky, Some((pose.x, pose.y)), Some((x, y)));
            pose.face((x, y));
            (pose.x, pose.y) = (x, y);
        }
    }

    /// Moves someone in the host's space.
    pub(crate) fn put(&mut self, surroundings: &mut Surroundings, person: CharacterId, room: Room, (x, y): Cell) {
        let pose = &mut surroundings.poses[person.index()];
        let before = *pose;
        if room == before.room {
            pose.face((x, y));
        }
        (pose.room, pose.x, pose.y) = (room, x, y);
        self.rooms.shift(person, before, *pose);
    }
}
