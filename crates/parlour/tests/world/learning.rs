//! Expected values are worked by hand from `docs/learning.md`.

use parlour::{EventKind, Layer, Options, World};

use crate::life::{assert_holds, lane};
use crate::{assert_problem, bundle, load, play, problems, world};

const WIT: &str = "temperament wit\n  values trusted 3 by trust(z, x) up\n  values calm 1 when not sad(x)\n  learns joke, brag, answering joke\n\
    exchange joke(x, y)\n  x prefers +1\n  accepted\n    trust(y, x) += 4\n  rejected\n    sad(y)\nexchange brag(x, y)\n  x prefers +1\n  accepted\n    trust(y, x) -= 2\n";
/// Each chore is a step long. Sweeping pays while there is dust, and otherwise mopping does.
const CHORES: &str = "character Ada\nstatus dusty\npersonal score merit from 0 to 100000, usually 50000\n\
    action sweep(x)\naction mop(x)\n\
    goal chore(x)\n  only as a step\n  plan \"sweep\"\n    do sweep\n  plan \"mop\"\n    do mop\n\
    goal day(x)\n  plan \"work\"\n    pursue chore\n    wait 1 turn\n  plan \"idle\"\n    wait 3 turns\n";

fn marker(world: &World, who: &str, option: &str) -> Option<f64> {
    world.habits(who).unwrap().markers.into_iter().find(|own| own.option == option).map(|own| own.value)
}

#[test]
fn a_marker_moves_a_tenth_of_the_way_to_the_reward_and_is_a_reason() {
    let mut world = world(WIT);
    assert!(world.habits("Ann").unwrap().markers.is_empty());
    // Trust falls by 0.02 of its range and weighs three quarters, so the reward is -0.15.
    let first = world.perform("brag", "Ann", "Bo").unwrap()[0].id;
    let habits = world.habits("Ann").unwrap();
    assert_eq!(
        (habits.markers[0].value, &habits.markers[0].context[..], habits.achievement),
        (-0.015, &["trusted", "calm"].map(String::from)[..], 0.61)
    );
    assert!(habits.markers.len() == 1 && habits.markers[0].shaped_by[0].0 == first);
    let events = play(&mut world, 200);
    let habitual = events.iter().rev().map(|own| world.why(own.id, 1).unwrap()).find(|why| {
        why.desire
            .iter()
            .flat_map(|own| &own.reasons)
            .any(|own| own.weight == 5.0 && own.rule.starts_with("habit: \"joke\" has gone well (marker 0."))
    });
    assert!(habitual.unwrap().because.iter().any(|own| own.event.name.as_deref() == Some("joke")));
    assert!(marker(&world, "Bo", "refusing joke").unwrap() < 0.0);
    let mut control = load(&bundle(WIT), &Options::new().without(Layer::Learning));
    play(&mut control, 50);
    assert!(control.habits("Ann").unwrap().markers.is_empty());
}

fn chores(values: &str) -> World {
    let rewards = "trigger \"swept\" when sweep(x) just now, dusty(x)\n  merit(x) += 400\ntrigger \"mopped\" when mop(x) just now, not dusty(x)\n  merit(x) += 400\n";
    lane(&format!(
        "{CHORES}{rewards}temperament servant\n  values merit 1 by merit(x) up\n{values}  learns day, chore\n"
    ))
}

/// The share of chores that are sweeping, once some have been done.
fn sweeping(world: &mut World, dusty: bool) -> f64 {
    world.set(&format!("{}dusty(Ada)", if dusty { "" } else { "not " })).unwrap();
    let events = play(world, 240);
    let late: Vec<_> = events[events.len() / 2..].iter().filter(|own| own.kind == EventKind::Activity).collect();
    late.iter().filter(|own| own.name.as_deref() == Some("sweep")).count() as f64 / late.len() as f64
}

#[test]
fn a_habit_changes_once_the_world_stops_rewarding_it() {
    let mut world = chores("");
    assert!(sweeping(&mut world, true) > 0.75 && marker(&world, "Ada", "work") > marker(&world, "Ada", "idle"));
    assert!(sweeping(&mut world, false) < 0.25);
}

#[test]
fn one_person_prefers_different_plans_in_different_contexts() {
    let mut world = chores("  values cleanness 0.001 when not dusty(x)\n");
    assert!(sweeping(&mut world, true) > 0.75 && sweeping(&mut world, false) < 0.25);
    let markers = world.habits("Ada").unwrap().markers;
    let value = |option: &str, met: usize| {
        markers.iter().find(|own| own.option == option && own.context.len() == met).map_or(0.0, |own| own.value)
    };
    assert!(value("sweep", 1) > value("mop", 1) && value("sweep", 2) < value("mop", 2), "{markers:?}");
}

#[test]
fn markers_outlast_a_save_and_an_edit_and_can_be_shipped() {
    let mut world = world(WIT);
    play(&mut world, 100);
    let values = |world: &World| {
        world
            .habits("Ann")
            .unwrap()
            .markers
            .into_iter()
            .filter(|own| own.value != 0.0)
            .map(|own| (own.option, own.context, own.value))
            .collect::<Vec<_>>()
    };
    let raised = load(&bundle(WIT).with("raised.parlour", world.habits_as_source()), &Options::new());
    assert!(values(&raised) == values(&world) && !values(&world).is_empty());
    let before = values(&world).into_iter().filter(|own| own.0 != "brag").collect::<Vec<_>>();
    world.reload(&bundle(&WIT.replace("joke, brag", "joke"))).unwrap();
    assert_eq!(values(&world), before);
    assert_holds(
        &crate::world(&format!("{WIT}habits of Bo\n  brag 0.5 given calm\n")),
        "Bo has a habit of brag, not Ann has a habit of brag",
    );
}

#[test]
fn check_reports_a_soft_goal_with_no_weight_or_no_means() {
    for (line, words) in [
        ("values glory 0 by trust(z, x) up", "has no weight"),
        ("values glory by trust(z, x) up", "has no weight"),
        ("values glory 1 when kind(x)", "nothing that anyone does"),
        ("learns jok", "`joke`"),
    ] {
        assert_problem(
            &problems(&bundle(&WIT.replace("  values calm 1 when not sad(x)", &format!("  {line}")))),
            "own.parlour:3",
            words,
        );
    }
}

#[test]
fn a_plan_acts_on_whom_its_conditions_find_and_nearness_falls_with_distance() {
    let mut world = lane(
        "character Ada\ncharacter Bo\ncharacter Cy\ntrait dear\nat start\n  dear(Cy)\naction greet(x, y)\n\
        goal visit(x)\n  when x is Ada, not greet(x, anyone)\n  plan \"call\" when dear(y)\n    do greet to y\n  plan \"stay\" when never\n    wait 1 turn\n\
        temperament fond\n  values company 1 by nearness to y when dear(y)\n  learns visit\n",
    );
    for (who, x) in [("Ada", 0), ("Bo", 1), ("Cy", 6)] {
        world.place(who, (x, 0)).unwrap();
    }
    // Six cells is a third of the way from 3, where it is met in full, to 12.
    assert!((world.habits("Ada").unwrap().soft_goals["company"] - 2.0 / 3.0).abs() < 1e-9);
    play(&mut world, 12);
    assert_holds(&world, "greet(Ada, Cy), not greet(Ada, Bo)");
}
