//! Worlds as compiled programs.

use parlour::{Bundle, Error, Options, World, samples, tools};
use proptest::prelude::*;

use crate::{bundle, load, play};

fn compiled(source: &Bundle, options: &Options) -> Bundle {
    Bundle::new().with("world.parlourc", tools::compile(source, options).unwrap())
}

fn refusal(files: &Bundle, options: &Options) -> String {
    let error = World::load(files, options).unwrap_err();
    assert!(matches!(error, Error::Invalid(_)));
    error.to_string()
}

#[test]
fn each_sample_tells_and_explains_the_same_story_and_shares_its_saves() {
    for name in samples::names() {
        let (source, options) = (samples::bundle(name).unwrap(), Options::new().seed(5));
        let program = compiled(&source, &Options::new());
        let [mut written, mut built] = [&source, &program].map(|files| load(files, &options));
        assert_eq!(play(&mut written, 120), play(&mut built, 120), "{name}");
        let last = written.next_event() - 1;
        assert_eq!(written.why(last, 2), built.why(last, 2), "{name}");
        assert!(written.save() == built.save(), "{name}");
        let (resumed, migration) = World::restore(&program, &options, &written.save()).unwrap();
        assert_eq!((resumed.full_digest(), migration.notes), (written.full_digest(), Vec::new()), "{name}");
    }
}

#[test]
fn a_program_carries_its_chat_and_takes_any_cast() {
    let source = samples::bundle("uruk").unwrap();
    let program = compiled(&source, &Options::new());
    let [mut written, mut built] = [&source, &program].map(|files| load(files, &Options::new().cast(40)));
    assert_eq!(built.characters().len(), 40);
    let asked = |world: &mut World| world.say("Ninsun", "Enmerkar", "Who are you?").unwrap();
    assert_eq!(asked(&mut written), asked(&mut built));
}

#[test]
fn its_locale_and_parameters_are_fixed() {
    let source = bundle("parameter start = 10\nat start\n  trust(Ann, Bo) = $start");
    let options = Options::new().parameter("start", 70);
    let program = compiled(&source, &options);
    for options in [&options, &Options::new()] {
        assert_eq!(load(&program, options).fact("trust(Ann, Bo)").unwrap().to_string(), "70");
    }
    assert!(refusal(&program, &Options::new().parameter("start", 5)).contains("was not compiled with `start=5`"));
    assert!(refusal(&program, &Options::new().locale("fr")).contains("was not compiled with the locale `fr`"));
    let mut world = load(&program, &Options::new());
    world.reload(&compiled(&source, &Options::new().parameter("start", 20))).unwrap();
    assert_eq!(world.fact("trust(Ann, Bo)").unwrap().to_string(), "20");
    let (tavern, french) = (samples::bundle("tavern").unwrap(), Options::new().locale("fr"));
    for (built, asked) in [(&french, "fr_FR.UTF-8"), (&Options::new(), "en-GB")] {
        load(&compiled(&tavern, built), &Options::new().locale(asked));
    }
    assert!(tools::compile(&tavern, &Options::new().locale("de")).unwrap_err().to_string().contains("no translation"));
    assert_eq!(play(&mut load(&compiled(&tavern, &french), &Options::new()), 5), play(&mut load(&tavern, &french), 5));
}

#[test]
fn source_comes_before_a_program_and_two_programs_are_refused() {
    let stale = tools::compile(&bundle(""), &Options::new()).unwrap();
    assert_eq!(
        load(&bundle("character Ed").with("old.parlourc", stale.clone()), &Options::new()).characters().len(),
        5
    );
    let two = Bundle::new().with("a.parlourc", stale.clone()).with("b.parlourc", stale);
    assert!(refusal(&two, &Options::new()).contains("a.parlourc and b.parlourc are both"));
}

#[test]
fn a_program_of_another_release_says_which() {
    let mut bytes = tools::compile(&bundle(""), &Options::new()).unwrap();
    // The signature has 13 bytes, the checksum 4, and the length of the release's name 1.
    bytes[18] = b'9';
    let checksum = crc32fast::hash(&bytes[17..]);
    bytes[13..17].copy_from_slice(&checksum.to_le_bytes());
    assert!(refusal(&Bundle::new().with("w.parlourc", bytes), &Options::new()).contains("was compiled by Parlour 9."));
}

proptest! {
    #![proptest_config(crate::mutations::costly(6))]

    #[test]
    fn a_damaged_program_is_refused(place in any::<prop::sample::Index>(), flip in 1..=255_u8, is_cut in any::<bool>()) {
        let mut bytes = tools::compile(&bundle(""), &Options::new()).unwrap();
        let at = place.index(bytes.len());
        if is_cut { bytes.truncate(at) } else { bytes[at] ^= flip }
        prop_assert!(refusal(&Bundle::new().with("w.parlourc", bytes), &Options::new()).contains("make it again"));
    }
}
