//! What Lyra's authors report of their agents, over many seeds.

use parlour::{Bundle, Options, World, samples};

use crate::{load, play};

fn spread(world: &World, topic: &str) -> f64 {
    let views = world.opinions(topic).unwrap().views;
    let mean = views.iter().map(|view| view.attitude).sum::<f64>() / views.len() as f64;
    (views.iter().map(|view| (view.attitude - mean).powi(2)).sum::<f64>() / views.len() as f64).sqrt()
}

/// Odd and seven others, whose biases are drawn from a range.
fn room(seed: u64, biases: &str, start: &str) -> World {
    let source = format!(
        "topic tax\ncharacter Odd\nnames few: A, B, C, D, E, F, G\ntemplate peer\n  named from few\n  bias from {biases}\n\
         generate 7 peer\nat start\n  {start}\n"
    );
    load(&Bundle::new().with("room.parlour", source), &Options::new().seed(seed))
}

fn talk(world: &mut World) {
    let cast = world.characters();
    world.discuss("tax", &cast.iter().map(|own| &*own.id).collect::<Vec<_>>(), 5).unwrap();
}

fn assert_small_rooms(seed: u64) {
    let mut sure = room(
        seed,
        "0.5 to 0.7",
        "bias(Odd) = -0.8, uncertainty of Odd on tax = 0.02, acceptance_threshold(Odd) = 0.95",
    );
    talk(&mut sure);
    assert!(sure.holds("attitude of Odd on tax = -0.8, opinion of Odd on tax = -0.8").unwrap(), "seed {seed}");

    let mut alike = room(seed, "0.2 to 0.5", "bias(Odd) = 0.55, uncertainty of Odd on tax = 0.85");
    let before = spread(&alike, "tax");
    talk(&mut alike);
    assert!(spread(&alike, "tax") < before, "seed {seed}");

    let mut meek = room(seed, "0.5 to 0.7", "bias(Odd) = -0.8, uncertainty of Odd on tax = 0.4");
    talk(&mut meek);
    assert!(meek.holds("attitude of Odd on tax = -0.8, opinion of Odd on tax > 0.4").unwrap(), "seed {seed}");
    play(&mut meek, 250);
    assert!(meek.holds("opinion of Odd on tax < -0.7").unwrap(), "seed {seed}");
}

fn assert_partisan_press_divides(seed: u64, steps: usize) {
    let widening = |press: &str| {
        let mut world = load(
            &samples::bundle("town-hall").unwrap(),
            &Options::new().seed(seed).cast(200).parameter("press", press),
        );
        let before = spread(&world, "bridge");
        play(&mut world, steps);
        spread(&world, "bridge") - before
    };
    let [partisan, random] = ["partisan", "random"].map(widening);
    assert!(partisan > 0.0 && partisan > random, "seed {seed}: {partisan} against {random}");
}

#[test]
fn the_sure_stand_firm_the_like_minded_converge_and_compliers_go_back() {
    (1..=5).for_each(assert_small_rooms);
}

#[test]
fn a_partisan_press_divides_the_town() {
    assert_partisan_press_divides(1, 400);
}

#[test]
#[ignore = "slow tier"]
fn the_studies_hold_on_many_seeds() {
    (1..=200).for_each(assert_small_rooms);
    (1..=10).for_each(|seed| assert_partisan_press_divides(seed, 2000));
}
