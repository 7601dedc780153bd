//! The one decision. Exchanges, goals, plans and things to tell are all [`Candidates`], and each is scored and explained
//! by one list of terms. Nothing here changes a world.

mod barks;
mod candidates;
mod exchange;
mod hurdle;
mod questions;
mod replies;
mod terms;

use parlour_core::CharacterId;
use parlour_model::Number;
use parlour_rules::Binding;

pub(crate) use self::candidates::{Candidates, Filling, Fillings, Rank, best_filling, fillings};
pub(crate) use self::hurdle::obstacle;
pub use self::hurdle::{Hurdle, Obstacle};
pub use self::questions::Volition;
pub use self::replies::Reply;
pub(crate) use self::terms::{Tally, habit_term, node_terms, searched_terms};
use crate::layers::exchanges::Exchanges;
use crate::layers::learning::Learning;
use crate::layers::life::Life;
use crate::layers::plots::Plots;
use crate::layers::stories::Stories;
use crate::space;
use crate::view::View;

/// An exchange between particular people. For an action on oneself, the target is the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub exchange: usize,
    pub actor: CharacterId,
    pub target: CharacterId,
}

/// A move, and one way in which it can turn out.
#[derive(Clone, Debug)]
pub struct Plan {
    pub made: Move,
    /// The actor's wish for the exchange as a whole, before the cost of repeating it.
    pub desire: Number,
    pub repeat_cost: Number,
    pub response: Number,
    pub accepted: bool,
    pub outcome: usize,
    /// The desire, with the rules of the ways and of the outcome added.
    pub weight: Number,
    pub binding: Binding,
    /// Which child is taken at each level of the exchange's tree.
    path: Vec<usize>,
    /// What decides among the outcomes at each of those levels.
    ranks: Vec<Rank>,
}

impl Move {
    pub(crate) fn pair(self) -> (CharacterId, CharacterId) {
        (self.actor, self.target)
    }

    pub fn binding(self) -> Binding {
        Binding::of(std::iter::once(self.actor).chain((self.target != self.actor).then_some(self.target)))
    }
}

impl Plan {
    pub fn score(&self) -> Number {
        self.desire - self.repeat_cost
    }
}

/// All that the choice of an exchange reads.
#[derive(Clone, Copy)]
pub struct Decider<'a> {
    pub(crate) view: View<'a>,
    pub(crate) exchanges: &'a Exchanges,
    pub(crate) learning: &'a Learning,
    pub(crate) life: &'a Life,
    pub(crate) plots: &'a Plots,
    pub(crate) stories: &'a Stories,
}

impl Decider<'_> {
    /// The people whom a character can act on now, themselves included.
    pub fn company(self, actor: CharacterId) -> Vec<CharacterId> {
        match self.view.space().is_on_map(actor) {
            _ if self.view.pose(actor).room == parlour_core::Room::Nowhere => Vec::new(),
            true => self.life.company_of(self.view, actor),
            false => space::room_of(self.view, actor),
        }
    }
}
