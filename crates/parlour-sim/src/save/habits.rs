//! Markers in a save. They are kept by name, so they outlast an edit.

use std::collections::BTreeMap;

use parlour_core::ByPerson;
use serde::{Deserialize, Serialize};

use super::restore::{Checked, Restorer, damage, require};
use super::v1::{self, Frozen};
use super::{Fate, Migration};
use crate::layers::learning::{Context, Learner, Learning};
use crate::view::View;

type SavedLearner = (Option<v1::Context>, Vec<(v1::Context, usize, v1::Marker)>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHabits {
    /// Each with its soft goals.
    temperaments: Vec<(String, Vec<String>)>,
    ways: Vec<String>,
    people: Vec<SavedLearner>,
    /// What the markers of those who have left add to the hash of the game.
    departed_hash: u64,
}

/// Version 1 lists the markers of those who have left, which are summed up once they are read.
#[derive(Deserialize)]
pub(super) struct SavedHabitsV1 {
    temperaments: Vec<(String, Vec<String>)>,
    ways: Vec<String>,
    people: Vec<SavedLearner>,
}

impl From<SavedHabitsV1> for SavedHabits {
    fn from(SavedHabitsV1 { temperaments, ways, people }: SavedHabitsV1) -> Self {
        Self { temperaments, ways, people, departed_hash: 0 }
    }
}

impl SavedHabits {
    pub fn of(view: View, learning: &Learning) -> Self {
        let mut saved = Self { departed_hash: learning.departed_hash(), ..Self::default() };
        for temperament in &view.program.model.learning.temperaments {
            let goals = temperament.goals.iter().map(|goal| goal.name.text.clone()).collect();
            saved.temperaments.push((temperament.name.text.clone(), goals));
        }
        saved.ways = view.program.learning.ways.iter().map(|way| way.name.text.clone()).collect();
        for person in view.roster().everyone().filter(|_| !saved.temperaments.is_empty()) {
            let Learner { context, markers } = learning.learner(person);
            let markers =
                markers.iter().map(|((context, way), marker)| (Frozen::freeze(context), *way, Frozen::freeze(marker)));
            saved.people.push((Frozen::freeze(context), markers.collect()));
        }
        saved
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
        Ok(self.program.learning.way_named(name))
    }

    pub fn habits(&self, migration: &mut Migration) -> Checked<Learning> {
        let mut learners = ByPerson::default();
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
            *learners.entry(self.person(number)?) = learner;
        }
        Ok(Learning::resume(learners, self.snapshot.habits.departed_hash))
    }
}
