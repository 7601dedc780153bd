//! Whole lives, as a game sees them: the year, who was born to whom, and who may not court.

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_model::Effect;

use parlour_sim::{lives, text};
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// Someone's dates and kin. It is kept after they have died or left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Life {
    /// Their id.
    pub id: String,
    /// What the story calls them.
    pub name: String,
    /// Their surname, or with none the name of their first forebear.
    pub family: String,
    /// The year of their birth.
    pub born: i64,
    /// The year of their death.
    pub died: Option<i64>,
    /// The year in which they went away for good.
    pub left: Option<i64>,
    /// Now, or when they died or left.
    pub age: i64,
    /// Their ids. The first is the one whose surname they have.
    pub parents: Vec<String>,
    /// The ids of all whom they have married, the first first.
    pub spouses: Vec<String>,
    /// Their ids, in the order in which they came into the world.
    pub children: Vec<String>,
}

impl World {
    /// The year, in a world with `lives`.
    pub fn year(&self) -> Option<i64> {
        self.view().program.lives.as_ref().map(|rules| rules.year_of(self.now()))
    }

    /// A day's number. With `lives` it is counted within its year, as in `3 (1850)`.
    #[doc(hidden)]
    pub fn day_number(&self, day: i64) -> String {
        let Some(lives) = &self.view().program.model.lives else { return day.to_string() };
        let days = i64::from(lives.days_a_year);
        format!("{} ({})", (day - 1).rem_euclid(days) + 1, i64::from(lives.first_year) + (day - 1).div_euclid(days))
    }

    /// Everyone who is or was in a world with `lives`, in the order in which they came into it.
    pub fn lineage(&self) -> Vec<Life> {
        let (view, Some(rules)) = (self.view(), &self.view().program.lives) else { return Vec::new() };
        let ids = |people: &[CharacterId]| people.iter().map(|&person| self.id_of(person)).collect();
        let lives = view.lineage().all().map(|(person, own)| {
            let year_of_end =
                |is_death| own.end.filter(|end| end.is_death == is_death).map(|end| rules.year_of(end.step));
            Life {
                id: self.id_of(person),
                name: view.roster().name(person).to_owned(),
                family: own.family.to_string(),
                born: rules.year_of(own.born),
                died: year_of_end(true),
                left: year_of_end(false),
                age: own.end.map_or_else(|| lives::age_of(view, rules, person), |end| end.age),
                parents: ids(&own.parents),
                spouses: own.spouses.iter().map(|&(spouse, _)| self.id_of(spouse)).collect(),
                children: ids(&own.children),
            }
        });
        lives.collect()
    }

    /// What one person is to another, such as "aunt", if they are kin or married.
    pub fn kinship(&self, of: &str, to: &str) -> Result<Option<String>, Error> {
        let (view, first, second) = (self.view(), self.find_character(of)?, self.find_character(to)?);
        let kinds = view.program.lives.iter().flat_map(|rules| [rules.kin, rules.married]);
        let are_family = kinds.into_iter().any(|kind| view.facts().value(Key { kind, first, second }) == Value::TRUE);
        self.searching(|| Ok(are_family.then(|| text::kinship(view, first, second))))
    }

    pub(crate) fn refuse_barred_courting(&self, effects: &[Effect]) -> Result<(), Error> {
        let barred = self.simulation.barred_courting(effects).map_err(Error::request)?;
        barred.map_or(Ok(()), |key| Err(self.barred(key)))
    }

    pub(crate) fn barred(&self, key: Key) -> Error {
        Error::Request(format!("`{}` cannot be, since no child and no close kin may court", self.fact_text(key)))
    }
}
