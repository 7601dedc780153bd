//! An entity for each character.

use std::collections::HashMap;

use bevy::prelude::*;

use crate::ParlourWorld;

/// Their `Name` is what they are called. Add your own components to those that are `Added<Character>`.
#[derive(Component, Clone, Debug)]
pub struct Character {
    /// As commands and queries take it.
    pub id: String,
}

/// Where they stand, in a world that runs in real time.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub IVec2);

#[derive(Component, Clone, Copy, Debug)]
pub struct Dead;

/// They have left the world for good. The entity is the game's to despawn, once it has shown them out.
#[derive(Component, Clone, Copy, Debug)]
pub struct Gone;

/// Finds a character's entity.
#[derive(Resource, Default)]
pub struct Cast {
    /// In the world's order.
    present: Vec<(parlour::Character, Entity)>,
    /// With those who have just gone, whose last events are still to be told.
    by_id: HashMap<String, Entity>,
}

impl Cast {
    pub fn entity(&self, id: &str) -> Option<Entity> {
        self.by_id.get(id).copied()
    }

    /// Another game is beginning.
    pub(crate) fn dismiss(&mut self, commands: &mut Commands) {
        for (_, entity) in std::mem::take(self).present {
            commands.entity(entity).try_despawn();
        }
    }

    fn replace(&mut self, characters: Vec<parlour::Character>, commands: &mut Commands) {
        let mut before: HashMap<_, _> =
            self.present.drain(..).map(|(character, entity)| (character.id.clone(), (character, entity))).collect();
        self.by_id.clear();
        for character in characters {
            let old = before.remove(&character.id);
            let entity =
                old.as_ref().map_or_else(|| commands.spawn(Character { id: character.id.clone() }).id(), |old| old.1);
            if old.is_none_or(|old| old.0 != character) {
                let mut changes = commands.entity(entity);
                changes.try_insert(Name::new(character.name.clone()));
                if character.dead {
                    changes.try_insert(Dead)
                } else {
                    changes.try_remove::<Dead>()
                };
            }
            self.by_id.insert(character.id.clone(), entity);
            self.present.push((character, entity));
        }
        for (id, (_, entity)) in before {
            commands.entity(entity).try_insert(Gone);
            self.by_id.insert(id, entity);
        }
    }
}

pub(crate) fn follow(
    mut commands: Commands,
    world: Res<ParlourWorld>,
    mut cast: ResMut<Cast>,
    mut cells: Query<&mut Cell>,
) {
    let characters = world.characters();
    if !cast.present.iter().map(|(character, _)| character).eq(&characters) {
        cast.replace(characters, &mut commands);
    }
    for ((_, entity), (x, y)) in cast.present.iter().zip(world.positions().unwrap_or_default()) {
        let now = Cell(IVec2::new(x, y));
        match cells.get_mut(*entity) {
            Ok(mut cell) => _ = cell.set_if_neq(now),
            Err(_) => _ = commands.entity(*entity).try_insert(now),
        }
    }
}
