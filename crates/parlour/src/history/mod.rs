//! Years that are played coarsely, and their chronicle.

mod annals;
mod feuds;
mod telling;

use std::sync::Arc;

use parlour_model::limits;
use serde::{Deserialize, Serialize};

use self::annals::Annals;
use crate::{Command, Error, World};

/// What came of some years.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct History {
    /// The year in which it began.
    pub first_year: i64,
    /// The year that had just begun when it ended.
    pub last_year: i64,
    /// How many people were alive in the world at the end.
    pub living: usize,
    /// How many were born.
    pub births: usize,
    /// How many died.
    pub deaths: usize,
    /// How many couples married.
    pub marriages: usize,
    /// How many came from elsewhere.
    pub arrivals: usize,
    /// How many went away for good.
    pub departures: usize,
    /// The same for each year.
    pub years: Vec<Census>,
    /// What befell everyone, and nobody in particular.
    pub times: Vec<Entry>,
    /// Those of the author's own characters come first, and then those with the most living members.
    pub families: Vec<Family>,
    /// Those of which there is most to tell come first.
    pub feuds: Vec<Feud>,
}

/// The figures of one year.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Census {
    /// Such as 1831.
    pub year: i64,
    /// How many people were alive at its end.
    pub living: usize,
    /// How many were born.
    pub births: usize,
    /// How many died.
    pub deaths: usize,
    /// How many couples married.
    pub marriages: usize,
    /// How many came from elsewhere.
    pub arrivals: usize,
    /// How many went away for good.
    pub departures: usize,
}

/// A line of a chronicle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Entry {
    /// Such as 1831.
    pub year: i64,
    /// The id of its event, which is forgotten once it matters to nobody living.
    pub event: u64,
    /// A sentence or two.
    pub text: String,
    /// The ids of those whom it is about.
    pub people: Vec<String>,
}

/// All who have borne one surname.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Family {
    /// The surname.
    pub name: String,
    /// How many of them are alive in the world.
    pub living: usize,
    /// The ids of them all, living and dead.
    pub members: Vec<String>,
    /// What the things that the living own are called.
    pub owns: Vec<String>,
    /// What is most worth telling of them, apart from their feuds, the earliest first.
    pub entries: Vec<Entry>,
}

/// A grudge, with those that came of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Feud {
    /// The ids of the one who first bore the grudge, and of the one against whom.
    pub founders: Vec<String>,
    /// The names of their families, in the same order.
    pub families: Vec<String>,
    /// The year in which it began, or in which the history did.
    pub began: i64,
    /// The year in which the last of its grudges ended, unless it still goes on.
    pub ended: Option<i64>,
    /// It went on after both of its founders had died.
    pub outlived_founders: bool,
    /// What is most worth telling of it, the earliest first.
    pub entries: Vec<Entry>,
}

impl World {
    /// Plays years at the coarsest level of detail, in a world with `lives`. The game can then go on in full detail.
    pub fn play_history(&mut self, years: u32) -> Result<History, Error> {
        self.play_history_watched(years, |_| {})
    }

    /// `progress` is told, as each year ends, how many have been played.
    #[doc(hidden)]
    pub fn play_history_watched(&mut self, years: u32, mut progress: impl FnMut(u32)) -> Result<History, Error> {
        let (first_year, mut played) = (self.year(), 0);
        self.execute_watched(Command::PlayHistory { years }, &mut |world| {
            if world.year() > first_year.map(|first| first + i64::from(played)) {
                played += 1;
                progress(played);
            }
        })?;
        Ok(self.history().cloned().unwrap_or_default())
    }

    /// The last history that has been played since the world was loaded. A save does not keep it.
    pub fn history(&self) -> Option<&History> {
        self.history.as_deref()
    }

    pub(crate) fn play_history_now(&mut self, years: u32, watch: &mut dyn FnMut(&Self)) -> Result<(), Error> {
        self.refuse_history(years).map_err(Error::Request)?;
        let near = self.simulation.begin_history(years);
        let (near, mut annals, mut has_more) = (self.checked(near)?, Annals::new(self), Ok(true));
        while matches!(has_more, Ok(true)) {
            has_more = self.simulation.step_history();
            annals.observe(self);
            watch(self);
        }
        self.simulation.end_history(near);
        self.history = Some(Arc::new(telling::history(self, annals)));
        self.checked(has_more).map(drop)
    }

    fn refuse_history(&self, years: u32) -> Result<(), String> {
        let view = self.view();
        if view.program.lives.is_none() {
            Err("nobody in this world grows older, so it has no history to play; add the line `use generations`"
                .to_owned())
        } else if !(1..=limits::YEARS).contains(&years) {
            Err(format!("a history is of 1 to {} years", limits::YEARS))
        } else if view.course().ending.is_some() {
            Err("the story has ended".to_owned())
        } else if let Some(player) = view.cast().find(|&person| view.is_player(person)) {
            Err(format!(
                "{} is a player's character; hand them back before a history is played",
                view.roster().id(player)
            ))
        } else {
            Ok(())
        }
    }
}
