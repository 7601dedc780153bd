//! Promises and debts: when they are kept, when they are broken, and what follows.

use parlour::{Event, EventKind, Options, World};

use crate::schemes::assert_saves_change_nothing;
use crate::{bundle, load, play};

fn source(promise: &str, more: &str) -> parlour::Bundle {
    bundle(&format!(
        "world \"W\"\n  edition 0.2\nexchange swear(x, y)\n  accepted\n    {promise}\nexchange visit(x, y)\n  accepted\n    seen by nobody\n    label mean\n{more}"
    ))
}

fn sworn(promise: &str, more: &str) -> World {
    let mut world = load(&source(promise, more), &Options::new());
    world.perform("swear", "Ann", "Bo").unwrap();
    world
}

fn verdicts(events: &[Event]) -> Vec<(i64, &str)> {
    events
        .iter()
        .filter(|event| event.kind == EventKind::Promise)
        .map(|event| (event.step, event.outcome.as_deref().unwrap()))
        .collect()
}

#[test]
fn a_promise_is_kept_by_whoever_cares_to() {
    // The will is 2 + 4 × liking. A promise waits a quarter of its 20 turns, and a debt half.
    for (promise, liking, expected) in [
        ("x promises y to visit(x, Cy) within 20 turns", "0", (5, "kept")),
        ("x promises y to visit(x, Cy) within 20 turns", "-0.5", (20, "broken")),
        ("x owes y 3 within 20 turns", "-0.4", (10, "kept")),
        ("x owes y 3 within 20 turns", "-0.6", (20, "broken")),
        ("x promises y that hothead(x) within 20 turns", "1", (20, "broken")),
        ("x promises y not to visit(x, Cy) for 20 turns", "0", (20, "kept")),
    ] {
        let mut world = sworn(promise, &format!("at start\n  liking(Ann, Bo) = {liking}"));
        assert_eq!(verdicts(&play(&mut world, 30)), [expected], "{promise}");
        assert!(world.plots().is_empty() && !world.holds("promised(Ann, Bo)").unwrap());
    }
}

#[test]
fn an_earlier_deed_keeps_no_promise() {
    let mut world = load(&source("x promises y to visit(x, y) within 4 turns", ""), &Options::new());
    world.set_player("Ann", true).unwrap();
    world.perform("visit", "Ann", "Bo").and_then(|_| world.perform("swear", "Ann", "Bo")).unwrap();
    assert_eq!(verdicts(&play(&mut world, 9)), [(5, "broken")]);
}

#[test]
fn a_secret_breach_counts_once_it_is_known() {
    let mut world = sworn(
        "x promises y not to teased(x, Cy) for 20 turns",
        "knowledge\nlabel teased\n  news 0.01\nexchange tease(x, y)\n  accepted\n    seen by nobody\n    label teased",
    );
    assert!(verdicts(&world.perform("tease", "Ann", "Cy").unwrap()).is_empty());
    world.set("liking(Bo, Cy) = 1").and_then(|_| world.plant("teased(Ann, Cy)", "Bo", Some("Cy"))).unwrap();
    assert_eq!(verdicts(&play(&mut world, 30)), [(2, "broken")]);
}

#[test]
fn a_broken_promise_is_felt_and_talked_of() {
    let more = "knowledge\nexchange gossip(x, y)\n  when x is Bo\n  passes on news\n  accepted";
    let mut world = sworn("x promises y that hothead(x) within 2 turns", more);
    play(&mut world, 6);
    assert!(world.holds("Bo feels anger at Ann, liking(Bo, Ann) < 0, Cy knows broke_word(Ann)").unwrap());
}

#[test]
fn someone_can_be_let_off() {
    let mut world = sworn("x owes y 3 within 5 turns", "");
    world.set("not promised(Ann, Bo)").unwrap();
    assert!(verdicts(&play(&mut world, 10)).is_empty() && world.plots().is_empty());
}

#[test]
fn saves_change_no_promise() {
    let more = "exchange cadge(x, y)\n  x prefers +1\n  accepted\n    x owes y 2 within 9 turns\n    y promises x to visit(y, x) within 7 turns";
    for seed in 1..4 {
        assert_saves_change_nothing(&source("sad(x)", more), seed, 40, 1);
    }
}
