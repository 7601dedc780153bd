//! What the player asks, tells, says and teaches.

use parlour::{Act, Command, EventKind, Question};

use super::{Game, refuse};
use crate::failure::Outcome;
use crate::output::{DIM, NAME, Output, PLAIN};
use crate::view::story::{name, show_offers};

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
        if self.must_keep_secrets()? {
            return out.say(PLAIN, &self.now.world.phrase("play.not_until_the_end", &[]));
        }
        out.say(PLAIN, &self.now.world.explain(&question)?.text)?;
        self.asked = Some(question);
        out.say(DIM, &self.now.world.phrase("play.tree_hint", &[]))
    }

    /// The player walks up to whoever is named, or else to whoever was last spoken to.
    fn address(&mut self, person: Option<String>, out: &mut Output) -> Outcome<String> {
        let Some(person) = person.or(self.listener.clone()) else {
            return refuse(self.now.world.phrase("play.to_whom", &[]));
        };
        self.approach(&person, out).map(|()| person)
    }

    pub(super) fn list_offers(&mut self, person: Option<String>, out: &mut Output) -> Outcome {
        let person = self.address(person, out)?;
        self.offers = self.now.world.remarks(&self.player, &person)?;
        self.listener = Some(person);
        show_offers(&self.offers, out)
    }

    pub(super) fn converse(&mut self, number: usize, out: &mut Output) -> Outcome {
        let Some(offer) = self.offers.get(number.wrapping_sub(1)).cloned() else {
            return refuse(self.now.world.phrase("play.not_listed", &[]));
        };
        let (speaker, listener, is_last) =
            (self.player.clone(), self.address(None, out)?, offer.remark.act == Act::Part);
        self.offers.clear();
        self.hear_reply(
            listener.clone(),
            Command::Converse { speaker, listener, remark: offer.remark, text: None },
            out,
        )?;
        if is_last || self.now.world.ending().is_some() || !self.now.world.prompts()?.is_empty() {
            Ok(())
        } else {
            self.list_offers(None, out)
        }
    }

    pub(super) fn say(&mut self, person: Option<String>, words: &str, out: &mut Output) -> Outcome {
        let (speaker, listener) = (self.player.clone(), self.address(person, out)?);
        self.hear_reply(listener.clone(), Command::Say { speaker, listener, text: words.to_owned() }, out)
    }

    fn hear_reply(&mut self, person: String, command: Command, out: &mut Output) -> Outcome {
        let (before, goals) = (self.now.clone(), self.goals()?);
        let mut events = self.now.world.execute(command)?;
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
