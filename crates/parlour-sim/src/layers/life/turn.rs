//! One person's turn, and keeping the facts about them in step with it.

use std::hint::black_box;

use parlour_core::{CharacterId, EventId, Key, KindId, Room, Step, Value, Viewpoint};

use smallvec::SmallVec;

use super::{Actor, Going, Hitch, Intention, Life, Lookout, Progress, Resident, foremost};
use crate::commit::Commit;
use crate::layers::learning::Learning;
use crate::layers::{deaths, opinions};
use crate::program::{Action, Destination, PlanStep, Program, Town};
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

/// What is known of someone's next turns. For a time, they may only count down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Busy {
    /// The time of their own turns.
    pub steps: u32,
    /// A step of the clock at which they need one all the same.
    pub until: Step,
    /// Or they are on their way to a cell, at a run or not, and a turn need do nothing but move them along.
    pub runs: Option<bool>,
}

/// A goal or an action that is under way, by its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Undertaken {
    Goal(u32),
    Action(u32),
    Order,
    /// An intention has no action in hand.
    Nothing,
}

type Outline = SmallVec<[Undertaken; 8]>;

fn outline(intentions: &[Intention]) -> Outline {
    let mut outline = Outline::new();
    for intention in intentions {
        for frame in &intention.frames {
            outline.push(frame.goal.map_or(Undertaken::Order, |goal| Undertaken::Goal(goal as u32)));
        }
        outline.push(intention.action().map_or(Undertaken::Nothing, |action| Undertaken::Action(action as u32)));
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
    pub(crate) fn fetch(&self, people: impl Iterator<Item = (CharacterId, Busy)> + Clone) {
        let intentions = |are_walking: bool| {
            let some = people.clone().filter(move |(_, last)| last.runs.is_some() == are_walking);
            some.flat_map(|(person, _)| &self.people[person].intentions)
        };
        let frames = || intentions(false).flat_map(|intention| intention.frames.last());
        let touch = |each: &Intention| each.frames.len() + each.priority as usize + each.progress.stride as usize;
        black_box(intentions(true).chain(intentions(false)).map(touch).sum::<usize>());
        black_box(intentions(true).filter(|each| each.progress.path.last() == Some(&(0, 0))).count());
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

    /// Plays a turn that stands for some steps, given what their last one said of it.
    pub fn play(mut self, span: u32, looks_about: bool, last: Busy) -> Busy {
        if self.view().pose(self.me).room == Room::Nowhere {
            return Busy::default();
        }
        self.span = span;
        let looks_about = looks_about && (self.is_coarse || self.could_be_stirred());
        if !looks_about && last.runs.is_some_and(|runs| self.keep_walking(runs)) {
            return last;
        }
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
        self.busy().unwrap_or_default()
    }

    fn could_be_stirred(&mut self) -> bool {
        let calm = self.view().calm(self.me).unwrap_or_else(|| self.actor().foresee());
        self.commit.calms().begin(self.me, calm);
        calm.open != 0 && Lookout::new(self.view(), self.town, calm.open).could_stir(calm, self.view().pose(self.me))
    }

    /// Something has changed that their calm relied on.
    pub(super) fn end_calm(&mut self) {
        self.commit.calms().end(self.me);
    }

    fn busy(&self) -> Option<Busy> {
        let resident = &self.life.people[self.me];
        if resident.intentions.iter().any(|intention| intention.alongside) {
            return None;
        }
        let Some(first) = foremost(&resident.intentions).map(|at| &resident.intentions[at]) else {
            return Some(Busy { steps: u32::MAX, until: Step::MAX, runs: None });
        };
        let walking = |runs| Some(Busy { runs: Some(runs), ..Busy::default() });
        let until = match first.step()? {
            PlanStep::Wait(_) => Step::MAX,
            PlanStep::Go(Destination::Place(_) | Destination::Away | Destination::Anywhere, runs) => {
                return walking(runs);
            }
            PlanStep::Do(action, _) if resident.place.is_none() && self.town.actions[action].place.is_some() => {
                return walking(false).filter(|_| !first.progress.is_acting);
            }
            PlanStep::Do(action, _) if first.progress.is_acting && !self.is_hosted() => {
                let (view, Action { place, until, .. }) = (self.view(), &self.town.actions[action]);
                match until {
                    _ if place.is_some_and(|kind| resident.place != Some(resident.own[kind])) => return None,
                    Some(until) => view.reader(view.facts()).not_before_by_the_clock(until),
                    None => Step::MAX,
                }
            }
            _ => return None,
        };
        Some(Busy { steps: first.progress.left?, until, runs: None })
    }

    /// Works on their intentions, and then brings the facts about those up to date.
    pub(super) fn with_intentions(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Intention>)) {
        let mut intentions = std::mem::take(&mut self.resident().intentions);
        let before = outline(&intentions);
        work(self, &mut intentions);
        intentions.retain(|intention| !intention.frames.is_empty());
        let after = outline(&intentions);
        self.resident().intentions = intentions;
        if after != before {
            let (slept_from, mut touched) = (self.asleep_since(&before), before);
            touched.extend(after);
            touched.sort_unstable();
            touched.dedup();
            self.show(touched);
            if let Some(slept_from) =
                slept_from.filter(|_| !self.view().is_asleep(self.me) && !self.view().is_dead(self.me))
            {
                deaths::tell_on_waking(&mut self.commit, self.me, slept_from);
                self.commit.record_all(opinions::read_on_waking(self.commit.view(), self.me, slept_from));
            }
        }
    }

    /// When the sleep that the facts last said they were in began.
    fn asleep_since(&self, shown: &Outline) -> Option<Step> {
        let lasts = shown.iter().filter_map(|&part| match part {
            Undertaken::Action(at) if self.program.model.life.actions[at as usize].asleep => {
                self.view().facts().cell(Key::personal(self.town.actions[at as usize].doing, self.me))?.entries().last()
            }
            _ => None,
        });
        lasts.filter(|last| last.value == Value::TRUE).map(|last| last.step).min()
    }

    pub(super) fn is_sleep(&self, intention: &Intention) -> bool {
        intention.action().is_some_and(|action| self.program.model.life.actions[action].asleep)
    }

    pub(super) fn show_intentions(&mut self) {
        let [goals, actions] = [self.town.goals.len(), self.town.actions.len()].map(|count| 0..count as u32);
        self.show(goals.map(Undertaken::Goal).chain(actions.map(Undertaken::Action)));
    }

    /// Brings the facts of pursuing some goals, and of doing some actions, up to date.
    fn show(&mut self, parts: impl IntoIterator<Item = Undertaken>) {
        let (town, intentions) = (self.town, std::mem::take(&mut self.resident().intentions));
        for part in parts {
            match part {
                Undertaken::Goal(at) => {
                    let mut frames = intentions.iter().flat_map(|intention| &intention.frames);
                    let frame = frames.find(|frame| frame.goal == Some(at as usize));
                    self.mark(town.goals[at as usize].pursuing, frame.is_some().into(), frame.map(|frame| frame.event));
                }
                Undertaken::Action(at) => {
                    let doing = intentions.iter().find(|intention| intention.action() == Some(at as usize));
                    self.mark(
                        town.actions[at as usize].doing,
                        doing.is_some().into(),
                        doing.and_then(Intention::cause),
                    );
                }
                Undertaken::Order | Undertaken::Nothing => {}
            }
        }
        self.end_calm();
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
