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
        (Learned::Told, Some(source)) => world.phrase("heard.told_by", &[&name(world, source)]),
        (Learned::Told, None) => world.phrase("heard.rumour", &[]),
        (Learned::Did, _) => world.phrase("heard.did", &[]),
        (Learned::Saw, _) => world.phrase("heard.saw", &[]),
        (Learned::Inferred, _) => world.phrase("heard.inferred", &[]),
        _ => world.phrase("heard.always", &[]),
    };
    if let Some(origin) = own.origin.as_ref().filter(|&origin| Some(origin) != own.source.as_ref()) {
        source += &world.phrase("heard.origin", &[&name(world, origin)]);
    }
    source
}

/// From a fellow character they keep their own doings, and secrets that they had from anyone else.
pub fn beliefs(world: &World, id: &str, asker: Option<&str>, out: &mut Output) -> Outcome {
    let is_open =
        |own: &Belief| own.learned != Learned::Did && (own.confidentiality < SECRET || own.source.as_deref() == asker);
    let row = |own: Belief| {
        let source = how_learned(world, &own);
        let sureness = format!(
            "{:.0}%{}",
            100.0 * own.confidence,
            if own.believed { String::new() } else { world.phrase("heard.doubts", &[]) }
        );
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
        return out.say(DIM, &world.phrase("heard.nothing", &[&name(world, id)]));
    }
    out.table(
        [
            &world.phrase("heard.column_event", &[]),
            &world.phrase("heard.column_sure", &[]),
            &world.phrase("heard.column_how", &[]),
            &world.phrase("heard.column_claim", &[&name(world, id)]),
        ],
        &rows,
    )
}
