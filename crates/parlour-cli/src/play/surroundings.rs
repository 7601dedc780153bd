//! What a player sees in a world that runs in real time.

use std::collections::BTreeSet;

use parlour::World;

use crate::failure::Outcome;
use crate::output::{ASIDE, Output};
use crate::view::story::name;

const NAMED: usize = 8;

pub fn show(world: &World, player: &str, out: &mut Output) -> Outcome {
    let (around, places) = (world.interaction(player)?, world.map()?.places);
    let here = places.iter().find(|place| place.cells.contains(&around.position));
    let time = world.time().map(|time| time.to_string()).unwrap_or_default();
    out.say(
        ASIDE,
        &world.phrase(
            "play.whereabouts",
            &[&time, &here.map_or(world.phrase("play.outside", &[]), |place| world.phrase("play.at", &[&place.name]))],
        ),
    )?;
    let uses: BTreeSet<_> = around.objects.iter().flat_map(|own| own.uses.clone()).collect();
    let lists: [(_, Vec<_>); 4] = [
        ("play.in_sight", around.visible.iter().take(NAMED).map(|id| name(world, id).to_owned()).collect()),
        (
            "play.to_hand",
            around.objects.iter().map(|own| format!("{} {} ({})", own.count, own.object, own.hold)).collect(),
        ),
        ("play.uses", uses.into_iter().collect()),
        ("play.places", places.into_iter().map(|own| own.kind).collect::<BTreeSet<_>>().into_iter().collect()),
    ];
    lists
        .iter()
        .filter(|own| !own.1.is_empty())
        .try_for_each(|(phrase, list)| out.say(ASIDE, &world.phrase(phrase, &[&list.join(", ")])))
}
