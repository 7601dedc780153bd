//! Each released sample tells the story that it did. A digest here changes only with a correction in `docs/upgrading.md`.

use std::fs;

use parlour::{Bundle, Options, World};
use serde_json::Value;

use crate::load;
use crate::releases::releases;

/// As release 0.1 had it, whatever the sample has since become.
fn released(name: &str) -> Bundle {
    let kept: Value =
        serde_json::from_slice(&fs::read(releases().join(format!("0.1.0/{name}.json"))).unwrap()).unwrap();
    serde_json::from_value(kept["source"].clone()).unwrap()
}

/// Of all that the events say, in words too, and of the whole state afterwards.
fn digests(world: &mut World, steps: usize) -> String {
    let (mut events, mut first) = (crc32fast::Hasher::new(), 1);
    for _ in 0..steps {
        world.step().unwrap();
        for event in world.events(first) {
            let lines: Vec<_> = event.lines.iter().map(|line| (&line.speaker, &line.listener, &line.text)).collect();
            let changes: Vec<_> =
                event.changes.iter().map(|change| (&change.fact, change.before, change.after)).collect();
            let people = (&event.actor, &event.target, &event.roles, &event.witnesses);
            let told =
                (event.id, event.step, event.kind, &event.text, people, &event.causes, lines, changes, &event.labels);
            events.update(&serde_json::to_vec(&told).unwrap());
        }
        first = world.next_event();
    }
    format!("{:08x} {:016x}", events.finalize(), world.full_digest())
}

macro_rules! pinned {
    ($($test:ident: $name:literal, $options:expr, $steps:literal, $digests:literal;)*) => {$(
        #[test]
        fn $test() {
            assert_eq!(digests(&mut load(&released($name), &$options), $steps), $digests);
        }
    )*};
}

pinned! {
    film_club: "film-club", Options::new(), 300, "27efa6af b640c4b776565793";
    interrogation: "interrogation", Options::new(), 100, "75bcf7ef ea558f32ce33f8ba";
    market: "market", Options::new(), 1000, "c1fb597b 12d92aee172674e7";
    prom: "prom", Options::new(), 600, "8e4cc596 6ab7ad5e1a7462bc";
    school: "school", Options::new(), 2000, "bc046558 f6c0af56703c7999";
    tavern: "tavern", Options::new(), 600, "2ddb956b 7b73687d30c8d27d";
    town_hall: "town-hall", Options::new(), 600, "5122e83a 1163d9a6a2dad65a";
    uruk: "uruk", Options::new(), 1000, "4cacbf0d 3ad2b745f9e53b30";
    village: "village", Options::new(), 1440, "330154c1 6a0c4adfb260d660";
    village_on_another_seed: "village", Options::new().seed(4), 1440, "d5775b69 c24ef948bc19e0a2";
    a_city: "uruk", Options::new().cast(1100).parameter("rate", 8), 700, "4684a8e1 7f3a15ccd2f6e8a4";
}

#[test]
fn the_full_digest_covers_what_the_hash_leaves_out() {
    let world = load(&released("village"), &Options::new());
    let (id, mut far) = (world.characters()[0].id.clone(), world.fork());
    far.set_far(&[&id], true).unwrap();
    assert!(far.hash() == world.hash() && far.full_digest() != world.full_digest());
    let [short, long] = ["wait 1 hour", "wait 2 hours"].map(|order| {
        let mut ordered = world.fork();
        ordered.order(&id, order).unwrap();
        (ordered.hash(), ordered.full_digest())
    });
    assert!(short.0 == long.0 && short.1 != long.1);
}
