use std::sync::{Arc, OnceLock};

use parlour_core::{CharacterId, EventId};
use parlour_lang::{Glossary, Sources};
use parlour_model::Nature;

use parlour_sim::{Move, Simulation};

use crate::{Error, Event, Options, Problem, Recording};

/// A running world. It is `Send` and `Sync`, and shares nothing that changes with any other.
///
/// Characters, exchanges and facts are named by their ids: their names in the source. A character's id is never given
/// to anyone else, even after they leave, so an id that is stale or from another world's cast is an error.
#[derive(Clone)]
pub struct World {
    pub(crate) simulation: Simulation,
    pub(crate) sources: Arc<Sources>,
    pub(crate) problems: Arc<[Problem]>,
    pub(crate) options: Options,
    pub(crate) repertoire: Arc<crate::chat::Repertoire>,
    /// Made when someone first speaks.
    #[cfg_attr(not(feature = "chat"), allow(dead_code))]
    pub(crate) names: Option<Arc<crate::chat::Names>>,
    /// Made when the host first types a fact.
    pub(crate) glossary: OnceLock<Glossary>,
    pub(crate) fact_frames: crate::fact_frames::FactFrames,
    pub(crate) recording: Option<Recording>,
    /// The last that was played since the world was loaded.
    pub(crate) history: Option<Arc<crate::History>>,
    /// A tool is telling the story, and looks past the game's subscription.
    pub(crate) tells_all: bool,
}

/// Adds the people and the things that have come into the world since it was last done.
fn add_the_new(glossary: &mut Glossary, view: parlour_sim::View) {
    for person in view.roster().everyone().skip(glossary.cast_count()) {
        glossary.add_character(view.roster().id(person));
    }
    let known = view.program.vocabulary.declared_count(Nature::Thing) + glossary.made_count();
    for place in known..view.roster().entities(Nature::Thing).len() {
        glossary.add_thing(view.roster().id(CharacterId::entity(Nature::Thing, place)));
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("title", &self.title()).field("step", &self.now()).finish_non_exhaustive()
    }
}

impl World {
    /// The remembered events from the id `first` on. Ids count from 1, and the backstory comes first.
    pub fn events(&self, first: u64) -> impl DoubleEndedIterator<Item = Event> {
        self.remembered(first).map(|event| self.event(event))
    }

    pub(crate) fn remembered(&self, first: u64) -> impl DoubleEndedIterator<Item = &parlour_sim::Event> {
        self.view().chronicle().from(EventId(first.try_into().unwrap_or(u32::MAX)))
    }

    /// The id that the next event will have.
    pub fn next_event(&self) -> u64 {
        self.view().chronicle().next_id().0.into()
    }

    /// How many turns have been played.
    pub fn now(&self) -> i64 {
        self.view().now()
    }

    /// A digest of the state and of every event so far. Wording does not count, so translations share it.
    pub fn hash(&self) -> u64 {
        self.simulation.hash()
    }

    /// For tests: a digest of the whole state, with the intentions and all else that [`World::hash`] leaves out.
    #[doc(hidden)]
    pub fn full_digest(&self) -> u64 {
        self.simulation.full_digest()
    }

    /// The warnings from loading, and whatever was skipped.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// How much the world holds.
    #[doc(hidden)]
    pub fn counts(&self) -> crate::Counts {
        crate::Counts { characters: self.view().cast().len(), ..crate::Counts::of(&self.simulation.program().model) }
    }

    /// Whether it says `edition 0.2`, or a later one.
    #[doc(hidden)]
    pub fn is_of_current_edition(&self) -> bool {
        self.simulation.program().model.is_current()
    }

    /// The title that the author gave the world.
    pub fn title(&self) -> Option<&str> {
        self.simulation.program().model.title.as_ref()?.as_plain()
    }

    /// The language of its text, such as `fr`.
    #[doc(hidden)]
    pub fn language(&self) -> &str {
        self.simulation.program().model.language.as_deref().unwrap_or("en")
    }

    /// The author's description of the world.
    pub fn about(&self) -> Option<&str> {
        self.simulation.program().model.about.as_ref()?.as_plain()
    }

    /// One of the engine's phrases in the world's language, by its name after `narration.`, such as `play.the_end`.
    /// It is handed the words that its English names, in that order.
    #[doc(hidden)]
    pub fn phrase(&self, phrase: &str, handed: &[&dyn std::fmt::Display]) -> String {
        let handed: Vec<_> = handed.iter().map(ToString::to_string).collect();
        parlour_sim::text::words(self.view(), phrase, &Vec::from_iter(handed.iter().map(String::as_str)))
    }

    pub(crate) fn view(&self) -> parlour_sim::View<'_> {
        self.simulation.view()
    }

    pub(crate) fn checked<T>(&self, result: Result<T, parlour_model::Problem>) -> Result<T, Error> {
        result.map_err(|problem| Error::Fault(Box::new(Problem::of(problem, &self.sources))))
    }

    /// For a question whose answer may take a search, as any wording may.
    pub(crate) fn searching<T>(&self, answer: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let checkpoint = self.view().checkpoint();
        let answer = answer()?;
        self.checked(self.view().overrun_since(checkpoint)).map(|()| answer)
    }

    pub(crate) fn find_living(&self, id: &str) -> Result<CharacterId, Error> {
        let found = self.find_character(id)?;
        if self.view().is_dead(found) { Err(Error::Request(format!("{id} is dead"))) } else { Ok(found) }
    }

    pub(crate) fn find_characters(&self, ids: &[String]) -> Result<Vec<CharacterId>, Error> {
        ids.iter().map(|id| self.find_character(id)).collect()
    }

    /// Someone who is to do or to take in something.
    pub(crate) fn find_awake(&self, id: &str) -> Result<CharacterId, Error> {
        let found = self.find_living(id)?;
        if self.view().is_asleep(found) { Err(Error::Request(format!("{id} is asleep"))) } else { Ok(found) }
    }

    pub(crate) fn glossary(&self) -> &Glossary {
        self.glossary.get_or_init(|| {
            let mut glossary = Glossary::new(&self.simulation.program().model, self.ids());
            add_the_new(&mut glossary, self.simulation.view());
            glossary
        })
    }

    pub(crate) fn update_glossary(&mut self) {
        if let Some(glossary) = self.glossary.get_mut() {
            add_the_new(glossary, self.simulation.view());
        }
    }

    /// Of everyone who is or was in the cast.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        let roster = self.view().roster();
        roster.everyone().map(|person| roster.id(person))
    }

    /// Anyone who is or was in the cast.
    pub(crate) fn ever_in_cast(&self, id: &str) -> Option<CharacterId> {
        self.view().roster().find(id)
    }

    pub(crate) fn find_character(&self, id: &str) -> Result<CharacterId, Error> {
        let roster = self.view().roster();
        match self.ever_in_cast(id) {
            Some(found) if roster.is_present(found) => Ok(found),
            Some(_) => Err(Error::Request(format!("`{id}` has left the story"))),
            None => Err(Error::unknown("character", id, self.view().cast().map(|person| roster.id(person)))),
        }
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
