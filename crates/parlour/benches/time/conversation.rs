//! How long a typed line takes to be answered, in worlds small and large, beside a step of the same world.

use std::time::Instant;

use parlour::{Error, Options, World, samples};

const LINES: [&str; 16] = [
    "hello, who are you",
    "What have you heard?",
    "who told you that",
    "why?",
    "who are you maried to",
    "what do you think of {}",
    "where is {}",
    "has anyone been stealing things",
    "who did it",
    "what happened between you and {}",
    "is {} angry with you",
    "{} has been telling lies about you",
    "tell me or else",
    "what are you doing",
    "did you see who insulted {} yesterday",
    "is there a dragon in the cellar",
];
const LISTENERS: usize = 10;

fn microseconds(work: impl FnOnce() -> Result<(), Error>) -> Result<f64, Error> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e6)
}

fn measure(name: &str, options: &Options, steps: u32) -> Result<(), Error> {
    let files = samples::bundle(name).ok_or_else(|| Error::Request(format!("there is no {name}")))?;
    let mut world = World::load(&files, options)?;
    let step = microseconds(|| (0..steps).try_for_each(|_| world.step().map(drop)))? / f64::from(steps);
    let cast = Vec::from_iter(world.characters().into_iter().map(|own| own.id));
    let (mut times, mut first) = (Vec::new(), None);
    let is_awake = |id: &&String| world.remarks(&cast[0], id).is_ok_and(|offers| !offers.is_empty());
    let awake = Vec::from_iter(cast[1..].iter().filter(is_awake).take(LISTENERS + 1));
    for pair in awake[1..].iter().zip(&awake) {
        for line in LINES.map(|line| line.replace("{}", pair.1)) {
            let time = microseconds(|| world.say(awake[0], pair.0, &line).map(drop))?;
            // The first line of a game also reads the everyday AIML and the cast's names.
            times.extend(first.is_some().then_some(time));
            first = first.or(Some(time));
        }
    }
    times.sort_by(f64::total_cmp);
    let [median, most, slowest] = [0.5, 0.95, 1.0].map(|share| times[((times.len() - 1) as f64 * share) as usize]);
    let (people, first) = (cast.len(), first.unwrap_or_default());
    println!("{name}, {people} people, after {steps} steps: median {median:.0} µs ({:.2} steps),", median / step);
    println!("  95% within {most:.0} µs, the slowest {slowest:.0} µs, and the game's first {first:.0} µs");
    Ok(())
}

pub fn run() -> Result<(), Error> {
    measure("prom", &Options::new(), 40)?;
    measure("village", &Options::new(), 160)?;
    measure("village", &Options::new(), 20 * 480 + 160)?;
    measure("uruk", &Options::new().cast(10_000), 200)
}
