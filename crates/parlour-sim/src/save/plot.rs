//! The scenes that wait for a player, what has had its one showing, and the ending, in a save.

use parlour_core::CharacterId;
use parlour_model::Renamed;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use super::{Fate, Migration};
use crate::layers::prompts::{Matter, Prompt, Prompts};
use crate::shared::Course;
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPlot {
    answering: Vec<u32>,
    prompts: Vec<SavedPrompt>,
    spent: Vec<String>,
    ending: Option<(String, u32)>,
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
    pub fn of(view: View, prompts: &Prompts) -> Self {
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
            spent: view.course().spent.iter().cloned().collect(),
            ending: view.course().ending.clone().map(|(name, event)| (name, event.0)),
        }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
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
            require(
                prompt.until.abs_diff(0) <= 2 * LATEST_STEP as u64,
                "someone is waited for until a time that cannot be",
            )?;
            require(prompts.open.iter().all(|earlier| earlier.asked != asked), "someone is asked two things at once")?;
            match self
                .matter(&prompt.matter, (asked, asker))?
                .filter(|_| self.roster.is_present(asked) && self.roster.is_present(asker))
            {
                Some(matter) => prompts.open.push(Prompt { asked, asker, matter, until: prompt.until }),
                None => migration.note(
                    Fate::Dropped,
                    "prompt",
                    self.roster.id(asked),
                    "was in a scene that has changed or gone",
                    1,
                ),
            }
        }
        let ending = saved
            .ending
            .as_ref()
            .map(|(name, event)| self.past_event(*event).map(|event| (name.clone(), event)))
            .transpose()?;
        Ok((prompts, Course { spent: saved.spent.iter().map(|id| self.renames.current_id(id)).collect(), ending }))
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
