//! Each release leaves every sample's source, and a save and a recording of it, in `tests/releases`. Those files are never changed.

use std::fs;
use std::path::{Path, PathBuf};

use parlour::{Bundle, Options, World, samples};
use serde_json::{Value, json};

use crate::{load, play};

pub fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

/// What a player would miss if a save did not open whole.
fn outline(world: &World) -> Value {
    let last = world.events(1).next_back().unwrap();
    let facts: usize = world.characters().iter().map(|own| world.facts_about(&own.id).unwrap().len()).sum();
    json!({"step": world.now(), "events": world.events(1).count(), "last": last.text, "facts": facts, "hash": format!("{:016x}", world.hash())})
}

/// Each kept file with this ending, with its sample's source and the outline of its game.
fn released(ending: &str) -> Vec<(PathBuf, Bundle, Value)> {
    let folders = fs::read_dir(releases()).unwrap().map(|own| own.unwrap().path());
    let files = folders.flat_map(|own| fs::read_dir(own).unwrap()).map(|own| own.unwrap().path());
    let mut found = Vec::new();
    for path in files.filter(|own| own.extension().is_some_and(|own| own == ending)) {
        let kept: Value = serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        found.push((path, serde_json::from_value(kept["source"].clone()).unwrap(), kept["game"].clone()));
    }
    assert!(!found.is_empty());
    found
}

#[test]
fn every_released_world_and_save_opens_whole_and_plays_on() {
    for (path, source, game) in released("save") {
        let (mut world, migration) = World::restore(&source, &Options::new(), &fs::read(&path).unwrap()).unwrap();
        assert_eq!((outline(&world), migration.notes), (game, Vec::new()), "{path:?}");
        play(&mut world, 20);
    }
}

#[test]
fn every_released_recording_replays() {
    for (path, source, game) in released("recording") {
        let mut world = load(&source, &options(&source));
        world.replay(&serde_json::from_slice(&fs::read(&path).unwrap()).unwrap(), |_, _| {}).unwrap();
        assert_eq!(outline(&world), game, "{path:?}");
    }
}

/// A large cast is cut down, to keep the files small.
fn options(source: &Bundle) -> Options {
    let is_large = load(source, &Options::new()).counts().characters > 40;
    if is_large { Options::new().cast(40) } else { Options::new() }
}

/// With `PARLOUR_RELEASE` set, it writes those that are missing.
#[test]
fn this_version_has_left_a_save_and_a_recording_of_every_sample() {
    let folder = releases().join(env!("CARGO_PKG_VERSION"));
    for name in samples::names().filter(|name| !folder.join(name).with_extension("save").exists()) {
        assert!(
            std::env::var_os("PARLOUR_RELEASE").is_some(),
            "run this test with PARLOUR_RELEASE=1, and commit what it writes"
        );
        let source = samples::bundle(name).unwrap();
        let mut world = load(&source, &options(&source));
        world.start_recording();
        let steps = if world.time().is_some() { 300 } else { 60 };
        play(&mut world, steps);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(name).with_extension("save"), world.save()).unwrap();
        fs::write(folder.join(name).with_extension("recording"), format!("{}\n", json!(world.recording()))).unwrap();
        fs::write(
            folder.join(name).with_extension("json"),
            format!("{:#}\n", json!({"game": outline(&world), "source": source})),
        )
        .unwrap();
    }
}
