//! Tells the player what they would have seen of some events.

use parlour::{Event, EventKind, Goal, Layer};

use super::Game;
use crate::failure::Outcome;
use crate::output::{GOOD, Output};
use crate::play::progress::{show_chapter, show_goal};
use crate::view::story::{Storyteller, show_scene};

/// In steps. A chapter that has no part for the player may also have no end.
const LONGEST_ABSENCE: u32 = 5000;

impl Game {
    pub(super) fn tell(&mut self, events: &[Event], out: &mut Output) -> Outcome<bool> {
        if self.has_secrets() {
            return self.tell_as_seen(events, out);
        }
        let mut told = false;
        for event in events {
            if !matches!(event.kind, EventKind::Chapter | EventKind::Expiry) {
                self.now.calendar.turn_to(&self.now.world, event.step, out)?;
            }
            told |= self.tell_one(event, out)?;
            if event.kind == EventKind::Chapter {
                show_chapter(&self.now.world, out)?;
            }
        }
        Ok(told)
    }

    /// Whether people know only what reaches them. On a map, it is distance that keeps things from a player.
    fn has_secrets(&self) -> bool {
        let world = &self.now.world;
        world.uses(Layer::Knowledge) && world.is_of_current_edition() && world.time().is_none()
    }

    /// Whether the truth would spoil a game that is still being played.
    pub(super) fn must_keep_secrets(&self) -> Outcome<bool> {
        Ok(self.has_secrets() && self.now.world.ending().is_none() && self.goals()?.iter().any(|goal| !goal.won))
    }

    fn tell_as_seen(&self, events: &[Event], out: &mut Output) -> Outcome<bool> {
        let (world, Some(first)) = (&self.now.world, events.first()) else { return Ok(false) };
        let mut scenes = world.scenes(&self.player, first.id)?;
        scenes.retain(|scene| events.iter().any(|event| event.id == scene.event));
        for scene in &scenes {
            show_scene(world, scene, out)?;
            if scene.kind == EventKind::Chapter {
                show_chapter(world, out)?;
            }
        }
        Ok(!scenes.is_empty())
    }

    /// Plays on through any chapters that have no part for the player.
    pub(super) fn await_entrance(&mut self) -> Outcome<Vec<Event>> {
        let (world, mut events) = (&mut self.now.world, Vec::new());
        for _ in 0..LONGEST_ABSENCE {
            let is_away = world.characters().iter().any(|own| own.id == self.player && own.offstage);
            if !is_away || world.course().chapter.is_none() || world.ending().is_some() {
                break;
            }
            events.extend(world.step()?);
        }
        Ok(events)
    }

    pub(super) fn tell_one(&self, event: &Event, out: &mut Output) -> Outcome<bool> {
        let concerns_player = |event: &Event| [&event.actor, &event.target].contains(&&Some(self.player.clone()));
        let (world, plainly) = (&self.now.world, Storyteller::new(&self.now.world, false));
        Ok(match event.kind {
            _ if event.quiet => false,
            // Another's scheme is their secret, unless the player is there to see how it ends.
            EventKind::Scheme
                if event.actor.as_ref() != Some(&self.player)
                    && !event.witnesses.contains(&self.player)
                    && (event.outcome.as_deref() != Some("found out") || !concerns_player(event)) =>
            {
                false
            }
            EventKind::Scheme | EventKind::Chapter => plainly.tell(world, event, out)?,
            _ if world.time().is_some() => {
                (concerns_player(event) || event.kind == EventKind::Ending || event.witnesses.contains(&self.player))
                    && plainly.tell(world, event, out)?
            }
            EventKind::Emotion
            | EventKind::Told
            | EventKind::Discussion
            | EventKind::Reading
            | EventKind::Regrouping => plainly.tell(world, event, out)?,
            EventKind::Expiry if !concerns_player(event) => false,
            EventKind::Relation if event.target.as_ref() != Some(&self.player) => false,
            _ => self.teller.tell(world, event, out)?,
        })
    }

    /// Shows each goal whose needs have changed, and returns them all as they now stand.
    pub(super) fn report_progress(&mut self, before: &[Goal], out: &mut Output) -> Outcome<Vec<Goal>> {
        let goals = self.goals()?;
        for (goal, _) in goals.iter().zip(before).filter(|(now, before)| now != before) {
            if !self.now.won.contains(&goal.id) {
                out.gap()?;
                show_goal(&self.now.world, goal, goal.won, out)?;
            }
            if goal.won && self.now.won.insert(goal.id.clone()) {
                let can_end = self.now.world.ending().is_some() || self.now.world.counts().endings > 0;
                out.say(
                    GOOD,
                    &self.now.world.phrase(if can_end { "play.goal_won" } else { "play.goal_won_play_on" }, &[]),
                )?;
            }
        }
        Ok(goals)
    }
}
