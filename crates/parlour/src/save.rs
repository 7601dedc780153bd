//! Saves, and going on with a world whose source has changed.

use parlour_core::Stream;
use parlour_lang::Sources;
use parlour_model::{Span, stable_hash};
use parlour_sim::save::{self as engine, Snapshot, SourceLines};
use serde::{Deserialize, Serialize};

use crate::load::attempt;
use crate::{Bundle, Command, Error, Options, World};

/// What became of something when a game met a changed world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// It was carried over under a new name.
    Renamed,
    /// It is new, and starts as the source says.
    Defaulted,
    /// It was carried over, but changed to fit.
    Adjusted,
    /// It was lost.
    Dropped,
}

/// One way in which a world differs from the one that a game was saved in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Note {
    /// What became of it.
    pub fate: Fate,
    /// `character`, `fact`, `thing`, `exchange`, `trigger`, `outcome` or `backstory`.
    pub what: String,
    /// Its name.
    pub name: String,
    /// The rest of a sentence about it.
    pub detail: String,
    /// How many stored values it concerns.
    pub values: usize,
}

/// What was carried over into a world, and what was not carried as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Migration {
    /// Characters carried over.
    pub characters: usize,
    /// Stored values carried over.
    pub facts: usize,
    /// Events carried over.
    pub events: usize,
    /// Empty if the game fits the world exactly.
    pub notes: Vec<Note>,
}

impl From<engine::Migration> for Migration {
    fn from(engine::Migration { characters, facts, events, notes }: engine::Migration) -> Self {
        let note = |(engine::Note { fate, what, name, detail }, values)| {
            let fate = match fate {
                engine::Fate::Renamed => Fate::Renamed,
                engine::Fate::Defaulted => Fate::Defaulted,
                engine::Fate::Adjusted => Fate::Adjusted,
                engine::Fate::Dropped => Fate::Dropped,
            };
            Note { fate, what: what.to_owned(), name, detail, values }
        };
        Self { characters, facts, events, notes: notes.into_iter().map(note).collect() }
    }
}

/// A world's files, and the options that they are read with.
pub(crate) struct Written<'a> {
    pub sources: &'a Sources,
    pub options: &'a Options,
}

impl SourceLines for Written<'_> {
    fn digest(&self) -> u64 {
        let mut digest = Stream::new(self.sources.digest(), "source");
        for (name, value) in self.options.parameters() {
            digest = digest.with(stable_hash(name)).with(stable_hash(value));
        }
        for layer in &self.options.without {
            digest = digest.with(stable_hash(layer.inner().name()));
        }
        digest.draw()
    }

    fn mark(&self, span: Span) -> Option<u64> {
        self.sources.mark(span)
    }

    fn find(&self, mark: u64) -> Option<Span> {
        self.sources.marked(mark)
    }
}

pub(crate) fn read(save: &[u8]) -> Result<Snapshot, Error> {
    Snapshot::from_bytes(save).map_err(|error| Error::Save(error.to_string()))
}

impl World {
    /// The most bytes that a save may have.
    pub const SAVE_LIMIT: usize = parlour_model::limits::SAVE_BYTES;

    /// The whole game as bytes, which name the world's content and do not hold it.
    ///
    /// To keep an earlier save whole through a crash, write these to another file, flush it to disk, and rename it.
    pub fn save(&self) -> Vec<u8> {
        self.snapshot().to_bytes()
    }

    fn snapshot(&self) -> Snapshot {
        self.simulation.snapshot(&Written { sources: &self.sources, options: &self.options })
    }

    /// Resumes a saved game in a world, which may have been edited since. The seed and the cast are the save's.
    ///
    /// An edit that would undo a pin is refused, with the pin named.
    pub fn restore(bundle: &Bundle, options: &Options, save: &[u8]) -> Result<(Self, Migration), Error> {
        Self::resume(bundle, options, &read(save)?)
    }

    fn resume(bundle: &Bundle, options: &Options, snapshot: &Snapshot) -> Result<(Self, Migration), Error> {
        let attempt = attempt(bundle, options, Some(snapshot));
        Ok((attempt.world?, attempt.migration.into()))
    }

    /// Goes on with edited source, keeping the game by the same rules as a save. If that fails, nothing has changed.
    pub fn reload(&mut self, bundle: &Bundle) -> Result<Migration, Error> {
        let migration = self.reload_now(bundle)?;
        if self.recording.is_some() {
            self.note(Command::Reload { files: bundle.clone() });
        }
        Ok(migration)
    }

    pub(crate) fn reload_now(&mut self, bundle: &Bundle) -> Result<Migration, Error> {
        let (world, migration) = Self::resume(bundle, &self.options, &self.snapshot())?;
        *self = Self { recording: self.recording.take(), tells_all: self.tells_all, ..world };
        Ok(migration)
    }
}
