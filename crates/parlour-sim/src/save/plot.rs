//! The section of a save for how the story stands, and in it the scenes that wait for a player.

use parlour_core::CharacterId;
use parlour_model::Renamed;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::course::SavedCourse;
use super::restore::{Checked, Restorer, require};
use super::threads::SavedThreads;
use super::{Fate, Migration};
use crate::layers::plots::Plots;
use crate::layers::prompts::{Matter, Prompt, Prompts};
use crate::shared::Course;
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPlot {
    answering: Vec<u32>,
    prompts: Vec<SavedPrompt>,
    pub course: SavedCourse,
    pub threads: SavedThreads,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPrompt {
    asked: u32,
    asker: u32,
    matter: SavedMatter,
    until: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SavedMatter {
    Consent { exchange: String, is_chosen: bool },
    Reply { outcome: String, roles: Vec<(String, u32)>, event: u32 },
}

impl SavedPlot {
    pub fn of(view: View, prompts: &Prompts, plots: &Plots) -> Self {
        let program = view.program;
        let saved = |&Prompt { asked, asker, matter, until }: &Prompt| {
            let matter = match matter {
                Matter::Consent { exchange, is_chosen } => {
                    SavedMatter::Consent { exchange: program.exchange_name(exchange).to_owned(), is_chosen }
                }
                Matter::Reply { outcome, binding, event } => {
                    let outcome = &program.outcomes[outcome];
                    let roles = program.scenes[outcome.scene]
                        .credit
                        .roles
                        .iter()
                        .cloned()
                        .zip(binding.people().map(|person| person.0));
                    SavedMatter::Reply { outcome: outcome.id.clone(), roles: roles.collect(), event: event.0 }
                }
            };
            SavedPrompt { asked: asked.0, asker: asker.0, matter, until }
        };
        Self {
            answering: prompts.answering.iter().map(|&CharacterId(person)| person).collect(),
            prompts: prompts.open.iter().map(saved).collect(),
            course: SavedCourse::of(view),
            threads: SavedThreads::of(view, plots),
        }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        self.course.convert(conversion);
        self.threads.convert(conversion);
        for prompt in &mut self.prompts {
            conversion.moment(&mut prompt.until);
        }
    }
}

impl Restorer<'_> {
    pub fn plot(&self, migration: &mut Migration) -> Checked<(Prompts, Course)> {
        let (saved, mut prompts) = (&self.snapshot.plot, Prompts::default());
        for &person in &saved.answering {
            prompts.answering.extend(Some(self.person(person)?).filter(|&person| self.roster.is_present(person)));
        }
        for prompt in &saved.prompts {
            let (asked, asker) = (self.person(prompt.asked)?, self.person(prompt.asker)?);
            require(prompts.open.iter().all(|earlier| earlier.asked != asked), "someone is asked two things at once")?;
            match self
                .matter(&prompt.matter, (asked, asker))?
                .filter(|_| self.roster.is_present(asked) && self.roster.is_present(asker))
            {
                Some(matter) => prompts.open.push(Prompt { asked, asker, matter, until: self.any_step(prompt.until)? }),
                None => migration.note(
                    Fate::Dropped,
                    "prompt",
                    self.roster.id(asked),
                    "was in a scene that has changed or gone",
                    1,
                ),
            }
        }
        Ok((prompts, self.course(migration)?))
    }

    /// `None` if the source no longer has it as it was.
    fn matter(&self, saved: &SavedMatter, (asked, asker): (CharacterId, CharacterId)) -> Checked<Option<Matter>> {
        let program = self.program;
        match saved {
            SavedMatter::Consent { exchange, is_chosen } => {
                let name = self.renames.current(Renamed::Exchange, exchange);
                let found = (0..program.exchanges.len())
                    .find(|&at| program.exchange_name(at) == name && program.exchanges[at].directed);
                Ok(found.filter(|_| asked != asker).map(|exchange| Matter::Consent { exchange, is_chosen: *is_chosen }))
            }
            SavedMatter::Reply { outcome, roles, event } => {
                let id = self.renames.current_id(outcome);
                let Some(outcome) = program.outcomes.iter().position(|own| own.id == id && own.replies.is_some())
                else {
                    return Ok(None);
                };
                let filler = |role: &String| roles.iter().find(|(name, _)| name == role).map(|&(_, filler)| filler);
                let fillers: Option<Vec<_>> =
                    program.scenes[program.outcomes[outcome].scene].credit.roles.iter().map(filler).collect();
                let (binding, event) =
                    (fillers.map(|fillers| self.binding(&fillers)).transpose()?, self.past_event(*event)?);
                let who = program.outcomes[outcome].replies.as_ref().map(|replies| replies.who);
                let binding = binding.filter(|binding| who.is_some_and(|who| binding.person(who) == asked));
                Ok(binding.map(|binding| Matter::Reply { outcome, binding, event }))
            }
        }
    }
}
