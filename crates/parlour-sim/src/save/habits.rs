//! Markers in a save. They are kept by name, so they outlast an edit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::restore::{Checked, Restorer, damage, require};
use super::v1::{self, Frozen};
use super::{Fate, Migration};
use crate::habits::{Context, Learner};
use crate::simulation::Simulation;

type SavedLearner = (Option<v1::Context>, Vec<(v1::Context, usize, v1::Marker)>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHabits {
    /// Each with its soft goals.
    temperaments: Vec<(String, Vec<String>)>,
    ways: Vec<String>,
    people: Vec<SavedLearner>,
}

impl Simulation {
    pub(super) fn saved_habits(&self) -> SavedHabits {
        let temperaments = self.program.model.learning.temperaments.iter();
        let markers = |own: &Learner| {
            own.markers
                .iter()
                .map(|((context, way), marker)| (Frozen::freeze(context), *way, Frozen::freeze(marker)))
                .collect()
        };
        SavedHabits {
            temperaments: temperaments
                .map(|own| (own.name.text.clone(), own.goals.iter().map(|goal| goal.name.text.clone()).collect()))
                .collect(),
            ways: self.program.learning.ways.iter().map(|own| own.1.text.clone()).collect(),
            people: self.learners.iter().map(|own| (Frozen::freeze(&own.context), markers(own))).collect(),
        }
    }
}

const SENSELESS: &str = "a marker is of something that it does not list";

impl Restorer<'_> {
    /// `None` if its temperament, or a soft goal that is met in it, has gone.
    pub(super) fn context(&self, saved: Context) -> Checked<Option<Context>> {
        let (name, goals) =
            self.snapshot.habits.temperaments.get(saved.temperament).ok_or_else(|| damage(SENSELESS))?;
        let met = goals.iter().zip(0..u16::BITS).filter(|own| saved.met >> own.1 & 1 == 1).map(|own| &**own.0);
        let found = self.program.model.learning.temperaments.iter().enumerate().find(|own| own.1.name.text == *name);
        Ok(found.and_then(|(at, written)| Context::of(at, written, met)))
    }

    pub(super) fn way(&self, saved: usize) -> Checked<Option<usize>> {
        let name = self.snapshot.habits.ways.get(saved).ok_or_else(|| damage(SENSELESS))?;
        Ok(self.program.learning.ways.iter().position(|own| own.1.text == *name))
    }

    pub(super) fn habits(&self, game: &mut Simulation, migration: &mut Migration) -> Checked<()> {
        game.learners.resize_with(
            if self.program.learning.temperaments.is_empty() { 0 } else { game.standings.len() },
            Learner::default,
        );
        for ((context, saved), number) in self.snapshot.habits.people.iter().zip(0..) {
            let mut markers = BTreeMap::new();
            for (context, way, marker) in saved {
                let marker = marker.thaw();
                require(
                    marker.value.unsigned_abs() <= 1000
                        && marker.shaped_by.iter().all(|own| own.0.0 < self.snapshot.chronicle.next_id),
                    SENSELESS,
                )?;
                match self.context(context.thaw())?.zip(self.way(*way)?) {
                    Some(key) => drop(markers.insert(key, marker)),
                    None => migration.note(
                        Fate::Dropped,
                        "habit",
                        &self.snapshot.habits.ways[*way],
                        "is not learned in that context any more",
                        1,
                    ),
                }
            }
            let learner =
                Learner { context: context.thaw().map(|own| self.context(own)).transpose()?.flatten(), markers };
            if let Some(own) = game.learners.get_mut(self.person(number)?.index()) {
                *own = learner;
            }
        }
        Ok(())
    }
}
