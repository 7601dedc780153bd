//! The formulas of a character's mind, as plain functions. `docs/emotion.md` and `docs/opinions.md` give
//! their sources.
//!
//! This crate knows no syntax, no rules and no space. Games use the `parlour` crate.

pub mod appraisal;
pub mod beliefs;
pub mod clusters;
pub mod discussion;
pub mod feeling;
pub mod learning;
pub mod personality;
pub mod relations;
pub mod statistics;
pub mod views;
