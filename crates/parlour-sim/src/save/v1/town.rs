//! What version 1 of the section `town` is made of. `life/state.rs` says what each field means.

use super::{Episode, Frozen, Id, frozen};
use crate::life as live;

frozen! { struct Pose = parlour_core::Pose { x: i32, y: i32, facing: (i8, i8), asleep: bool } }
frozen! {
    struct Life = live::Life {
        people: Vec<Resident>,
        stocks: Vec<Vec<Item>>,
        scenes: Vec<(usize, i64)>,
        hosted: bool,
        errands_given: u64,
    }
}
frozen! {
    struct Resident = live::Resident {
        is_settled: bool,
        is_bulky: bool,
        is_far: bool,
        own: Vec<Id>,
        place: Option<Id>,
        last_scene: Option<usize>,
        items: Vec<Item>,
        findings: Vec<Finding>,
        intentions: Vec<Intention>,
        rests: Vec<(i64, u8)>,
        duties: Vec<Duty>,
        talks_at: i64,
        conversation: Option<Conversation>,
    }
}
frozen! { enum Hold = live::Hold { Hand, Stowed, Worn, Lying(claimant: Option<Id>) } }
frozen! { struct Item = live::Item { object: usize, used: u32, hold: Hold } }
frozen! { struct Finding = live::Finding { object: usize, place: usize, was_there: bool, step: i64 } }
frozen! { struct Duty = live::Duty { precept: usize, other: Option<Id>, due: Option<i64> } }
frozen! { struct Conversation = live::Conversation { with: Id, since: i64, turns: Vec<bool> } }
frozen! { enum Bound = live::Bound { Place(kind: usize), Other, Someone, Away, Anywhere } }
frozen! {
    enum Leg = live::Leg {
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
        legs: Vec<Leg>,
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
