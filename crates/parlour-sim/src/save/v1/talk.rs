//! What version 1 of the section `talk` is made of.

use std::collections::{BTreeMap, VecDeque};

use super::{Frozen, frozen};
use crate::layers::life as live;

frozen! {
    struct Conversation = parlour_core::Conversation {
        predicates: BTreeMap<String, String>,
        requests: VecDeque<String>,
        responses: VecDeque<String>,
        inputs: VecDeque<String>,
        learned: Vec<String>,
        turns: u64,
    }
}
frozen! {
    struct Route = live::Route { role: String, task: String, context: Option<[String; 2]>, steps: Vec<Shown>, times: u32 }
}
frozen! {
    enum Shown = live::Shown {
        Go(place: String, runs: bool),
        GoToSomeone,
        Wander,
        Wait(steps: u32),
        Do(action: String),
        Pursue(task: String),
    }
}
