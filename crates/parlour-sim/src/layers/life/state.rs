//! What changes in a town, apart from its facts and where people stand.

use parlour_core::{CharacterId, EventId, Step};
use parlour_life::{Cell, Place};

use crate::layers::learning::Episode;
use crate::program::PlanStep;

/// What belongs to the town and to nobody in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grounds {
    /// By place: what lies there.
    pub stocks: Vec<Vec<Item>>,
    /// By place: the state of its scene, and since when.
    pub scenes: Vec<(usize, Step)>,
    /// The host moves people, and carries out their actions.
    pub hosted: bool,
    pub errands_given: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resident {
    pub is_settled: bool,
    /// As the crowd counts them, which follows the trait at their next glance.
    pub is_bulky: bool,
    /// By kind: their own place.
    pub own: Vec<Place>,
    /// Where they have arrived, and not left.
    pub place: Option<Place>,
    pub last_scene: Option<usize>,
    pub items: Vec<Item>,
    pub intentions: Vec<Intention>,
    /// By goal: the step before which it is not raised again, and how often in a row it has failed.
    pub rests: Vec<(Step, u8)>,
    pub duties: Vec<Duty>,
    pub talks_at: Step,
    pub conversation: Option<Conversation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Hand,
    Stowed,
    Worn,
    /// At a place, and perhaps claimed.
    Lying(Option<CharacterId>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub object: usize,
    pub used: u32,
    pub hold: Hold,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duty {
    pub precept: usize,
    pub other: Option<CharacterId>,
    /// `None` once it is met or breached.
    pub due: Option<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub with: CharacterId,
    pub since: Step,
    /// For each line, whether it is their own.
    pub turns: Vec<bool>,
}

/// A goal that someone has taken up, or an order.
#[derive(Clone, Debug, PartialEq)]
pub struct Intention {
    pub priority: u32,
    pub alongside: bool,
    pub other: Option<CharacterId>,
    pub since: Step,
    /// The goal, and then its sub-goals. There is none once it is over.
    pub frames: Vec<Frame>,
    pub progress: Progress,
    /// Once a plan of it has been chosen by habit.
    pub episode: Option<Episode>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// `None` for an order.
    pub goal: Option<usize>,
    /// The static plans that have been tried, as bits, and how many searches there have been.
    pub tried: u64,
    pub searches: u8,
    /// Whom the plan's conditions picked, in a goal that is about nobody.
    pub about: Option<CharacterId>,
    /// What is left of the plan, the last first.
    pub steps: Vec<PlanStep>,
    /// The event in which the plan was made.
    pub event: EventId,
}

/// How far the step in hand has got.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub partner: Option<CharacterId>,
    pub target: Option<Cell>,
    /// The last cell first.
    pub path: Vec<Cell>,
    /// Of a walk, the thousandths of a cell that are not yet stepped. Of any other move, and of an action that the host
    /// carries out, the steps that it has taken.
    pub stride: u32,
    pub blocked: u32,
    pub waited: u32,
    /// The time that is left of a wait or an action, once it has begun. An interruption keeps it.
    pub left: Option<u32>,
    pub is_acting: bool,
    /// What the host has been asked for, and what it has said.
    pub errand: Option<(u64, Option<Report>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    Done,
    Failed,
    Interrupted,
}

impl Resident {
    /// Takes the time of some turns that were skipped off whatever they were busy with.
    pub(crate) fn catch_up(&mut self, skipped: u32) {
        if skipped > 0
            && let Some(first) = foremost(&self.intentions)
            && let Some(left) = &mut self.intentions[first].progress.left
        {
            *left -= skipped;
        }
    }
}

impl Frame {
    pub(super) fn new(goal: Option<usize>) -> Self {
        Self { goal, tried: 0, searches: 0, about: None, steps: Vec::new(), event: EventId(0) }
    }
}

impl Progress {
    /// Drops a move, or whatever the host was asked for, so that it begins again.
    pub(super) fn stop(&mut self) {
        (self.target, self.errand, self.stride, self.blocked) = (None, None, 0, 0);
        self.path.clear();
    }
}

impl Intention {
    /// The step of the plan that is in hand.
    pub fn step(&self) -> Option<PlanStep> {
        self.frames.last()?.steps.last().copied()
    }

    /// Whom that is toward.
    pub fn whom(&self) -> Option<CharacterId> {
        self.frames.iter().rev().find_map(|frame| frame.about).or(self.other)
    }

    /// The goal at its root. An order has none.
    pub fn goal(&self) -> Option<usize> {
        self.frames.first()?.goal
    }

    /// The action that is under way.
    pub fn action(&self) -> Option<usize> {
        match self.progress.is_acting.then(|| self.step())? {
            Some(PlanStep::Do(action, _)) => Some(action),
            _ => None,
        }
    }

    pub(super) fn is_order(&self) -> bool {
        self.goal().is_none()
    }

    pub(super) fn cause(&self) -> Option<EventId> {
        self.frames.last().map(|frame| frame.event)
    }
}

/// The place of the intention that has the body: the highest that is not `alongside`.
pub fn foremost(intentions: &[Intention]) -> Option<usize> {
    (0..intentions.len()).rev().filter(|&at| !intentions[at].alongside).max_by_key(|&at| intentions[at].priority)
}
