//! What is afoot, and how far the story has run.

use std::collections::BTreeMap;

use parlour_sim::plots::Thread;
use parlour_sim::text::plots::{aim_in_words, promise_in_words};
use serde::{Deserialize, Serialize};

use crate::queries::plain;
use crate::{Command, Error, Event, EventKind, Move, World};

/// A scheme, a gathering or a promise that is under way. It is the truth, which its people may not all know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plot {
    /// `scheme`, `gathering` or `promise`.
    pub kind: EventKind,
    /// Its name in the source. A promise's is `promised`.
    pub name: String,
    /// What the story calls it, such as "get even with Jory".
    pub text: String,
    /// Whose scheme or promise it is.
    pub actor: Option<String>,
    /// Whom that is about, or to whom it was made.
    pub target: Option<String>,
    /// Who has each role so far.
    pub roles: BTreeMap<String, String>,
    /// Who is at a gathering.
    pub company: Vec<String>,
    /// The step by which a scheme is given up, or a promise is broken.
    pub deadline: Option<i64>,
    /// The exchange that it calls for now, if any.
    pub next: Option<Move>,
    /// The event in which it began, and those that have come of it.
    pub events: Vec<u64>,
}

/// How far the story has run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Course {
    /// Counted from 1, in a world that has days.
    pub day: Option<i64>,
    /// What the story calls that, if the days have names.
    pub day_name: Option<String>,
    /// The chapter in hand.
    pub chapter: Option<Chapter>,
    /// Whose story it is.
    pub lead: Option<String>,
    /// The characters who have chapters to play, for `set_lead`.
    pub leads: Vec<String>,
}

/// A part of the story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chapter {
    /// Its name in the source.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// How many more steps it has at most, if it has a length.
    pub steps_left: Option<i64>,
    /// The player is meant to make everyone's moves.
    pub directed: bool,
}

impl World {
    /// The schemes and gatherings that are under way, the earliest first, and then the promises.
    pub fn plots(&self) -> Vec<Plot> {
        let mut plots: Vec<_> = self.simulation.plots().threads().iter().map(|thread| self.plot(thread)).collect();
        for pledge in self.view().course().pledges() {
            plots.push(Plot {
                kind: EventKind::Promise,
                name: parlour_model::stock::PROMISED.to_owned(),
                text: promise_in_words(self.view(), pledge),
                actor: Some(self.id_of(pledge.by)),
                target: Some(self.id_of(pledge.to)),
                roles: BTreeMap::new(),
                company: Vec::new(),
                deadline: Some(pledge.due),
                next: pledge.errand(self.view()).map(|made| self.named_move(made)),
                events: vec![pledge.event.0.into()],
            });
        }
        plots
    }

    /// The names of the gatherings in the world's source.
    #[doc(hidden)]
    pub fn gatherings(&self) -> Vec<String> {
        let scripts = self.simulation.program().model.drama.scripts.iter();
        scripts.filter(|script| !script.is_scheme()).map(|script| script.name.text.clone()).collect()
    }

    fn named_move(&self, made: parlour_sim::Move) -> Move {
        Move::new(
            self.simulation.program().exchange_name(made.exchange),
            self.id_of(made.actor),
            self.id_of(made.target),
        )
    }

    pub(crate) fn plot(&self, thread: &Thread) -> Plot {
        let (view, written) = (self.view(), thread.written(self.view()));
        let status = written.is_scheme().then(|| thread.status(view));
        Plot {
            kind: if written.is_scheme() { EventKind::Scheme } else { EventKind::Gathering },
            name: written.name.text.clone(),
            text: status.map_or_else(|| plain(&written.called), |status| aim_in_words(view, status, None)),
            actor: status.map(|status| self.id_of(status.first)),
            target: status.map(|status| status.second).filter(|other| other.is_named()).map(|other| self.id_of(other)),
            roles: thread.roles(view).map(|(role, filler)| (role.clone(), self.id_of(filler))).collect(),
            company: thread.company.iter().map(|&person| self.id_of(person)).collect(),
            deadline: thread.deadline,
            next: thread.next_move().map(|made| self.named_move(made)),
            events: thread.events.iter().map(|event| event.0.into()).collect(),
        }
    }

    /// The day, the chapter, and whose story it is.
    pub fn course(&self) -> Course {
        let (drama, course) = (&self.simulation.program().model.drama, self.view().course());
        let (day, day_name) = self.day_at(self.now()).unzip();
        let chapter = course.chapter.map(|(at, _)| Chapter {
            id: drama.chapters[at].name.text.clone(),
            name: plain(&drama.chapters[at].called),
            steps_left: course.chapter_end(self.view()).map(|end| (end - self.now()).max(0)),
            directed: drama.chapters[at].is_directed,
        });
        let mut leads = Vec::new();
        for lead in drama.chapters.iter().filter_map(|chapter| chapter.lead.as_ref()) {
            leads.extend((!leads.contains(&lead.text)).then(|| lead.text.clone()));
        }
        if drama.chapters.iter().any(|chapter| chapter.needs_a_lead) {
            leads = self.view().cast().map(|person| self.id_of(person)).collect();
        }
        Course { day, day_name: day_name.flatten(), chapter, lead: course.lead.map(|lead| self.id_of(lead)), leads }
    }

    /// The day that a step is in, counted from 1, and its name if it has one. `None` in a world that has no days.
    #[doc(hidden)]
    pub fn day_at(&self, step: i64) -> Option<(i64, Option<String>)> {
        let model = &self.simulation.program().model;
        let (day, days) = (model.calendar()?.time(step).0, &model.drama.days);
        Some((day, (day - 1).checked_rem_euclid(days.len() as i64).map(|at| plain(&days[at as usize].1))))
    }

    /// Says whose story it is, and begins its first chapter. It can be said only once in a game.
    pub fn set_lead(&mut self, character: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::SetLead { character: character.to_owned() })
    }

    pub(crate) fn set_lead_now(&mut self, character: &str) -> Result<(), Error> {
        let lead = self.find_character(character)?;
        match self.view().course().lead {
            Some(before) if before == lead => Ok(()),
            Some(before) => Err(Error::Request(format!(
                "this is {}'s story already; begin a new game for another",
                self.id_of(before)
            ))),
            None => {
                let done = self.simulation.set_lead(Some(lead));
                self.checked(done)
            }
        }
    }
}
