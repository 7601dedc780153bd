//! Starts a game when its files have loaded, and goes on with them when they are edited.

use std::ops::{Deref, DerefMut};

use bevy::asset::LoadState;
use bevy::prelude::*;
use parlour::{Error, Options};

use crate::{Cast, Failed, Reloaded, WorldSource};

/// Asks for a game, in place of any that is running. If its files have errors, it waits for them to be mended.
#[derive(Resource)]
pub struct Start {
    source: Handle<WorldSource>,
    options: Options,
    save: Option<Vec<u8>>,
    has_failed: bool,
    has_had_files: bool,
}

impl Start {
    pub fn new(source: Handle<WorldSource>, options: Options) -> Self {
        Self { source, options, save: None, has_failed: false, has_had_files: false }
    }

    /// Goes on from a save, even if the source has been edited since.
    #[must_use]
    pub fn from_save(self, save: Vec<u8>) -> Self {
        Self { save: Some(save), ..self }
    }
}

/// The running game, with every command and query of [`parlour::World`]. Whatever comes of a command becomes a message.
#[derive(Resource)]
pub struct ParlourWorld {
    world: parlour::World,
    source: Handle<WorldSource>,
    /// The first event that has not been a message.
    pub(crate) unpublished: u64,
}

impl Deref for ParlourWorld {
    type Target = parlour::World;

    fn deref(&self) -> &parlour::World {
        &self.world
    }
}

impl DerefMut for ParlourWorld {
    fn deref_mut(&mut self) -> &mut parlour::World {
        &mut self.world
    }
}

fn fail(failures: &mut MessageWriter<Failed>, error: Error) {
    error!("Parlour: {error}");
    failures.write(Failed(error));
}

pub(crate) fn start(
    mut commands: Commands,
    mut start: ResMut<Start>,
    (server, sources): (Res<AssetServer>, Res<Assets<WorldSource>>),
    mut changes: MessageReader<AssetEvent<WorldSource>>,
    mut cast: ResMut<Cast>,
    (mut reloads, mut failures): (MessageWriter<Reloaded>, MessageWriter<Failed>),
) {
    let edits = changes.read().filter(|change| change.is_modified(&start.source)).count();
    let has_arrived = sources.contains(&start.source) && !std::mem::replace(&mut start.has_had_files, true);
    if start.has_failed && edits == 0 && !has_arrived {
        return;
    }
    let opened = match (sources.get(&start.source), &start.save, server.load_state(&start.source)) {
        (Some(files), None, _) => parlour::World::load(&files.0, &start.options).map(|world| (world, None)),
        (Some(files), Some(save), _) => {
            parlour::World::restore(&files.0, &start.options, save).map(|(world, changes)| (world, Some(changes)))
        }
        (None, _, LoadState::Failed(error)) => Err(Error::Request(error.to_string())),
        (None, ..) => return,
    };
    match opened {
        Ok((world, migration)) => {
            cast.dismiss(&mut commands);
            let unpublished = world.next_event();
            commands.insert_resource(ParlourWorld { world, source: start.source.clone(), unpublished });
            commands.remove_resource::<Start>();
            reloads.write_batch(migration.map(Reloaded));
        }
        Err(error) => {
            start.has_failed = true;
            fail(&mut failures, error);
        }
    }
}

pub(crate) fn reload(
    running: Option<ResMut<ParlourWorld>>,
    sources: Res<Assets<WorldSource>>,
    mut changes: MessageReader<AssetEvent<WorldSource>>,
    (mut reloads, mut failures): (MessageWriter<Reloaded>, MessageWriter<Failed>),
) {
    let changes: Vec<_> = changes.read().collect();
    // A game that has just begun has the newest files already.
    let Some(mut running) = running.filter(|running| !running.is_added()) else { return };
    if changes.iter().any(|change| change.is_modified(&running.source))
        && let Some(files) = sources.get(&running.source)
    {
        match running.reload(&files.0) {
            Ok(migration) => _ = reloads.write(Reloaded(migration)),
            Err(error) => fail(&mut failures, error),
        }
    }
}
