//! Things, places, groups and guises, and how someone stands with a group.

use parlour_core::{CharacterId, Value, Viewpoint};
use parlour_model::{Link, limits};
use parlour_sim::groups;
use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, World};

/// What an entity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Nature {
    /// It can be had, owned, given and taken.
    Thing,
    /// Someone or something can be at it.
    Place,
    /// People can belong to it.
    Group,
    /// Someone can be disguised as it.
    Guise,
}

/// Something besides a person that can fill a role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Entity {
    /// The name by which the host and the source name it.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// What it is.
    pub nature: Nature,
    /// Those who have the thing, are at the place, belong to the group or wear the guise.
    pub people: Vec<String>,
    /// Of a thing: those who own it.
    pub owners: Vec<String>,
    /// Of a thing that has been put somewhere: that place.
    pub place: Option<String>,
    /// Of a thing that was made in play: the declared thing that it is like.
    pub like: Option<String>,
}

/// How someone stands with a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Standing {
    /// The mean of the members' liking for them, from -1 to 1.
    pub value: f64,
    /// How many members that is, without themselves.
    pub members: u32,
}

/// A thing to add to a running world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewThing {
    /// An id that nothing in this world has had.
    id: String,
    /// A declared thing, whose qualities it has.
    like: String,
    /// What the story calls it, if not what it calls that one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Who has it and owns it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
}

impl NewThing {
    /// The id must be one that nothing in this world has had. It has the qualities of the declared thing `like`.
    pub fn new(id: impl Into<String>, like: impl Into<String>) -> Self {
        Self { id: id.into(), like: like.into(), ..Self::default() }
    }

    /// What the story calls it, such as `the bishop's ring`.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Who has it and owns it.
    #[must_use]
    pub fn owner(self, owner: impl Into<String>) -> Self {
        Self { owner: Some(owner.into()), ..self }
    }
}

impl World {
    /// The groups, guises, things and places that there are now, with who truly has to do with each.
    pub fn entities(&self) -> Vec<Entity> {
        let roster = self.view().roster();
        roster.all_entities().filter(|&entity| roster.is_present(entity)).map(|entity| self.entity(entity)).collect()
    }

    /// How a character or a guise stands with a group. [`World::regard`], from the group, says what that is made of.
    pub fn standing(&self, character: &str, group: &str) -> Result<Standing, Error> {
        self.require(crate::Layer::Relations)?;
        let (group, other) = (self.find_as(parlour_model::Nature::Group, group)?, self.find_party(character)?);
        let (value, members) = groups::standing(self.view(), group, other);
        Ok(Standing { value, members: members as u32 })
    }

    /// Adds a thing. It takes no turn.
    pub fn add_thing(&mut self, thing: NewThing) -> Result<Vec<Event>, Error> {
        self.execute(Command::AddThing(thing))
    }

    pub(crate) fn add_thing_now(&mut self, NewThing { id, like, name, owner }: &NewThing) -> Result<(), Error> {
        self.require_edition("adding a thing")?;
        let (roster, thing) = (self.view().roster(), parlour_model::Nature::Thing);
        // What is made may be like something that is gone.
        let like = roster.find_as(thing, like).map_or_else(|| self.find_as(thing, like), Ok)?;
        let owner = owner.as_deref().map(|owner| self.find_character(owner)).transpose()?;
        if id.trim().is_empty() || id == roster.id(CharacterId::SOMEBODY) {
            return Err(Error::Request("a thing needs an id of its own".to_owned()));
        } else if roster.find_named(id).is_some() {
            return Err(Error::Request(format!("`{id}` is or was something else's id, and ids are never used again")));
        } else if roster.entities(thing).len() >= limits::THINGS {
            return Err(Error::Request(format!("a game may have {} things at most", limits::THINGS)));
        }
        let added = self.simulation.add_thing(like, [Some(id), name.as_deref()], owner);
        self.checked(added)
    }

    fn entity(&self, entity: CharacterId) -> Entity {
        let (view, roster) = (self.view(), self.view().roster());
        let linked = |link| {
            let key = |person| view.program.vocabulary.link_key(link, person, entity);
            let holders = key(entity).into_iter().flat_map(|key| view.facts().holders(key.kind));
            let holders = holders.map(|&(_, person)| person).filter(|person| person.is_person());
            holders
                .filter(|&person| key(person).is_some_and(|key| view.facts().value(key) == Value::TRUE))
                .collect::<Vec<_>>()
        };
        let (nature, people) = match entity.nature() {
            parlour_model::Nature::Group => (Nature::Group, groups::members(view, entity).collect()),
            parlour_model::Nature::Guise => (Nature::Guise, linked(Link::Disguised)),
            parlour_model::Nature::Place => (Nature::Place, linked(Link::At)),
            _ => (Nature::Thing, linked(Link::Has)),
        };
        let ids = |people: Vec<CharacterId>| people.into_iter().map(|person| self.id_of(person)).collect();
        let like = roster.entity(entity).and_then(|own| own.like).map(|at| CharacterId::entity(entity.nature(), at));
        Entity {
            id: self.id_of(entity),
            name: roster.name(entity).to_owned(),
            nature,
            people: ids(people),
            owners: ids(linked(Link::Owns)),
            place: view.linked_to(Link::At, entity).map(|place| self.id_of(place)),
            like: like.filter(|&like| like != entity).map(|like| self.id_of(like)),
        }
    }

    pub(crate) fn require_edition(&self, what: &str) -> Result<(), Error> {
        let older = || Error::Request(format!("{what} needs `edition 0.2` under `world`"));
        self.simulation.program().model.is_current().then_some(()).ok_or_else(older)
    }

    /// Something of one nature that is still there.
    pub(crate) fn find_as(&self, nature: parlour_model::Nature, id: &str) -> Result<CharacterId, Error> {
        let roster = self.view().roster();
        match roster.find_as(nature, id) {
            _ if nature == parlour_model::Nature::Person => self.find_character(id),
            Some(found) if roster.is_present(found) => Ok(found),
            Some(_) => Err(Error::Request(format!("`{id}` is gone"))),
            None => Err(Error::unknown(nature.word(), id, roster.entities(nature).map(|entity| roster.id(entity)))),
        }
    }

    /// A character, a group or a guise: whatever can be liked and blamed.
    pub(crate) fn find_party(&self, id: &str) -> Result<CharacterId, Error> {
        let is_party =
            |found: &CharacterId| found.is_a(parlour_model::Nature::Group) || found.is_a(parlour_model::Nature::Guise);
        self.view().roster().find_named(id).filter(is_party).map_or_else(|| self.find_character(id), Ok)
    }

    /// Anyone or anything that there has ever been.
    pub(crate) fn find_anything(&self, id: &str) -> Result<CharacterId, Error> {
        let roster = self.view().roster();
        let known = self.view().cast().chain(roster.all_entities()).map(|named| roster.id(named));
        roster.find_named(id).ok_or_else(|| Error::unknown("character, thing, place, group or guise", id, known))
    }
}
