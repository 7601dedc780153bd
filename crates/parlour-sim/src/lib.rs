//! The compiled world, the decision and the step.
//!
//! This crate knows no syntax and no files. Games use the `parlour` crate.

mod account;
mod act;
mod city;
mod decide;
mod digest;
mod forget;
mod generate;
pub mod habits;
mod host;
mod hurdle;
mod knowledge;
pub mod life;
mod mind;
mod norms;
mod opinions;
mod program;
mod query;
mod record;
pub mod save;
mod sift;
mod simulation;
mod start;
mod store;
mod talk;
mod triggers;
mod turns;
mod weigh;

pub use account::{Account, Mention};
pub use city::Effort;
pub use decide::{Move, Plan};
pub use generate::generate;
pub use host::{Presence, Standing};
pub use hurdle::{Hurdle, Obstacle};
pub use program::{
    EmotionRules, Exchange, Intent, Node, OpinionRules, Outcome, Program, RuleInfo, Scene, Subject, Town, Trigger,
    ViewKinds, Write,
};
pub use query::Volition;
pub use record::{
    Credit, Decision, Discussion, Event, Feeling, Happening, Reason, Record, Round, SpokenLine, Triggered,
};
pub use sift::Storyline;
pub use simulation::Simulation;
pub use talk::Talk;
pub use triggers::Firing;
