//! What the world tells the game.

use bevy::prelude::*;

use crate::{Cast, ParlourWorld};

/// An event of a kind that the game has subscribed to, which by default is all of them.
#[derive(Message, Clone, Debug)]
pub struct Happened {
    pub event: parlour::Event,
    pub actor: Option<Entity>,
    pub target: Option<Entity>,
}

/// A line of dialogue.
#[derive(Message, Clone, Debug)]
pub struct Spoke {
    pub speaker: Entity,
    pub line: parlour::Line,
}

/// The game has gone on with edited files, or from a save. This says what had to change.
#[derive(Message, Clone, Debug)]
pub struct Reloaded(pub parlour::Migration);

/// A game could not begin, or an edit has errors. Any game that was running is as it was.
#[derive(Message, Clone, Debug)]
pub struct Failed(pub parlour::Error);

pub(crate) fn publish(
    mut world: ResMut<ParlourWorld>,
    cast: Res<Cast>,
    mut happenings: MessageWriter<Happened>,
    mut lines: MessageWriter<Spoke>,
) {
    let entity = |id: &Option<String>| cast.entity(id.as_deref()?);
    // Only these are put into words.
    for event in world.briefs(world.unpublished).filter_map(|brief| world.events(brief.id).next()) {
        for line in &event.lines {
            lines.write_batch(entity(&line.speaker).map(|speaker| Spoke { speaker, line: line.clone() }));
        }
        happenings.write(Happened { actor: entity(&event.actor), target: entity(&event.target), event });
    }
    world.bypass_change_detection().unpublished = world.next_event();
}
