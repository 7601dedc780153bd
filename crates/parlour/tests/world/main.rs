//! Small worlds through the front door: source text in, and what should come of it out.

mod accounts;
mod aiml;
mod bodies;
mod building;
mod casts;
mod chat;
mod city;
mod claims;
mod commands;
mod compiled;
mod conversation;
mod deaths;
mod decision;
mod digests;
mod edits;
mod emotion;
mod ensemble;
mod fading;
mod forgetting;
mod gatherings;
mod glances;
mod handles;
mod health;
mod host;
mod imitation;
mod institutions;
mod knowledge;
mod learning;
mod life;
mod lives;
mod maps;
mod mistakes;
mod mutations;
mod mysteries;
mod mystery;
mod networks;
mod obstacles;
mod opinion_studies;
mod opinions;
mod overruns;
mod pace;
mod packs;
mod parish;
mod particulars;
mod player_view;
mod prom_week;
mod promises;
mod releases;
mod replies;
mod roster;
mod samples;
mod saves;
mod schemes;
mod school;

mod retellings;
mod screens;
mod shape;
mod space;
mod stories;
mod sweeps;
mod tables;
mod telling;
mod tiled;
mod translations;
mod triggers;
mod truth;
mod uruk;
mod village;
mod voices;
mod wording;

use parlour::study::{Suite, TestResult};
use parlour::{Bundle, Event, Options, Problem, World, tools};

/// Declarations that most of the tests share. A test's own source starts on line 1 of its own file.
const BASE: &str = "trait kind, hothead\nstatus sad lasts 3 turns\ndirected status angry\nrelationship friends\n\
                    score trust from 0 to 100, usually 50\nlabel mean\n\
                    character Ann is kind\n  pronouns she\ncharacter Bo\n  pronouns he\ncharacter Cy\ncharacter Di\n";

fn bundle(source: &str) -> Bundle {
    Bundle::new().with("base.parlour", BASE).with("own.parlour", source)
}

fn load(bundle: &Bundle, options: &Options) -> World {
    World::load(bundle, options).unwrap_or_else(|error| panic!("{error}"))
}

fn world(source: &str) -> World {
    load(&bundle(source), &Options::new())
}

fn problems(bundle: &Bundle) -> Vec<Problem> {
    tools::check(bundle, &Options::new()).problems
}

fn play(world: &mut World, steps: usize) -> Vec<Event> {
    (0..steps).flat_map(|_| world.step().unwrap()).collect()
}

/// Steps until some conditions hold, and gives how many steps that took.
#[track_caller]
fn play_until(world: &mut World, conditions: &str, most: usize) -> usize {
    for steps in 0..=most {
        if world.holds(conditions).unwrap() {
            return steps;
        }
        world.step().unwrap();
    }
    panic!("`{conditions}` did not hold within {most} steps")
}

/// Asserts that something is refused in these words, and that the world is as it was.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    world: &mut World,
    words: &str,
    act: impl FnOnce(&mut World) -> Result<T, parlour::Error>,
) {
    let before = world.save();
    let refusal = act(world).unwrap_err().to_string();
    assert!(refusal.contains(words), "{refusal}");
    assert!(world.save() == before, "the refusal changed the world");
}

fn run_tests(bundle: &Bundle, options: &Options, runs: Option<u32>) -> Vec<TestResult> {
    let suite = Suite::new(bundle, options, "", runs).unwrap_or_else(|error| panic!("{error}"));
    suite.results((0..suite.runs()).map(|run| suite.run(run)).collect())
}

/// Runs the `test` blocks of some source, under both evaluators.
fn passes(source: &str) {
    for outward in [false, true] {
        let results = run_tests(&bundle(source), &Options::new().outward(outward), None);
        let failures: Vec<_> = results.iter().flat_map(|result| &result.failures).map(Problem::to_string).collect();
        assert!(!results.is_empty() && failures.is_empty(), "{failures:#?}");
    }
}

/// Asserts that one of the problems is at a line of a file and says something.
#[track_caller]
fn assert_problem(problems: &[Problem], place: &str, words: &str) {
    let all: Vec<_> = problems.iter().map(Problem::to_string).collect();
    assert!(
        all.iter().any(|text| text.starts_with(&format!("{place}: ")) && text.contains(words)),
        "{place} {words}: {all:#?}"
    );
}
