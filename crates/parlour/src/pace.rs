//! How much a step does: its budget, people far off, and time that is skipped.

use parlour_model::limits;
use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, World};

/// A stretch of time on the world's own clock. Its parts add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Stretch {
    /// So many days.
    #[serde(default)]
    days: f64,
    /// So many hours.
    #[serde(default)]
    hours: f64,
    /// So many minutes.
    #[serde(default)]
    minutes: f64,
    /// So many steps, which is all that a world of turns has.
    #[serde(default)]
    steps: u32,
}

impl Stretch {
    /// So many days.
    pub fn days(days: impl Into<f64>) -> Self {
        Self { days: days.into(), ..Self::default() }
    }

    /// So many hours.
    pub fn hours(hours: impl Into<f64>) -> Self {
        Self { hours: hours.into(), ..Self::default() }
    }

    /// So many minutes.
    pub fn minutes(minutes: impl Into<f64>) -> Self {
        Self { minutes: minutes.into(), ..Self::default() }
    }

    /// So many steps, which is all that a world of turns has.
    pub fn steps(steps: u32) -> Self {
        Self { steps, ..Self::default() }
    }
}

/// Reads such text as `3 days`, `1 hour 30 minutes` or `200 turns`.
impl std::str::FromStr for Stretch {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unreadable = || Error::Request("write it as in `3 days`, `1 hour 30 minutes` or `200 steps`".to_owned());
        let (words, mut stretch) = (text.split_whitespace().collect::<Vec<_>>(), Self::default());
        for pair in words.chunks(2) {
            let &[count, unit] = pair else { return Err(unreadable()) };
            let part = match unit.to_lowercase().trim_end_matches([',', 's']) {
                "day" => &mut stretch.days,
                "hour" => &mut stretch.hours,
                "minute" => &mut stretch.minutes,
                "step" | "turn" => {
                    stretch.steps = stretch.steps.saturating_add(count.parse().map_err(|_| unreadable())?);
                    continue;
                }
                _ => return Err(unreadable()),
            };
            *part += count.parse::<f64>().map_err(|_| unreadable())?;
        }
        if words.is_empty() { Err(unreadable()) } else { Ok(stretch) }
    }
}

impl World {
    /// Caps the work of each step, or with 0 lifts the cap. Work is counted and never timed, so the story is the same
    /// on any machine. A unit is about a microsecond on a desktop processor.
    pub fn set_budget(&mut self, work: u32) -> Result<(), Error> {
        self.execute_quietly(Command::SetBudget { work })
    }

    /// How many people are waiting for a turn that the budget had no room for.
    pub fn backlog(&self) -> usize {
        self.simulation.waiting()
    }

    /// Lets time pass with everyone living coarsely, and returns every event that the game has subscribed to. With no
    /// subscription, it returns those that are still remembered.
    pub fn skip(&mut self, time: Stretch) -> Result<Vec<Event>, Error> {
        self.execute(Command::Skip(time))
    }

    /// Says that some characters are far from the camera, or no longer are.
    ///
    /// With `edition 0.2` those who are far live coarsely. Without it they have an eighth as many turns.
    pub fn set_far(&mut self, characters: &[&str], far: bool) -> Result<(), Error> {
        self.execute_quietly(Command::SetFar { characters: characters.iter().map(|&id| id.to_owned()).collect(), far })
    }

    pub(crate) fn set_far_now(&mut self, characters: &[String], far: bool) -> Result<(), Error> {
        self.town()?;
        for person in self.find_characters(characters)? {
            self.simulation.set_far(person, far);
        }
        Ok(())
    }

    /// Says that some characters are important, or no longer are.
    ///
    /// Whatever they do or have done to them is kept in full for a day, with its causes, so that [`World::explain`] can
    /// reach back that far even in a city.
    pub fn set_important(&mut self, characters: &[&str], important: bool) -> Result<(), Error> {
        let characters = characters.iter().map(|&id| id.to_owned()).collect();
        self.execute_quietly(Command::SetImportant { characters, important })
    }

    pub(crate) fn set_important_now(&mut self, characters: &[String], important: bool) -> Result<(), Error> {
        self.town()?;
        for person in self.find_characters(characters)? {
            self.simulation.set_important(person, important);
        }
        Ok(())
    }

    pub(crate) fn skip_now(
        &mut self,
        Stretch { days, hours, minutes, steps }: Stretch,
        watch: &mut dyn FnMut(&Self),
    ) -> Result<(), Error> {
        let (in_days, clock) = (days + hours / 24.0 + minutes / 1440.0, self.simulation.program().model.settings.clock);
        let total = f64::from(steps) + clock.map_or(0.0, |clock| (in_days * f64::from(clock.steps_a_day)).round());
        if ![days, hours, minutes].iter().all(|part| *part >= 0.0) {
            return Err(Error::Request("the time to skip cannot be less than 0".to_owned()));
        } else if clock.is_none() && in_days > 0.0 {
            return Err(Error::Request(
                "this world does not run in real time, so say how many steps to skip".to_owned(),
            ));
        } else if total > f64::from(limits::SKIPPED_STEPS) {
            return Err(Error::Request(format!("one skip may be of {} steps at most", limits::SKIPPED_STEPS)));
        }
        if total == 0.0 {
            return Ok(());
        }
        let near = self.simulation.begin_skip();
        let done = (0..total as u32).try_for_each(|_| self.simulation.step().map(|_| watch(self)));
        self.simulation.end_skip(near);
        self.checked(done)
    }
}
