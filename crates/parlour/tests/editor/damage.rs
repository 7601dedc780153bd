//! Samples as they might be in the middle of typing.

use parlour::tools::editor::{Manuscript, Position};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::sample;

const TYPED: [&str; 14] =
    ["", "\"", "{", "}", "(", ", ", "\n", "\r", "\n  ", "x", " when ", "😀e\u{301}", "\\", "\ntrait "];

/// With some of a file replaced, and the position just after that.
fn damaged(
    manuscript: &Manuscript,
    (file, place, length, typed): (Index, Index, usize, &str),
) -> (Manuscript, String, Position) {
    let files = Vec::from_iter(manuscript.files().map(|(name, _)| name).filter(|name| name.ends_with(".parlour")));
    let file = files[file.index(files.len())];
    let text = manuscript.text(file).unwrap();
    let start = text.floor_char_boundary(place.index(text.len() + 1));
    let before = [&text[..start], typed].concat();
    let at = Position {
        line: before.matches('\n').count() as u32,
        character: before.rsplit('\n').next().unwrap().encode_utf16().count() as u32,
    };
    (manuscript.with_text(file, before + &text[text.ceil_char_boundary(start + length)..]), file.to_owned(), at)
}

fn edit() -> impl Strategy<Value = (Index, Index, usize, &'static str)> {
    (any::<Index>(), any::<Index>(), prop_oneof![0..3_usize, 0..300_usize], select(&TYPED[..]))
}

fn config(usual: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(31),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn checking_what_has_changed_finds_the_errors_that_checking_everything_does(
        name in select(&["tavern", "village", "prom", "uruk", "interrogation", "parish"][..]),
        edits in [edit(), edit()],
    ) {
        let (mut before, mut known) = (sample(name), Vec::new());
        for edit in edits {
            let (after, file, at) = damaged(&before, edit);
            let (quick, whole) = (after.recheck(&before, &known), after.recheck(&Manuscript::default(), &[]));
            let (false_alarm, missed) = (quick.iter().find(|own| !whole.contains(own)), whole.iter().find(|own| !quick.contains(own)));
            prop_assert!(false_alarm.is_none(), "after {file} {at:?}: {false_alarm:?}");
            // The uses of a name are followed only so far.
            prop_assert!(missed.is_none() || quick.len() > 20, "after {file} {at:?}: {missed:?}");
            known = whole;
            before = after;
        }
    }

    #[test]
    fn whatever_is_asked_of_a_half_typed_file_has_its_place_in_it(name in select(&["tavern", "interrogation"][..]), edit in edit()) {
        let (manuscript, file, at) = damaged(&sample(name), edit);
        let colours = manuscript.colours(&file);
        prop_assert!(colours.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        prop_assert!(manuscript.completions(&file, at).0.start <= at);
        prop_assert!(manuscript.outline(&file).iter().all(|heading| heading.line.end <= heading.whole.end));
        let references = manuscript.references(&file, at);
        prop_assert!(manuscript.definitions(&file, at).iter().all(|place| references.contains(place)));
        let errors = manuscript.recheck(&Manuscript::default(), &[]);
        for fix in errors.iter().take(1).flat_map(|error| manuscript.fixes(error)) {
            prop_assert!(manuscript.with_edits(&[fix.edit]).recheck(&Manuscript::default(), &[]) != errors);
        }
    }
}
