//! `uruk` with 1,000 people, under a budget and skipped. `docs/performance.md` describes each part.

use std::time::Instant;

use parlour::{Command, Error, EventKind, Incident, Options, Stretch, Tile, World, samples};

const CAST: usize = 1000;
const SEEDS: u64 = 4;
/// A step is timed in so many equal games, and its least time is taken, which leaves out the machine's own pauses.
const REPEATS: usize = 3;
/// The rates are counted from the events of so many steps at a time, which are all still remembered.
const STRETCH: u32 = 200;

fn uruk(options: Options) -> Result<World, Error> {
    World::load(&samples::bundle("uruk").unwrap_or_default(), &options.cast(CAST))
}

fn steps_a_day(world: &World) -> u32 {
    world.time().map_or(0, |time| time.steps_a_day)
}

fn step_times(rate: u32, budget: u32) -> Result<(Vec<f64>, usize), Error> {
    let mut start = uruk(Options::new().parameter("rate", rate))?;
    start.set_budget(budget)?;
    let (mut times, mut most_waiting) = (vec![f64::MAX; steps_a_day(&start) as usize], 0);
    for _ in 0..REPEATS {
        let mut world = start.fork();
        for least in &mut times {
            let began = Instant::now();
            world.tick()?.count();
            *least = least.min(1e3 * began.elapsed().as_secs_f64());
            most_waiting = most_waiting.max(world.backlog());
        }
    }
    Ok((times, most_waiting))
}

pub fn budget() -> Result<(), Error> {
    for (rate, budget) in [(4, 0), (4, 2000), (12, 0), (12, 500), (60, 0), (60, 300)] {
        let (times, waiting) = step_times(rate, budget)?;
        let (hour, longest) = (times.len() / 24, times.iter().copied().fold(0.0, f64::max));
        let mut daytime = times[hour..15 * hour].to_vec();
        daytime.sort_by(f64::total_cmp);
        let median = daytime[daytime.len() / 2];
        let over = times.iter().filter(|&&time| time > 4.0 * median).count();
        println!(
            "{rate} steps a second, budget {budget}: daytime median {median:.2} ms; longest {longest:.2} ms, {:.1} times that \
             (target 4), at step {}; {over} of {} steps are over; at most {waiting} people wait",
            longest / median,
            times.iter().position(|&time| time == longest).unwrap_or(0),
            times.len()
        );
    }
    Ok(())
}

fn pass(world: &mut World, steps: u32, skips: bool) -> Result<(), Error> {
    if skips {
        return world.execute_quietly(Command::Skip(Stretch::steps(steps)));
    }
    (0..steps).try_for_each(|_| world.execute_quietly(Command::Step {}))
}

/// Over two days: exchanges, tellings, finished actions, changes of relation and their size, and who has heard of a quarrel.
fn rates(seed: u64, skips: bool) -> Result<[f64; 6], Error> {
    let mut world = uruk(Options::new().seed(seed).parameter("recall", 50_000))?;
    let (cast, mut counts) = (world.characters(), [0.0; 6]);
    let quarrels: Vec<_> = cast.chunks_exact(CAST / 25).map(|some| &some[5..10]).collect();
    for stretch in 0..2 * steps_a_day(&world) / STRETCH {
        for people in quarrels.iter().filter(|_| stretch == 3) {
            let witnesses = people[2..].iter().map(|person| &person.id);
            world.raise(Incident::new("quarrelled", &people[0].id).target(&people[1].id).seen_by(witnesses))?;
        }
        let first = world.next_event();
        pass(&mut world, STRETCH, skips)?;
        for event in world.events(first) {
            let is_planted = |fact: &str| {
                quarrels.iter().any(|people| {
                    fact.starts_with("quarrelled") && fact.contains(&people[0].id) && fact.contains(&people[1].id)
                })
            };
            let moved = event.changes.iter().filter(|change| change.name == "liking").map(|change| {
                match (change.before, change.after) {
                    (parlour::Value::Number(before), parlour::Value::Number(after)) => (after - before).abs(),
                    _ => 0.0,
                }
            });
            let kinds = [EventKind::Exchange, EventKind::Told, EventKind::Activity, EventKind::Relation];
            for (count, kind) in counts.iter_mut().zip(kinds) {
                *count += f64::from(event.kind == kind);
            }
            counts[4] += moved.sum::<f64>();
            counts[5] +=
                f64::from(event.kind == EventKind::Told && event.belief.is_some_and(|belief| is_planted(&belief.fact)));
        }
    }
    Ok(counts)
}

pub fn skip() -> Result<(), Error> {
    for rate in [4, 60] {
        let (start, mut times) = (uruk(Options::new().parameter("rate", rate))?, [0.0; 2]);
        let mut worlds = [start.fork(), start.fork()];
        for _ in 0..3 * 4 {
            for (skips, (world, time)) in [false, true].into_iter().zip(worlds.iter_mut().zip(&mut times)) {
                let began = Instant::now();
                pass(world, steps_a_day(&start) / 4, skips)?;
                *time += began.elapsed().as_secs_f64();
            }
        }
        let [stepped, skipped] = times;
        println!(
            "three days at {rate} steps a second: {stepped:.1} s stepped, {skipped:.2} s skipped, {:.1} times as fast (target 20)",
            stepped / skipped
        );
    }
    let mut totals = [[0.0; 6]; 2];
    for seed in 1..=SEEDS {
        for (skips, total) in [false, true].into_iter().zip(&mut totals) {
            for (sum, count) in total.iter_mut().zip(rates(seed, skips)?) {
                *sum += count / SEEDS as f64;
            }
        }
    }
    let names =
        ["exchanges", "tellings", "finished actions", "changes of relation", "liking moved", "a rumour's hearers"];
    for (name, (stepped, skipped)) in names.iter().zip(totals[0].iter().zip(totals[1])) {
        println!(
            "  {name}: {stepped:.0} stepped, {skipped:.0} skipped, {:.2} of it (target 0.75 to 1.25)",
            skipped / stepped
        );
    }
    Ok(())
}

pub fn build() -> Result<(), Error> {
    let (files, mut world) = (samples::bundle("uruk").unwrap_or_default(), uruk(Options::new())?);
    pass(&mut world, 600, false)?;
    let began = Instant::now();
    for x in 40..60 {
        world.build(&[(x, 15)], Tile::Wall)?;
    }
    let (walled, began) = (began.elapsed().as_secs_f64() / 20.0, Instant::now());
    world.reload(&files)?;
    println!(
        "a wall takes {:.0} µs, and a reload {:.0} times as long",
        1e6 * walled,
        began.elapsed().as_secs_f64() / walled
    );
    Ok(())
}
