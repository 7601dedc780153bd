//! What the player asks, tells, says and teaches.

use parlour::{Command, EventKind, Question};

use super::{Game, refuse};
use crate::failure::Outcome;
use crate::output::{DIM, NAME, Output, PLAIN};
use crate::view::phrases::Phrases;
use crate::view::story::name;

impl Game {
    /// Asks or tells someone something.
    pub(super) fn have_word(&mut self, person: &str, command: Command, out: &mut Output) -> Outcome {
        // A mistake should show before a walk across the map.
        self.now.world.fork().execute_quietly(command.clone())?;
        self.approach(person, out)?;
        let (before, events) = (self.now.clone(), self.now.world.execute(command)?);
        self.remember(before);
        self.now.last_exchange = events.first().map(|own| own.id);
        self.tell(&events, out).map(drop)
    }

    pub(super) fn explain(&mut self, question: Question, out: &mut Output) -> Outcome {
        out.say(PLAIN, &self.now.world.explain(&question)?.text)?;
        self.asked = Some(question);
        out.say(DIM, &self.now.world.phrase("play.tree_hint", &[]))
    }

    pub(super) fn say(&mut self, person: Option<String>, words: &str, out: &mut Output) -> Outcome {
        let Some(person) = person.or(self.listener.clone()) else {
            return refuse(self.now.world.phrase("play.to_whom", &[]));
        };
        self.approach(&person, out)?;
        let (before, goals) = (self.now.clone(), self.goals()?);
        let mut events = self.now.world.say(&self.player, &person, words)?;
        self.remember(before);
        let reply = events.pop().and_then(|mut own| own.lines.pop()).map(|own| own.text).unwrap_or_default();
        out.wrapped(&[(NAME, &format!("{}: ", name(&self.now.world, &person)))], PLAIN, &reply)?;
        self.now.last_exchange = events.first().map(|own| own.id).or(self.now.last_exchange);
        self.listener = Some(person);
        // The player's own words stand in for the scene that they set off.
        events.retain(|own| !matches!(own.kind, EventKind::Exchange | EventKind::Told | EventKind::Goal));
        self.tell(&events, out)?;
        self.report_progress(&goals, out).map(drop)
    }

    pub(super) fn teach(&mut self, command: Command, then: &str, out: &mut Output) -> Outcome {
        let before = self.now.clone();
        self.now.world.execute(command)?;
        self.remember(before);
        out.say(DIM, &self.now.world.phrase(then, &[]))
    }
}
