//! What a player is asked in the middle of a scene, their answer, and how the story ended.

use parlour_model::{ReplyForm, narration};
use parlour_sim::Answer;
use parlour_sim::knowledge::guise_that_fools;
use parlour_sim::prompts::Matter;
use parlour_sim::text::screens::{coming_line, phrase_in_words};
use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, Line, Weighing, World};

/// A scene that waits for a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Prompt {
    /// The player's character.
    pub character: String,
    /// Who waits for the answer.
    pub asker: String,
    /// The guise that the player's character takes them for. Show that, if there is one, and not the asker.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guise: Option<String>,
    /// The id of the exchange.
    pub exchange: String,
    /// The event to be replied to. With none, the question is whether they accept the exchange.
    pub event: Option<u64>,
    /// Of that question: the words with which the asker would open, if they speak first.
    pub line: Option<Line>,
    /// The step that begins by taking silence for an answer.
    pub until: i64,
    /// What they can answer, in the author's order.
    pub responses: Vec<Response>,
}

/// One thing that a player can answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Response {
    /// `accept`, `reject`, `silence` or `leaving`, or for some words an id that stays the same while they do.
    pub id: String,
    /// What a menu would show.
    pub text: String,
    /// The text is what they would say.
    pub spoken: bool,
    /// How their character's own rules weigh it.
    pub desire: Weighing,
}

/// How the story ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ending {
    /// Its name in the source.
    pub name: String,
    /// Its event. Its epilogues have that as a cause.
    pub event: u64,
}

impl World {
    /// What players are being asked, the earliest first. It costs nothing while there is none.
    pub fn prompts(&self) -> Result<Vec<Prompt>, Error> {
        let (program, mut prompts) = (self.simulation.program(), Vec::new());
        for prompt in self.simulation.prompts().open() {
            let answers = self.checked(self.simulation.answers(prompt))?;
            let (exchange, event) = match prompt.matter {
                Matter::Consent { exchange, .. } => (program.exchange_name(exchange), None),
                Matter::Reply { outcome, event, .. } => {
                    (&*program.scenes[program.outcomes[outcome].scene].credit.name, Some(event.0.into()))
                }
            };
            let line = match answers.first() {
                Some(Answer::Consent(plan)) => coming_line(self.view(), (plan.outcome, plan.binding), prompt.asker),
                Some(Answer::Reply(_)) => None,
                None => continue,
            };
            prompts.push(Prompt {
                character: self.id_of(prompt.asked),
                asker: self.id_of(prompt.asker),
                guise: guise_that_fools(self.view(), prompt.asked, prompt.asker).map(|guise| self.id_of(guise)),
                exchange: exchange.to_owned(),
                event,
                line: line.map(|line| self.line(line)),
                until: prompt.until.max(self.now()),
                responses: answers.iter().map(|answer| self.response(prompt, answer)).collect::<Result<_, _>>()?,
            });
        }
        Ok(prompts)
    }

    /// Gives a player's answer, by the id or the text of one of their prompt's responses. It takes no turn.
    pub fn answer(&mut self, character: &str, response: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Answer { character: character.to_owned(), response: response.to_owned() })
    }

    /// Has a player be asked whether they accept an exchange, where their character's rules would otherwise answer.
    pub fn set_answering(&mut self, character: &str, answering: bool) -> Result<(), Error> {
        self.execute_quietly(Command::SetAnswering { character: character.to_owned(), answering })
    }

    /// How the story ended, if it has. After that nobody does anything.
    pub fn ending(&self) -> Option<Ending> {
        self.view().course().ending.as_ref().map(|(name, event)| Ending { name: name.clone(), event: event.0.into() })
    }

    pub(crate) fn answer_now(&mut self, character: &str, response: &str) -> Result<(), Error> {
        let (asked, mut known) = (self.find_character(character)?, Vec::new());
        for prompt in
            self.simulation.prompts().open().iter().filter(|prompt| prompt.asked == asked).copied().collect::<Vec<_>>()
        {
            for answer in self.checked(self.simulation.answers(&prompt))? {
                let Response { id, text, .. } = self.response(&prompt, &answer)?;
                if id == response || text == response {
                    let done = self.simulation.answer(asked, answer);
                    return self.checked(done);
                }
                known.push(format!("`{id}`"));
            }
        }
        Err(Error::Request(match known.is_empty() {
            true => format!("{character} is not being asked anything"),
            false => format!("{character} cannot answer `{response}`; the responses are {}", known.join(", ")),
        }))
    }

    fn response(&self, prompt: &parlour_sim::prompts::Prompt, answer: &Answer) -> Result<Response, Error> {
        let (view, stock) = (self.view(), |phrase| phrase_in_words(self.view(), phrase));
        let reply = match answer {
            Answer::Reply(reply) => reply,
            Answer::Consent(plan) => {
                let (id, phrase) =
                    if plan.accepted { ("accept", narration::SAY_YES) } else { ("reject", narration::SAY_NO) };
                let mut reasons = self
                    .checked(self.simulation.decider().assess(plan.made))?
                    .map(|decision| decision.response)
                    .unwrap_or_default();
                for reason in reasons.iter_mut().filter(|_| !plan.accepted) {
                    reason.weight = -reason.weight;
                }
                return Ok(Response {
                    id: id.to_owned(),
                    text: stock(phrase),
                    spoken: false,
                    desire: self.weighing(&reasons),
                });
            }
        };
        let outcome = &view.program.outcomes[reply.outcome];
        let text = match outcome.form {
            Some(ReplyForm::Words) => coming_line(view, (reply.outcome, reply.binding), prompt.asked)
                .map(|line| line.text)
                .unwrap_or_default(),
            Some(ReplyForm::Leaving) => stock(narration::WALK_OFF),
            _ => stock(narration::SAY_NOTHING),
        };
        let id = outcome.id.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Response { id, text, spoken: outcome.form == Some(ReplyForm::Words), desire: self.weighing(&reply.reasons) })
    }
}
