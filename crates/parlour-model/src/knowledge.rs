//! What an author says of who knows what, and of which runs of events make a story.

use serde::{Deserialize, Serialize};

use crate::{Condition, Name, Number, Span, Text};

/// The labels that the knowledge layer puts on events.
pub const LIED: &str = "lied";
pub const BETRAYED: &str = "betrayed";
pub const EXPOSED: &str = "exposed";
pub const CONFESSED: &str = "confessed";
pub const DENIED: &str = "denied";
/// Those that edition 0.2 adds. A world that declares one of the names keeps its own.
pub const WORE: &str = "wore";
pub const WAS_AT: &str = "was_at";
pub const DISPUTED: &str = "disputed";
pub const WITHHELD: &str = "withheld";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Knowledge {
    pub span: Span,
    pub common: Vec<Name>,
    /// The most beliefs that one person holds.
    pub capacity: u32,
    /// How long the least of them lasts, and how long news takes to lose half its worth.
    pub minor_turns: u32,
    /// The chance that hearsay changes as it is passed on.
    pub drift: Number,
    /// How long people remember where they were, if they do.
    pub whereabouts_turns: Option<u32>,
}

/// What an exchange does with one of its actor's beliefs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Business {
    News,
    Confrontation,
    /// What is remembered for life, from years ago.
    Memories,
}

/// A pattern over the chronicle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Story {
    pub name: Name,
    pub summary: Option<Text>,
    pub interest: Number,
    pub within: Option<u32>,
    /// The first condition of each is the event that it waits for.
    pub stages: Vec<Vec<Condition>>,
    /// Events that put an end to it.
    pub spoilers: Vec<Condition>,
}
