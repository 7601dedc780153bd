//! Puts people on the roster: those who are written out, those who are generated, and those whom the host adds.

pub(crate) mod entities;
mod generate;

use std::sync::Arc;

use parlour_core::{CharacterId, Person, Provenance, Roster};
use parlour_model::{Renamed, World, stable_hash};
use parlour_rules::Vocabulary;

pub(crate) use self::generate::{drawn_for, generate, name_from};

/// Someone who is not in the source. A set of pronouns or a template that the source lacks counts as none.
#[derive(Clone, Copy, Debug)]
pub struct Newcomer<'a> {
    pub id: &'a str,
    pub called: &'a str,
    pub pronouns: Option<&'a str>,
    pub template: Option<&'a str>,
}

fn enter(model: &World, roster: &mut Roster, newcomer: Newcomer, provenance: Provenance) -> CharacterId {
    let id: Arc<str> = newcomer.id.into();
    let pronouns = model.pronouns.iter().position(|set| Some(&*set.name.text) == newcomer.pronouns);
    let template = model.population.archetypes.iter().position(|each| Some(&*each.name.text) == newcomer.template);
    let person = Person {
        called: if newcomer.called == newcomer.id { Arc::clone(&id) } else { newcomer.called.into() },
        id,
        provenance,
        pronouns: pronouns.map(|at| at as u32),
        template: template.map(|at| at as u32),
        ..Person::default()
    };
    roster.add(person, stable_hash(model.original_name(Renamed::Character, newcomer.id)))
}

pub(crate) fn add(model: &World, roster: &mut Roster, newcomer: Newcomer) -> CharacterId {
    enter(model, roster, newcomer, Provenance::Unwritten)
}

/// The source's own characters. They come first, since its rules name them by their places in it.
pub(crate) fn written(model: &World, vocabulary: &Vocabulary) -> Roster {
    let mut roster = Roster::default();
    entities::declare(model, &mut roster);
    for character in &model.characters {
        let newcomer = Newcomer {
            id: &character.name.text,
            called: character.called.as_plain().unwrap_or_default(),
            pronouns: character.pronouns.as_ref().map(|set| &*set.text),
            template: None,
        };
        let person = enter(model, &mut roster, newcomer, Provenance::Written);
        roster.person_mut(person).lives_with =
            character.lives_with.as_ref().and_then(|host| vocabulary.character(host).ok());
    }
    roster
}
