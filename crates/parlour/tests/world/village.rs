//! The studies of `docs/village.md`. The first two run on a few seeds in the quick tier too.

use std::collections::{BTreeMap, BTreeSet};

use parlour::{Belief, Event, EventKind, Incident, Layer, Learned, Options, World, samples};

use crate::{load, play};

const DAY: usize = 480;

fn village(options: Options) -> World {
    load(&samples::bundle("village").unwrap(), &options)
}

/// The work for each seed from 1, shared between two threads.
fn over_seeds<T: Send>(seeds: u64, work: impl Fn(Options) -> T + Sync) -> Vec<T> {
    let half = |first: u64| (first..=seeds).step_by(2).map(|seed| work(Options::new().seed(seed))).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        [1, 2].map(|first| scope.spawn(move || half(first))).into_iter().flat_map(|own| own.join().unwrap()).collect()
    })
}

/// The people through whom the constable hears of a theft, back to its witness, and whether he comes to believe it.
fn grapevine(options: Options, is_kept_away: bool) -> (Vec<String>, bool) {
    let mut world = village(options);
    play(&mut world, 20);
    let when = world.raise(Incident::new("stole", "Rupert").target("Zillah").seen_by(["Hannah"])).unwrap()[0].step;
    let is_of_it = |own: &Belief| own.fact.starts_with("stole(Rupert") && own.since == when;
    assert_eq!(world.beliefs("Hannah").unwrap().into_iter().find(is_of_it).unwrap().learned, Learned::Saw);
    world.set_offstage("Hannah", is_kept_away).unwrap();
    let mut sources = BTreeMap::new();
    let is_believed = (0..2 * DAY).flat_map(|_| world.step().unwrap()).any(|event| {
        let Some(belief) = event.belief.filter(is_of_it) else { return false };
        let is_constable = event.target.as_deref() == Some("Crake");
        sources.entry(event.target.unwrap()).or_insert(event.actor.unwrap());
        is_constable && belief.believed
    });
    assert!(!is_kept_away || sources.is_empty());
    let tellers = std::iter::successors(sources.get("Crake"), |own| sources.get(*own).filter(|_| *own != "Hannah"));
    (tellers.take(sources.len()).cloned().collect(), is_believed)
}

fn theft(seeds: u64) {
    let paths = over_seeds(seeds, |options| grapevine(options, false));
    println!("by way of whom the constable heard, and whether he believed it: {paths:?}");
    assert!(paths.iter().all(|own| own.0.last().is_some_and(|witness| witness == "Hannah")));
    assert!(2 * paths.iter().filter(|own| own.1).count() > paths.len());
    assert!(over_seeds(seeds, |options| grapevine(options, true)).iter().all(|own| own.0.is_empty()));
}

/// The most kinds of event on any one chain of causes that has both a telling and an emotion.
fn richest_chain(options: Options) -> u32 {
    let (bit, mut chains) = (|kind: EventKind| 1u32 << kind as u32, BTreeMap::<u64, BTreeSet<u32>>::new());
    for event in play(&mut village(options), 2000).into_iter().filter(|own| own.kind != EventKind::Story) {
        let before = event.causes.iter().filter_map(|cause| chains.get(cause)).flatten().copied().chain([0]);
        chains.insert(event.id, before.map(|kinds| kinds | bit(event.kind)).collect());
    }
    let needed = bit(EventKind::Told) | bit(EventKind::Emotion);
    chains.into_values().flatten().filter(|kinds| kinds & needed == needed).map(u32::count_ones).max().unwrap_or(0)
}

fn chains(seeds: u64) {
    let kinds = over_seeds(seeds, richest_chain);
    println!("kinds of event on one chain: {kinds:?}");
    assert!(kinds.iter().all(|&own| own >= 4));
}

#[test]
fn a_theft_reaches_the_constable_only_by_way_of_its_witness() {
    theft(2);
}

#[test]
fn causes_cross_the_layers() {
    chains(2);
}

#[test]
#[ignore = "slow tier"]
fn a_theft_reaches_the_constable_on_twenty_seeds() {
    theft(20);
}

#[test]
#[ignore = "slow tier"]
fn causes_cross_the_layers_on_twenty_seeds() {
    chains(20);
}

/// The name and the outcome of each scheme that ends in six days. On the way, nobody is stuck and no liar gets off.
fn ends_of_schemes(options: Options) -> Vec<(String, String)> {
    let (mut world, mut ends) = (village(options), Vec::new());
    for _ in 0..6 * DAY {
        let events = world.step().unwrap();
        for event in &events {
            ends.extend(event.name.clone().zip(event.outcome.clone()).filter(|_| event.kind == EventKind::Scheme));
            // Someone who is wrongly taken for a liar has not been exposed.
            if let Some(lie) = event.labels.iter().find(|label| label.starts_with("exposed(")) {
                let (finder, liar) = (event.actor.as_ref().unwrap(), event.target.as_ref().unwrap());
                assert!(world.holds(&format!("distrusts({finder}, {liar})")).unwrap(), "{lie:?}");
            }
        }
        let began = |plot: &parlour::Plot| world.events(plot.events[0]).next().unwrap().step;
        assert!(world.plots().iter().all(|plot| world.now() - began(plot) <= 3 * DAY as i64 + 1));
    }
    ends
}

#[test]
fn schemes_end_and_lies_have_consequences() {
    assert!(over_seeds(2, ends_of_schemes).iter().all(|ends| ends.len() >= 6));
    crate::schemes::assert_saves_change_nothing(&samples::bundle("village").unwrap(), 3, 3 * DAY, 97);
}

#[test]
#[ignore = "slow tier"]
fn each_secret_scheme_sometimes_succeeds_fails_and_is_found_out() {
    let mut counts = BTreeMap::<_, usize>::new();
    for end in over_seeds(40, ends_of_schemes).into_iter().flatten() {
        *counts.entry(end).or_default() += 1;
    }
    println!("{counts:?}");
    for scheme in ["wooing", "spoiling", "revenge", "clearing", "recovery", "blackmail", "packing"] {
        assert_eq!(counts.keys().filter(|(name, _)| name == scheme).count(), 3, "{scheme}");
    }
}

/// Of three days: the share of lines that are distinct, the commonest line's share, the commonest exchange's, and the stories.
fn variety(seed: u64) -> ([f64; 3], BTreeSet<String>) {
    let mut world = village(Options::new().seed(seed));
    let (names, events) =
        (BTreeSet::from_iter(world.characters().into_iter().map(|own| own.name)), play(&mut world, 3 * DAY));
    let (mut lines, mut exchanges, mut stories) =
        (BTreeMap::<_, f64>::new(), BTreeMap::<_, f64>::new(), BTreeSet::new());
    for event in &events {
        for line in event.lines.iter().filter(|line| line.speaker.is_some()) {
            let words = line.text.split(|letter: char| !letter.is_alphabetic());
            *lines.entry(Vec::from_iter(words.filter(|word| !names.contains(*word)))).or_default() += 1.0;
        }
        if event.kind == EventKind::Exchange {
            *exchanges.entry(&event.name).or_default() += 1.0;
        } else if event.kind == EventKind::Story || (event.kind == EventKind::Scheme && event.outcome.is_some()) {
            stories.insert(format!("{:?} {:?} {:?}", event.name, event.roles, event.outcome));
        }
    }
    let most = |counts: Vec<f64>| counts.iter().copied().fold(0.0, f64::max) / counts.iter().sum::<f64>();
    let distinct = lines.len() as f64 / lines.values().sum::<f64>();
    ([distinct, most(lines.into_values().collect()), most(exchanges.into_values().collect())], stories)
}

#[test]
#[ignore = "slow tier"]
fn it_seldom_repeats_itself_or_another_seed() {
    let runs: Vec<_> = (3001..=3020).map(variety).collect();
    let mut shares = Vec::new();
    for (at, (_, one)) in runs.iter().enumerate() {
        shares.extend(
            runs[..at]
                .iter()
                .map(|(_, other)| 2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()) as f64),
        );
    }
    let (figures, likeness) =
        (Vec::from_iter(runs.iter().map(|run| run.0)), shares.iter().sum::<f64>() / shares.len() as f64);
    println!("distinct lines, commonest line and commonest exchange: {figures:.3?}; likeness {likeness:.3}");
    assert!(figures.iter().all(|&[distinct, line, exchange]| distinct >= 0.6 && line <= 0.01 && exchange <= 0.3));
    assert!(likeness <= 0.1);
}

/// One measure for each layer, in the order of `Layer::all`.
fn measures(options: Options) -> [f64; 6] {
    let mut world = village(options);
    let (before, events) = (world.opinions("railway").unwrap().views, play(&mut world, 12 * DAY));
    let after = world.opinions("railway").unwrap().views;
    let moved = before.iter().zip(&after).map(|(then, now)| (now.attitude - then.attitude).abs());
    let named = |name: &str| events.iter().filter(|own| own.name.as_deref() == Some(name)).count() as f64;
    let talks = events.iter().filter(|own| own.kind == EventKind::Exchange && own.target.is_some());
    let pairs: BTreeSet<_> = talks.map(|own| (&own.actor, &own.target)).collect();
    let evenings = |event: &&Event| event.name.as_deref() == Some("evening") && event.step >= 6 * DAY as i64;
    let at_home =
        events.iter().filter(evenings).map(|own| f64::from(own.lines[0].tags[0] == "stay in")).collect::<Vec<_>>();
    let fined = events.iter().filter(|own| own.labels.iter().any(|label| label.starts_with("fined("))).count();
    let at_home = at_home.iter().sum::<f64>() / at_home.len().max(1) as f64;
    [
        named("strike"),
        named("let_it_go"),
        moved.sum::<f64>() / after.len() as f64,
        pairs.len() as f64,
        at_home,
        fined as f64 / (named("pilfer") + named("waylay")),
    ]
}

#[test]
#[ignore = "slow tier"]
fn each_layer_moves_its_measure_by_more_than_seeds_do() {
    let spread = |runs: &[[f64; 6]], at: usize| {
        let mean = runs.iter().map(|own| own[at]).sum::<f64>() / runs.len() as f64;
        (mean, (runs.iter().map(|own| (own[at] - mean).powi(2)).sum::<f64>() / (runs.len() - 1) as f64).sqrt())
    };
    let whole = over_seeds(10, measures);
    let moves = |(at, (layer, name))| {
        let (with, without) =
            (spread(&whole, at), spread(&over_seeds(10, |options| measures(options.without(layer))), at));
        println!("{name}: mean and deviation {with:.2?}, and without it {without:.2?}");
        (with.0 - without.0).abs() > with.1.max(without.1)
    };
    assert_eq!(Layer::all().enumerate().map(moves).collect::<Vec<_>>(), [true; 6]);
}

#[test]
#[ignore = "slow tier"]
fn after_a_hundred_days_there_are_friends_and_enemies_and_new_stories() {
    let ends = over_seeds(8, |options| {
        let mut world = village(options);
        let mut told = |days: usize| {
            let events = (0..days * DAY).flat_map(|_| world.step().unwrap());
            events
                .filter(|own| own.kind == EventKind::Story)
                .map(|own| (own.name.unwrap(), own.text))
                .collect::<BTreeSet<_>>()
        };
        let (early, late) = (told(90), told(10));
        let new: Vec<_> = late.difference(&early).collect();
        let cast: Vec<_> = world.characters().into_iter().map(|own| own.id).collect();
        let pairs =
            cast.iter().flat_map(|one| cast.iter().filter(move |other| *other != one).map(move |other| (one, other)));
        let likings: Vec<_> = pairs.map(|(one, other)| world.relation(one, other).unwrap().liking).collect();
        let share = |side: f64| likings.iter().filter(|&&own| own * side > 0.3).count() as f64 / likings.len() as f64;
        (share(1.0), share(-1.0), new.len(), new.iter().map(|own| &own.0).collect::<BTreeSet<_>>().len())
    });
    println!("friendly and hostile shares, and the last ten days' new stories and their kinds: {ends:.2?}");
    assert!(
        ends.iter()
            .all(|own| (0.05..0.6).contains(&own.0) && (0.05..0.6).contains(&own.1) && own.2 >= 10 && own.3 >= 4)
    );
}
