//! Maps, paths, senses, planning and looks, as plain data and functions. `docs/life.md` describes them.
//!
//! This crate knows no syntax and no rules. Games use the `parlour` crate.

mod building;
pub mod crowd;
pub mod looks;
mod paths;
pub mod planner;
pub mod rooms;
mod senses;
mod terrain;

pub use building::AddedPlace;
pub use senses::{HEARING, NEAR, SIGHT};
pub use terrain::{Cell, Place, Terrain};
