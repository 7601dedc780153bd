//! Who is in a game, and the names of all who ever were.

use std::sync::Arc;

use parlour_model::Nature;
use rustc_hash::FxHashMap;

use crate::entities::Entities;
use crate::{CharacterId, Entity, Stream};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Onstage,
    /// They neither act, nor are acted on, nor speak, but rules still take them into account.
    Offstage,
    /// The host removed them. Their name is kept, so that the past can still be told.
    Left,
    /// The author took them out of the source. If they are written back in, they start afresh.
    Cut,
}

impl Presence {
    #[inline]
    pub fn is_gone(self) -> bool {
        matches!(self, Self::Left | Self::Cut)
    }
}

/// How a character takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub presence: Presence,
    /// They act only when the host says so.
    pub player: bool,
    /// It follows the fact `dead`. They keep their facts, but are on no stage.
    pub is_dead: bool,
}

/// Where a character came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Provenance {
    /// Their id is also their place among the source's characters.
    #[default]
    Written,
    /// They were generated or added by the host, so saves must describe them.
    Unwritten,
    /// They were unwritten until the source came to name them, and will be again if it stops.
    Adopted,
}

/// What never changes about someone. Pronouns, templates and households go by their places in the source.
#[derive(Clone, Debug, Default)]
pub struct Person {
    /// The name by which the source and the host know them.
    pub id: Arc<str>,
    /// What the story calls them.
    pub called: Arc<str>,
    pub provenance: Provenance,
    pub pronouns: Option<u32>,
    pub template: Option<u32>,
    /// Of the first of a generated household: its kind.
    pub household: Option<u32>,
    /// Someone else of their household.
    pub lives_with: Option<CharacterId>,
}

#[derive(Clone, Debug, Default)]
struct Names {
    people: Vec<Person>,
    fingerprints: Vec<u64>,
    by_id: FxHashMap<Arc<str>, CharacterId>,
}

/// Ids are handed out in order and never used again, since stories break ties by them.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// Forks share these until one of them adds someone.
    names: Arc<Names>,
    standings: Vec<Standing>,
    cast: Vec<CharacterId>,
    entities: Arc<Entities>,
}

impl Roster {
    /// The `fingerprint` stands for them in random draws, whatever the order of the cast.
    pub fn add(&mut self, person: Person, fingerprint: u64) -> CharacterId {
        let (added, names) = (CharacterId(self.standings.len() as u32), Arc::make_mut(&mut self.names));
        names.by_id.insert(Arc::clone(&person.id), added);
        names.people.push(person);
        names.fingerprints.push(fingerprint);
        self.standings.push(Standing::default());
        self.cast.push(added);
        added
    }

    pub fn add_entity(&mut self, nature: Nature, entity: Entity) -> CharacterId {
        Arc::make_mut(&mut self.entities).add(nature, entity)
    }

    pub fn entity(&self, id: CharacterId) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// The entities of a nature, with those that are gone.
    pub fn entities(&self, nature: Nature) -> impl ExactSizeIterator<Item = CharacterId> + Clone + use<> {
        (0..self.entities.count(nature)).map(move |place| CharacterId::entity(nature, place))
    }

    pub fn present_entities(&self, nature: Nature) -> impl Iterator<Item = CharacterId> {
        self.entities.present[nature as usize].iter().copied()
    }

    pub fn all_entities(&self) -> impl Iterator<Item = CharacterId> + Clone {
        Nature::OF_ENTITIES.into_iter().flat_map(|nature| self.entities(nature))
    }

    pub fn find_as(&self, nature: Nature, id: &str) -> Option<CharacterId> {
        if nature == Nature::Person { self.find(id) } else { self.entities.find(nature, id) }
    }

    /// A person, or else an entity of any nature.
    pub fn find_named(&self, id: &str) -> Option<CharacterId> {
        self.find(id).or_else(|| Nature::OF_ENTITIES.into_iter().find_map(|nature| self.entities.find(nature, id)))
    }

    pub fn person_mut(&mut self, person: CharacterId) -> &mut Person {
        &mut Arc::make_mut(&mut self.names).people[person.index()]
    }

    /// The same people as a save has them, with a standing for each.
    pub fn with_standings(&self, standings: Vec<Standing>) -> Self {
        let cast = self.everyone().filter(|person| !standings[person.index()].presence.is_gone()).collect();
        Self { names: Arc::clone(&self.names), standings, cast, entities: Arc::clone(&self.entities) }
    }

    pub fn remove_entity(&mut self, id: CharacterId) {
        let entities = Arc::make_mut(&mut self.entities);
        entities.present[id.nature() as usize].remove(&id);
        if let Some(entity) = entities.get_mut(id) {
            entity.is_gone = true;
        }
    }

    pub(crate) fn remove(&mut self, leaver: CharacterId) {
        if leaver.is_entity() {
            return self.remove_entity(leaver);
        }
        self.standings[leaver.index()] = Standing { presence: Presence::Left, ..Standing::default() };
        if let Ok(at) = self.cast.binary_search(&leaver) {
            self.cast.remove(at);
        }
    }

    pub fn set_player(&mut self, person: CharacterId, is_player: bool) {
        self.standings[person.index()].player = is_player;
    }

    pub fn set_dead(&mut self, person: CharacterId, is_dead: bool) {
        self.standings[person.index()].is_dead = is_dead;
    }

    /// It is false of nobody.
    #[inline]
    pub fn is_dead(&self, person: CharacterId) -> bool {
        self.standings.get(person.index()).is_some_and(|standing| standing.is_dead)
    }

    /// For someone who has not left.
    pub fn set_offstage(&mut self, person: CharacterId, is_offstage: bool) {
        self.standings[person.index()].presence = if is_offstage { Presence::Offstage } else { Presence::Onstage };
    }

    /// Those who have not left, in order.
    #[inline]
    pub fn cast(&self) -> &[CharacterId] {
        &self.cast
    }

    /// With those who have left.
    pub fn everyone(&self) -> impl ExactSizeIterator<Item = CharacterId> + Clone + use<> {
        (0..self.standings.len() as u32).map(CharacterId)
    }

    /// Anyone who is or was in the cast.
    pub fn find(&self, id: &str) -> Option<CharacterId> {
        self.names.by_id.get(id).copied()
    }

    /// The names of a person or of an entity.
    pub fn person(&self, person: CharacterId) -> &Person {
        self.entities.get(person).map_or_else(|| &self.names.people[person.index()], |entity| &entity.names)
    }

    pub fn id(&self, person: CharacterId) -> &str {
        &self.person(person).id
    }

    pub fn name(&self, person: CharacterId) -> &str {
        &self.person(person).called
    }

    /// It is false of nobody.
    pub fn is_unwritten(&self, person: CharacterId) -> bool {
        person.is_person() && self.person(person).provenance == Provenance::Unwritten
    }

    /// An entity is never on stage.
    #[inline]
    pub fn standing(&self, person: CharacterId) -> Standing {
        self.standings.get(person.index()).copied().unwrap_or_else(|| self.standing_of_entity(person))
    }

    #[cold]
    fn standing_of_entity(&self, id: CharacterId) -> Standing {
        let is_present = self.entities.get(id).is_some_and(|entity| !entity.is_gone);
        Standing { presence: if is_present { Presence::Offstage } else { Presence::Left }, ..Standing::default() }
    }

    #[inline]
    pub fn is_present(&self, person: CharacterId) -> bool {
        !self.standing(person).presence.is_gone()
    }

    /// It is false of nobody.
    #[inline]
    pub fn has_left(&self, person: CharacterId) -> bool {
        person.is_named() && !self.is_present(person)
    }

    #[inline]
    pub fn is_onstage(&self, person: CharacterId) -> bool {
        matches!(self.standing(person), Standing { presence: Presence::Onstage, is_dead: false, .. })
    }

    #[inline]
    pub fn fingerprint(&self, person: CharacterId) -> u64 {
        self.names
            .fingerprints
            .get(person.index())
            .copied()
            .unwrap_or_else(|| self.entities.get(person).map_or(person.0.into(), |entity| entity.fingerprint))
    }

    #[inline]
    pub fn mix(&self, stream: Stream, people: impl IntoIterator<Item = CharacterId>) -> Stream {
        people.into_iter().fold(stream, |stream, person| stream.with(self.fingerprint(person)))
    }

    /// Each living person once, in an order that owes nothing to the order in which they are written.
    pub fn put_in_order(&self, people: &mut Vec<CharacterId>) {
        people.retain(|person| person.is_person());
        self.put_named_in_order(people);
    }

    /// The same, with any entities among them.
    pub fn put_named_in_order(&self, people: &mut Vec<CharacterId>) {
        people.retain(|&person| person.is_known() && self.is_present(person) && !self.is_dead(person));
        people.sort_unstable_by_key(|&person| (self.fingerprint(person), person));
        people.dedup();
    }
}
