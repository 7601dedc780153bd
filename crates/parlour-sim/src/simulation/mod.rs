//! A running world: the state of each part, and the order in which a step calls them.
//!
//! Only this folder can see these fields, and no layer is ever handed a `Simulation`.

mod cast;

mod digest;
mod exchange;
mod host;
mod pace;
mod plots;
mod saves;
mod space;
mod start;

use std::sync::Arc;

use parlour_core::CharacterId;
use parlour_model::{Layer, Problem};

pub use self::exchange::Answer;
pub use self::host::Incident;
pub use self::start::Start;
pub(crate) use self::start::first_impressions;
use crate::commit::{Commit, Firing};
use crate::decision::{Decider, Plan};
use crate::forgetting::{Forgetting, Keepers};
use crate::layers::chat::Chat;
use crate::layers::exchanges::Exchanges;
use crate::layers::learning::Learning;
use crate::layers::life::{Actor, Life, Turn};
use crate::layers::opinions::Opinions;
use crate::layers::plots::Plots;
use crate::layers::prompts::Prompts;
use crate::layers::stories::Stories;
use crate::program::Program;
use crate::schedule::{Schedule, Task, quota};
use crate::shared::Shared;
use crate::text::Historian;
use crate::view::View;

/// A copy is a fork: it shares the program and the past events, and nothing that changes.
#[derive(Clone)]
pub struct Simulation {
    program: Arc<Program>,
    shared: Shared,
    schedule: Schedule,
    forgetting: Forgetting,

    exchanges: Exchanges,
    opinions: Opinions,
    life: Life,
    learning: Learning,
    stories: Stories,
    chat: Chat,
    prompts: Prompts,
    plots: Plots,
}

/// A macro, so that the layers' own state can still be borrowed beside it.
macro_rules! commit {
    ($simulation:expr) => {
        $crate::commit::Commit::new(&$simulation.program, &mut $simulation.shared, &mut $simulation.stories)
    };
}
use commit;

/// Who picks the exchange of a step.
enum Lead<'a> {
    Cast,
    /// With no plan, nobody acts.
    Host(Option<&'a Plan>),
}

impl Simulation {
    /// One turn, in which the next character who wants something acts on it. In real time, everyone does.
    pub fn step(&mut self) -> Result<Vec<Firing>, Problem> {
        self.stages(Lead::Cast, &mut |_| {})
    }

    /// A step in which `watch` sees the world as triggers do, before the clock moves on.
    pub fn step_watched(&mut self, watch: &mut dyn FnMut(&Self)) -> Result<Vec<Firing>, Problem> {
        self.stages(Lead::Cast, watch)
    }

    /// One turn, in which a plan made by the host is carried out, or nobody acts.
    pub fn perform(&mut self, plan: Option<&Plan>) -> Result<Vec<Firing>, Problem> {
        self.stages(Lead::Host(plan), &mut |_| {})
    }

    /// The stages of a step, in order.
    fn stages(&mut self, lead: Lead, watch: &mut dyn FnMut(&Self)) -> Result<Vec<Firing>, Problem> {
        let checkpoint = self.view().checkpoint();
        let keepers =
            Keepers { stories: &self.stories, life: &self.life, plots: &self.plots, order: self.schedule.order() };
        self.forgetting.forget(&self.program, &mut self.shared, keepers);
        let (next, mut yearly) = (self.next_step(), Vec::new());
        if self.view().course().ending.is_none() {
            self.act(lead)?;
            yearly = self.grow_older(next)?;
        }
        let mut fired = commit!(self).fire_triggers().map(|fired| [yearly, fired].concat());
        if let Ok(fired) = &mut fired
            && self.program.drama.is_used
            && self.view().course().ending.is_none()
        {
            self.shape_story(fired, next)?;
        }
        if self.view().course().ending.is_some() {
            self.prompts.open.clear();
        }
        self.settle_fates()?;
        commit!(self).tell_stories();

        // A watcher answers for its own searches.
        let searched = self.view().overrun_since(checkpoint);
        watch(self);
        let checkpoint = self.view().checkpoint();
        commit!(self).advance_to(next);
        if self.program.drama.is_used {
            self.mark_the_course();
        }
        self.settle_fates()?;
        commit!(self).finish()?;
        searched.and(self.view().overrun_since(checkpoint)).and(fired)
    }

    /// The part of a step in which people do things.
    fn act(&mut self, lead: Lead) -> Result<(), Problem> {
        let afresh;
        let (is_hosts, mut lead) = (matches!(lead, Lead::Host(_)), lead);
        if !self.prompts.open.is_empty() {
            let made = if let Lead::Host(Some(plan)) = lead { Some(plan.made) } else { None };
            self.stop_waiting(made.map(|made| made.actor))?;
            self.commit().refresh()?;
            // Their silence may have changed how the host's move goes.
            if let Some(made) = made {
                afresh = self.decider().plan(made)?;
                lead = Lead::Host(afresh.as_ref());
            }
        }
        for task in self.tasks(lead)? {
            self.carry_out(task)?;
        }
        if !is_hosts {
            self.work_within(self.schedule.budget(self.view()).unwrap_or(u32::MAX))?;
        }
        if self.program.drama.is_used {
            self.further_plots()?;
        }
        self.exchanges.lift_vetoes();
        if !self.shared.store.arrived.is_empty() {
            // They need views of their own before the groups are found.
            self.settle_lives();
        }
        self.opinions.keep_up(&mut commit!(self));
        Ok(())
    }

    fn tasks(&mut self, lead: Lead) -> Result<Vec<Task>, Problem> {
        if let Lead::Host(plan) = lead {
            return Ok(Vec::from_iter(plan.map(|plan| Task::Play { plan: Box::new(plan.clone()), is_chosen: false })));
        }
        // Their turns are to be lost, and so must not be counted as skipped.
        let askers = self.prompts.open.iter().map(|prompt| prompt.asker);
        for person in askers.chain(self.plots.held().iter().copied()) {
            self.life.catch_up(person, self.schedule.wake(person));
        }
        self.life.set_quota(quota(self.view()));
        if let Some(town) = self.program.town.as_ref().filter(|_| !self.view().is_off(Layer::Life)) {
            self.life.move_scenes_on(&mut commit!(self), town);
        }
        let view = View::new(&self.program, &self.shared);
        self.schedule.tasks(Decider {
            view,
            exchanges: &self.exchanges,
            learning: &self.learning,
            life: &self.life,
            plots: &self.plots,
            stories: &self.stories,
        })
    }

    fn carry_out(&mut self, task: Task) -> Result<(), Problem> {
        match task {
            Task::Spend(person) => self.spend_a_turn(person),
            Task::Settle(person, calm) => {
                self.commit().calms().begin(person, calm);
                Ok(())
            }
            // They have died since the step began.
            Task::Live { person, .. } | Task::Talk(person) | Task::Meet(person, _) if self.view().is_dead(person) => {
                Ok(())
            }
            Task::Live { person, .. } | Task::Talk(person) | Task::Meet(person, _)
                if self.prompts.holds(person) || self.plots.holds(person) =>
            {
                Ok(())
            }
            Task::Play { plan, is_chosen } => self.propose(&plan, is_chosen),
            Task::Live { person, span, looks_about } => {
                let checkpoint = self.view().checkpoint();
                let last = self.schedule.pace(person).busy;
                let busy = self.turn_of(person).map(|turn| turn.play(span, looks_about, last));
                self.schedule.let_be(person, busy.unwrap_or_default());
                self.view().overrun_since(checkpoint)
            }
            Task::Talk(person) if self.life.is_ready_to_talk(self.view(), person) => {
                commit!(self).refresh()?;
                let plan = self.decider().preference(person, self.company(person))?;
                self.talk(person, plan)
            }
            Task::Talk(_) => Ok(()),
            Task::Meet(person, made) => {
                // An earlier exchange of this step may have taken either of them, or changed how this one goes.
                let (view, is_free) = (self.view(), |person| self.life.is_free_to_talk(self.view(), person));
                let made = made.filter(|made| is_free(made.actor) && is_free(made.target));
                let plan = view.read(|reader| self.decider().best_plan(reader, made?))?;
                self.talk(person, plan)
            }
        }
    }

    /// Wakes someone, so that they can act or be acted on. `None` in a world of turns.
    #[inline]
    fn turn_of(&mut self, person: CharacterId) -> Option<Turn<'_>> {
        self.life.catch_up(person, self.schedule.wake(person));
        let is_coarse = self.schedule.is_coarse(self.view(), person);
        Turn::new(commit!(self), &mut self.life, &mut self.learning, person).map(|turn| turn.coarse(is_coarse))
    }

    fn with_turn(&mut self, person: CharacterId, work: impl FnOnce(&mut Turn)) {
        if let Some(mut turn) = self.turn_of(person) {
            work(&mut turn);
        }
    }

    fn commit(&mut self) -> Commit<'_> {
        commit!(self)
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(&self.program, &self.shared)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn decider(&self) -> Decider<'_> {
        Decider {
            view: self.view(),
            exchanges: &self.exchanges,
            learning: &self.learning,
            life: &self.life,
            plots: &self.plots,
            stories: &self.stories,
        }
    }

    /// `None` in a world of turns.
    pub fn actor(&self, person: CharacterId) -> Option<Actor<'_>> {
        Actor::new(self.view(), &self.life, &self.learning, person)
    }

    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn learning(&self) -> &Learning {
        &self.learning
    }

    pub fn stories(&self) -> &Stories {
        &self.stories
    }

    pub fn prompts(&self) -> &Prompts {
        &self.prompts
    }

    pub fn plots(&self) -> &Plots {
        &self.plots
    }

    pub fn chat(&self) -> &Chat {
        &self.chat
    }

    pub fn forgetting(&self) -> &Forgetting {
        &self.forgetting
    }

    /// What the next step would do, in a world of turns.
    pub fn upcoming(&self) -> Result<Option<Plan>, Problem> {
        if self.program.town.is_some() || self.view().course().ending.is_some() {
            Ok(None)
        } else {
            self.schedule.rounds().clone().next_plan(self.decider(), self.view().budget())
        }
    }

    pub fn historian(&self) -> Historian<'_> {
        Historian { view: self.view(), forgetting: &self.forgetting, listener: None }
    }

    /// How often someone who is awake has weighed their goals, since the world was loaded.
    pub fn glances(&self) -> u64 {
        self.schedule.glances()
    }

    pub fn is_dense(&self) -> bool {
        self.view().scores().is_dense()
    }

    /// Brings every total for every pair up to date, from nothing if `afresh`. For benchmarks.
    pub fn score_everyone(&mut self, afresh: bool) -> Result<(), Problem> {
        if afresh {
            self.shared.store.scores.rescore().map_err(|overrun| self.program.exploded(overrun))?;
        }
        self.decider().search_lazy_totals()
    }
}
