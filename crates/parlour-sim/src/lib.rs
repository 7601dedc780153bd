//! The compiled world, its layers, the decision and the step. `docs/architecture.md` says who owns what.
//!
//! This crate knows no syntax and no files. Games use the `parlour` crate.

mod cast;
mod circumstances;
mod commit;
mod decision;
mod digest;
mod forgetting;
mod layers;
mod program;
mod record;
pub mod save;
mod schedule;
mod shared;
mod simulation;
pub mod space;
pub mod text;
mod view;

pub use cast::Newcomer;
pub use circumstances::{Circumstances, Mask, time_of};
pub use commit::Firing;
pub use decision::{Decider, Hurdle, Move, Obstacle, Plan, Reply, Volition};
pub use forgetting::Forgetting;
pub use layers::{chat, groups, knowledge, learning, life, lives, opinions, plots, prompts, stories};
pub use program::{
    Destination, Drama, EmotionRules, Exchange, Intent, LivesRules, Node, OpinionRules, Outcome, PlanStep, Program,
    RuleInfo, Scene, Subject, Town, Trigger, ViewKinds, Write,
};
pub use record::{
    Credit, Decision, Discussion, Event, Feeling, Happening, PlotSort, Reason, Record, Round, SpokenLine, Triggered,
    Twist,
};
pub use shared::{Biography, Course, Deed, End, Lineage, Pledge, Share};
pub use simulation::{Answer, Incident, Simulation, Start};
pub use view::View;
