//! Conditions, the two ways of evaluating them, and text templates.
//!
//! A [`Reader`] searches outward from the people who are known, along their ties. [`Scores`] keeps every rule's
//! total for every pair as well, from rows of bits, when the cast is small enough. Both give the same answers.
//! This crate knows no syntax and no layer. Games use the `parlour` crate.

mod condition;
mod dense;
mod evidence;
mod foresight;
mod history;
mod loss;
mod lower;
mod matches;
mod memory;
mod overruns;
mod roles;
mod scores;
mod search;
mod sieve;
pub mod text;
mod vocabulary;
mod watch;

pub use condition::{Pattern, Slot};
pub use evidence::Evidence;
pub use loss::{Loss, Losses};
pub use lower::Scope;
pub use matches::Matches;
pub use memory::Memory;
pub use overruns::{Checkpoint, Overrun, Overruns};
pub use roles::{Binding, Role, Term};
pub use scores::{Rule, Scores, Strategy};
pub use search::Reader;
pub use sieve::{Sieve, Sifted};
pub use vocabulary::{Confidence, KindInfo, ParticularKind, Vocabulary};
