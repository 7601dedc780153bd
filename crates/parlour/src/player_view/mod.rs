//! What a player may be shown: only what their character sees and knows. Every other query tells the truth.

mod faces;
mod notebook;
mod scenes;

pub use self::faces::{Face, Gauge};
pub use self::notebook::Jotting;
pub use self::scenes::Scene;
