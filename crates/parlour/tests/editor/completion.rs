use crate::{OWN, with_caret};

const EXCHANGE: &str =
    "exchange greet(x, y)\n  accepted when friends(x, w)\n    x: \"Hello.\"\n  rejected when friends(y, z)\n";

#[track_caller]
fn assert_offers(source: &str, wanted: &[&str], unwanted: &[&str]) {
    let (manuscript, at) = with_caret(source);
    let offered = Vec::from_iter(manuscript.completions(OWN, at).1.into_iter().map(|completion| completion.text));
    for text in wanted {
        assert!(offered.iter().any(|own| own == text), "no `{text}` in {offered:?}");
    }
    for text in unwanted {
        assert!(offered.iter().all(|own| own != text), "`{text}` is in {offered:?}");
    }
}

#[test]
fn keywords_are_those_that_fit() {
    assert_offers("exc¦", &["exchange", "trait", "at start"], &["accepted", "kind", "Ann"]);
    assert_offers(
        "exchange greet(x, y)\n  ¦",
        &["accepted", "when", "only as a step", "x"],
        &["trait", "summary", "kind"],
    );
    assert_offers("exchange greet(x, y)\n  only as ¦", &["a step", "a bark"], &["accepted"]);
    assert_offers("exchange greet(x, y)\n  y ¦", &["welcomes", "resists"], &["exchange", "kind"]);
    assert_offers("trigger \"t\" when mean(x, y) ¦", &["within", "just now"], &["kind", "accepted"]);
    assert_offers("trigger \"t\" when trust(x, y) ¦", &[">", "rose"], &[]);
    assert_offers("trigger \"t\" when kind(x)\n  x gives ¦", &[], &["doing"]);
    assert_offers("character Bo\n  ¦", &["pronouns", "lives with"], &["when", "Ann"]);
}

#[test]
fn names_are_of_the_sort_that_fits() {
    assert_offers("character Bo is ¦", &["kind", "hothead"], &["trust", "friends", "Ann"]);
    assert_offers("trigger \"t\" when kind(x), ¦", &["trust", "mean", "not", "x", "Ann"], &["oath", "accepted"]);
    assert_offers("trigger \"t\" when x feels ¦", &["anger", "joy"], &["kind"]);
    assert_offers(&format!("{EXCHANGE}    ¦"), &["summary", "trust", "y"], &["exchange"]);
    assert_offers(&format!("{EXCHANGE}    label ¦"), &["mean"], &["kind", "trust"]);
    assert_offers("parameter spite = 3\ntrigger \"t\" when trust(x, y) > $¦", &["spite"], &["kind"]);
    assert_offers("use gossip\ntrigger \"t\" when ¦", &["nosy"], &[]);
    assert_offers("use gossip\nextend exchange ¦", &["gossip"], &["kind", "nosy"]);
    assert_offers("use ¦", &["gossip", "crime"], &["kind"]);
    assert_offers("directed trait boss\ncharacter Bo is ¦", &["kind"], &["boss"]);
    assert_offers("place inn\ntrigger \"t\" when friends(¦", &["Ann"], &["inn"]);
    assert_offers("exchange ¦", &[], &["kind", "greet"]);
}

#[test]
fn roles_are_those_in_scope() {
    assert_offers(&format!("{EXCHANGE}    trust(¦)"), &["x", "y", "z", "Ann", "\"Old Tom\""], &["w", "kind", "at"]);
}

#[test]
fn a_line_of_text_has_its_own() {
    let line = |text: &str| format!("{EXCHANGE}    y: \"{text}");
    assert_offers(&line("Well, {¦"), &["x", "z", "oath", "Ann", "if"], &["w", "kind"]);
    assert_offers(&line("Well, {x.¦}, then.\""), &["they", "their", "was", "oath"], &["y"]);
    assert_offers(&line("{if ¦"), &["kind", "not", "x"], &["they"]);
    assert_offers(&line("{if friends(x, ¦): a | b}\""), &["y", "z"], &["kind"]);
    assert_offers(&format!("{EXCHANGE}  x prefers +1 because \"{{¦}}\""), &["x", "y"], &["z", "Ann", "if"]);
    assert_offers(&line("{retell ¦"), &["mean", "greet"], &["kind"]);
    for silent in [line("Well ¦\""), line("{this|th¦"), "# a kin¦".to_owned()] {
        let (manuscript, at) = with_caret(&silent);
        assert_eq!(manuscript.completions(OWN, at).1, []);
    }
}
