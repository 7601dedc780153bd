//! Beliefs, rumours and unfinished stories, as a host sees them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, Value, World};

/// How someone came by a belief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Learned {
    /// It was their own doing.
    Did,
    /// They saw it or overheard it.
    Saw,
    /// They were told.
    Told,
    /// They worked it out.
    Inferred,
    /// They knew it from the start.
    Knew,
}

impl Learned {
    pub(crate) fn of(way: parlour_mind::beliefs::Way) -> Self {
        [Self::Did, Self::Saw, Self::Told, Self::Inferred, Self::Knew][way as usize]
    }
}

/// Something that a character has in mind, true or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Belief {
    /// As the language writes it, such as `sweet_on(Tom, Wren)`.
    pub fact: String,
    /// The deed's further roles, so far as they know them, rightly or not.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<String, String>,
    /// Where they take it to have happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// What they take its value to be.
    pub value: Value,
    /// It as a clause, if it is something that can be told.
    pub text: Option<String>,
    /// How they came by it.
    pub learned: Learned,
    /// Who told them.
    pub source: Option<String>,
    /// On whose word it rests in the end.
    pub origin: Option<String>,
    /// How sure they are, from 0 to 1.
    pub confidence: f64,
    /// They are sure enough to act on it.
    pub believed: bool,
    /// They have stopped believing it because of another account, and will again if that one falls.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub set_aside: bool,
    /// From 0 to 1.
    pub confidentiality: f64,
    /// The step at which it is supposed to have happened, or to have been so.
    pub since: i64,
    /// The event in which they learned it.
    pub event: Option<u64>,
}

/// A fact as one character takes it to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Known {
    /// What they go by. If they know nothing of it, that is its usual value.
    pub value: Value,
    /// The latest that they have learned of it, believed or not.
    pub belief: Option<Belief>,
}

/// A story that has begun.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Storyline {
    /// The story's name.
    pub story: String,
    /// Who fills its roles so far.
    pub roles: BTreeMap<String, String>,
    /// One for each stage so far.
    pub events: Vec<u64>,
    /// What each stage still to come needs, with those people in it.
    pub awaits: Vec<String>,
    /// The last step at which it can be finished.
    pub until: Option<i64>,
}

impl World {
    /// What a character has in mind, the earliest first.
    pub fn beliefs(&self, character: &str) -> Result<Vec<Belief>, Error> {
        let held = parlour_sim::knowledge::beliefs(self.view(), self.find_character(character)?);
        self.searching(|| Ok(held.map(|own| self.belief(own)).collect()))
    }

    /// A fact as a character takes it to be, which is what their decisions go by.
    pub fn known(&self, character: &str, fact: &str) -> Result<Known, Error> {
        let (person, key) = (self.find_character(character)?, self.find_fact(fact)?);
        self.require_known(key)?;
        let latest = parlour_sim::knowledge::beliefs_on(self.view(), person, key).last();
        let value = match parlour_sim::knowledge::unread_belief(self.view(), person, key) {
            Some(belief) => self.value(key.kind, belief.value),
            None => self.standing_value_in(&self.view().outlook(person), key),
        };
        self.searching(|| Ok(Known { value, belief: latest.map(|belief| self.belief(belief)) }))
    }

    /// Has a character hear that something is so, such as `stole(Tom, Mara) of ring`, or is not. It takes no turn.
    ///
    /// A teller who does not believe it is lying, and both must be awake. With none, it is a rumour from nowhere.
    pub fn plant(&mut self, fact: &str, hearer: &str, teller: Option<&str>) -> Result<Vec<Event>, Error> {
        self.execute(Command::Plant { fact: fact.into(), hearer: hearer.into(), teller: teller.map(Into::into) })
    }

    /// The stories that have begun and can still be finished, those nearest their end first.
    pub fn storylines(&self) -> Vec<Storyline> {
        let describe = |own: &parlour_sim::stories::Storyline| {
            let story = &self.simulation.program().model.stories[own.story];
            let roles = self.roles(self.simulation.program().roles_of_story(own.story), &own.binding);
            let stage = |conditions: &Vec<_>| {
                conditions.iter().map(|own| self.condition_text(own, roles.clone())).collect::<Vec<_>>().join(", ")
            };
            Storyline {
                story: story.name.text.clone(),
                events: own.events.iter().map(|id| id.0.into()).collect(),
                awaits: story.stages[own.events.len()..].iter().map(stage).collect(),
                until: story.within.map(|turns| own.since + i64::from(turns)),
                roles,
            }
        };
        let mut storylines: Vec<_> =
            self.simulation.stories().storylines(self.view()).into_iter().rev().map(describe).collect();
        storylines.sort_by_key(|own| (own.awaits.len(), std::cmp::Reverse(own.events.len())));
        storylines
    }

    /// The names of the stories that the world's source looks for.
    pub fn stories(&self) -> Vec<String> {
        self.simulation.program().model.stories.iter().map(|own| own.name.text.clone()).collect()
    }

    pub(crate) fn plant_now(&mut self, fact: &str, hearer: &str, teller: Option<&str>) -> Result<(), Error> {
        let (assertion, program) =
            (self.glossary().assertion(fact).map_err(Error::request)?, self.simulation.program());
        self.all_present(assertion.fact.people.iter())?;
        let about =
            self.view().scope().slot(&assertion.fact).map_err(Error::request)?.key(&parlour_rules::Binding::EMPTY);
        let vocabulary = &program.vocabulary;
        if vocabulary.secret(about.kind).is_none() {
            let known: Vec<_> =
                vocabulary.secrets.iter().map(|own| &*vocabulary.kind(own.kind).declared.name.text).collect();
            let known = if known.is_empty() { "nothing".to_owned() } else { known.join(", ") };
            return Err(Error::Request(format!("only news and secrets can be told, and this world has {known}")));
        } else if (about.second == parlour_core::CharacterId::FROM_ANYONE && !program.model.is_current())
            || about.first == about.second
            || (about.second == parlour_core::CharacterId::NOBODY
                && !assertion.is_denial
                && matches!(vocabulary.kind(about.kind).declared.summaries, [None, Some(_)]))
        {
            return Err(Error::Request("a rumour names who did it, and to whom".to_owned()));
        } else if teller == Some(hearer) {
            return Err(Error::Request("nobody can tell themself anything".to_owned()));
        } else if !assertion.is_denial
            && parlour_sim::lives::is_courting_barred(self.view(), about, parlour_model::Operation::START)
        {
            return Err(self.barred(about));
        }
        let (hearer, teller) = match teller {
            Some(teller) => (self.find_awake(hearer)?, Some(self.find_awake(teller)?)),
            None => (self.find_living(hearer)?, None),
        };
        let done = self.simulation.plant(&assertion, hearer, teller);
        self.checked(done)
    }

    pub(crate) fn belief(&self, belief: &parlour_mind::beliefs::Belief) -> Belief {
        let is_denial = self.simulation.program().model.is_current()
            && self.simulation.program().vocabulary.kind(belief.about.kind).is_label();
        let can_be_told = self.simulation.program().vocabulary.secret(belief.about.kind).is_some();
        Belief {
            fact: self.fact_text(belief.about),
            roles: self.particulars(belief.about.kind, belief.particulars).collect(),
            place: belief.particulars.place().map(|place| self.id_of(place)),
            set_aside: belief.is_set_aside,
            value: self.value(belief.about.kind, belief.value),
            text: (can_be_told && (belief.value == parlour_core::Value::TRUE || is_denial))
                .then(|| parlour_sim::text::claims::claim_in_words(self.view(), belief, None)),
            learned: Learned::of(belief.way),
            source: belief.source.map(|person| self.id_of(person)),
            origin: belief.origin.map(|person| self.id_of(person)),
            confidence: belief.confidence.to_f64(),
            believed: belief.is_believed(),
            confidentiality: belief.confidentiality.to_f64(),
            since: belief.since,
            event: belief.event.map(|id| id.0.into()),
        }
    }
}
