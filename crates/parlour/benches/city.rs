//! `uruk` with 10,000 people at 60 steps a second. `docs/performance.md` describes each part.
//!
//! Name parts after `--` to run only those: `day`, `threads`, `far`, `growth` or `long`.

use std::time::Instant;

use parlour::tools::bench::decisions_and_paths;
use parlour::{Error, EventKind, Options, World, samples};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const CAST: usize = 10_000;
const RATE: usize = 60;
/// Steps in an hour of the 20-minute day, which starts at 6:00.
const HOUR: usize = 3000;
/// Cases that are compared take so many turns, so that the machine's drift falls on all.
const TURNS: usize = 20;
const SAVES: usize = 5;
const LONG_DAYS: usize = 10;

fn options(cast: usize) -> Options {
    Options::new().cast(cast).parameter("rate", RATE)
}

fn city(options: &Options) -> Result<World, Error> {
    World::load(&samples::bundle("uruk").unwrap_or_default(), options)
}

fn seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn play(world: &mut World, steps: usize) -> Result<f64, Error> {
    let (played, time) = seconds(|| (0..steps).try_for_each(|_| world.step().map(drop)));
    played.map(|()| time)
}

/// The seconds that each takes for some steps.
fn race<const N: usize>(mut worlds: [&mut World; N], steps: usize) -> Result<[f64; N], Error> {
    let mut times = [0.0; N];
    for _ in 0..TURNS {
        worlds
            .iter_mut()
            .zip(&mut times)
            .try_for_each(|(world, time)| play(world, steps / TURNS).map(|own| *time += own))?;
    }
    Ok(times)
}

fn quantile(times: &[f64], share: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    1e3 * sorted[((sorted.len() - 1) as f64 * share) as usize]
}

fn kilobytes_each(before: usize, cast: usize) -> f64 {
    (HEAP.current_usage() - before) as f64 / 1e3 / cast as f64
}

fn day() -> Result<(), Error> {
    let before = HEAP.current_usage();
    let mut world = city(&options(CAST))?;
    let (mut times, mut awake, [mut exchanges, mut talkers, mut news, mut discussers]) = (Vec::new(), 0.0, [0.0; 4]);
    for step in 0..24 * HOUR {
        let (events, time) = seconds(|| world.step());
        times.push(time);
        for event in events? {
            exchanges += f64::from(event.kind == EventKind::Exchange);
            talkers += f64::from(event.kind == EventKind::Exchange) * (1.0 + f64::from(event.target.is_some()));
            news += f64::from(event.kind == EventKind::Told);
            discussers += event.discussion.map_or(0, |own| own.start.len()) as f64;
        }
        if step % (10 * RATE) == 0 {
            awake += 10.0 * world.whereabouts()?.iter().filter(|own| !own.asleep).count() as f64;
        }
        if (step + 1) % HOUR == 0 {
            let hour = &times[step + 1 - HOUR..];
            let (middle, high, memory) = (quantile(hour, 0.5), quantile(hour, 0.99), kilobytes_each(before, CAST));
            println!(
                "  {:02}:00  median {middle:.2} ms, 99th percentile {high:.2} ms, {memory:.1} KB each",
                (6 + step / HOUR) % 24
            );
        }
    }
    let (played, spent) = ((24 * HOUR / RATE) as f64, times.iter().sum::<f64>());
    let (daytime, high, (decisions, paths)) =
        (quantile(&times[HOUR..15 * HOUR], 0.5), quantile(&times, 0.99), decisions_and_paths(&world));
    println!("{} considerations; {:.1} times real time (target 4)", world.counts().considerations, played / spent);
    println!(
        "a step: daytime median {daytime:.2} ms; 99th percentile {high:.2} ms, {:.2} times that (target 2); longest {:.0} ms",
        high / daytime,
        quantile(&times, 1.0)
    );
    let [decided, exchanged, told, walked] = [decisions as f64, exchanges, news, paths as f64].map(|own| own / played);
    println!(
        "in a second of play: {decided:.0} decisions, {exchanged:.0} exchanges, {told:.0} tellings, {walked:.0} paths"
    );
    println!(
        "each waking person decides every {:.1} s and has an exchange every {:.0} s; each joins {:.2} discussions a day",
        awake / decisions as f64,
        awake / talkers,
        discussers / CAST as f64
    );
    let (save, mut savings, mut loadings) = (world.save(), Vec::new(), Vec::new());
    for _ in 0..SAVES {
        savings.push(seconds(|| world.save()).1);
        let (restored, time) =
            seconds(|| World::restore(&samples::bundle("uruk").unwrap_or_default(), &options(CAST), &save));
        assert_eq!(restored?.0.hash(), world.hash());
        loadings.push(time);
    }
    let [saving, loading] = [savings, loadings].map(|times| quantile(&times, 0.5) / 1e3);
    println!(
        "a save of {:.0} MB: {saving:.2} s to write and {loading:.2} s to load (target 1)",
        save.len() as f64 / 1e6
    );
    Ok(())
}

fn threads() -> Result<(), Error> {
    let mut worlds = [city(&options(CAST))?, city(&options(CAST).threads(2))?];
    race(worlds.each_mut(), 2 * HOUR)?;
    let [one, two] = race(worlds.each_mut(), 2 * HOUR)?;
    assert_eq!(worlds[0].hash(), worlds[1].hash());
    println!("from 8:00 to 10:00, two threads give {:.2} times one (target 1.5)", one / two);
    Ok(())
}

fn far() -> Result<(), Error> {
    let mut near = city(&options(CAST))?;
    play(&mut near, 2 * HOUR)?;
    let (mut far, cast) = (near.fork(), near.characters());
    far.set_far(&cast.iter().skip(CAST / 10).map(|own| &*own.id).collect::<Vec<_>>(), true)?;
    let [all, tenth] = race([&mut near, &mut far], 2 * HOUR)?;
    println!("from 8:00 to 10:00, with nine in ten far off, it is {:.1} times as fast", all / tenth);
    Ok(())
}

fn growth() -> Result<(), Error> {
    let grown = |cast| {
        let before = HEAP.current_usage();
        let mut world = city(&options(cast))?;
        play(&mut world, HOUR).map(|_| (world, kilobytes_each(before, 1)))
    };
    let (mut small, mut large) = (grown(CAST)?, grown(10 * CAST)?);
    let [one, ten] = race([&mut small.0, &mut large.0], HOUR / 3)?;
    println!(
        "from 7:00, ten times the people take {:.1} times the time and {:.1} times the memory (target 13)",
        ten / one,
        large.1 / small.1
    );
    Ok(())
}

/// A smaller city at fewer steps a second forgets in the same way, and gets through more days.
/// It keeps as many recent events for each person as the large one does.
fn long() -> Result<(), Error> {
    let (before, cast) = (HEAP.current_usage(), 3000);
    let (mut world, mut sizes) = (city(&Options::new().cast(cast).parameter("recall", cast / 2))?, Vec::new());
    for _ in 0..LONG_DAYS {
        let mut most: f64 = 0.0;
        for _ in 0..24 {
            play(&mut world, 200)?;
            most = most.max(kilobytes_each(before, cast));
        }
        sizes.push(most);
    }
    println!("the most KB for each of {cast} people, day by day: {sizes:.1?} (target 20)");
    Ok(())
}

fn main() -> Result<(), Error> {
    type Part = fn() -> Result<(), Error>;
    let named: Vec<_> = std::env::args().skip(1).filter(|own| !own.starts_with('-')).collect();
    let parts: [(&str, Part); 5] =
        [("day", day), ("threads", threads), ("far", far), ("growth", growth), ("long", long)];
    parts.iter().filter(|own| named.is_empty() || named.iter().any(|name| name == own.0)).try_for_each(|own| own.1())
}
