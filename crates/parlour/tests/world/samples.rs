use std::collections::{BTreeMap, BTreeSet};

use parlour::{EventKind, Options, Value, samples, tools};

use crate::{load, play};

fn count_files(path: &std::path::Path) -> usize {
    std::fs::read_dir(path).map_or(1, |entries| entries.map(|entry| count_files(&entry.unwrap().path())).sum())
}

#[test]
fn every_sample_is_clean_tidy_and_passes_its_own_tests() {
    for name in samples::names() {
        let bundle = samples::bundle(name).unwrap();
        assert_eq!(crate::problems(&bundle), [], "{name}");
        let results = crate::run_tests(&bundle, &Options::new(), None);
        assert!(!results.is_empty() && results.iter().all(|result| result.failures.is_empty()), "{results:#?}");
        for (file, bytes) in bundle.files().filter(|(file, _)| file.ends_with(".parlour")) {
            assert_eq!(tools::format_among(file, bytes, &bundle).unwrap().as_bytes(), bytes, "{name}/{file}");
        }
        let folder = format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(count_files(folder.as_ref()), bundle.files().count(), "a file of {name} is not built in");
    }
}

#[test]
fn a_seed_gives_one_story_under_either_evaluator_and_another_seed_another() {
    for name in samples::names() {
        let story = |options: Options| {
            let mut world = load(&samples::bundle(name).unwrap(), &options);
            (play(&mut world, 80), world.hash())
        };
        assert_eq!(story(Options::new()), story(Options::new().outward(true)), "{name}");
        assert_ne!(story(Options::new()).1, story(Options::new().seed(2)).1, "{name}");
    }
}

#[test]
fn the_prom_is_as_large_as_promised() {
    let counts = tools::check(&samples::bundle("prom").unwrap(), &Options::new()).counts;
    assert!(counts.characters >= 12 && counts.exchanges >= 20 && counts.considerations >= 200, "{counts:?}");
    assert!(counts.scenes >= 100 && counts.triggers > 0 && counts.goals == 3, "{counts:?}");
}

fn assert_lively_prom(seed: u64) {
    let events = play(&mut load(&samples::bundle("prom").unwrap(), &Options::new().seed(seed)), 200);
    let exchanges: Vec<_> = events.iter().filter(|event| event.kind == EventKind::Exchange).collect();
    let mut times = BTreeMap::<_, usize>::new();
    exchanges.iter().for_each(|event| *times.entry(&event.name).or_default() += 1);
    assert!(times.len() >= 15 && times.values().all(|count| count * 5 <= exchanges.len()), "seed {seed}: {times:?}");
    let rejected = exchanges.iter().filter(|event| event.accepted == Some(false)).count();
    assert!(
        (15 * exchanges.len()..=60 * exchanges.len()).contains(&(100 * rejected)),
        "seed {seed}: {rejected} rejected"
    );
    assert!(exchanges.iter().map(|event| &event.outcome).collect::<BTreeSet<_>>().len() >= 60, "seed {seed}");
    let lines: Vec<_> = events.iter().flat_map(|event| &event.lines).filter(|line| line.speaker.is_some()).collect();
    assert!(2 * lines.iter().map(|line| &line.text).collect::<BTreeSet<_>>().len() >= lines.len(), "seed {seed}");
    let bonds = events
        .iter()
        .flat_map(|event| &event.changes)
        .filter(|c| c.fact.starts_with("friends(") || c.fact.starts_with("dating("));
    let ends: Vec<_> = bonds.map(|change| change.after).collect();
    assert!(ends.contains(&Value::Flag(true)) && ends.contains(&Value::Flag(false)), "seed {seed}");
    assert!(lines.iter().all(|line| !line.text.contains(['{', '}']) && !line.text.contains("  ")), "seed {seed}");
}

#[test]
fn the_prom_is_lively() {
    (1..=3).for_each(assert_lively_prom);
}

#[test]
#[ignore = "slow tier"]
fn the_prom_is_lively_on_many_seeds() {
    (1..=100).for_each(assert_lively_prom);
}
