//! Plays one world for some steps, and prints as JSON how long that took and how much was done.
//!
//! `bench/beside.py` builds this against release 0.1 as well, so it uses only what that release had.
//! Its arguments are `name=value`: `world`, `cast`, `rate`, `threads`, `warm` and `steps`. With `space=host` the game has the map.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Instant;

use parlour::tools::bench::decisions_and_paths;
use parlour::{Bundle, EventKind, Options, World, samples};
use serde_json::json;

type Arguments = BTreeMap<String, String>;

fn number(arguments: &Arguments, name: &str) -> Option<usize> {
    arguments.get(name).and_then(|value| value.parse().ok())
}

fn load(arguments: &Arguments) -> Result<World, Box<dyn Error>> {
    let name = arguments.get("world").map_or("uruk", String::as_str);
    let files = match samples::bundle(name) {
        Some(sample) => sample,
        None => Bundle::new().with("world.parlour", std::fs::read_to_string(name)?),
    };
    let mut options = Options::new().threads(number(arguments, "threads").unwrap_or(1));
    if let Some(cast) = number(arguments, "cast") {
        options = options.cast(cast);
    }
    if let Some(rate) = number(arguments, "rate") {
        options = options.parameter("rate", rate);
    }
    let mut world = World::load(&files, &options)?;
    if arguments.get("space").is_some_and(|space| space == "host") {
        let people = Vec::from_iter(world.characters().into_iter().map(|person| person.id));
        let places = vec!["square"; people.len()];
        world.execute(serde_json::from_value(json!({"command": "take_space"}))?)?;
        world.execute(serde_json::from_value(json!({"command": "locate", "characters": people, "places": places}))?)?;
    }
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    let pair = |argument: String| argument.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
    let arguments: Arguments = std::env::args().filter_map(pair).collect();
    let mut world = load(&arguments)?;
    for _ in 0..number(&arguments, "warm").unwrap_or(0) {
        world.step()?;
    }
    let (mut times, mut kinds, paths) = (Vec::new(), Vec::new(), decisions_and_paths(&world).1);
    for _ in 0..number(&arguments, "steps").unwrap_or(4800) {
        let start = Instant::now();
        kinds.extend(world.step()?.into_iter().map(|event| event.kind));
        times.push(start.elapsed().as_secs_f64());
    }
    let count = |kind| kinds.iter().filter(|&&other| other == kind).count();
    let figures = json!({
        "seconds": times.iter().sum::<f64>(),
        "times": times,
        "people": world.characters().len(),
        "exchanges": count(EventKind::Exchange),
        "tellings": count(EventKind::Told),
        "activities": count(EventKind::Activity),
        "journeys": decisions_and_paths(&world).1 - paths,
        "events": kinds.len(),
        "hash": world.hash().to_string(),
        "save": world.save().len(),
    });
    println!("{figures}");
    Ok(())
}
