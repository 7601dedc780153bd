//! What version 1 of the section `town` is made of. `layers/life/state.rs` says what each field means.

use serde::{Deserialize, Serialize};

use super::{Episode, Frozen, Id, frozen};
use crate::layers::life as live;

/// The section `space` says which room it is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::save) struct Pose {
    x: i32,
    y: i32,
    facing: (i8, i8),
    asleep: bool,
}

impl Frozen<parlour_core::Pose> for Pose {
    fn freeze(&parlour_core::Pose { x, y, facing, asleep, room: _ }: &parlour_core::Pose) -> Self {
        Self { x, y, facing, asleep }
    }

    fn thaw(&self) -> parlour_core::Pose {
        let Self { x, y, facing, asleep } = *self;
        parlour_core::Pose { x, y, facing, asleep, room: parlour_core::Room::Map }
    }
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::save) struct Life {
    pub people: Vec<Resident>,
    pub stocks: Vec<Vec<Item>>,
    pub scenes: Vec<(usize, i64)>,
    pub hosted: bool,
    pub errands_given: u64,
}

/// It also has how often the schedule wakes them, and what they believe of where objects lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::save) struct Resident {
    pub is_settled: bool,
    pub is_bulky: bool,
    pub is_far: bool,
    pub own: Vec<Id>,
    pub place: Option<Id>,
    pub last_scene: Option<usize>,
    pub items: Vec<Item>,
    pub findings: Vec<Finding>,
    pub intentions: Vec<Intention>,
    pub rests: Vec<(i64, u8)>,
    pub duties: Vec<Duty>,
    pub talks_at: i64,
    pub conversation: Option<Conversation>,
}

impl Resident {
    pub fn freeze(live: &live::Resident, is_far: bool, findings: Vec<Finding>) -> Self {
        let live::Resident {
            is_settled,
            is_bulky,
            own,
            place,
            last_scene,
            items,
            intentions,
            rests,
            duties,
            talks_at,
            conversation,
        } = live;
        Self {
            is_settled: *is_settled,
            is_bulky: *is_bulky,
            is_far,
            own: Frozen::freeze(own),
            place: Frozen::freeze(place),
            last_scene: *last_scene,
            items: Frozen::freeze(items),
            findings,
            intentions: Frozen::freeze(intentions),
            rests: rests.clone(),
            duties: Frozen::freeze(duties),
            talks_at: *talks_at,
            conversation: Frozen::freeze(conversation),
        }
    }

    pub fn thaw(&self) -> live::Resident {
        live::Resident {
            is_settled: self.is_settled,
            is_bulky: self.is_bulky,
            own: self.own.thaw(),
            place: self.place.thaw(),
            last_scene: self.last_scene,
            items: self.items.thaw(),
            intentions: self.intentions.thaw(),
            rests: self.rests.clone(),
            duties: self.duties.thaw(),
            talks_at: self.talks_at,
            conversation: self.conversation.thaw(),
        }
    }
}

frozen! { enum Hold = live::Hold { Hand, Stowed, Worn, Lying(claimant: Option<Id>) } }
frozen! { struct Item = live::Item { object: usize, used: u32, hold: Hold } }
frozen! { struct Finding = crate::layers::knowledge::Finding { object: usize, place: usize, was_there: bool, step: i64 } }
frozen! { struct Duty = live::Duty { precept: usize, other: Option<Id>, due: Option<i64> } }
frozen! { struct Conversation = live::Conversation { with: Id, since: i64, turns: Vec<bool> } }
frozen! { enum Bound = crate::program::Destination { Place(kind: usize), Other, Someone, Away, Anywhere } }
frozen! {
    enum Leg = crate::program::PlanStep {
        Go(to: Bound, runs: bool),
        Wait(steps: u32),
        Do(action: usize, is_directed: bool),
        Pursue(goal: usize),
    }
}
frozen! {
    struct Intention = live::Intention {
        priority: u32,
        alongside: bool,
        other: Option<Id>,
        since: i64,
        frames: Vec<Frame>,
        progress: Progress,
        episode: Option<Episode>,
    }
}
frozen! {
    struct Frame = live::Frame {
        #[serde(rename = "aim")]
        goal: Option<usize>,
        tried: u64,
        searches: u8,
        about: Option<Id>,
        #[serde(rename = "legs")]
        steps: Vec<Leg>,
        event: Id,
    }
}
frozen! {
    struct Progress = live::Progress {
        partner: Option<Id>,
        target: Option<(i32, i32)>,
        path: Vec<(i32, i32)>,
        stride: u32,
        blocked: u32,
        waited: u32,
        left: Option<u32>,
        is_acting: bool,
        errand: Option<(u64, Option<Report>)>,
    }
}
frozen! { enum Report = live::Report { Done, Failed, Interrupted } }
