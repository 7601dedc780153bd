//! One person's turn, and keeping the facts about them in step with it.

use std::hint::black_box;

use parlour_core::{CharacterId, EventId, Key, KindId, Room, Step, Value, Viewpoint};

use smallvec::SmallVec;

use super::{Actor, Going, Hitch, Intention, Life, Progress, Resident, foremost};
use crate::commit::Commit;
use crate::layers::learning::Learning;
use crate::layers::{deaths, opinions};
use crate::program::{PlanStep, Program, Town};
use crate::view::View;

/// Minutes for which anyone waits on anything.
const PATIENCE: f64 = 120.0;
/// Goals that one coarse turn may take up.
const MOST_GOALS: usize = 3;

/// One person in the town, who can change it.
pub(crate) struct Turn<'a> {
    pub(super) commit: Commit<'a>,
    pub(super) life: &'a mut Life,
    pub(super) learning: &'a mut Learning,
    pub(super) program: &'a Program,
    pub(super) town: &'a Town,
    pub(super) me: CharacterId,
    /// The steps of the clock that this turn stands for.
    pub(super) span: u32,
    /// They jump from place to place, and what is left of a turn goes to the next step of their plan.
    pub(super) is_coarse: bool,
}

/// The goals and the actions that are under way.
fn outline(intentions: &[Intention]) -> SmallVec<[u32; 16]> {
    let (mut outline, part) = (SmallVec::new(), |part: Option<usize>| part.map_or(0, |part| part as u32 + 1));
    for intention in intentions {
        for frame in &intention.frames {
            outline.push(part(frame.goal));
        }
        outline.extend_from_slice(&[0, part(intention.action())]);
    }
    outline
}

impl Life {
    /// Gives the step its share of each sort of work.
    pub(crate) fn set_quota(&mut self, quota: usize) {
        (self.paths_left, self.endings_left) = (quota, quota);
    }

    pub(crate) fn catch_up(&mut self, person: CharacterId, skipped: u32) {
        if skipped > 0 {
            self.people.entry(person).catch_up(skipped);
        }
    }

    /// Reads what some people's turns will need, a pointer deeper in each pass. The processor can wait for many at once
    /// this way, where a turn would wait for one after another.
    pub(crate) fn fetch(&self, people: impl Iterator<Item = CharacterId> + Clone) {
        let intentions = || people.clone().flat_map(|person| &self.people[person].intentions);
        let frames = || intentions().flat_map(|intention| intention.frames.last());
        let touch = |each: &Intention| each.frames.len() + each.priority as usize + each.progress.stride as usize;
        black_box(intentions().map(touch).sum::<usize>());
        black_box(frames().map(|frame| frame.steps.len()).sum::<usize>());
        black_box(frames().filter(|frame| matches!(frame.steps.last(), Some(PlanStep::Wait(_)))).count());
    }
}

/// Takes one from a quota, if any is left or this cannot wait.
pub(super) fn spend(quota: &mut usize, cannot_wait: bool) -> bool {
    let had_any = *quota > 0;
    *quota = quota.saturating_sub(1);
    had_any || cannot_wait
}

impl<'a> Turn<'a> {
    /// `None` in a world of turns.
    #[inline]
    pub fn new(commit: Commit<'a>, life: &'a mut Life, learning: &'a mut Learning, me: CharacterId) -> Option<Self> {
        let program = commit.program;
        Some(Self { commit, life, learning, program, town: program.town.as_ref()?, me, span: 1, is_coarse: false })
    }

    #[inline]
    pub fn coarse(self, is_coarse: bool) -> Self {
        Self { is_coarse, ..self }
    }

    /// Spends this turn on something that takes a length of time, and says whether that was the last of it.
    pub(super) fn count_down(&mut self, progress: &mut Progress, length: u32) -> bool {
        let left = progress.left.unwrap_or(length);
        progress.left = Some(left.saturating_sub(self.span));
        self.use_time(left);
        progress.left == Some(0)
    }

    /// Takes some steps off what is left of a coarse turn.
    pub(super) fn use_time(&mut self, steps: u32) {
        if self.is_coarse {
            self.span = self.span.saturating_sub(steps);
        }
    }

    #[inline]
    pub(super) fn view(&self) -> View<'_> {
        self.commit.view()
    }

    #[inline]
    pub(super) fn actor(&self) -> Actor<'_> {
        Actor { view: self.commit.view(), life: self.life, learning: self.learning, town: self.town, me: self.me }
    }

    #[inline]
    pub(super) fn resident(&mut self) -> &mut Resident {
        self.life.people.entry(self.me)
    }

    /// Plays a turn that stands for some steps. It gives the time for which later turns will only count down.
    pub fn play(mut self, span: u32, looks_about: bool) -> u32 {
        if self.view().pose(self.me).room == Room::Nowhere {
            return 0;
        }
        self.span = span;
        for _ in 0..MOST_GOALS {
            let mut is_free_again = false;
            self.with_intentions(|turn, intentions| {
                if looks_about {
                    turn.count_bulk();
                    turn.mind_duties(intentions);
                    turn.give_up(intentions);
                    if !turn.view().is_player(turn.me) {
                        turn.take_up_goal(intentions);
                    }
                }
                turn.carry_on(intentions);
                is_free_again = turn.is_coarse && intentions.iter().any(|intention| intention.frames.is_empty());
            });
            if !is_free_again || self.span == 0 || self.view().is_dead(self.me) {
                break;
            }
        }
        self.busy_for().unwrap_or(0)
    }

    fn busy_for(&self) -> Option<u32> {
        let resident = &self.life.people[self.me];
        if resident.intentions.iter().any(|intention| intention.alongside) {
            return None;
        }
        let Some(first) = foremost(&resident.intentions).map(|at| &resident.intentions[at]) else {
            return Some(u32::MAX);
        };
        let is_steady = match first.step()? {
            PlanStep::Wait(_) => true,
            PlanStep::Do(action, _) if first.progress.is_acting && !self.is_hosted() => {
                let action = &self.town.actions[action];
                action.until.is_none() && action.place.is_none_or(|kind| resident.place == Some(resident.own[kind]))
            }
            _ => false,
        };
        first.progress.left.filter(|_| is_steady)
    }

    /// Works on their intentions, and then brings the facts about those up to date.
    pub(super) fn with_intentions(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Intention>)) {
        let mut intentions = std::mem::take(&mut self.resident().intentions);
        let before = outline(&intentions);
        work(self, &mut intentions);
        intentions.retain(|intention| !intention.frames.is_empty());
        let has_changed = outline(&intentions) != before;
        self.resident().intentions = intentions;
        if has_changed {
            let slept_from = self.asleep_since();
            self.show_intentions();
            if let Some(slept_from) =
                slept_from.filter(|_| !self.view().is_asleep(self.me) && !self.view().is_dead(self.me))
            {
                deaths::tell_on_waking(&mut self.commit, self.me, slept_from);
                self.commit.record_all(opinions::read_on_waking(self.commit.view(), self.me, slept_from));
            }
        }
    }

    /// When the sleep that the facts last said they were in began.
    fn asleep_since(&self) -> Option<Step> {
        let (facts, actions) = (self.view().facts(), self.town.actions.iter().zip(&self.program.model.life.actions));
        let sleeps = actions.filter(|(_, written)| written.asleep);
        let lasts = sleeps.filter_map(|(action, _)| facts.cell(Key::personal(action.doing, self.me))?.entries().last());
        lasts.filter(|last| last.value == Value::TRUE).map(|last| last.step).min()
    }

    pub(super) fn is_sleep(&self, intention: &Intention) -> bool {
        intention.action().is_some_and(|action| self.program.model.life.actions[action].asleep)
    }

    pub(super) fn show_intentions(&mut self) {
        let (town, intentions) = (self.town, std::mem::take(&mut self.resident().intentions));
        for (at, goal) in town.goals.iter().enumerate() {
            let frame = intentions.iter().flat_map(|intention| &intention.frames).find(|frame| frame.goal == Some(at));
            self.mark(goal.pursuing, frame.is_some().into(), frame.map(|frame| frame.event));
        }
        for (at, action) in town.actions.iter().enumerate() {
            let doing = intentions.iter().find(|intention| intention.action() == Some(at));
            self.mark(action.doing, doing.is_some().into(), doing.and_then(Intention::cause));
        }
        self.commit.set_asleep(self.me, intentions.iter().any(|intention| self.is_sleep(intention)));
        self.resident().intentions = intentions;
    }

    /// Keeps a fact of theirs in step with the town. It is no event.
    pub(super) fn mark(&mut self, kind: KindId, count: usize, event: Option<EventId>) {
        super::walk::mark(&mut self.commit, Key::personal(kind, self.me), count, event);
    }

    /// Counts a turn of waiting, until there have been too many.
    pub(super) fn wait(&self, progress: &mut Progress) -> Going {
        progress.waited = progress.waited.saturating_add(self.span);
        if progress.waited > self.town.clock.minutes(PATIENCE) { Err(Hitch::Waited) } else { Ok(false) }
    }
}
