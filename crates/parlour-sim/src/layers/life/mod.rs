//! Daily life: in each of their turns, people look about and carry on with their plans.

mod action;
mod body;
mod digest;
mod duties;
mod glance;
mod goals;
mod hindrance;
mod imitation;
mod journey;
mod objects;
mod orders;
mod planning;
mod pursue;
mod scenes;
mod settle;
mod state;
mod talk;
mod turn;
mod walk;
mod works;

use parlour_core::{ByPerson, CharacterId, KindId, Step};
use parlour_life::Place;
use parlour_rules::Binding;

pub use self::body::Body;
pub(crate) use self::glance::Lookout;
pub use self::hindrance::{Hindrance, Undertaking};
pub use self::imitation::{Lessons, Route, Shown};
pub(crate) use self::settle::head_of;
pub use self::state::*;
pub(crate) use self::talk::LINE;
pub use self::talk::Occupation;
pub(crate) use self::turn::{Busy, Turn};
use crate::layers::learning::Learning;
use crate::program::Town;
use crate::view::View;

/// Kinds of place, objects, actions and goals are numbered as in the model.
#[derive(Clone, Debug, Default)]
pub struct Life {
    people: ByPerson<Resident>,
    grounds: Grounds,
    lessons: Lessons,
    /// What is left of this step's share of each sort of work.
    paths_left: usize,
    endings_left: usize,
    /// Since the world was loaded. It is no part of the game.
    paths_found: u64,
}

/// One person in the town as it stands, for reading.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    view: View<'a>,
    life: &'a Life,
    learning: &'a Learning,
    town: &'a Town,
    me: CharacterId,
}

/// Why a plan cannot go on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hitch {
    /// An object is not at a kind of place.
    Missing(usize, usize),
    Lacks(KindId),
    NoPlan,
    NoPath,
    NoOne,
    Unfit(usize),
    Barred,
    Waited,
    Refused,
}

/// Whether a step of a plan is over. It is `Ok(false)` while it goes on.
type Going = Result<bool, Hitch>;

impl Life {
    pub(crate) fn resume(people: ByPerson<Resident>, grounds: Grounds, lessons: Lessons) -> Self {
        Self { people, grounds, lessons, ..Self::default() }
    }

    /// It is blank for someone who has left, and in a world of turns.
    #[inline]
    pub fn resident(&self, person: CharacterId) -> &Resident {
        &self.people[person]
    }

    pub fn grounds(&self) -> &Grounds {
        &self.grounds
    }

    pub fn lessons(&self) -> &Lessons {
        &self.lessons
    }

    pub fn paths_found(&self) -> u64 {
        self.paths_found
    }

    /// The state of the scene at a place, and since when.
    fn scene_at(&self, place: Place) -> (usize, Step) {
        self.grounds.scenes[place.0 as usize]
    }
}

impl<'a> Actor<'a> {
    /// `None` in a world of turns.
    #[inline]
    pub(crate) fn new(view: View<'a>, life: &'a Life, learning: &'a Learning, me: CharacterId) -> Option<Self> {
        Some(Self { view, life, learning, town: view.program.town.as_ref()?, me })
    }

    #[inline]
    fn resident(self) -> &'a Resident {
        &self.life.people[self.me]
    }

    fn with(self, other: Option<CharacterId>) -> Binding {
        Binding::of(std::iter::once(self.me).chain(other))
    }
}
