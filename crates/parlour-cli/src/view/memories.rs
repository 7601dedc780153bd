//! What a character recalls, and what a group makes of everyone.

use parlour::{Memory, World};
use serde_json::json;

use super::hearsay::how_learned;
use super::story::name;
use crate::failure::Outcome;
use crate::moments;
use crate::output::{DIM, Output};

/// So many reasons are given for each standing.
const CHIEF_SHARES: usize = 2;

pub fn show(world: &World, id: &str, memories: &[Memory], out: &mut Output) -> Outcome {
    if memories.is_empty() {
        return out.say(DIM, &format!("{} has nothing to say of that.", name(world, id)));
    }
    let row = |memory: &Memory| {
        let how = match memory.until {
            Some(until) => {
                format!("until {}", world.time_at(until).map_or(format!("step {until}"), |time| time.to_string()))
            }
            None if memory.belief.believed => how_learned(world, &memory.belief),
            None => format!("{}, doubts it", how_learned(world, &memory.belief)),
        };
        let truth = if memory.correct { "" } else { "false" };
        [moments::text_of(world, memory.belief.since), how, truth.to_owned(), memory.text.clone()]
    };
    out.table(["When", "How", "In fact", name(world, id)], &memories.iter().map(row).collect::<Vec<_>>())
}

/// The characters and the guises, the least liked first.
pub fn standings(world: &World, group: &str, out: &mut Output) -> Outcome {
    let guises = world.entities().into_iter().filter(|own| own.nature == parlour::Nature::Guise).map(|own| own.id);
    let mut regards = Vec::new();
    for id in world.characters().into_iter().map(|own| own.id).chain(guises) {
        regards.push((world.regard(group, &id, None)?, id));
    }
    regards.sort_by(|one, other| one.0.value.total_cmp(&other.0.value));
    if out.json {
        let rows = regards.iter().map(|(regard, id)| json!({"id": id, "value": regard.value, "shares": regard.shares}));
        return out.value(&rows.collect::<Vec<_>>());
    }
    let rows = regards.iter().map(|(regard, id)| {
        let shares: Vec<_> = regard.shares.iter().take(CHIEF_SHARES).map(ToString::to_string).collect();
        [name(world, id).to_owned(), format!("{:+.2}", regard.value), shares.join("; ")]
    });
    out.table([&format!("With {}", name(world, group)), "Standing", "Chiefly"], &rows.collect::<Vec<_>>())
}
