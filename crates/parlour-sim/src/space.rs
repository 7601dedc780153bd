//! The map as it lies in this game, and who is near whom. It knows no rule and no mind.
//!
//! Poses are kept beside the facts, as [`Surroundings`], since conditions such as `x sees y` read them.

use std::sync::Arc;

use parlour_core::{CharacterId, Pose, Surroundings};
use parlour_life::crowd::Crowd;
use parlour_life::{Cell, NEAR, SIGHT, Terrain};
use parlour_model::{Problem, Sense, World, limits};

use crate::view::View;

/// In a cast larger than a room, someone meets so many strangers besides those whom they have ties with.
const STRANGERS: u64 = 8;

#[derive(Clone, Default)]
pub(crate) struct Space {
    terrain: Arc<Terrain>,
    crowd: Crowd,
    /// By id. Nobody is, during the backstory or as they arrive.
    is_on_map: Vec<bool>,
}

impl Space {
    /// A map that repeats has as many copies as it had `before`, or else as the cast needs.
    pub fn new(model: &World, cast: usize, before: Option<u32>) -> Result<Self, Problem> {
        let Some(map) = model.life.map.as_ref().filter(|_| model.settings.clock.is_some()) else {
            return Ok(Self::default());
        };
        let copies = map.repeats.map_or(1, |people| before.unwrap_or((cast as u32).div_ceil(people)).max(1));
        if map.tiles.len().saturating_mul(copies as usize) > limits::CELLS {
            let message = format!("a map may have {} cells at most, with its copies", limits::CELLS);
            return Err(Problem::fatal(map.span, message));
        }
        let terrain = Arc::new(Terrain::new(map, copies));
        Ok(Self { crowd: Crowd::new(terrain.size()), terrain, is_on_map: Vec::new() })
    }

    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    #[inline]
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    #[inline]
    pub fn is_on_map(&self, person: CharacterId) -> bool {
        self.is_on_map.get(person.index()) == Some(&true)
    }

    /// Lets conditions sense through this map, and gives a pose to each of so many people.
    pub fn open(&self, surroundings: &mut Surroundings, people: usize) {
        surroundings.space.get_or_insert_with(|| Arc::clone(&self.terrain) as _);
        surroundings.poses.resize(people, Pose::default());
    }

    pub fn enter(&mut self, surroundings: &mut Surroundings, person: CharacterId, pose: Pose, is_bulky: bool) {
        self.is_on_map.resize(self.is_on_map.len().max(person.index() + 1), false);
        self.is_on_map[person.index()] = true;
        surroundings.poses[person.index()] = pose;
        self.crowd.shift(person, is_bulky, None, Some((pose.x, pose.y)));
    }

    /// Their last pose stays, since the hash of a game covers it.
    pub fn leave(&mut self, surroundings: &Surroundings, person: CharacterId, is_bulky: bool) {
        if self.is_on_map(person) {
            let pose = surroundings.poses[person.index()];
            self.is_on_map[person.index()] = false;
            self.crowd.shift(person, is_bulky, Some((pose.x, pose.y)), None);
        }
    }

    /// They end up facing the way that they went.
    pub fn shift(&mut self, surroundings: &mut Surroundings, person: CharacterId, (x, y): Cell, is_bulky: bool) {
        let pose = &mut surroundings.poses[person.index()];
        if (pose.x, pose.y) != (x, y) {
            self.crowd.shift(person, is_bulky, Some((pose.x, pose.y)), Some((x, y)));
            pose.face((x, y));
            (pose.x, pose.y) = (x, y);
        }
    }
}

/// The others on stage within some cells, in no order that means anything.
pub(crate) fn within(view: View, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
    let here = view.pose(me);
    view.space().crowd.around((here.x, here.y), cells).filter(move |&other| is_within(view, me, other, cells))
}

#[inline]
pub(crate) fn is_within(view: View, me: CharacterId, other: CharacterId, cells: u32) -> bool {
    other != me
        && view.pose(other).squared_distance(view.pose(me)) <= i64::from(cells).saturating_mul(cells.into())
        && view.is_onstage(other)
}

/// Those whom someone could sense within some cells. The host's word is taken over the map's.
pub(crate) fn nearby(view: View, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
    let reported = view.facts().surroundings.reported.get(&me);
    let said = reported.into_iter().flatten().copied().filter(move |&other| view.is_onstage(other));
    said.chain(reported.is_none().then(|| within(view, me, cells)).into_iter().flatten())
}

#[inline]
pub(crate) fn senses(view: View, who: CharacterId, sense: Sense, other: CharacterId) -> bool {
    view.facts().surroundings.senses(who, sense, other, None)
}

pub(crate) fn nearest_first(view: View, me: CharacterId, mut people: Vec<CharacterId>) -> Vec<CharacterId> {
    // Ties fall afresh at each step, so that nobody is always picked first.
    let ties = view.own_stream("nearest", me);
    people.sort_by_cached_key(|&other| {
        (view.pose(other).squared_distance(view.pose(me)), view.mix_people(ties, [other]).draw())
    });
    people
}

/// Whom someone senses, the nearest first.
pub fn sensed_by(view: View, me: CharacterId, sense: Sense) -> Vec<CharacterId> {
    let reach = if sense == Sense::Nearness { NEAR } else { SIGHT };
    nearest_first(view, me, nearby(view, me, reach).filter(|&other| senses(view, me, sense, other)).collect())
}

/// Who can see someone, the nearest first.
pub(crate) fn watchers_of(view: View, me: CharacterId) -> impl Iterator<Item = CharacterId> {
    let reported = &view.facts().surroundings.reported;
    let mut others: Vec<_> = within(view, me, SIGHT).filter(|other| !reported.contains_key(other)).collect();
    others.extend(reported.keys().filter(|&&other| other != me && view.is_onstage(other)));
    // A line of sight costs more than a place in the order, and most callers want only the first few.
    nearest_first(view, me, others).into_iter().filter(move |&other| senses(view, other, Sense::Sight, me))
}

/// Whom someone who is on no map can meet now, themselves included.
pub(crate) fn room_of(view: View, me: CharacterId) -> Vec<CharacterId> {
    if view.cast().len() <= limits::ROOM {
        return view.cast().filter(|&person| view.is_onstage(person)).collect();
    }
    let (roster, meetings) = (view.roster(), view.own_stream("strangers", me));
    let mut people = view.facts().acquaintances(me);
    for at in 0..STRANGERS {
        let draws = std::iter::successors(Some(meetings.with(at)), |draw| Some(draw.with(0)));
        let mut strangers = draws.map(|draw| CharacterId(draw.below(roster.everyone().len()) as u32));
        people.extend(strangers.find(|&person| roster.is_present(person)));
    }
    people.push(me);
    people.retain(|&person| view.is_onstage(person));
    people.sort_unstable();
    people.dedup();
    people
}
