//! A player deals only with those who are at hand. The library leaves that to its host, and here we are the host.

use parlour::{Error, World};

fn quoted(id: &str) -> String {
    format!("\"{}\"", id.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether two people are close enough for an exchange. In a world of turns, everyone is.
pub fn is_near(world: &World, one: &str, other: &str) -> Result<bool, Error> {
    Ok(world.time().is_none() || one == other || world.holds(&format!("{} is near {}", quoted(one), quoted(other)))?)
}

/// The order that takes someone to another.
pub fn going_to(person: &str) -> String {
    format!("go to {}", quoted(person))
}

/// Refuses unless the two are on stage, awake and near each other.
pub fn require(world: &World, player: &str, other: &str) -> Result<(), Error> {
    let refuse =
        |id: &str, phrase: &str| Err(Error::Request(world.phrase(phrase, &[&world.name_of(id).unwrap_or(id)])));
    let is_either = |id: &str| id == player || id == other;
    if let Some(absent) = world.characters().iter().find(|own| (own.offstage || own.dead) && is_either(&own.id)) {
        return refuse(&absent.id, if absent.dead { "play.is_dead" } else { "play.is_offstage" });
    } else if !is_near(world, player, other)? {
        return refuse(other, "play.is_far");
    }
    match world.whereabouts().unwrap_or_default().iter().find(|own| own.asleep && is_either(&own.id)) {
        Some(sleeper) => refuse(&sleeper.id, "play.is_asleep"),
        None => Ok(()),
    }
}
