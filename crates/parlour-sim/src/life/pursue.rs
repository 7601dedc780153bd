//! Carries an intention on by one step, and recovers from a leg that fails.

use parlour_model::{narration, parts};

use super::goals::Grounds;
use super::{Actor, Frame, Going, Hitch, Intention, Leg, Progress, foremost};
use crate::simulation::Simulation;

/// Sub-goals within sub-goals.
pub(crate) const DEEPEST: usize = 8;

impl Simulation {
    /// The foremost intention goes on, and so does any `alongside` that needs no part of the body that is taken.
    /// Sleep takes all of it.
    pub(super) fn carry_on(&mut self, actor: Actor, intentions: &mut [Intention]) {
        let (first, mut taken) = (foremost(intentions), 0);
        for at in first.into_iter().chain((0..intentions.len()).filter(|&at| Some(at) != first)) {
            let sleeps = first.is_some_and(|first| actor.is_sleep(&intentions[first]));
            let intention = &mut intentions[at];
            if Some(at) != first && !intention.alongside {
                continue;
            }
            match self.parts_needed(actor, intention) {
                needed if needed & taken != 0 || (sleeps && Some(at) != first) => self.suspend(actor, intention),
                needed => {
                    taken |= needed;
                    match self.go_on(actor, intention) {
                        Ok(false) => {}
                        Ok(true) => self.next_leg(actor, intention),
                        Err(hitch) => self.recover(actor, intention, hitch),
                    }
                }
            }
        }
    }

    fn parts_needed(&self, actor: Actor, intention: &Intention) -> u8 {
        match intention.leg() {
            Some(Leg::Go(..)) => parts::LEGS,
            Some(Leg::Do(at, _)) => {
                let (action, own) = (&actor.town.actions[at], &self.life.people[actor.me.index()]);
                let must_walk = action
                    .place
                    .map_or(action.directed && !intention.progress.is_acting, |kind| own.place != Some(own.own[kind]));
                if must_walk { parts::LEGS } else { actor.program.model.life.actions[at].parts }
            }
            _ => 0,
        }
    }

    fn go_on(&mut self, actor: Actor, intention: &mut Intention) -> Going {
        match intention.leg() {
            None => Ok(true),
            Some(Leg::Go(bound, runs)) => self.go(actor, intention, bound, runs),
            Some(Leg::Wait(steps)) => Ok(intention.progress.count_down(steps, actor.span)),
            Some(Leg::Do(action, directed)) => self.work_at(actor, intention, action, directed),
            Some(Leg::Pursue(_)) if intention.frames.len() > DEEPEST => Err(Hitch::NoPlan),
            Some(Leg::Pursue(goal)) => {
                let (mut frame, mut grounds) =
                    (Frame::new(Some(goal)), Grounds { cause: intention.cause(), ..Grounds::default() });
                let other = intention.whom();
                let name = self.next_plan(actor, other, &mut frame, &mut intention.episode, &mut grounds)?;
                if frame.legs.is_empty() {
                    return Ok(true);
                }
                frame.event = self.tell_plan(actor, other, &frame, narration::SET_OUT, name, grounds);
                intention.frames.push(frame);
                Ok(false)
            }
        }
    }

    fn next_leg(&mut self, actor: Actor, intention: &mut Intention) {
        intention.progress = Progress::default();
        while let Some(frame) = intention.frames.last_mut() {
            let ordered = frame.legs.pop().filter(|_| frame.goal.is_none());
            ordered.into_iter().for_each(|leg| self.note_shown(actor.me, leg));
            if !frame.legs.is_empty() {
                return;
            } else if intention.frames.len() == 1 {
                return self.end(actor, intention);
            }
            intention.frames.pop();
        }
    }

    /// Lets go of what the leg in hand has claimed and planned. The time that it has had is kept.
    pub(super) fn suspend(&mut self, actor: Actor, intention: &mut Intention) {
        if let Some((action, place)) = intention.action().zip(self.resident(actor.me).place) {
            self.release(actor.me, place, |object| {
                actor.town.actions[action].handlings.iter().any(|own| own.1 == object)
            });
        }
        intention.progress = Progress { left: intention.progress.left, ..Progress::default() };
    }

    /// Tries another plan for the innermost goal that has one.
    fn recover(&mut self, actor @ Actor { program, town, .. }: Actor, intention: &mut Intention, mut hitch: Hitch) {
        let (root, mut cause) = (intention.goal(), intention.cause());
        self.suspend(actor, intention);
        intention.progress.left = None;
        if let (Hitch::Missing(object, place), Some(frame)) = (hitch, intention.frames.last()) {
            self.find(actor.me, object, place, false);
            let words = [town.objects[object][0], town.at[place]].map(|kind| program.lexicon.kind_name(kind));
            cause = Some(self.tell_setback(
                actor,
                frame,
                (narration::MISSING, [words[0], words[1], ""]),
                Grounds { cause, ..Grounds::default() },
            ));
        }
        let mut is_told = matches!(hitch, Hitch::Missing(..));
        while let Some(mut frame) = intention.frames.pop() {
            let (other, failed) =
                (intention.whom(), Frame { legs: frame.legs.clone(), about: frame.about, ..Frame::new(None) });
            let mut grounds = Grounds { cause, ..Grounds::default() };
            match self.next_plan(actor, other, &mut frame, &mut intention.episode, &mut grounds) {
                Ok(name) => {
                    if !frame.legs.is_empty() {
                        if !is_told {
                            grounds.cause = Some(self.tell_failure(
                                actor,
                                other,
                                &failed,
                                hitch,
                                Grounds { cause, ..Grounds::default() },
                            ));
                        }
                        frame.event = self.tell_plan(actor, other, &frame, narration::REPLANNED, name, grounds);
                    }
                    return intention.frames.push(frame);
                }
                Err(further) => {
                    (hitch, is_told) = (if further == Hitch::NoPlan { hitch } else { further }, true);
                    cause = Some(self.tell_failure(actor, other, &frame, hitch, grounds));
                }
            }
        }
        intention
            .episode
            .take()
            .zip(cause)
            .into_iter()
            .for_each(|(episode, failure)| self.judge(actor.me, episode, failure));
        root.into_iter().for_each(|goal| self.back_off(actor, goal));
    }
}

impl Progress {
    /// Spends some of so many steps, and says whether they were the last.
    pub(super) fn count_down(&mut self, steps: u32, spent: u32) -> bool {
        let left = self.left.get_or_insert(steps);
        *left = left.saturating_sub(spent);
        *left == 0
    }
}
