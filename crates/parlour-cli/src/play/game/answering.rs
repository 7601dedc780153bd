//! The player's answers to what they are asked.

use parlour::Prompt;

use super::Game;
use crate::failure::Outcome;
use crate::output::Output;
use crate::play::prompts;

impl Game {
    /// Whether nothing more should be played until the player has had their say.
    pub(super) fn must_pause(&self) -> Outcome<bool> {
        Ok(self.now.world.ending().is_some() || prompts::of(&self.now.world, &self.player)?.is_some())
    }

    pub(super) fn answer(&mut self, response: &str, out: &mut Output) -> Outcome {
        let (before, goals) = (self.now.clone(), self.goals()?);
        let mut events = self.now.world.answer(&self.player, response)?;
        self.now.last_exchange = events.first().map(|own| own.id);
        if !self.must_pause()? {
            // The scene is over, and its fallout should not wait for the next move.
            events.extend(self.now.world.wait()?);
        }
        self.remember(before);
        self.tell(&events, out)?;
        self.report_progress(&goals, out).map(drop)
    }

    /// To a plain question, silence is a refusal.
    pub(super) fn keep_silent(&mut self, prompt: &Prompt, out: &mut Output) -> Outcome {
        let Some(silence) = prompt.responses.iter().find(|own| ["silence", "reject"].contains(&&*own.id)) else {
            return Ok(());
        };
        let (before, events) = (self.now.clone(), self.now.world.answer(&self.player, &silence.id)?);
        self.remember(before);
        self.tell(&events, out).map(drop)
    }
}
