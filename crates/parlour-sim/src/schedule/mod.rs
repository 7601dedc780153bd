//! Who does what in a step. It knows whose turn it is, and nothing of what they do in it.
//!
//! There is one list of [`Task`]s for each step, and the size and the clock of the cast pick the policy that draws it up.

mod budget;
mod rounds;
mod shifts;
mod survey;
mod threads;
mod years;

use parlour_core::{ByPerson, CharacterId, Step};
use parlour_model::{Edition, Layer, Problem};

use self::budget::Queue;
pub(crate) use self::budget::{cost, work_of_events};
pub(crate) use self::rounds::Rounds;
use self::shifts::Shifts;
pub(crate) use self::shifts::Slot;
use self::threads::Threads;
use crate::decision::{Decider, Move, Plan};
use crate::layers::life::Busy;
use crate::shared::Calm;
use crate::view::View;

/// Seconds of play in which a whole city could take up a goal, or find a path, or finish an action.
const RUSH: f64 = 15.0;

pub(crate) enum Task {
    /// An exchange is played, which its actor may have been told to do.
    Play { plan: Box<Plan>, is_chosen: bool },
    /// Someone carries on with their plans for some steps' worth of time.
    Live { person: CharacterId, span: u32, looks_about: bool },
    /// Someone looks for an exchange, if they are ready for one.
    Talk(CharacterId),
    /// Someone has looked for an exchange as the step began, and has it if it is still possible.
    Meet(CharacterId, Option<Move>),
    /// What lies ahead of someone has been worked out, as the step began.
    Settle(CharacterId, Calm),
    /// Someone has one of their few turns in a history: they read, think of a scheme, and look for an exchange.
    Spend(CharacterId),
}

#[derive(Clone, Copy)]
enum Policy {
    /// One exchange in each step, by the next in the round who wants one.
    Turns,
    /// Everyone has a turn in each step, one after another.
    Town,
    /// People have their turns in shifts, decide on the state as the step found it, and wait for a later turn if the
    /// step has done its share of work.
    City,
    /// People have their turns in shifts, and join a queue for them, which a step serves as far as it may.
    Budget,
    /// In a history in turns, a step lasts an hour, and each person has a turn every few days.
    Years,
}

/// How closely someone's life is followed.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Full,
    /// They have fewer and longer turns.
    Less,
    /// They have a few turns an hour, and jump from place to place.
    Coarse,
}

/// How often someone needs a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// The host has said that nobody is watching, so they are followed less closely.
    pub is_far: bool,
    /// For this long their turns would only count down or carry a walk on, so they get no task unless they look about.
    pub busy: Busy,
    /// The time of the turns that they have gone without.
    pub skipped: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Schedule {
    rounds: Rounds,
    shifts: Shifts,
    paces: ByPerson<Pace>,
    queue: Queue,
    /// Everyone lives coarsely, until the command in hand is over.
    is_skipping: bool,
    threads: Threads,
    /// Times that someone who is awake has weighed their goals, since the world was loaded. It is no part of the game.
    glances: u64,
}

#[inline]
fn detail(view: View, pace: Pace) -> Detail {
    match (pace.is_far, view.program.model.settings.edition) {
        (false, _) => Detail::Full,
        (true, Edition::V0_1) => Detail::Less,
        (true, _) => Detail::Coarse,
    }
}

/// How many people may take up a goal in a step, how many may find a path, and how many may finish an action.
pub(crate) fn quota(view: View) -> usize {
    match view.program.town.as_ref().filter(|_| view.is_city() && view.budget().is_none()) {
        Some(town) => view.cast().len().div_ceil(town.clock.seconds(RUSH) as usize),
        None => usize::MAX,
    }
}

impl Schedule {
    pub fn new(view: View, rounds: Rounds) -> Self {
        Self { rounds, shifts: Shifts::new(view), ..Self::default() }
    }

    fn policy(&self, view: View) -> Policy {
        match view.program.town {
            None if view.era().is_some() => Policy::Years,
            None => Policy::Turns,
            Some(_) if self.budget(view).is_some() || self.queue.waiting().len() > 0 => Policy::Budget,
            Some(_) if view.is_city() && !self.is_skipping => Policy::City,
            Some(_) => Policy::Town,
        }
    }

    pub fn budget(&self, view: View) -> Option<u32> {
        view.budget().filter(|_| !self.is_skipping)
    }

    pub fn set_skipping(&mut self, is_skipping: bool) {
        self.is_skipping = is_skipping;
    }

    #[inline]
    pub fn is_coarse(&self, view: View, person: CharacterId) -> bool {
        self.is_skipping || detail(view, self.paces[person]) == Detail::Coarse
    }

    /// How long, as a rule, someone who is ready for something waits for their turn, if that is long enough to matter.
    pub fn lateness(&self, view: View, person: CharacterId) -> u32 {
        if self.is_coarse(view, person) { self.shifts.coarse_span() / 2 } else { 0 }
    }

    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    pub fn enqueue(&mut self, slot: Slot) {
        self.queue.join(slot);
    }

    /// Whoever has waited longest, past the first `passed`. Those who have gone off stage meanwhile lose their turns.
    pub fn next_waiting(&mut self, view: View, only_near: bool, passed: &mut usize) -> Option<Slot> {
        let is_wanted = |person| !only_near || !self.paces[person].is_far;
        std::iter::from_fn(|| self.queue.next(passed, is_wanted)).find(|slot| view.is_onstage(slot.person))
    }

    /// What someone does in a turn that they have to themselves.
    #[inline]
    pub fn tasks_in(&mut self, view: View, slot: Slot) -> impl Iterator<Item = Task> + use<> {
        let live = if view.is_off(Layer::Life) { None } else { self.live(view.now(), slot, slot.glances) };
        let talks =
            slot.glances && (view.era().is_none() || years::may_talk(view, slot.person, self.shifts.coarse_span()));
        live.into_iter().chain(talks.then_some(Task::Talk(slot.person)))
    }

    pub fn rounds(&self) -> &Rounds {
        &self.rounds
    }

    /// Everyone who is or was in the town, in an order that owes nothing to the order in which they are written.
    pub fn order(&self) -> &[CharacterId] {
        self.shifts.order()
    }

    pub fn glances(&self) -> u64 {
        self.glances
    }

    pub fn set_threads(&mut self, count: usize) {
        self.threads = Threads::new(count);
    }

    pub fn pace(&self, person: CharacterId) -> Pace {
        self.paces[person]
    }

    pub fn set_far(&mut self, person: CharacterId, is_far: bool) {
        self.paces.entry(person).is_far = is_far;
    }

    /// Gives someone their turns again, and says how much time they have to catch up on.
    pub fn wake(&mut self, person: CharacterId) -> u32 {
        let Some(pace) = self.paces.get_mut(person) else { return 0 };
        pace.busy = Busy::default();
        std::mem::take(&mut pace.skipped)
    }

    /// Lets someone go without turns for a time.
    pub fn let_be(&mut self, person: CharacterId, busy: Busy) {
        self.paces.entry(person).busy = busy;
    }

    pub fn arrive(&mut self, view: View, newcomer: CharacterId) {
        self.shifts.arrive(view, newcomer);
    }

    pub fn depart(&mut self, view: View, leaver: CharacterId) {
        self.shifts.depart(view, leaver);
        self.paces.remove(leaver);
        self.queue.depart(leaver);
    }

    pub fn tasks(&mut self, decider: Decider) -> Result<Vec<Task>, Problem> {
        let (view, mut tasks) = (decider.view, Vec::new());
        let lives = !view.is_off(Layer::Life);
        match self.policy(view) {
            Policy::Turns => {
                let plan = self.rounds.next_plan(decider, self.budget(view))?;
                return Ok(Vec::from_iter(plan.map(|plan| Task::Play { plan: Box::new(plan), is_chosen: true })));
            }
            Policy::Years => return Ok(years::due(view).into_iter().map(Task::Spend).collect()),
            Policy::Town => {
                for slot in self.slots(view) {
                    if lives {
                        tasks.extend(self.live(view.now(), slot, slot.glances));
                    }
                    if slot.glances {
                        tasks.push(Task::Talk(slot.person));
                    }
                }
            }
            Policy::Budget => {
                for slot in self.slots(view).into_iter().chain(self.coarse_slots(view)) {
                    self.queue.join(slot);
                }
                return Ok(tasks);
            }
            Policy::City => {
                let slots = self.slots(view);
                let mut stirred = survey::survey(&self.threads, decider, &slots, &mut tasks)?.into_iter().peekable();
                for slot in slots.into_iter().filter(|_| lives) {
                    tasks.extend(self.live(view.now(), slot, stirred.next_if_eq(&slot.person).is_some()));
                }
                decider.life.fetch(tasks.iter().filter_map(|task| match task {
                    Task::Live { person, .. } => Some((*person, self.paces[*person].busy)),
                    _ => None,
                }));
            }
        }
        for slot in self.coarse_slots(view) {
            tasks.extend(self.tasks_in(view, slot));
        }
        Ok(tasks)
    }

    fn coarse_slots(&self, view: View) -> Vec<Slot> {
        self.shifts.due_coarsely(view).filter(|slot| self.is_coarse(view, slot.person)).collect()
    }

    fn slots(&mut self, view: View) -> Vec<Slot> {
        if self.is_skipping {
            return Vec::new();
        }
        let slots = self.shifts.due(view, |person| detail(view, self.paces[person]));
        if !view.is_off(Layer::Life) {
            self.glances += slots.iter().filter(|slot| slot.glances && !view.is_asleep(slot.person)).count() as u64;
        }
        slots
    }

    /// `None` if they are too busy to need this turn.
    #[inline]
    fn live(&mut self, now: Step, Slot { person, span, .. }: Slot, looks_about: bool) -> Option<Task> {
        match self.paces.get_mut(person) {
            Some(pace) if !looks_about && pace.busy.steps > span && now < pace.busy.until => {
                (pace.busy.steps, pace.skipped) = (pace.busy.steps - span, pace.skipped + span);
                None
            }
            _ => Some(Task::Live { person, span, looks_about }),
        }
    }
}
