use std::sync::Arc;

use parlour_core::{CharacterId, EventId};
use parlour_lang::Sources;
use parlour_sim::{Firing, Move, Simulation};

use crate::{Error, Event, Problem};

/// A running world. Characters and exchanges are named by their ids: their names in the source.
///
/// A clone is a fork, which shares the rules and the past with its original and goes its own way.
#[derive(Clone)]
pub struct World {
    pub(crate) simulation: Simulation,
    pub(crate) sources: Arc<Sources>,
    pub(crate) problems: Arc<[Problem]>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("title", &self.title()).field("step", &self.now()).finish_non_exhaustive()
    }
}

impl World {
    /// Plays one turn, in which the next character who wants something acts, and returns what happened.
    ///
    /// After an [`Error::Fault`], what happened before the fault is in [`World::events`].
    pub fn step(&mut self) -> Result<Vec<Event>, Error> {
        self.turn(Simulation::step)
    }

    /// Plays one turn in which `actor` does an exchange, wanted or not. For an action on oneself, `target` is `actor`.
    ///
    /// The other answers by their own rules. If the exchange is not possible, nothing changes.
    pub fn perform(&mut self, exchange: &str, actor: &str, target: &str) -> Result<Vec<Event>, Error> {
        match self.checked(self.simulation.plan(self.find_move(exchange, actor, target)?))? {
            Some(plan) => self.turn(|simulation| simulation.perform(Some(&plan))),
            None => Err(Error::Request(self.why_not(exchange, actor, target)?.text)),
        }
    }

    /// Plays one turn in which nobody acts. Triggers still fire, and statuses still run out.
    pub fn wait(&mut self) -> Result<Vec<Event>, Error> {
        self.turn(|simulation| simulation.perform(None))
    }

    fn turn(
        &mut self,
        play: impl FnOnce(&mut Simulation) -> Result<Vec<Firing>, parlour_model::Problem>,
    ) -> Result<Vec<Event>, Error> {
        let first = self.simulation.chronicle().next_id();
        let played = play(&mut self.simulation);
        self.checked(played)?;
        Ok(self.events(first.0.into()).collect())
    }

    /// Hands a character to a player, or back. A player's character acts only through [`World::perform`].
    pub fn set_player(&mut self, character: &str, is_player: bool) -> Result<(), Error> {
        let character = self.find_character(character)?;
        self.simulation.set_controlled(character, is_player);
        Ok(())
    }

    /// The events from the id `first` on. Ids count from 1, and the backstory comes first.
    pub fn events(&self, first: u64) -> impl DoubleEndedIterator<Item = Event> {
        self.simulation.chronicle().from(EventId(first.try_into().unwrap_or(u32::MAX))).map(|event| self.event(event))
    }

    /// How many turns have been played.
    pub fn now(&self) -> i64 {
        self.simulation.now()
    }

    /// A digest of the state and of every event so far. Wording does not count, so translations share it.
    pub fn hash(&self) -> u64 {
        self.simulation.hash()
    }

    /// The warnings from loading, and whatever was skipped.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// How much the world holds.
    pub fn counts(&self) -> crate::tools::Counts {
        crate::tools::Counts::of(&self.simulation.program().model)
    }

    /// The title that the author gave the world.
    pub fn title(&self) -> Option<&str> {
        self.simulation.program().model.title.as_ref()?.as_plain()
    }

    /// The author's description of the world.
    pub fn about(&self) -> Option<&str> {
        self.simulation.program().model.about.as_ref()?.as_plain()
    }

    pub(crate) fn checked<T>(&self, result: Result<T, parlour_model::Problem>) -> Result<T, Error> {
        result.map_err(|problem| Error::Fault(Box::new(Problem::of(problem, &self.sources))))
    }

    pub(crate) fn find_character(&self, id: &str) -> Result<CharacterId, Error> {
        let program = self.simulation.program();
        let found = program.vocabulary.character(&parlour_model::Name::new(id, Default::default()));
        found
            .map_err(|_| Error::unknown("character", id, program.model.characters.iter().map(|c| c.name.text.as_str())))
    }

    pub(crate) fn find_move(&self, name: &str, actor: &str, target: &str) -> Result<Move, Error> {
        let (program, actor, target) =
            (self.simulation.program(), self.find_character(actor)?, self.find_character(target)?);
        let names = || (0..program.exchanges.len()).map(|exchange| program.exchange_name(exchange));
        let exchange = names().position(|own| own == name).ok_or_else(|| Error::unknown("exchange", name, names()))?;
        match (program.exchanges[exchange].directed, actor == target) {
            (true, true) => Err(Error::Request(format!("`{name}` is done to another character"))),
            (false, false) => Err(Error::Request(format!("`{name}` is something that a character does alone"))),
            _ => Ok(Move { exchange, actor, target }),
        }
    }
}
