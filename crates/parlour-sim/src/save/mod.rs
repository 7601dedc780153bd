//! Saves. `docs/saves.md` describes the format, and what happens to a save when its world has changed.

mod capture;
mod cast;
mod clock;
mod container;
mod course;
mod events;
mod facts;
mod habits;
mod host;
mod knowledge;
mod life;
mod list;
mod lives;
mod migration;
mod particulars;
mod pins;
mod plot;
mod regards;
mod renames;
mod restore;
mod snapshot;
mod source;
mod space;
mod talk;
mod threads;
mod v1;

pub(crate) use capture::Parts;
pub use container::{FORMAT_VERSION, SaveError, is_save};
pub use migration::{Fate, Migration, Note};
pub(crate) use restore::Opened;
pub use restore::RestoreError;
pub use snapshot::Snapshot;
pub use source::SourceLines;
