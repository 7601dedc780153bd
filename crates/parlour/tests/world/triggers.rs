use parlour::{Error, EventKind, Options, Value, World};

use crate::{assert_problem, bundle, passes, play, problems, world};

/// The second trigger feeds the first, so one pass in order is not enough.
const CHAIN: &str = "trigger \"second\"\n  when angry(x, y)\n  sad(y)\ntrigger \"first\"\n  when mean(y, x) just now\n  angry(x, y)\n\
                     test \"one turn\"\n  given label mean(Bo, Ann)\n  wait 1 turn\n";

#[test]
fn triggers_cascade_unless_told_to_run_once() {
    passes(&format!("{CHAIN}  expect sad(Bo)"));
    passes(&format!("world\n  triggers run once\n{CHAIN}  expect not sad(Bo)\n  wait 1 turn\n  expect sad(Bo)"));
}

#[test]
fn in_turn_a_firing_can_forestall_the_next_and_together_it_cannot() {
    let race =
        "trigger \"only one\"\n  when x is anyone, not hothead(anyone)\n  hothead(x)\ntest \"race\"\n  wait 1 turn\n";
    passes(&format!("{race}  expect exactly 1 z with hothead(z)"));
    passes(&format!("world\n  triggers fire together\n{race}  expect exactly 4 z with hothead(z)"));
}

#[test]
fn when_fires_on_coming_to_hold_and_while_on_every_turn() {
    let source = |keyword, after_three, after_return| {
        format!(
            "trigger \"t\"\n  {keyword} angry(x, y)\n  trust(x, y) -= 1\ntest \"t\"\n  given angry(Ann, Bo)\n  wait 3 turns\n  \
             expect trust(Ann, Bo) = {after_three}\n  given not angry(Ann, Bo)\n  given angry(Ann, Bo)\n  wait 1 turn\n  \
             expect trust(Ann, Bo) = {after_return}"
        )
    };
    passes(&source("when", 49, 48));
    passes(&source("while", 47, 46));
}

#[test]
fn a_status_runs_out_unless_renewed_and_its_end_has_a_cause() {
    passes(
        "test \"renewed\"\n  given sad(Ann), sad(Bo)\n  wait 2 turns\n  given sad(Ann), sad(Bo) unless already\n  wait 1 turn\n  \
         expect sad(Ann), not sad(Bo)\n  wait 2 turns\n  expect not sad(Ann)",
    );
    let events = play(&mut world("1 turn ago\n  sad(Ann)"), 2);
    assert_eq!((events[0].kind, events[0].step, &events[0].causes), (EventKind::Expiry, 2, &vec![1]));
    assert_eq!(events[0].text, "Ann is no longer sad.");
}

#[test]
fn scores_stay_in_range_and_unset_is_neither_true_nor_false() {
    passes(
        "test \"clamped\"\n  given trust(Ann, Bo) += 70, trust(Bo, Ann) -= 70\n  expect trust(Ann, Bo) = 100, trust(Bo, Ann) = 0",
    );
    let world = world("trait noble, usually unset");
    assert_eq!(world.fact("noble(Ann)"), Ok(Value::Unset));
    assert_eq!(world.holds("noble(Ann) or noble(Ann) is false"), Ok(false));
}

#[test]
fn triggers_that_chase_each_other_are_named_and_bystanders_are_not() {
    let source = "trigger \"up\"\n  when kind(x), not hothead(x)\n  hothead(x)\ntrigger \"down\"\n  when hothead(x)\n  not hothead(x)\n\
                  trigger \"bystander\"\n  when kind(x)\n  sad(x)";
    let Err(Error::Fault(fault)) = world(source).step() else { panic!("it should fail") };
    assert_eq!(fault.message, "these triggers set each other off without end: \"up\", \"down\"");
    assert_problem(&problems(&bundle(source)), "own.parlour:1", "without end");
}

#[test]
fn a_rule_that_would_explode_is_named_whether_or_not_that_can_be_foreseen() {
    let crowd: String = (0..40).map(|n| format!("character P{n}\n")).collect();
    let loose =
        "consider \"loose\"\n  when not sad(a), not sad(b), not sad(c), not sad(d)\n  x wants trust(y, x) up: +1\n";
    let loose = bundle(&format!("{loose}{crowd}"));
    assert_problem(&problems(&loose), "own.parlour:1", "the consideration \"loose\" leaves 4 roles free");
    assert!(World::load(&loose, &Options::new().skip_invalid(true)).is_ok());

    let kind_crowd = crowd.replace('\n', " is kind\n");
    for rule in [
        "trigger \"dense\"\n  when kind(a), kind(b), kind(c), kind(d), kind(e), kind(f)\n  sad(a)\n",
        "consider \"dense\"\n  when kind(a), kind(b), kind(c), kind(d), kind(e), kind(f)\n  x wants trust(y, x) up: +1\n",
    ] {
        assert_problem(
            &problems(&bundle(&format!("{rule}{kind_crowd}"))),
            "own.parlour:1",
            "\"dense\" has too many ways",
        );
    }
}
