//! Matches a save's people with today's cast.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{CharacterId, Provenance, Roster, Standing};
use parlour_model::{Renamed, World, limits};

use super::renames::Renames;
use super::restore::{Checked, RestoreError, require};
use super::v1::{Frozen, Presence};
use super::{Fate, Migration, SaveError, Snapshot};
use crate::cast::{self, Newcomer};

/// Finds each saved person on a roster of the source's characters, adding those who are not. Returns them, and how
/// everyone stands.
pub(super) fn recast(
    model: &World,
    roster: &mut Roster,
    renames: &Renames,
    snapshot: &Snapshot,
    migration: &mut Migration,
) -> Checked<(Vec<CharacterId>, Vec<Standing>)> {
    let present = snapshot.cast.people.iter().filter(|person| !person.presence.is_gone());
    require(present.count() <= 2 * limits::CAST, "its cast is too large")?;
    let written: BTreeMap<_, _> = model.characters.iter().map(|each| each.name.text.clone()).zip(0..).collect();
    let (mut people, mut standings, mut seen) = (Vec::new(), vec![None; written.len()], BTreeSet::<String>::new());
    let saved: BTreeSet<_> = snapshot.cast.people.iter().map(|person| &*person.id).collect();
    let adopted: BTreeSet<_> = snapshot.source.iter().flat_map(|source| &source.adopted).collect();
    for (number, person) in (0..).zip(&snapshot.cast.people) {
        let is_games_own = (person.unwritten && person.presence != Presence::Cut) || adopted.contains(&number);
        // A rename to a name that the save already has cannot merge two people, so the one who had it keeps it.
        let renamed = Some(renames.current(Renamed::Character, &person.id))
            .filter(|new| !person.unwritten && !saved.contains(new) && !seen.contains(*new));
        let id = renamed.unwrap_or(&person.id).to_owned();
        require(!id.is_empty() && seen.insert(id.clone()), "two of its characters have one name")?;
        let mut standing = Standing { presence: person.presence.thaw(), player: person.player, is_dead: false };
        if let Some(&at) = written.get(&id) {
            if id != person.id {
                migration.note(Fate::Renamed, "character", &person.id, &format!("is now `{id}`"), 0);
            }
            if person.unwritten && person.presence != Presence::Cut {
                migration.note(
                    Fate::Adjusted,
                    "character",
                    &id,
                    "was generated or added, and is now the one in the source",
                    0,
                );
            }
            if person.presence == Presence::Cut {
                migration.note(Fate::Defaulted, "character", &id, "is back in the source, and starts afresh", 0);
                standing.presence = parlour_core::Presence::Onstage;
            }
            standings[at as usize] = Some(standing);
            if is_games_own {
                roster.person_mut(CharacterId(at)).provenance = Provenance::Adopted;
            }
            people.push(CharacterId(at));
            continue;
        }
        if !is_games_own && !person.presence.is_gone() {
            migration.note(
                Fate::Dropped,
                "character",
                &id,
                "is no longer in the source; past events still name them",
                0,
            );
            standing.presence = parlour_core::Presence::Cut;
        }
        let pronouns = person.pronouns.as_ref().filter(|&set| model.pronouns.iter().any(|own| own.name.text == *set));
        let template = person.template.as_ref().map(|name| renames.current(Renamed::Template, name).to_owned());
        if !standing.presence.is_gone() {
            if let Some(set) = person.pronouns.as_ref().filter(|_| pronouns.is_none()) {
                let clash = format!("its character `{id}` has the pronouns `{set}`, which the source no longer has");
                return Err(RestoreError::Save(SaveError::Clash(clash)));
            }
            if let Some(name) =
                template.as_ref().filter(|&name| model.population.archetypes.iter().all(|own| own.name.text != *name))
            {
                migration.note(
                    Fate::Dropped,
                    "template",
                    name,
                    "is no longer in the source; its people stay, without its phrases",
                    0,
                );
            }
        }
        let newcomer = Newcomer {
            id: &id,
            called: &person.called,
            pronouns: pronouns.map(String::as_str),
            template: template.as_deref(),
        };
        people.push(cast::add(model, roster, newcomer));
        standings.push(Some(standing));
    }
    migration.characters = standings.iter().flatten().filter(|standing| !standing.presence.is_gone()).count();
    let settle = |(standing, person): (Option<Standing>, CharacterId)| {
        standing.unwrap_or_else(|| {
            migration.note(Fate::Defaulted, "character", roster.id(person), "is new", 0);
            Standing::default()
        })
    };
    Ok((people, standings.into_iter().zip(roster.everyone()).map(settle).collect()))
}

/// A save is of another world if it has none of its characters or, where either has none written out, none of its facts.
pub(super) fn belongs(model: &World, renames: &Renames, snapshot: &Snapshot) -> bool {
    let cast: BTreeSet<_> = model.characters.iter().map(|character| &*character.name.text).collect();
    let was_written = |person: &&super::snapshot::Person| !person.unwritten || person.presence == Presence::Cut;
    let mut written = snapshot.cast.people.iter().filter(was_written).peekable();
    if written.peek().is_some() && !cast.is_empty() {
        return written.any(|person| cast.contains(renames.current(Renamed::Character, &person.id)));
    }
    let mut facts = snapshot.facts.kinds.iter().filter(|kind| kind.namespace == "fact").peekable();
    facts.peek().is_none()
        || facts.any(|kind| model.facts.iter().any(|own| own.name.text == renames.current(Renamed::Fact, &kind.name)))
}
