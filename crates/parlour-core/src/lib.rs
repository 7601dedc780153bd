//! What every layer of Parlour reads and writes: one roster, one store of facts and one chronicle of events.
//!
//! This crate knows no layer. Games use the `parlour` crate.

mod bits;
mod by_person;
mod cause;
mod cell;
mod chronicle;
mod conversation;
mod entities;
mod facts;
mod fade;
mod ids;
mod outlook;
mod particulars;
mod picture;
mod random;
mod roster;
mod row;
mod snug;
mod surroundings;
mod timers;

pub use bits::set_bits;
pub use by_person::ByPerson;
pub use cause::{Cause, Origin};
pub use cell::Cell;
pub use chronicle::{Chronicle, Event, FactChange};
pub use conversation::Conversation;
pub use entities::Entity;
pub use facts::{Entry, Facts, Key, Kind, Value, Viewpoint};
pub use fade::Fade;
pub use ids::{CharacterId, EventId, KindId, Step};
pub use outlook::{Believers, Outlook, Privity};
pub use particulars::Particulars;
pub use picture::Picture;
pub use random::Stream;
pub use roster::{Person, Presence, Provenance, Roster, Standing};
pub use surroundings::{Area, Pose, Room, Space, Surroundings};
pub use timers::Timers;
