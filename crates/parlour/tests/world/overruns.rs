//! A search that is given up is reported, wherever it is, and the limits are those that the manual states.

use parlour::{Bundle, Error, Incident, Options, World};

use crate::{load, problems};

/// Among 62 people it tries more than 61 × 60 × 59 × 58 = 12,524,520, and finds nobody.
const ENDLESS: &str = "some a with some b with some c with some d with p(a) or p(b) or p(c) or p(d)";

fn crowd(size: usize, source: &str) -> Bundle {
    let cast: String = (1..=size).map(|at| format!("character P{at}\n")).collect();
    Bundle::new().with("cast.parlour", format!("trait p, on\n{cast}")).with("w.parlour", source)
}

#[track_caller]
fn assert_overran<T: std::fmt::Debug>(answer: Result<T, Error>, place: &str) {
    match answer {
        Err(Error::Fault(problem)) => {
            assert!(
                problem.message.contains("too many ways") && problem.file.as_deref() == Some("w.parlour"),
                "{place}: {problem}"
            )
        }
        other => panic!("{place}: {other:?}"),
    }
}

#[test]
fn a_search_that_overruns_is_a_fault_in_every_kind_of_rule() {
    let slow = format!("on(x), {ENDLESS}");
    let town = "world\n  a day lasts 8 minutes\n  1 step a second\n";
    let walk = "action stroll(x)\n  takes 5 minutes\n";
    for (place, source) in [
        ("a goal", format!("{town}goal g(x)\n  when {slow}\n  plan\n    wait 1 hour")),
        ("a plan", format!("{town}goal g(x)\n  when on(x)\n  plan when {slow}\n    wait 1 hour")),
        ("an action", format!("{town}goal g(x)\n  when on(x)\n  plan\n    do stroll\n{walk}  when {slow}")),
        (
            "a norm",
            format!("exchange e(x)\n  when on(x)\n  x prefers +1\n  accepted\nnorm n\n  forbids x to e when {slow}"),
        ),
        ("a duty", format!("{town}{walk}norm n\n  obliges x to stroll within 1 hour when {slow}")),
        ("a line", format!("trigger t\n  when on(x)\n  x: \"{{if {slow}: Yes.|No.}}\"")),
        ("a summary", format!("trigger t\n  when on(x)\n  summary \"{{if {slow}: yes|no}}\"")),
        ("an appraisal", format!("trigger t\n  when on(x)\n  summary \"s\"\n  good for x 0.5 when {slow}")),
        ("a witness", format!("label l\ntrigger t\n  when on(x)\n  label l(x)\n  seen by P2 when {slow}")),
        ("a story", format!("label l\ntrigger t\n  when on(x)\n  label l(x)\nstory s\n  first l(x), {slow}")),
    ] {
        let mut world = load(&crowd(62, &source), &Options::new().outward(true));
        world.set("on(P1)").unwrap();
        assert_overran((0..4).try_for_each(|_| world.step().map(drop)), place);
    }
}

#[test]
fn so_it_is_in_a_command_that_takes_no_turn_and_in_the_backstory() {
    let label = format!("label l\n  summary alone \"{{if {ENDLESS}: yes|no}}\"\n");
    let mut world = load(&crowd(62, &label), &Options::new());
    assert_overran(world.raise(Incident::new("l", "P1")), "an event of the host's");
    assert!(world.wait().is_ok(), "it is reported once");
    let past = format!("2 turns ago\n  summary \"{{if {ENDLESS}: yes|no}}\"");
    assert!(World::load(&crowd(62, &past), &Options::new()).unwrap_err().to_string().contains("too many ways"));
}

#[test]
fn a_trigger_may_have_250000_matches_and_no_more() {
    // Each of 500 people with each of 500 others.
    let sides = |left: usize| {
        let marks: String =
            (1..=1000 + left - 500).map(|at| format!("  {}(P{at})\n", ["on", "p"][usize::from(at > 500)])).collect();
        crowd(1001, &format!("at start\n{marks}trigger t\n  when on(x), p(y)\n  on(x)"))
    };
    assert_eq!(problems(&sides(500)), []);
    assert!(problems(&sides(501))[0].message.contains("too many ways"));
    let mut world = load(&sides(500), &Options::new());
    assert_overran(world.set("p(P1001)"), "a few at a time");
}

#[test]
fn ways_may_nest_24_deep_and_no_more() {
    let nested = |depth: usize| {
        let ways: String = (1..=depth).map(|at| format!("{}way\n", "  ".repeat(at))).collect();
        let inside = "  ".repeat(depth + 1);
        problems(&crowd(2, &format!("exchange e(x, y)\n  x prefers +1\n{ways}{inside}accepted\n{inside}  on(x)\n")))
    };
    assert_eq!(nested(24), []);
    for depth in [25, 26, 40] {
        assert!(nested(depth).iter().any(|problem| problem.message.contains("24 deep")), "{depth}");
    }
}
