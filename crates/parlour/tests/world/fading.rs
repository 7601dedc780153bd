//! Rules about feelings, kept up to date by timers, against the feelings as read afresh at every step.

use parlour::{Options, Value, World};
use proptest::prelude::*;

use crate::{bundle, load};

/// A condition on Ann's anger at Bo, and whether it holds given every value so far, the latest first.
type Case = (&'static str, fn(&[f64], f64) -> bool);

const CASES: [Case; 8] = [
    ("x feels anger at y", |past, _| past[0] >= 0.2),
    ("x feels anger at y < 0.35", |past, _| past[0] < 0.35),
    ("x feels anger at y = 0.1", |past, _| past[0] == 0.1),
    ("x feels anger at y > 0.5 within 3 turns", |past, _| past.iter().take(4).any(|own| *own > 0.5)),
    ("x feels anger at y > 0.3 between 2 and 4 turns ago", |past, _| past.iter().take(5).skip(2).any(|own| *own > 0.3)),
    ("x feels anger at y = 0.15 within 6 turns", |past, _| past.iter().take(7).any(|own| *own == 0.15)),
    ("x feels anger at y > 0.9 ever", |past, _| past.iter().any(|own| *own > 0.9)),
    ("x feels anger at y > liking(x, y)", |past, liking| past[0] > liking),
];

fn source() -> String {
    let rule = |(at, (condition, _)): (usize, Case)| {
        format!("consider \"{at}\" when {condition}\n  x wants trust(x, y) up: {}\n", 1 << at)
    };
    CASES.into_iter().enumerate().map(rule).collect::<String>()
        + "world\n  emotions halve in 3 turns\n  remember 2 recent events\nat start\n  liking(Ann, Bo) = 0.25\n"
}

proptest! {
    #![proptest_config(crate::mutations::costly(4))]

    #[test]
    fn rules_notice_each_threshold_at_the_step_when_it_is_crossed(
        writes in prop::collection::vec((prop::option::weighted(0.25, 0..=20_u8), prop::bool::weighted(0.1)), 40),
    ) {
        let (files, mut past) = (bundle(&source()), Vec::new());
        let mut world = load(&files, &Options::new());
        for (write, restores) in writes {
            if let Some(twentieths) = write {
                world.set(&format!("Ann feels anger at Bo = {}", f64::from(twentieths) / 20.0)).unwrap();
            }
            if restores {
                world = World::restore(&files, &Options::new(), &world.save()).unwrap().0;
            }
            let Value::Number(anger) = world.fact("Ann feels anger at Bo").unwrap() else { panic!() };
            past.insert(0, anger);
            let expected: u32 = CASES.iter().enumerate().map(|(at, case)| u32::from(case.1(&past, 0.25)) << at).sum();
            let found = world.volitions("Ann").unwrap().into_iter().find(|own| own.to == "Bo").map_or(0.0, |own| own.weight);
            prop_assert_eq!(found, f64::from(expected), "{:?}", past);
            world.wait().unwrap();
        }
    }
}

#[test]
fn a_trigger_fires_when_a_feeling_fades_past_its_threshold() {
    crate::passes(
        "at start\n  Ann feels anger 0.8 at Bo, angry(Ann, Bo)\ntrigger \"cooling\" when angry(x, y), x feels anger at y <= 0.2\n  not angry(x, y)\n\
         test \"two half-lives\"\n  wait 14 turns\n  expect angry(Ann, Bo)\n  wait 1 turn\n  expect not angry(Ann, Bo)\n",
    );
}

#[test]
fn a_pinned_feeling_does_not_fade_until_it_is_let_go() {
    let mut world = crate::world("at start\n  Bo feels joy 0.1\n");
    world.pin("Ann feels fear = 0.8").unwrap();
    crate::play(&mut world, 20);
    world.unpin("Ann feels fear").unwrap();
    assert_eq!(world.fact("Ann feels fear"), Ok(Value::Number(0.8)));
    crate::play(&mut world, 7);
    assert_eq!(world.fact("Ann feels fear"), Ok(Value::Number(0.4)));
}
