//! Where the plots come in a step, and the exchanges and walks that they lead to.

use parlour_core::{CharacterId, Key, Step, Value, Viewpoint};
use parlour_model::{Layer, Problem, Sense};

use super::{Simulation, commit};
use crate::commit::Firing;
use crate::layers::plots::{self, Bounds, Search};
use crate::space;

impl Simulation {
    fn is_time_to_review(&self) -> bool {
        self.view().now() % Step::from(plots::review_steps(&self.program)) == 0
    }

    /// After people have acted, and before the triggers.
    pub(super) fn further_plots(&mut self) -> Result<(), Problem> {
        let is_history = self.view().era().is_some();
        if is_history && self.program.town.is_none() {
            self.plots.let_think(&mut commit!(self), []);
            self.run_errands_at_once()?;
        } else if self.program.drama.scripts.iter().any(|script| script.is_scheme()) {
            let mut in_turns = Vec::from_iter(self.view().cast().filter(|_| self.program.town.is_none()));
            self.view().roster().put_in_order(&mut in_turns);
            self.plots.take_up(&mut commit!(self), if in_turns.is_empty() { self.schedule.order() } else { &in_turns });
        }
        if self.is_time_to_review() {
            self.plots.call_gatherings(&mut commit!(self), Bounds { life: &self.life, prompts: &self.prompts });
            self.review_plots()?;
            self.run_errands()?;
        }
        Ok(())
    }

    /// A gathering goes on at once, and so does a chapter's end that was waiting for the answer.
    pub(super) fn go_on_after_answer(&mut self) -> Result<(), Problem> {
        self.review_plots()?;
        if self.program.town.is_some() || !plots::is_chapter_overrunning(self.view()) {
            return Ok(());
        }
        let mut fired = self.commit().fire_triggers()?;
        self.shape_story(&mut fired, self.view().now())
    }

    fn review_plots(&mut self) -> Result<(), Problem> {
        while let Some(made) =
            self.plots.hold_gatherings(&mut commit!(self), Bounds { life: &self.life, prompts: &self.prompts })
        {
            self.commit().refresh()?;
            if let Some(plan) = self.decider().plan(made)? {
                self.propose(&plan, true)?;
            }
        }
        self.plots.review_schemes(&mut commit!(self), Bounds { life: &self.life, prompts: &self.prompts });
        plots::review_promises(&mut commit!(self));
        self.mark_the_course();
        Ok(())
    }

    /// In a history in turns, nobody waits for their turn to take a step of a scheme, or to keep a promise.
    fn run_errands_at_once(&mut self) -> Result<(), Problem> {
        for Search { pair: (me, other), exchange, .. } in self.plots.searches(self.view()) {
            self.commit().refresh()?;
            let plan = self.decider().preference(me, vec![other])?;
            if let Some(plan) = plan.filter(|plan| Some(plan.made.exchange) == exchange) {
                self.propose(&plan, true)?;
            }
        }
        Ok(())
    }

    /// In a town, people go and find whomever they need, and say their piece as soon as both are free.
    fn run_errands(&mut self) -> Result<(), Problem> {
        let Some(goal) = self.program.drama.stock.look_for.filter(|_| self.program.town.is_some()) else {
            return Ok(());
        };
        for Search { pair: (me, other), exchange, aim } in self.plots.searches(self.view()) {
            let view = self.view();
            let is_about = |person| {
                view.is_onstage(person)
                    && !view.is_asleep(person)
                    && !self.plots.holds(person)
                    && !self.prompts.involves(person)
            };
            let is_free = |person| self.life.is_free_to_talk(view, person);
            if view.is_player(me) || !is_about(me) || !is_about(other) {
                continue;
            } else if me != other && !space::senses(view, me, Sense::Nearness, other) {
                if view.now() >= self.life.resident(me).rests[goal].0 && !view.is_off(Layer::Life) && is_free(me) {
                    let reason = self.plots.reason(view, aim, (me, other));
                    self.with_turn(me, |turn| turn.look_for(goal, other, reason));
                }
            } else if exchange.is_some() && is_free(me) && is_free(other) {
                self.commit().refresh()?;
                let plan = self.decider().preference(me, vec![other])?;
                if plan.as_ref().is_some_and(|plan| Some(plan.made.exchange) == exchange) {
                    self.talk(me, plan)?;
                }
            }
        }
        Ok(())
    }

    /// After the triggers, a goal may have been won or a chapter be over, and either can end the story.
    pub(super) fn shape_story(&mut self, fired: &mut Vec<Firing>, next_step: Step) -> Result<(), Problem> {
        if self.program.town.is_none() && !fired.is_empty() {
            self.review_plots()?;
        }
        if self.view().era().is_some() {
            return Ok(());
        }
        if self.is_time_to_review() {
            plots::review_goals(&mut commit!(self));
        }
        self.mark_the_course();
        fired.extend(self.commit().fire_endings()?);
        if self.view().course().ending.is_none() {
            let is_answer_due = self.program.town.is_none() && !self.prompts.open().is_empty();
            plots::turn_chapter(&mut commit!(self), next_step, is_answer_due);
            if self.mark_the_course() {
                fired.extend(self.commit().fire_endings()?);
            }
        }
        if plots::end_untold(&mut commit!(self)) {
            fired.extend(self.commit().fire_endings()?);
        }
        Ok(())
    }

    /// Says whether there was any change.
    pub(super) fn mark_the_course(&mut self) -> bool {
        let marks = self.plots.marks(self.view());
        self.commit().set_marks(marks)
    }

    /// Says whose story it is, and so which chapters are played.
    pub fn set_lead(&mut self, lead: Option<CharacterId>) -> Result<(), Problem> {
        self.shared.course.lead = lead;
        self.mark_the_course();
        plots::open_first_chapter(&mut commit!(self));
        self.mark_the_course();
        self.commit().finish()
    }

    /// A scheme whose status holds is begun in the next step, if a save has no thread for it.
    pub(super) fn look_for_schemes(&mut self) {
        let (drama, store) = (&self.program.drama, &mut self.shared.store);
        let is_scheme = |key: &Key| drama.scheme_of(key.kind).is_some() && store.facts.value(*key) == Value::TRUE;
        if !drama.scripts.is_empty() {
            store.plotted = store.facts.cells().map(|(key, _)| key).filter(is_scheme).collect();
        }
    }
}
