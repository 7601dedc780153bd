//! The things, places, groups and guises on a roster. They have names and facts, as people do, but never act.

use parlour_model::Nature;
use rustc_hash::FxHashMap;

use crate::{CharacterId, Person};

#[derive(Clone, Debug, Default)]
pub struct Entity {
    pub names: Person,
    pub fingerprint: u64,
    /// Of a thing: the place of the declared thing that it is, or was made like.
    pub like: Option<usize>,
    pub is_gone: bool,
    /// The author has taken it out of the source.
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    /// By nature, with the unknown one first.
    all: [Vec<Entity>; Nature::ALL.len()],
    by_id: [FxHashMap<std::sync::Arc<str>, CharacterId>; Nature::ALL.len()],
    /// Those that are not gone, which in a long game may be a small part of all.
    pub present: [std::collections::BTreeSet<CharacterId>; Nature::ALL.len()],
}

impl Entities {
    /// The first to be added of each nature is the unknown one, which has no id.
    pub fn add(&mut self, nature: Nature, entity: Entity) -> CharacterId {
        let list = &mut self.all[nature as usize];
        let Some(place) = list.len().checked_sub(1) else {
            list.push(entity);
            return CharacterId::unknown(nature);
        };
        let added = CharacterId::entity(nature, place);
        self.by_id[nature as usize].insert(entity.names.id.clone(), added);
        self.present[nature as usize].extend((!entity.is_gone).then_some(added));
        list.push(entity);
        added
    }

    pub fn get(&self, id: CharacterId) -> Option<&Entity> {
        self.all[id.nature() as usize].get(id.entity_slot()? / 4)
    }

    pub fn get_mut(&mut self, id: CharacterId) -> Option<&mut Entity> {
        self.all[id.nature() as usize].get_mut(id.entity_slot()? / 4)
    }

    pub fn count(&self, nature: Nature) -> usize {
        self.all[nature as usize].len().saturating_sub(1)
    }

    pub fn find(&self, nature: Nature, id: &str) -> Option<CharacterId> {
        self.by_id[nature as usize].get(id).copied()
    }
}
