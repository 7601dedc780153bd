//! What `docs/lives.md` claims of the sample `parish`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use parlour::{History, Life, Options, World, samples};

use crate::{load, play};

const COURTING: [&str; 5] = ["sweet_on", "courting", "engaged", "married", "spurned"];

fn parish(seed: u64) -> World {
    load(&samples::bundle("parish").unwrap(), &Options::new().seed(seed))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

/// How far the views of those who were born and grew up in the history are from their parents', over how far from everyone else's.
fn distance_from_parents(world: &World, lives: &[Life], first_year: i64) -> f64 {
    let views = world.opinions("worship").unwrap().views;
    let attitudes = BTreeMap::from_iter(views.iter().map(|view| (&view.name, view.attitude)));
    let (mut near, mut far) = (Vec::new(), Vec::new());
    for child in lives.iter().filter(|life| life.born >= first_year && life.age >= 18) {
        let Some(own) = attitudes.get(&child.id) else { continue };
        for (other, attitude) in attitudes.iter().filter(|(other, _)| ***other != child.id) {
            if child.parents.contains(other) { &mut near } else { &mut far }.push((own - attitude).abs());
        }
    }
    mean(near) / mean(far)
}

/// Each claim, with its range and what was seen.
fn figures(world: &World, history: &History) -> Vec<(&'static str, RangeInclusive<f64>, f64)> {
    let (lives, living) = (world.lineage(), history.years.iter().map(|year| year.living as f64));
    let rate = |count: usize| 1000.0 * count as f64 / living.clone().sum::<f64>();
    let deaths = Vec::from_iter(lives.iter().filter(|life| life.died.is_some()).map(|life| life.age as f64));
    let outlived = history.feuds.iter().filter(|feud| feud.outlived_founders).count();
    vec![
        ("fewest living", 150.0..=280.0, living.clone().fold(f64::MAX, f64::min)),
        ("most living", 150.0..=280.0, living.clone().fold(0.0, f64::max)),
        ("births", 18.0..=35.0, rate(history.births)),
        ("marriages", 6.0..=12.0, rate(history.marriages)),
        ("adults' age at death", 55.0..=72.0, mean(deaths.iter().copied().filter(|&age| age >= 18.0))),
        ("oldest at death", 80.0..=105.0, deaths.iter().copied().fold(0.0, f64::max)),
        ("percent of deaths under 18", 10.0..=40.0, 100.0 * mean(deaths.iter().map(|&age| f64::from(age < 18.0)))),
        ("distance from parents' views", 0.0..=0.9, distance_from_parents(world, &lives, history.first_year)),
        ("feuds that outlive their founders", 1.0..=100.0, outlived as f64),
    ]
}

fn assert_nobody_courts_who_should_not(world: &World) {
    for fact in COURTING {
        for bar in ["age(x) < 18", "age(y) < 18", "kin(x, y)"] {
            let window = if fact == "spurned" { " within 1 day" } else { "" };
            assert!(!world.holds(&format!("{fact}(x, y){window}, {bar}")).unwrap(), "{fact}, {bar}");
        }
    }
    let lives = world.lineage();
    for life in lives.iter().filter(|life| life.died.or(life.left).is_none()) {
        let rumours =
            world.beliefs(&life.id).unwrap().into_iter().filter(|belief| belief.value == parlour::Value::Flag(true));
        for (fact, people) in rumours
            .filter_map(|belief| belief.fact.split_once('(').map(|(fact, people)| (fact.to_owned(), people.to_owned())))
        {
            let is_child = |other: &&Life| other.age < 18 && people.contains(&format!("\"{}\"", other.id));
            assert!(!COURTING.contains(&&*fact) || !lives.iter().any(|other| is_child(&other)), "{fact}({people}");
        }
    }
    let parents = BTreeMap::from_iter(lives.iter().map(|life| (&life.id, &life.parents)));
    let blood = |id| {
        BTreeSet::from_iter(parents[id].iter().flat_map(|parent| parents[parent].iter().chain([parent])).chain([id]))
    };
    for life in &lives {
        assert!(life.spouses.iter().all(|spouse| blood(&life.id).is_disjoint(&blood(spouse))), "{life:?}");
    }
}

fn study(seeds: RangeInclusive<u64>) {
    let (mut leading, mut troubles, mut seen) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    for seed in seeds {
        let mut world = parish(seed);
        let history = world.play_history(50).unwrap();
        for (name, range, figure) in figures(&world, &history) {
            let (low, high, _) = seen.entry(name).or_insert((figure, figure, range));
            (*low, *high) = (figure.min(*low), figure.max(*high));
        }
        assert_nobody_courts_who_should_not(&world);
        assert!(
            leading.insert(BTreeSet::from_iter(history.families[..3].iter().map(|family| family.name.clone()))),
            "{seed}"
        );
        assert!(
            troubles.insert(BTreeSet::from_iter(history.feuds[..3].iter().map(|feud| feud.families.clone()))),
            "{seed}"
        );
    }
    for (name, (low, high, range)) in &seen {
        println!("{name}: {low:.2} to {high:.2}, and should be in {range:?}");
    }
    assert!(seen.values().all(|(low, high, range)| range.contains(low) && range.contains(high)));
}

#[test]
fn fifty_years_leave_a_plausible_town() {
    study(1..=1);
}

#[test]
#[ignore = "slow tier"]
fn fifty_years_leave_a_plausible_town_on_twenty_seeds_and_no_two_are_alike() {
    study(1..=20);
}

#[test]
fn in_no_year_do_children_or_kin_court_in_fact_or_in_gossip_though_the_customs_ask_nothing() {
    let source = "use gossip, generations\ngenerate 4 young_family\nknowledge\n  details drift 100%\n\
                  replace trigger \"love at first sight\" when age(x) >= 0, age(y) >= 0, not sweet_on(x, anyone), not married(x, anyone)\n  \
                  with a chance of 100% a year\n  sweet_on(x, y)\n  seen by everyone\n";
    let (mut world, mut marriages) = (load(&parlour::Bundle::new().with("w.parlour", source), &Options::new()), 0);
    for _ in 0..25 {
        marriages += world.play_history(1).unwrap().marriages;
        assert_nobody_courts_who_should_not(&world);
    }
    assert!(marriages > 0);
}

#[test]
fn a_history_goes_on_from_a_save_as_it_would_have() {
    let (files, mut world) = (samples::bundle("parish").unwrap(), parish(2));
    world.play_history(3).unwrap();
    let mut restored = World::restore(&files, &Options::new(), &world.save()).unwrap().0;
    assert_eq!(play(&mut world, 30), play(&mut restored, 30));
    assert_eq!(world.play_history(2).unwrap(), restored.play_history(2).unwrap());
    assert_eq!(world.full_digest(), restored.full_digest());
}

#[test]
fn a_child_comes_of_age_as_its_own_household_has_taught_it() {
    let source = "use generations\n  fertility = 0%\ncharacter Ann is kind\ncharacter Bo is spiteful\n\
                  character Cy\n  lives with Ann\ncharacter Di\n  lives with Bo\n\
                  at the end of history\n  age(Ann) = 50, age(Bo) = 50, age(Cy) = 19, age(Di) = 19, parent(Ann, Cy), parent(Bo, Di)\n";
    let (files, mut taught) = (parlour::Bundle::new().with("w.parlour", source), 0);
    for seed in 1..=10 {
        let mut world = load(&files, &Options::new().seed(seed));
        world.play_history(18).unwrap();
        assert!(world.holds("not spiteful(Cy), not kind(Di)").unwrap());
        taught += ["kind(Cy)", "spiteful(Di)"].into_iter().filter(|fact| world.holds(fact).unwrap()).count();
    }
    assert!(taught >= 12, "{taught} of 20");
}
