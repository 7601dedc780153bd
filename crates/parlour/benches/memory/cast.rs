//! What it costs for people to come and go, and what a large cast of turns takes. `docs/performance.md` describes it.

use std::time::Instant;

use parlour::tools::bench::is_dense;
use parlour::{Command, Error, Newcomer, Options, World, samples};

use crate::HEAP;

const SMALL: usize = 300;
const LARGE: usize = 10_000;
/// Each round replaces one person in each world in turn, so that the machine's drift falls on all.
const ROUNDS: usize = 200;
const SETTLING_STEPS: usize = 400;

/// A world in which the longest resident makes way for each newcomer.
struct Inn {
    world: World,
    template: &'static str,
    guests: std::collections::VecDeque<String>,
    arrivals: usize,
}

fn load(sample: &str, cast: usize) -> Result<World, Error> {
    World::load(&samples::bundle(sample).unwrap_or_default(), &Options::new().cast(cast))
}

fn microseconds(world: &mut World, command: Command) -> Result<f64, Error> {
    let start = Instant::now();
    world.execute(command)?;
    Ok(1e6 * start.elapsed().as_secs_f64())
}

impl Inn {
    fn open(sample: &str, template: &'static str, cast: usize) -> Result<Self, Error> {
        let mut world = load(sample, cast)?;
        for _ in 0..SETTLING_STEPS {
            world.step()?;
        }
        // The written characters stay, since rules name them.
        let guests = world.characters().into_iter().skip(SMALL / 10).map(|character| character.id).collect();
        Ok(Self { world, template, guests, arrivals: 0 })
    }

    /// The times of an arrival and of a departure.
    fn replace_one(&mut self) -> Result<[f64; 2], Error> {
        self.arrivals += 1;
        let id = format!("Guest {}", self.arrivals);
        let adding = microseconds(&mut self.world, Command::Add(Newcomer::new(&id).template(self.template)))?;
        self.guests.push_back(id);
        let character = self.guests.pop_front().unwrap_or_default();
        Ok([adding, microseconds(&mut self.world, Command::Remove { character })?])
    }

    fn turn_over(&mut self, people: usize) -> Result<(), Error> {
        for _ in 0..people {
            self.replace_one()?;
            self.world.step()?;
        }
        Ok(())
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn megabytes_since(before: usize) -> f64 {
    (HEAP.current_usage() - before) as f64 / 1e6
}

fn coming_and_going(sample: &str, template: &'static str) -> Result<(), Error> {
    let before = HEAP.current_usage();
    let mut worn = Inn::open(sample, template, SMALL)?;
    worn.turn_over(LARGE / 2)?;
    let halfway = megabytes_since(before);
    worn.turn_over(LARGE / 2)?;
    println!(
        "{sample}: {halfway:.1} MB once {} have come and gone, and {:.1} MB once {LARGE} have",
        LARGE / 2,
        megabytes_since(before)
    );
    let mut inns = [Inn::open(sample, template, SMALL)?, Inn::open(sample, template, LARGE)?, worn];
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (inn, times) in inns.iter_mut().zip(&mut times) {
            times.push(inn.replace_one()?);
        }
    }
    for (at, doing) in ["adding", "removing"].into_iter().enumerate() {
        let [small, large, worn] = times.each_ref().map(|times| median(times.iter().map(|pair| pair[at]).collect()));
        println!(
            "  {doing}: {small:.0} µs among {SMALL}, {:.2} times that among {LARGE}, {:.2} times after {LARGE} have gone (targets 200 and 2)",
            large / small,
            worn / small
        );
    }
    Ok(())
}

pub fn run() -> Result<(), Error> {
    coming_and_going("uruk", "fieldhand")?;
    coming_and_going("market", "householder")?;
    for cast in [100, 300, 600, 1024, 1025, 2048, 2049] {
        let before = HEAP.current_usage();
        let mut world = load("market", cast)?;
        let memory = megabytes_since(before);
        let mut outward =
            World::load(&samples::bundle("market").unwrap_or_default(), &Options::new().cast(cast).outward(true))?;
        let (mut chosen_time, mut outward_time) = (0.0, 0.0);
        for _ in 0..ROUNDS {
            chosen_time += microseconds(&mut world, Command::Step {})?;
            outward_time += microseconds(&mut outward, Command::Step {})?;
        }
        let evaluator = if is_dense(&world) { "dense" } else { "outward" };
        println!(
            "market with {cast}, {evaluator}: {memory:.1} MB, and {:.0} µs a step, which is {:.1} times as fast as outward",
            chosen_time / ROUNDS as f64,
            outward_time / chosen_time
        );
    }
    Ok(())
}
