//! Parameters, and claims about many runs.

use parlour::study::{Suite, TestResult};
use parlour::{Bundle, Options, World, tools};

use crate::{assert_problem, bundle, load, problems, run_tests};

/// Whoever of the four goes first takes the prize, so Ann has it in a quarter of all seeds.
const RACE: &str =
    "status winner\nexchange grab(x)\n  when no z with winner(z)\n  x prefers +1\n  accepted\n    winner(x)\n";

fn claim(header: &str, beats: &str) -> TestResult {
    run_tests(&bundle(&format!("{RACE}test \"t\" {header}\n  {beats}\n")), &Options::new(), None).remove(0)
}

fn winner_is_ann(seed: u64) -> bool {
    let mut world = load(&bundle(RACE), &Options::new().seed(seed));
    world.step().unwrap()[0].actor.as_deref() == Some("Ann")
}

#[test]
fn a_fair_race_among_four_is_won_in_a_quarter_of_runs() {
    let result = claim("in 18% to 32% of 400 runs", "run until winner(Ann) within 2 turns");
    let rate = result.rate.unwrap();
    assert!(result.failures.is_empty() && rate.interval[0] < 0.25 && 0.25 < rate.interval[1], "{rate:?}");
    assert_eq!(rate.held, (1..=400).filter(|&seed| winner_is_ann(seed)).count());
}

#[test]
fn a_failed_claim_names_a_seed_that_goes_against_it() {
    let beats = "run 1 turn\n  expect winner(Ann)";
    for (header, seed_holds) in [("all", false), ("at least 60%", false), ("none", true), ("at most 5%", true)] {
        let result = claim(&format!("in {header} of 40 runs"), beats);
        assert!(result.failures[0].message.contains(&format!("should hold in {header} of them")));
        assert_eq!(winner_is_ann(result.seed.unwrap()), seed_holds, "{header}");
    }
    let some = claim("in some of 40 runs", beats);
    assert!(some.failures.is_empty() && winner_is_ann(some.seed.unwrap()));
    assert!(!claim("in some of 5 runs", "run until winner(Ann), winner(Bo) within 3 turns").failures.is_empty());
}

#[test]
fn a_rate_on_the_very_edge_is_within() {
    let percent = 5 * (1..=20).filter(|&seed| winner_is_ann(seed)).count();
    let result = claim(&format!("in {percent}% to {percent}% of 20 runs"), "run until winner(Ann) within 1 turn");
    assert!(result.failures.is_empty() && result.rate.unwrap().close);
}

#[test]
fn never_and_always_are_tested_at_every_turn() {
    let brief = "given sad(Bo)\n  run 9 turns, ";
    assert!(
        claim("", &format!("{brief}never sad(x)")).failures[0].message.contains("as step 0 begins, `sad(Bo)` holds")
    );
    assert!(
        claim("", &format!("{brief}always sad(Bo)")).failures[0]
            .message
            .contains("as step 3 begins, `sad(Bo)` does not")
    );
    assert_eq!(claim("in all of 9 runs", "run 5 turns, never winner(x), winner(y)").failures, []);
}

#[test]
fn a_claim_cannot_pass_by_testing_nothing() {
    let broken = claim("in none of 3 runs without emotion", "run 1 step\n  play grab(Ann)\n  expect sad(Ann)");
    assert_eq!(broken.failures[0].line, Some(9));
    for (beat, words) in [
        ("run 5 turns, never sad(x) or grab(x) just now", "`last turn`"),
        ("run until grab(x) just now within 5 turns", "`last turn`"),
        ("run 5 turns, always trust(x, y) > 75", "everyone or just someone"),
    ] {
        assert_problem(&problems(&bundle(&format!("{RACE}test \"t\"\n  {beat}\n"))), "own.parlour:8", words);
    }
    assert!(!claim("in all of 1 run", "run 2 turns, never grab(x) last turn").failures.is_empty());
    assert_eq!(claim("", "run 2 turns, always some x with kind(x)").failures, []);
}

#[test]
fn a_fault_in_the_world_fails_even_a_claim_that_nothing_holds() {
    let looping = "trait on\ntrigger \"up\"\n  when not on(Ann)\n  on(Ann)\ntrigger \"down\"\n  when on(Ann)\n  not on(Ann)\n\
                   test \"t\" in none of 3 runs\n  run until sad(Bo) within 2 turns\n";
    let result = run_tests(&bundle(looping), &Options::new(), None).remove(0);
    assert!(result.failures[0].message.contains("without end") && result.seed == Some(1));
}

#[test]
fn a_player_finds_a_win_that_nobody_would_stumble_on() {
    let source = |needed: u32| {
        format!(
            "exchange help(x, y)\n  accepted\n    trust(y, x) += 10\nexchange yawn(x, y)\n  x prefers +1\n  accepted\n\
             exchange befriend(x, y)\n  y resists 1 when trust(y, x) < {needed}\n  accepted\n    friends(x, y)\n  rejected\n\
             goal \"g\" for Ann\n  needs \"Di\" when friends(Ann, Di)\ntest \"t\" in some of 5 runs\n  win \"g\" within 60 turns\n"
        )
    };
    let passes = |needed| run_tests(&bundle(&source(needed)), &Options::new(), None)[0].failures.is_empty();
    assert_eq!([passes(70), passes(101)], [true, false]);
}

#[test]
fn the_order_of_the_runs_changes_nothing() {
    let source = format!(
        "{RACE}test \"a\" in all of 9 runs\n  run until winner(Ann) within 1 turn\ntest \"b\"\n  expect kind(Bo)\n"
    );
    let suite = Suite::new(&bundle(&source), &Options::new(), "", None).unwrap();
    let backward = (0..suite.runs()).rev().map(|run| suite.run(run)).collect();
    assert_eq!(suite.results(backward), run_tests(&bundle(&source), &Options::new(), None));
}

#[test]
fn mistakes_in_claims_are_placed() {
    for (header, words) in [
        ("in 60% to 20% of 9 runs", "smaller percentage"),
        ("in 20% of 9 runs", "give a range"),
        ("in at least 120% of 9 runs", "from 0 to 100"),
        ("in all of 0 runs", "1 or more"),
        ("in all of 99999999 runs", "1000000 runs at most"),
    ] {
        assert_problem(
            &problems(&bundle(&format!("test \"t\" {header}\n  expect kind(Ann)\n"))),
            "own.parlour:1",
            words,
        );
    }
}

const TUNED: &str = "parameter gift = 5\nparameter whom = Bo\nat start\n  trust(Ann, $whom) += $gift\n";

#[test]
fn a_parameter_stands_for_a_number_or_a_word_in_any_file() {
    assert!(load(&bundle(TUNED), &Options::new()).holds("trust(Ann, Bo) = 55").unwrap());
    let options = Options::new().parameter("gift", -7.5).parameter("whom", "Cy");
    let mut world = load(&bundle(TUNED), &options);
    assert!(world.holds("trust(Ann, Bo) = 50, trust(Ann, Cy) = 42.5").unwrap());
    world.start_recording();
    let again = load(&bundle(TUNED), &world.recording().unwrap().options(Options::new()));
    assert_eq!(again.hash(), world.hash());
    let elsewhere = "at start\n  trust(Bo, Ann) = $gift\n";
    assert!(load(&bundle(TUNED).with("a.parlour", elsewhere), &Options::new()).holds("trust(Bo, Ann) = 5").unwrap());
    assert_eq!(tools::format("a.parlour", elsewhere.as_bytes()).unwrap(), elsewhere);
}

#[test]
fn mistakes_in_parameters_are_placed() {
    let refusal = |bundle: &Bundle, name, value| {
        World::load(bundle, &Options::new().parameter(name, value)).unwrap_err().to_string()
    };
    assert!(refusal(&bundle(TUNED), "gfit", "1").contains("no parameter named `gfit` (did you mean `gift`?)"));
    assert!(refusal(&bundle(TUNED), "gift", "lots").starts_with("own.parlour:4: expected a number, but found `lots`"));
    assert!(refusal(&bundle(TUNED), "gift", "").contains("has no value"));
    let found = problems(&bundle(&TUNED.replace("$gift", "$gifts")));
    assert_problem(&found, "own.parlour:4", "did you mean `gift`");
    assert_problem(&found, "own.parlour:1", "never used");
    assert_eq!(found.len(), 2);
    assert_problem(&problems(&bundle("parameter a = $a\n")), "own.parlour:1", "in terms of another");
}
