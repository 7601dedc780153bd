//! A table with a row for each person or entity that needs one.

use std::ops::Index;

use crate::CharacterId;
use crate::snug::{insert_snugly, trim};

/// Ids are never used again, but rows are, so someone who has left costs four bytes.
#[derive(Clone, Debug)]
pub struct ByPerson<T> {
    /// By id: the place of their row, or 0.
    slots: Vec<u32>,
    entity_slots: Vec<u32>,
    /// The first stays blank, and is read for anyone who has no row.
    rows: Vec<T>,
    /// By row.
    owners: Vec<CharacterId>,
}

impl<T: Default> Default for ByPerson<T> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            entity_slots: Vec::new(),
            rows: vec![T::default()],
            owners: vec![CharacterId::NOBODY],
        }
    }
}

impl<T> Index<CharacterId> for ByPerson<T> {
    type Output = T;

    #[inline]
    fn index(&self, person: CharacterId) -> &T {
        &self.rows[self.slot(person)]
    }
}

impl<T> ByPerson<T> {
    #[inline]
    fn slot(&self, person: CharacterId) -> usize {
        self.slots.get(person.index()).map_or_else(|| self.slot_of_entity(person), |&slot| slot as usize)
    }

    /// Kept out of line, so that looking a person up stays small enough to inline.
    #[cold]
    #[inline(never)]
    fn slot_of_entity(&self, entity: CharacterId) -> usize {
        entity.entity_slot().and_then(|at| self.entity_slots.get(at)).map_or(0, |&slot| slot as usize)
    }

    fn set_slot(&mut self, person: CharacterId, slot: usize) {
        let (slots, at) = match person.entity_slot() {
            Some(at) => (&mut self.entity_slots, at),
            None => (&mut self.slots, person.index()),
        };
        slots.resize(slots.len().max(at + 1), 0);
        slots[at] = slot as u32;
    }

    #[inline]
    pub fn get(&self, person: CharacterId) -> Option<&T> {
        let slot = self.slot(person);
        (slot > 0).then(|| &self.rows[slot])
    }

    #[inline]
    pub fn get_mut(&mut self, person: CharacterId) -> Option<&mut T> {
        let slot = self.slot(person);
        (slot > 0).then(|| &mut self.rows[slot])
    }

    /// Someone's row, which is made if they have none.
    #[inline]
    pub fn entry(&mut self, person: CharacterId) -> &mut T
    where
        T: Default,
    {
        let slot = match self.slot(person) {
            0 => self.add_row(person),
            slot => slot,
        };
        &mut self.rows[slot]
    }

    #[cold]
    fn add_row(&mut self, person: CharacterId) -> usize
    where
        T: Default,
    {
        let slot = self.rows.len();
        self.set_slot(person, slot);
        insert_snugly(&mut self.rows, slot, T::default());
        self.owners.push(person);
        slot
    }

    pub fn remove(&mut self, person: CharacterId) -> Option<T> {
        let slot = Some(self.slot(person)).filter(|&slot| slot > 0)?;
        self.set_slot(person, 0);
        self.owners.swap_remove(slot);
        if let Some(&moved) = self.owners.get(slot) {
            self.set_slot(moved, slot);
        }
        let row = self.rows.swap_remove(slot);
        trim(&mut self.rows);
        Some(row)
    }

    /// In the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (CharacterId, &T)> {
        let people = (0..).map(CharacterId).zip(&self.slots);
        let entities = (0..).map(CharacterId::of_entity_slot).zip(&self.entity_slots);
        people.chain(entities).filter(|(_, slot)| **slot > 0).map(|(id, &slot)| (id, &self.rows[slot as usize]))
    }

    /// In an order that a save does not keep, so no story may depend on it.
    pub fn rows_mut(&mut self) -> &mut [T] {
        &mut self.rows[1..]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Stream;

    #[test]
    fn it_behaves_as_a_map_and_keeps_rows_only_for_those_who_are_in_it() {
        let (mut table, mut map) = (ByPerson::<u64>::default(), BTreeMap::new());
        for turn in 1..3000 {
            let draw = Stream::new(1, "table").with(turn);
            let person = match draw.below(50) {
                at @ ..40 => CharacterId(at as u32),
                at => CharacterId::of_entity_slot(at - 40),
            };
            if draw.with(1).below(2) == 0 {
                assert_eq!(table.remove(person), map.remove(&person));
            } else {
                *table.entry(person) += turn;
                *map.entry(person).or_default() += turn;
            }
            assert_eq!(table[person], map.get(&person).copied().unwrap_or(0));
            assert!(table.iter().eq(map.iter().map(|(&person, row)| (person, row))));
            assert_eq!(table.rows_mut().len(), map.len());
        }
    }
}
