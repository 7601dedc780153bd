//! A world, with what a binding keeps beside it.

use std::collections::BTreeMap;

use parlour::{Bundle, Command, Error, FactHandle, Migration, PersonHandle, Prepared, World};
use serde_json::{Value, json};

use crate::{Settings, world_among};

pub struct Game {
    pub world: World,
    migration: Option<Migration>,
    /// By the code of their text, so that a handle from another world is refused and never mistaken.
    prepared: BTreeMap<u64, Prepared>,
}

impl Game {
    /// A new game, or a saved one.
    pub fn open(files: &Bundle, settings: &Settings, save: Option<&[u8]>) -> Result<Self, Error> {
        let (files, options) = (world_among(files), settings.options()?);
        let (world, migration) = match save {
            Some(save) => World::restore(&files, &options, save).map(|(world, migration)| (world, Some(migration)))?,
            None => (World::load(&files, &options)?, None),
        };
        Ok(Self { world, migration, prepared: BTreeMap::new() })
    }

    pub fn reload(&mut self, files: &Bundle) -> Result<(), Error> {
        self.migration = Some(self.world.reload(&world_among(files))?);
        Ok(())
    }

    #[must_use]
    pub fn fork(&self) -> Self {
        Self { world: self.world.fork(), migration: None, prepared: self.prepared.clone() }
    }

    /// The world's warnings, and what had to change at the last restore or reload.
    pub fn notes(&self) -> Value {
        json!({"problems": self.world.problems(), "migration": self.migration})
    }

    pub fn advance(&mut self, steps: u64) -> Result<(), Error> {
        (0..steps).try_for_each(|_| self.world.execute_quietly(Command::Step {}))
    }

    pub fn prepare(&mut self, conditions: &str) -> Result<u64, Error> {
        let handle = self.world.name_code(conditions);
        self.prepared.insert(handle, self.world.prepare(conditions)?);
        Ok(handle)
    }

    /// Zeroes at the end stand for nobody.
    pub fn test(&self, conditions: u64, people: [u64; 3]) -> Result<bool, Error> {
        let unknown =
            || Error::Request(format!("{conditions} is not the handle of conditions that this world prepared"));
        let given = people.iter().rposition(|&person| person != 0).map_or(0, |last| last + 1);
        self.world.test(self.prepared.get(&conditions).ok_or_else(unknown)?, &people.map(PersonHandle)[..given])
    }

    /// For a fact of one person, `second` is 0.
    pub fn read_fact(&self, fact: u64, first: u64, second: u64) -> Result<f64, Error> {
        self.world.read_fact(FactHandle(fact), PersonHandle(first), (second != 0).then_some(PersonHandle(second)))
    }

    pub fn move_people(
        &mut self,
        people: impl IntoIterator<Item = u64>,
        coordinates: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<(), Error> {
        let people: Vec<_> = people.into_iter().map(PersonHandle).collect();
        self.world.move_people(&people, &Vec::from_iter(coordinates))
    }
}
