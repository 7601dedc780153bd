//! What a character says when they are asked.

use parlour::{Belief, Learned, World};

use super::story::name;
use crate::failure::Outcome;
use crate::output::{DIM, NAME, Output, PLAIN};

/// From this confidentiality on, something is not told for the asking.
const SECRET: f64 = 0.3;

pub fn account(world: &World, id: &str, event: u64, out: &mut Output) -> Outcome {
    out.wrapped(&[(NAME, &format!("{}: ", name(world, id)))], PLAIN, &world.account(id, event)?.text)
}

pub fn how_learned(world: &World, own: &Belief) -> String {
    let mut source = match (own.learned, &own.source) {
        (Learned::Told, Some(source)) => format!("told by {}", name(world, source)),
        (Learned::Told, None) => "a rumour".to_owned(),
        (Learned::Did, _) => "did it".to_owned(),
        (Learned::Saw, _) => "was there".to_owned(),
        (Learned::Inferred, _) => "worked it out".to_owned(),
        _ => "has always known".to_owned(),
    };
    if let Some(origin) = own.origin.as_ref().filter(|&origin| Some(origin) != own.source.as_ref()) {
        source += &format!(", on {}'s word", name(world, origin));
    }
    source
}

/// From a fellow character they keep their own doings, and secrets that they had from anyone else.
pub fn beliefs(world: &World, id: &str, asker: Option<&str>, out: &mut Output) -> Outcome {
    let is_open =
        |own: &Belief| own.learned != Learned::Did && (own.confidentiality < SECRET || own.source.as_deref() == asker);
    let row = |own: Belief| {
        let source = how_learned(world, &own);
        let sureness = format!("{:.0}%{}", 100.0 * own.confidence, if own.believed { "" } else { ", doubts it" });
        Some([own.event.map(|id| id.to_string()).unwrap_or_default(), sureness, source, own.text?])
    };
    let mut held = world.beliefs(id)?;
    if asker.is_some_and(|asker| asker != id) && world.is_of_current_edition() && world.uses(parlour::Layer::Knowledge)
    {
        let told = world.recall(id, None, .., asker)?.into_iter().filter(|own| own.until.is_none());
        held = told.map(|own| own.belief).collect();
    }
    let rows: Vec<_> = held
        .into_iter()
        .rev()
        .filter(|own| asker.is_none_or(|asker| asker == id) || is_open(own))
        .filter_map(row)
        .collect();
    if rows.is_empty() {
        return out.say(DIM, &format!("{} has heard nothing worth repeating.", name(world, id)));
    }
    out.table(["Event", "Sure", "How", &format!("{} has it that", name(world, id))], &rows)
}
