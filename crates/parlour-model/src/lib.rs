//! A Parlour world as plain data: what the parser and the importers make, and the printer writes.
//!
//! Everything refers to everything else by name. This crate knows no syntax and runs nothing.
//! Games use the `parlour` crate.

mod body;
mod condition;
mod declaration;
mod drama;
mod emotion;
mod entity;
mod institution;
mod knowledge;
mod layer;
mod learning;
mod life;
pub mod limits;
mod lives;
mod mind;
mod number;
mod opinions;
mod population;
mod rule;
mod scenario;
mod source;
mod sweep;
mod text;
mod world;

pub use body::*;
pub use condition::*;
pub use declaration::*;
pub use drama::*;
pub use emotion::*;
pub use entity::*;
pub use institution::*;
pub use knowledge::*;
pub use layer::*;
pub use learning::*;
pub use life::*;
pub use lives::*;
pub use mind::*;
pub use number::*;
pub use opinions::*;
pub use population::*;
pub use rule::*;
pub use scenario::*;
pub use source::*;
pub use sweep::*;
pub use text::*;
pub use world::*;
