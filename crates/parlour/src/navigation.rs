//! Orders, and the dealings with a host that moves people itself.

use parlour_core::CharacterId;
use parlour_sim::PlanStep;
use parlour_sim::life::Report;
use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, World};

/// How something that the host was asked for turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// They got there, or finished.
    Done,
    /// They try another plan.
    Failed,
    /// It is asked for again, unless the goal is given up if interrupted.
    Interrupted,
}

/// A move or an action that the engine wants of the host. One that is no longer listed is no longer wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Errand {
    /// To report it by.
    pub id: u64,
    /// Who is to do it.
    pub character: String,
    /// Of a move on the map: the cell to go to.
    pub to: Option<(i32, i32)>,
    /// Of a move: the kind of place that it leads to.
    pub place: Option<String>,
    /// That place's id, if the game added it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place_id: Option<String>,
    /// The move is at a run.
    pub runs: bool,
    /// Of an action: its id.
    pub action: Option<String>,
    /// Of an action: how many steps it should take, less any that it had before a skip or while they were far off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<u32>,
    /// Whom the move or the action is toward.
    pub target: Option<String>,
}

impl World {
    /// Gives a character an order, such as `go to river` or `do bow to Ada`. It comes before all their goals.
    pub fn order(&mut self, character: &str, order: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Order { character: character.to_owned(), order: order.to_owned() })
    }

    /// With `true`, the engine moves nobody, and lists what it wants under [`World::errands`].
    pub fn set_navigation(&mut self, host: bool) -> Result<(), Error> {
        self.execute(Command::SetNavigation { host }).map(drop)
    }

    /// Says how an errand turned out. It takes effect in the next step.
    pub fn report(&mut self, errand: u64, outcome: Outcome) -> Result<(), Error> {
        self.execute(Command::Report { errand, outcome }).map(drop)
    }

    /// Puts a character on a cell of open ground, or in the host's space on any cell.
    pub fn place(&mut self, character: &str, (x, y): (i32, i32)) -> Result<(), Error> {
        self.execute(Command::Place { character: character.to_owned(), x, y }).map(drop)
    }

    /// Says whom a character can see and hear, until it is said again. With `None`, the map decides.
    pub fn set_near(&mut self, character: &str, near: Option<&[&str]>) -> Result<(), Error> {
        let near = near.map(|near| near.iter().map(|&id| id.to_owned()).collect());
        self.execute(Command::SetNear { character: character.to_owned(), near }).map(drop)
    }

    /// What the engine is waiting for the host to do.
    pub fn errands(&self) -> Result<Vec<Errand>, Error> {
        let (town, life, mut errands) = (self.town()?, &self.simulation.program().model.life, Vec::new());
        for (person, intention) in self
            .view()
            .cast()
            .flat_map(|person| self.simulation.life().resident(person).intentions.iter().map(move |own| (person, own)))
        {
            let Some((id, None)) = intention.progress.errand else { continue };
            let to = intention.progress.target.filter(|_| intention.action().is_none() && !self.is_hosts_space());
            let place = match town.place_kind_for(intention.step()).filter(|_| intention.action().is_none()) {
                kind if self.is_hosts_space() => kind.map(|kind| self.simulation.life().resident(person).own[kind]),
                _ => to.and_then(|cell| self.view().terrain().place_at(cell)),
            };
            errands.push(Errand {
                id,
                character: self.id_of(person),
                to,
                place: place.map(|place| life.places[self.view().kind_of(place)].name.text.clone()),
                place_id: place.and_then(|place| self.place_id(place)),
                runs: matches!(intention.step(), Some(PlanStep::Go(_, true))),
                action: intention.action().map(|action| life.actions[action].name.text.clone()),
                steps: intention.action().map(|action| intention.progress.left.unwrap_or(life.actions[action].steps)),
                target: intention.progress.partner.map(|own| self.id_of(own)),
            });
        }
        Ok(errands)
    }

    pub(crate) fn order_now(&mut self, character: &str, order: &str) -> Result<(), Error> {
        let me = self.town().and_then(|_| self.find_living(character))?;
        let (step, other) = self.glossary().order(order).map_err(Error::request)?;
        let other = other.map(|other| self.find_character(&other.text)).transpose()?;
        if other == Some(me) {
            return Err(Error::Request("an order cannot be toward the one who is given it".to_owned()));
        }
        self.give_order(me, &step, other)
    }

    pub(crate) fn give_order(
        &mut self,
        me: CharacterId,
        step: &parlour_model::PlanStep,
        other: Option<CharacterId>,
    ) -> Result<(), Error> {
        let step = PlanStep::new(step, &self.simulation.program().model.life);
        let ordered = step.and_then(|step| self.simulation.order(me, vec![step], other));
        self.checked(ordered)
    }

    pub(crate) fn report_now(&mut self, errand: u64, outcome: Outcome) -> Result<(), Error> {
        let report = match outcome {
            Outcome::Done => Report::Done,
            Outcome::Failed => Report::Failed,
            Outcome::Interrupted => Report::Interrupted,
        };
        self.simulation
            .report(errand, report)
            .then_some(())
            .ok_or_else(|| Error::Request(format!("errand {errand} is not waiting for an answer")))
    }

    pub(crate) fn set_near_now(&mut self, character: &str, near: Option<&[String]>) -> Result<(), Error> {
        let me = self.town().and_then(|_| self.find_character(character))?;
        let near = near.map(|near| near.iter().map(|id| self.find_character(id)).collect()).transpose()?;
        self.simulation.set_near(me, near);
        Ok(())
    }
}
