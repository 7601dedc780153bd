//! The layers. Each reads a [`View`](crate::View) and gives back effects, and keeps any state of its own private.
//!
//! `docs/architecture.md` walks through adding one.

pub mod chat;
pub(crate) mod deaths;
pub(crate) mod emotion;
#[cfg(test)]
mod example;
pub(crate) mod exchanges;
pub mod groups;
pub mod knowledge;
pub mod learning;
pub mod life;
pub mod lives;
pub(crate) mod norms;
pub mod opinions;
pub mod plots;
pub mod prompts;
pub(crate) mod relations;
pub mod stories;
