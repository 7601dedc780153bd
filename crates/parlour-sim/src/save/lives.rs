//! The lineage, in a save.

use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use crate::shared::{Biography, End, Lineage};
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedLives {
    /// In steps. If an edit changes it, each date keeps its distance from now in years.
    year: i64,
    people: Vec<SavedBiography>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedBiography {
    person: u32,
    family: String,
    born: i64,
    next_birthday: i64,
    is_too_young: bool,
    /// Its step, their age, and whether they died.
    end: Option<(i64, i64, bool)>,
    parents: Vec<u32>,
    siblings: Vec<u32>,
    spouses: Vec<(u32, i64)>,
}

impl SavedLives {
    pub fn of(view: View) -> Self {
        let people = view.lineage().all().map(|(person, own)| SavedBiography {
            person: person.0,
            family: own.family.to_string(),
            born: own.born,
            next_birthday: own.next_birthday,
            is_too_young: own.is_too_young,
            end: own.end.map(|end| (end.step, end.age, end.is_death)),
            parents: own.parents.iter().map(|parent| parent.0).collect(),
            siblings: own.siblings.iter().map(|sibling| sibling.0).collect(),
            spouses: own.spouses.iter().map(|&(spouse, step)| (spouse.0, step)).collect(),
        });
        Self { year: view.program.lives.as_ref().map_or(0, |rules| rules.year), people: people.collect() }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        self.year = conversion.scaled(self.year);
        for own in &mut self.people {
            let others =
                own.end.iter_mut().map(|end| &mut end.0).chain(own.spouses.iter_mut().map(|spouse| &mut spouse.1));
            for step in [&mut own.born, &mut own.next_birthday].into_iter().chain(others) {
                conversion.moment(step);
            }
        }
    }
}

impl Restorer<'_> {
    /// It is dropped if the world no longer has `lives`.
    pub fn lineage(&self) -> Checked<Lineage> {
        let (saved, now, mut lineage) = (&self.snapshot.lives, self.snapshot.game.now, Lineage::default());
        let Some(rules) = self.program.lives.as_ref().filter(|_| !saved.people.is_empty()) else { return Ok(lineage) };
        require(saved.year > 0, "its year has no steps")?;
        let date = |step: i64| {
            let today = i128::from(now)
                + (i128::from(step) - i128::from(now)) * i128::from(rules.year) / i128::from(saved.year);
            require(today.abs() <= 2 * i128::from(LATEST_STEP), "a life is out of range").map(|()| today as i64)
        };
        for own in &saved.people {
            let spouses = own.spouses.iter().map(|&(spouse, step)| Ok((self.person(spouse)?, date(step)?)));
            let biography = Biography {
                family: own.family.as_str().into(),
                born: date(own.born)?,
                next_birthday: date(own.next_birthday)?,
                is_too_young: own.is_too_young,
                end: own
                    .end
                    .map(|(step, age, is_death)| date(step).map(|step| End { step, age, is_death }))
                    .transpose()?,
                siblings: own.siblings.iter().map(|&sibling| self.person(sibling)).collect::<Checked<_>>()?,
                spouses: spouses.collect::<Checked<_>>()?,
                ..Biography::default()
            };
            lineage.insert(self.person(own.person)?, biography);
        }
        for own in &saved.people {
            for &parent in &own.parents {
                lineage.add_parent(self.person(parent)?, self.person(own.person)?);
            }
        }
        Ok(lineage)
    }
}
