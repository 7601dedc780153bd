//! Steps that do less: within a budget, for people far off, while time is skipped, or in a history.

use std::sync::Arc;

use parlour_core::{CharacterId, Room, Step};
use parlour_model::Problem;

use super::{Simulation, commit};

use crate::layers::lives::{self, Era};
use crate::layers::opinions;

use crate::schedule::{Task, cost, work_of_events};

/// After a year's days, a history plays so many more at most, for what is under way to be finished.
const WINDING_DOWN: Step = 4;

impl Simulation {
    /// With `None`, a step does all that is due, and first whatever has been waiting.
    pub fn set_budget(&mut self, work: Option<u32>) {
        self.shared.budget = work;
    }

    /// How many people are waiting for a turn that the budget had no room for.
    pub fn waiting(&self) -> usize {
        self.schedule.queue().waiting().len()
    }

    /// Those who are near come first, for three quarters of the budget. The rest goes to whoever has waited longest.
    pub(super) fn work_within(&mut self, budget: u32) -> Result<(), Problem> {
        let work = self.serve(true, 0, budget - budget / 4)?;
        self.serve(false, work, budget).map(drop)
    }

    /// Gives turns until the step's work has reached a limit, and says what it has come to.
    fn serve(&mut self, only_near: bool, mut work: u32, limit: u32) -> Result<u32, Problem> {
        let mut passed = 0;
        while work < limit
            && let Some(slot) = self.schedule.next_waiting(self.shared.view(&self.program), only_near, &mut passed)
        {
            let (first_event, paths) = (self.view().next_event(), self.life.paths_found());
            let mut done = if slot.glances { cost::GLANCE } else { cost::TURN };
            for task in self.schedule.tasks_in(self.shared.view(&self.program), slot) {
                if matches!(task, Task::Talk(person) if self.life.is_ready_to_talk(self.view(), person)) {
                    done += cost::PARTNER * self.company(slot.person).len() as u32;
                }
                self.carry_out(task)?;
            }
            done += cost::PATH * (self.life.paths_found() - paths) as u32;
            work = work.saturating_add(done).saturating_add(work_of_events(self.view(), first_event));
        }
        Ok(work)
    }

    pub fn set_far(&mut self, person: CharacterId, is_far: bool) {
        let was_coarse = self.schedule.is_coarse(self.view(), person);
        self.schedule.set_far(person, is_far);
        if was_coarse != self.schedule.is_coarse(self.view(), person) {
            self.change_pace(person);
        }
    }

    pub fn set_important(&mut self, person: CharacterId, is_important: bool) {
        if is_important {
            self.shared.important.insert(person);
        } else {
            self.shared.important.remove(&person);
        }
        self.forgetting.review_importance();
    }

    fn change_pace(&mut self, person: CharacterId) {
        self.life.catch_up(person, self.schedule.wake(person));
        self.life.stop_moving(&self.program.model.life, person);
    }

    /// Everyone lives coarsely, with no budget, until [`Simulation::end_skip`] is handed those whom this gives.
    pub fn begin_skip(&mut self) -> Vec<CharacterId> {
        let mut near = self.view().roster().cast().to_vec();
        near.retain(|&person| self.program.town.is_some() && !self.schedule.is_coarse(self.view(), person));
        for &person in &near {
            self.change_pace(person);
        }
        self.schedule.set_skipping(true);
        near
    }

    pub fn end_skip(&mut self, near: Vec<CharacterId>) {
        self.schedule.set_skipping(false);
        for person in near {
            if self.view().roster().is_present(person) {
                self.change_pace(person);
            }
        }
    }

    /// Begins some years at the coarsest level of detail. [`Simulation::end_history`] must be handed those whom it gives.
    pub fn begin_history(&mut self, years: u32) -> Result<Vec<CharacterId>, Problem> {
        let program = Arc::clone(&self.program);
        if let Some(rules) = &program.lives {
            lives::prepare(&mut commit!(self), rules, years)?;
            // The chapter in hand will have had none of its time.
            if let Some((_, since)) = &mut self.shared.course.chapter {
                *since += Step::from(years) * rules.year;
            }
        }
        Ok(self.begin_skip())
    }

    /// Plays a step of a history, or passes over the rest of the year if its days have been played. It says whether there is more.
    pub fn step_history(&mut self) -> Result<bool, Problem> {
        let (program, now) = (Arc::clone(&self.program), self.view().now());
        let Some((rules, &Era { year_began, end, .. })) = program.lives.as_ref().zip(self.view().era()) else {
            return Ok(false);
        };
        if now == year_began {
            let played = lives::play_fixed(&mut commit!(self), rules);
            played.and(self.commit().finish())?;
            self.settle_fates()?;
        }
        let last = year_began + rules.year.min(rules.played + WINDING_DOWN * rules.day);
        if year_began >= end {
            return Ok(false);
        } else if now < year_began + rules.played || (now < last && !self.plots.threads().is_empty()) {
            return self.step().map(|_| true);
        }
        let mut commit = commit!(self);
        commit.advance_to(year_began + rules.year);
        lives::keep_birthdays(&mut commit, year_began + rules.year);
        opinions::regroup_all(&mut commit);
        if let Some(era) = commit.era() {
            era.year_began += rules.year;
        }
        commit.finish().map(|()| true)
    }

    pub fn end_history(&mut self, near: Vec<CharacterId>) {
        self.shared.era = None;
        self.end_skip(near);
    }

    /// In a history in turns, a step lasts an hour.
    pub(super) fn next_step(&self) -> Step {
        let (now, is_in_turns) = (self.view().now(), self.program.town.is_none());
        match self.view().era().zip(self.program.lives.as_ref()).filter(|_| is_in_turns) {
            Some((era, rules)) => (now + rules.hour).min(era.year_began + rules.year),
            None => now + 1,
        }
    }

    pub(super) fn spend_a_turn(&mut self, person: CharacterId) -> Result<(), Problem> {
        if !self.view().is_onstage(person) {
            return Ok(());
        }
        opinions::read_in_passing(&mut commit!(self), person);
        self.plots.let_think(&mut commit!(self), [person]);
        self.commit().refresh()?;
        let plan = self.decider().preference(person, crate::space::room_of(self.view(), person))?;
        plan.map_or(Ok(()), |plan| self.propose(&plan, true))
    }

    /// Whom someone in a town could have an exchange with in this turn, themselves included.
    pub(super) fn company(&self, person: CharacterId) -> Vec<CharacterId> {
        let view = self.view();
        if self.schedule.is_coarse(view, person) && view.pose(person).room != Room::Nowhere {
            self.life.company_far_off(view, person, |other| self.schedule.is_coarse(view, other))
        } else {
            self.decider().company(person)
        }
    }
}
