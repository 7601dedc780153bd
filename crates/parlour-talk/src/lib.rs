//! AIML 1.0.1, and the core of 2.0.
//!
//! This crate knows a world only through [`Host`]. Games use the `parlour` crate.

mod brain;

mod date;
mod decode;
mod evaluate;
mod graph;
mod learn;
mod nouns;
mod read;
mod reply;
mod substitutions;
mod tree;
mod words;

pub use brain::{Brain, Mention, Site, Warning, is_talk_file};
pub use decode::composed;
pub use learn::literal_category;
pub use parlour_core::Conversation;
pub use reply::{Deed, Host, Reply, Voice};
pub use substitutions::Substitutions;
pub use words::simplified;

/// The most that anyone can say at once, in bytes.
pub const LONGEST_INPUT: usize = 2000;
