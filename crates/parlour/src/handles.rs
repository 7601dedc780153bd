//! The fast door: numbers in place of names, conditions that are read once, and events without words.

use std::sync::Arc;

use parlour_core::{CharacterId, Key, KindId};
use parlour_lang::Sources;
use parlour_model::{Reach, Span, roles_in, stable_hash};
use parlour_rules::{Binding, Pattern, Scope};

use crate::{Command, Error, EventKind, Locations, Value, World};

/// A handle has so many bits for its place, and as many for a check, so that it is a safe number in JSON.
const BITS: u32 = 26;
const MASK: u64 = (1 << BITS) - 1;
/// Where the places of groups and guises begin, which can be an event's actor or target.
const FIRST_ENTITY: usize = 1 << (BITS - 1);
/// The roles of prepared conditions that the game fills, in order.
const GIVEN: [&str; 3] = ["x", "y", "z"];

fn pack(index: usize, fingerprint: u64) -> u64 {
    (fingerprint & MASK) << BITS | (index as u64 + 1)
}

fn index_of(handle: u64) -> Option<usize> {
    Some((handle & MASK).checked_sub(1)? as usize)
}

/// Stands for a character. It is good in forks and saves of the same game, and is refused once it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct PersonHandle(pub u64);

/// Stands for a kind of fact. An edit of the source may make it stale, and it is then refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct FactHandle(pub u64);

/// Conditions that have been read and checked. They are good in the world that prepared them and in its forks, until a reload.
#[derive(Clone, Debug)]
pub struct Prepared {
    pattern: Pattern,
    given: usize,
    /// Of the world that they were read in.
    sources: Arc<Sources>,
    /// Those whom they may name, who have other places, or none, in another fork.
    named: Vec<PersonHandle>,
}

/// An event without its words. [`World::events`] has the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Brief<'a> {
    /// The event's own.
    pub id: u64,
    /// When it happened.
    pub step: i64,
    /// What sort of thing it was.
    pub kind: EventKind,
    /// The exchange, trigger, goal, action, norm or label.
    pub name: Option<&'a str>,
    /// Who did it, or whom it befell.
    pub actor: Option<PersonHandle>,
    /// To whom it was done.
    pub target: Option<PersonHandle>,
    /// How an exchange was answered.
    pub accepted: Option<bool>,
}

fn name_code(name: &str) -> u64 {
    stable_hash(name) >> (64 - 2 * BITS) | 1
}

impl Brief<'_> {
    /// How many numbers a row has.
    #[doc(hidden)]
    pub const COLUMNS: usize = 7;

    /// Its fields in order, for other languages. Its kind and its name are each a [`World::name_code`], whatever is absent is 0,
    /// and the last is 1 for accepted and -1 for rejected.
    #[doc(hidden)]
    pub fn row(&self) -> [i64; Brief::COLUMNS] {
        let [actor, target] = [self.actor, self.target].map(|person| person.map_or(0, |person| person.0 as i64));
        let [kind, name] = [name_code(self.kind.name()), self.name.map_or(0, name_code)].map(|code| code as i64);
        [self.id as i64, self.step, kind, name, actor, target, self.accepted.map_or(0, |yes| if yes { 1 } else { -1 })]
    }
}

impl World {
    /// The handle of a character, or of a group or a guise.
    pub fn person_handle(&self, character: &str) -> Result<PersonHandle, Error> {
        self.find_party(character).map(|person| self.handle_of(person))
    }

    /// The handle of a kind of fact, such as `trust`, or `feels anger` as an event's changes name it.
    pub fn fact_handle(&self, kind: &str) -> Result<FactHandle, Error> {
        let kind = self.find_kind(kind)?;
        Ok(FactHandle(pack(kind.index(), self.simulation.program().vocabulary.kind(kind).fingerprint)))
    }

    /// The number that stands for a kind of event, or for an event's name, in the bindings' rows of briefs.
    pub fn name_code(&self, name: &str) -> u64 {
        name_code(name)
    }

    /// The id of the character whom a handle stands for, even if they have left, or of the group or the guise.
    pub fn person_id(&self, person: PersonHandle) -> Result<&str, Error> {
        self.ever_behind(person).map(|person| self.view().roster().id(person))
    }

    /// A fact of one person, or between two. True is 1, false is 0, and unset is NaN.
    pub fn read_fact(&self, fact: FactHandle, first: PersonHandle, second: Option<PersonHandle>) -> Result<f64, Error> {
        let (vocabulary, stale) = (&self.simulation.program().vocabulary, || {
            Error::Request(format!("{} is not the handle of a fact of this world", fact.0))
        });
        let at = index_of(fact.0).filter(|&at| at < vocabulary.kind_count()).ok_or_else(stale)?;
        let (kind, info) = (KindId(at as u32), vocabulary.kind(KindId(at as u32)));
        if pack(at, info.fingerprint) != fact.0 {
            return Err(stale());
        }
        let is_between = info.declared.reach != Reach::Personal;
        if second.is_some() != is_between && !(is_between && (info.is_label() || info.is_emotional())) {
            let people = if is_between { "two people" } else { "one person" };
            return Err(Error::Request(format!("`{}` is a fact of {people}", self.kind_text(kind))));
        }
        let second = second.map_or(Ok(CharacterId::NOBODY), |second| self.behind(second))?;
        let key = Key { kind, first: self.behind(first)?, second };
        self.require_known(key)?;
        Ok(match self.standing_value(key) {
            Value::Number(number) => number,
            Value::Flag(flag) => flag.into(),
            Value::Unset => f64::NAN,
        })
    }

    /// Reads some conditions once, such as `liking(x, y) > 0.3, not x knows stole(y)`. Those of `x`, `y` and `z` that
    /// they have are filled in that order by [`World::test`], and any other role by whoever fits.
    pub fn prepare(&self, conditions: &str) -> Result<Prepared, Error> {
        let roster = self.view().roster();
        let people = roster.everyone().filter(|&person| conditions.contains(roster.id(person)));
        let people = people.map(|person| self.handle_of(person)).collect();
        let conditions = self.glossary().conditions(conditions).map_err(Error::request)?;
        let named = roles_in(&conditions);
        let given: Vec<_> = GIVEN.into_iter().filter(|&role| named.iter().any(|name| name.text == role)).collect();
        let scope = Scope::of_roles(&self.simulation.program().vocabulary, &given).among(self.view().roster());
        let (pattern, _) = scope.pattern(&conditions, Span::NOWHERE).map_err(Error::request)?;
        Ok(Prepared { pattern, given: given.len(), sources: Arc::clone(&self.sources), named: people })
    }

    /// Whether prepared conditions hold now of some people. As with [`World::holds`], a forgotten past is an error.
    pub fn test(&self, conditions: &Prepared, people: &[PersonHandle]) -> Result<bool, Error> {
        let Prepared { pattern, given, sources, named } = conditions;
        if !Arc::ptr_eq(sources, &self.sources) || named.iter().any(|&person| self.ever_behind(person).is_err()) {
            return Err(Error::Request(
                "these conditions were prepared in another world, or before a reload".to_owned(),
            ));
        } else if people.len() != *given {
            return Err(Error::Request(format!(
                "these conditions take {given} of `x`, `y` and `z`, but were given {}",
                people.len()
            )));
        }
        let mut binding = Binding::EMPTY;
        for (role, &person) in (0..).zip(people) {
            binding[role] = self.behind(person)?;
        }
        let found = self.checked(self.view().first_match(pattern, &binding))?;
        match self.simulation.forgetting().doubt_of(self.view(), pattern, found) {
            Some((key, remembered_from)) => Err(self.forgotten(key, remembered_from)),
            None => Ok(found.is_some()),
        }
    }

    /// Plays a step, and gives the events that the game has subscribed to, with no words and no allocation for them.
    pub fn tick(&mut self) -> Result<impl Iterator<Item = Brief<'_>>, Error> {
        let first = self.next_event();
        self.execute_quietly(Command::Step {})?;
        Ok(self.briefs(first))
    }

    /// The remembered events from the id `first` on that the game has subscribed to.
    pub fn briefs(&self, first: u64) -> impl Iterator<Item = Brief<'_>> {
        self.wanted_events(first).map(|event| Brief {
            id: event.id.0.into(),
            step: event.step,
            kind: EventKind::of(event),
            name: event.detail.credit.as_deref().map(|credit| &*credit.name).filter(|name| !name.is_empty()),
            actor: event.actor.map(|person| self.handle_of(person)),
            target: event.target.map(|person| self.handle_of(person)),
            accepted: event.detail.happening.answer(),
        })
    }

    /// [`World::locate`] with coordinates alone, by handles. It is recorded as that command.
    pub fn move_people(&mut self, people: &[PersonHandle], coordinates: &[(f64, f64)]) -> Result<(), Error> {
        let people = people.iter().map(|&person| self.behind(person)).collect::<Result<Vec<_>, _>>()?;
        if let Some(&entity) = people.iter().find(|named| !named.is_person()) {
            return Err(Error::Request(format!("`{}` is no character, and has no position", self.id_of(entity))));
        } else if people.len() != coordinates.len() {
            return Err(Error::Request(format!(
                "there are {} positions for {} people",
                coordinates.len(),
                people.len()
            )));
        } else if self.recording.is_some() {
            let ids = people.iter().map(|&person| self.id_of(person));
            return self.locate(Locations::of(ids).coordinates(coordinates.iter().copied()));
        }
        self.locate_people(&people, &[], &[], &[], coordinates)
    }

    pub(crate) fn find_kind(&self, name: &str) -> Result<KindId, Error> {
        let kinds = self.simulation.program().vocabulary.kinds();
        let kinds: Vec<_> = kinds
            .filter(|(_, kind)| !kind.is_particular() && !kind.is_for_made_things())
            .map(|(kind, _)| (kind, self.kind_text(kind)))
            .collect();
        let found = kinds.iter().find(|(_, text)| text == name).map(|&(kind, _)| kind);
        found.ok_or_else(|| Error::unknown("fact", name, kinds.iter().map(|(_, text)| text.as_str())))
    }

    fn handle_of(&self, person: CharacterId) -> PersonHandle {
        let index = person.entity_slot().map_or(person.index(), |slot| FIRST_ENTITY + slot);
        PersonHandle(pack(index, self.view().roster().fingerprint(person)))
    }

    fn ever_behind(&self, handle: PersonHandle) -> Result<CharacterId, Error> {
        let roster = self.view().roster();
        let found = match index_of(handle.0) {
            Some(at) if at < roster.everyone().len() => Some(CharacterId(at as u32)),
            _ => roster.all_entities().find(|&entity| self.handle_of(entity) == handle),
        };
        let stale = || Error::Request(format!("{} is not the handle of a character of this game", handle.0));
        found.filter(|&person| self.handle_of(person) == handle).ok_or_else(stale)
    }

    fn behind(&self, handle: PersonHandle) -> Result<CharacterId, Error> {
        let person = self.ever_behind(handle)?;
        if self.view().roster().is_present(person) {
            Ok(person)
        } else {
            self.find_character(self.view().roster().id(person))
        }
    }
}
