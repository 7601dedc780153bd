//! Carries an intention on by one turn, and recovers from a step that fails.

use parlour_model::{narration, parts};

use super::goals::Motive;
use super::{Frame, Going, Hitch, Intention, Progress, Turn, foremost};
use crate::program::PlanStep;
use crate::record::Gist;

/// Sub-goals within sub-goals.
pub(super) const DEEPEST: usize = 8;
/// Steps of a plan that one coarse turn may take.
const MOST_STEPS: usize = 8;

impl Turn<'_> {
    /// The foremost intention goes on, and so does any `alongside` that needs no part of the body that is taken.
    /// Sleep takes all of it.
    pub(super) fn carry_on(&mut self, intentions: &mut [Intention]) {
        let (first, mut taken) = (foremost(intentions), 0);
        let (whole, mut spare) = (self.span, self.span);
        for at in first.into_iter().chain((0..intentions.len()).filter(|&at| Some(at) != first)) {
            let is_first = Some(at) == first;
            if !is_first && (!intentions[at].alongside || self.view().is_dead(self.me)) {
                continue;
            }
            let sleeps = !is_first && first.is_some_and(|first| self.is_sleep(&intentions[first]));
            let intention = &mut intentions[at];
            let needed = self.parts_needed(intention);
            if needed & taken != 0 || sleeps {
                self.suspend(intention);
                continue;
            }
            taken |= needed;
            self.span = whole;
            for _ in 0..MOST_STEPS {
                if !self.take_step(intention)
                    || !self.is_coarse
                    || intention.frames.is_empty()
                    || self.view().is_dead(self.me)
                {
                    break;
                }
            }
            if is_first {
                spare = self.span;
            }
        }
        self.span = spare;
    }

    /// Goes on with the step in hand, and says whether there is now another.
    fn take_step(&mut self, intention: &mut Intention) -> bool {
        let depth = intention.frames.len();
        match self.go_on(intention) {
            Ok(false) => return intention.frames.len() > depth,
            Ok(true) => self.next_step(intention),
            Err(hitch) => self.recover(intention, hitch),
        }
        true
    }

    fn parts_needed(&self, intention: &Intention) -> u8 {
        match intention.step() {
            Some(PlanStep::Go(..)) => parts::LEGS,
            Some(PlanStep::Do(at, _)) => {
                let (action, resident) = (&self.town.actions[at], &self.life.people[self.me]);
                let must_walk = match action.place {
                    Some(kind) => resident.place != Some(resident.own[kind]),
                    None => action.directed && !intention.progress.is_acting,
                };
                if must_walk { parts::LEGS } else { self.program.model.life.actions[at].parts }
            }
            _ => 0,
        }
    }

    fn go_on(&mut self, intention: &mut Intention) -> Going {
        match intention.step() {
            None => Ok(true),
            Some(PlanStep::Go(destination, runs)) => self.go(intention, destination, runs),
            Some(PlanStep::Wait(length)) => Ok(self.count_down(&mut intention.progress, length)),
            Some(PlanStep::Do(action, is_to_other)) => self.work_at(intention, action, is_to_other),
            Some(PlanStep::Pursue(_)) if intention.frames.len() > DEEPEST => Err(Hitch::NoPlan),
            Some(PlanStep::Pursue(goal)) => {
                let (mut frame, mut motive, other) =
                    (Frame::new(Some(goal)), Motive::after(intention.cause()), intention.whom());
                let plan = self.actor().next_plan(other, &mut frame, &mut intention.episode, &mut motive)?;
                if frame.steps.is_empty() {
                    return Ok(true);
                }
                frame.event = self.tell_plan(other, &frame, narration::SET_OUT, plan, motive);
                intention.frames.push(frame);
                Ok(false)
            }
        }
    }

    fn next_step(&mut self, intention: &mut Intention) {
        intention.progress = Progress::default();
        while let Some(frame) = intention.frames.last_mut() {
            if let Some(ordered) = frame.steps.pop().filter(|_| frame.goal.is_none()) {
                self.life.note_shown(&self.program.model.life, self.me, ordered);
            }
            if !frame.steps.is_empty() {
                return;
            } else if intention.frames.len() == 1 {
                return self.end(intention);
            }
            intention.frames.pop();
        }
    }

    /// Lets go of what the step in hand has claimed and planned. The time that it has had is kept.
    pub(super) fn suspend(&mut self, intention: &mut Intention) {
        if let Some((action, place)) = intention.action().zip(self.resident().place) {
            let handlings = &self.town.actions[action].handlings;
            self.life.release(self.me, place, |object| handlings.iter().any(|handling| handling.object == object));
        }
        intention.progress = Progress { left: intention.progress.left, ..Progress::default() };
    }

    /// Tries another plan for the innermost goal that has one.
    fn recover(&mut self, intention: &mut Intention, mut hitch: Hitch) {
        let (root, mut cause) = (intention.goal(), intention.cause());
        self.suspend(intention);
        intention.progress.left = None;
        if let (Hitch::Missing(object, place), Some(frame)) = (hitch, intention.frames.last()) {
            self.find(object, place, false);
            let words = [self.town.objects[object].carries, self.town.at[place]]
                .map(|kind| self.program.lexicon.kind_name(kind));
            cause = Some(self.tell_setback(frame, Gist::handed(narration::MISSING, words), Motive::after(cause)));
        }
        let mut is_told = matches!(hitch, Hitch::Missing(..));
        while let Some(mut frame) = intention.frames.pop() {
            let (other, mut motive) = (intention.whom(), Motive::after(cause));
            let failed = Frame { steps: frame.steps.clone(), about: frame.about, ..Frame::new(None) };
            match self.actor().next_plan(other, &mut frame, &mut intention.episode, &mut motive) {
                Ok(plan) => {
                    if !frame.steps.is_empty() {
                        if !is_told {
                            motive.cause = Some(self.tell_failure(other, &failed, hitch, Motive::after(cause)));
                        }
                        frame.event = self.tell_plan(other, &frame, narration::REPLANNED, plan, motive);
                    }
                    return intention.frames.push(frame);
                }
                Err(further) => {
                    (hitch, is_told) = (if further == Hitch::NoPlan { hitch } else { further }, true);
                    cause = Some(self.tell_failure(other, &frame, hitch, motive));
                }
            }
        }
        self.judge(intention, cause);
        if let Some(goal) = root {
            self.back_off(goal);
        }
    }
}
