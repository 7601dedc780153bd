//! The studies of `docs/learning.md`.

use parlour::{Bundle, EventKind, Layer, Options, World, samples};

use crate::{load, play};

const SEEDS: u64 = 20;
const MOVES: [&str; 4] = ["go to a friend", "leave a friend", "go up to an enemy", "keep away from an enemy"];

fn school(old: &str, new: &str) -> Bundle {
    let sample = samples::bundle("school").unwrap();
    sample
        .files()
        .fold(Bundle::new(), |all, (name, bytes)| all.with(name, String::from_utf8_lossy(bytes).replace(old, new)))
}

/// The share of pairs that differ and the achievement, as means over the seeds.
fn study(options: &Options) -> (f64, f64) {
    let school = samples::bundle("school").unwrap();
    let studies = (1..=SEEDS).map(|seed| load(&school, &options.clone().seed(seed)).individuality(40_000).unwrap());
    studies.fold((0.0, 0.0), |sum, own| (sum.0 + own.share / SEEDS as f64, sum.1 + own.achievement / SEEDS as f64))
}

#[test]
#[ignore = "slow tier"]
fn children_who_learn_grow_apart_and_do_better() {
    let conditions =
        [Options::new(), Options::new().without(Layer::Learning), Options::new().parameter("rewards", "random")];
    let [learning, control, random] = std::thread::scope(|scope| {
        conditions.each_ref().map(|own| scope.spawn(|| study(own))).map(|own| own.join().unwrap())
    });
    println!("pairs that differ, and achievement: learning {learning:.3?}, none {control:.3?}, random {random:.3?}");
    assert!(learning.0 >= 0.7 && control.0 <= 0.15);
    assert!(learning.0 > random.0 && learning.1 > control.1.max(random.1));
}

/// Of the moves made in some steps, the share that are toward a friend.
fn approaching(world: &mut World, steps: usize) -> f64 {
    let goals = play(world, steps).into_iter().filter(|own| own.kind == EventKind::Goal);
    let plans: Vec<_> = goals.filter_map(|own| own.lines.first()?.tags.first().cloned()).collect();
    let count = |names: &[&str]| plans.iter().filter(|own| names.contains(&own.as_str())).count() as f64;
    count(&MOVES[..1]) / count(&MOVES)
}

/// Whether a child's best way to pass the time differs between two contexts, among those tried ten times or more.
fn goes_by_context(world: &World, child: &str) -> bool {
    let mut markers = world.habits(child).unwrap().markers;
    markers.retain(|own| own.times >= 10 && ["hang about", "move", "be nasty"].contains(&own.option.as_str()));
    let beats = |one: &parlour::Marker| {
        let rivals: Vec<_> =
            markers.iter().filter(|own| own.context == one.context && own.option != one.option).collect();
        !rivals.is_empty() && rivals.iter().all(|own| own.value < one.value)
    };
    let favourites: Vec<_> = markers.iter().filter(|own| beats(own)).collect();
    favourites.iter().any(|own| own.option != favourites[0].option)
}

#[test]
#[ignore = "slow tier"]
fn children_learn_to_approach_a_friend_in_context_and_unlearn_it_when_it_stops_paying() {
    let snubbing = school("action join(x, y)\n", "action join(x, y)\n  x feels distress 1\n");
    let (mut before, mut after, mut by_context) = (0.0, 0.0, Vec::new());
    for seed in 1..=SEEDS {
        let mut world = load(&samples::bundle("school").unwrap(), &Options::new().seed(seed));
        play(&mut world, 10_000);
        before += approaching(&mut world, 5000) / SEEDS as f64;
        by_context.push(world.characters().iter().filter(|own| goes_by_context(&world, &own.id)).count());
        world.reload(&snubbing).unwrap();
        play(&mut world, 5000);
        after += approaching(&mut world, 5000) / SEEDS as f64;
    }
    println!("moves toward a friend: {before:.2}, then {after:.2}; children who go by context: {by_context:?}");
    // By chance it would be one move in four.
    assert!(before > 0.4 && after < before * 0.75 && by_context.iter().sum::<usize>() >= SEEDS as usize);
}
