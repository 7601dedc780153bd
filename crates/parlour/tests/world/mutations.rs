//! Damages sound worlds at random. Whatever comes of it must be a report or a game: no panic, and no hang.

use parlour::{Bundle, Options, World, samples, tools};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

#[rustfmt::skip]
const SCRAPS: [&str; 40] = [
    "\"", "{", "}", "(", ")", ",", "\n", "\n  ", "|", ":", "\\", "#", "é", "“", " x", " y", " z", " anyone", " Tom", " not ",
    " or ", " and ", "0", "-1", "999999999", " is ", " some z with ", " first ", ", then ", " within 3 turns", "{x.they}",
    "{retell mean(x)}", "'s", "/", "%", "null", "[]", "{}", "other", " ended",
];

#[derive(Clone, Debug)]
pub enum Damage {
    Insert(Index, Index),
    Cut(Index, usize),
    /// Puts one word of the file in place of another.
    Swap(Index, Index),
    CopyLine(Index, Index),
}

pub fn damage() -> impl Strategy<Value = Damage> {
    let at = any::<Index>;
    prop_oneof![
        (at(), at()).prop_map(|(place, scrap)| Damage::Insert(place, scrap)),
        (at(), 1_usize..12).prop_map(|(place, length)| Damage::Cut(place, length)),
        (at(), at()).prop_map(|(old, new)| Damage::Swap(old, new)),
        (at(), at()).prop_map(|(from, to)| Damage::CopyLine(from, to)),
    ]
}

pub fn damaged(bundle: &Bundle, damages: &[(Index, Damage)]) -> Bundle {
    damages.iter().fold(bundle.clone(), |bundle, (file, damage)| {
        let (name, bytes) = *file.get(&bundle.files().collect::<Vec<_>>());
        let (name, mut text) = (name.to_owned(), String::from_utf8_lossy(bytes).into_owned() + "\n");
        let place = |text: &str, at: &Index| text.floor_char_boundary(at.index(text.len()));
        let swap = |mut parts: Vec<&str>, from: &Index, to: &Index| {
            let (new, at) = (*from.get(&parts), to.index(parts.len()));
            parts[at] = new;
            parts.concat()
        };
        match damage {
            Damage::Insert(at, scrap) => text.insert_str(place(&text, at), scrap.get::<&str>(&SCRAPS)),
            Damage::Cut(at, length) => {
                drop(text.drain(place(&text, at)..text.floor_char_boundary(place(&text, at) + length)))
            }
            Damage::Swap(from, to) => {
                text = swap(text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect(), from, to)
            }
            Damage::CopyLine(from, to) => text = swap(text.split_inclusive('\n').collect(), from, to),
        }
        bundle.with(name, text)
    })
}

/// Uruk with a handful of people, and a day so short that all of it is soon played.
pub fn town() -> Bundle {
    samples::bundle("uruk").unwrap().files().fold(Bundle::new(), |town, (name, bytes)| {
        let text = String::from_utf8_lossy(bytes).replace("lasts 20 minutes", "lasts 1 minute\n  1 step a second");
        let text = text.replace(
            "generate 24 fishing_house, 14 potting_house, 19 spear_house, 2 temple_house",
            "generate 1 spear_house",
        );
        town.with(name, text)
    })
}

/// `PARLOUR_CASES` asks for more cases, as the slow tier does. `PROPTEST_CASES` would override the smaller share that a costly property takes.
pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PARLOUR_CASES").map_or(256, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}

/// For a property whose cases each cost about this many ordinary ones.
pub fn costly(times: u32) -> ProptestConfig {
    ProptestConfig { cases: seeded().cases.div_ceil(times), ..seeded() }
}

fn survives(bundle: &Bundle) {
    let options = Options::new().skip_invalid(true).locale("fr");
    match World::load(bundle, &options) {
        // The checker must catch everything, and leave nothing for the compiler to stumble on.
        Err(error) => assert!(
            !["is not declared", "stands where"].iter().any(|words| error.to_string().contains(words)),
            "{error}"
        ),
        Ok(mut world) => {
            for event in (0..8).flat_map(|_| world.step().unwrap_or_default()).collect::<Vec<_>>() {
                world.why(event.id, 3).unwrap();
            }
            crate::run_tests(bundle, &options, Some(1));
        }
    }
    if let Ok((imported, _)) = tools::import(bundle, &options) {
        World::load(&imported, &Options::new()).unwrap_or_else(|error| panic!("an import does not read back: {error}"));
    }
    for (name, bytes) in bundle.files().filter(|(name, _)| name.ends_with(".parlour")) {
        if let Ok(tidy) = tools::format(name, bytes) {
            assert_eq!(tools::format(name, tidy.as_bytes()).as_ref(), Ok(&tidy));
        }
    }
}

proptest! {
    // Each case checks and plays a whole sample.
    #![proptest_config(costly(4))]

    #[test]
    fn a_damaged_tavern(damages in prop::collection::vec((any::<Index>(), damage()), 1..12)) {
        survives(&damaged(&samples::bundle("tavern").unwrap(), &damages));
    }

    #[test]
    fn a_damaged_town(damages in prop::collection::vec((any::<Index>(), damage()), 1..4)) {
        survives(&damaged(&town(), &damages));
    }

    #[test]
    fn a_damaged_ensemble_project(damages in prop::collection::vec((any::<Index>(), damage()), 1..3)) {
        survives(&damaged(&crate::ensemble::project(), &damages));
    }

    #[test]
    fn a_damaged_prom_week_project(damages in prop::collection::vec((any::<Index>(), damage()), 1..3)) {
        survives(&damaged(&crate::prom_week::project(), &damages));
    }
}
