//! The memory and the saves of `uruk` as a city, and what it saves to have people far off. `bench/cities.py` times its steps.

use std::time::Instant;

use parlour::{Error, Options, World, samples};

use crate::HEAP;

const CAST: usize = 10_000;
/// Steps in an hour of the 20-minute day, at 60 steps a second. The day starts at 6:00.
const HOUR: usize = 3000;
/// Cases that are compared take so many turns, so that the machine's drift falls on all.
const TURNS: usize = 20;
const SAVES: usize = 5;
const DAYS: usize = 30;

fn options() -> Options {
    Options::new().cast(CAST).parameter("rate", 60)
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

pub fn saves() -> Result<(), Error> {
    let mut world = city(&options())?;
    play(&mut world, 12 * HOUR)?;
    let (save, mut savings, mut loadings) = (world.save(), Vec::new(), Vec::new());
    for _ in 0..SAVES {
        savings.push(seconds(|| world.save()).1);
        let (restored, time) =
            seconds(|| World::restore(&samples::bundle("uruk").unwrap_or_default(), &options(), &save));
        assert_eq!(restored?.0.hash(), world.hash());
        loadings.push(time);
    }
    let [saving, loading] =
        [savings, loadings].map(|mut times| *times.select_nth_unstable_by(SAVES / 2, f64::total_cmp).1);
    println!(
        "at 18:00, a save of {:.0} MB: {saving:.2} s to write and {loading:.2} s to load (target 1)",
        save.len() as f64 / 1e6
    );
    Ok(())
}

pub fn far() -> Result<(), Error> {
    let mut near = city(&options())?;
    play(&mut near, 2 * HOUR)?;
    let (mut far, cast, [mut all, mut tenth]) = (near.fork(), near.characters(), [0.0; 2]);
    far.set_far(&cast.iter().skip(CAST / 10).map(|person| &*person.id).collect::<Vec<_>>(), true)?;
    for _ in 0..TURNS {
        all += play(&mut near, 2 * HOUR / TURNS)?;
        tenth += play(&mut far, 2 * HOUR / TURNS)?;
    }
    println!("from 8:00 to 10:00, with nine in ten far off, it is {:.1} times as fast", all / tenth);
    Ok(())
}

/// A smaller city at fewer steps a second forgets in the same way, and gets through more days.
/// It keeps as many recent events for each person as the large one does.
pub fn memory() -> Result<(), Error> {
    let (before, cast) = (HEAP.current_usage(), 3000);
    let (mut world, mut sizes) = (city(&Options::new().cast(cast).parameter("recall", cast / 2))?, Vec::new());
    for _ in 0..DAYS {
        let mut most: f64 = 0.0;
        for _ in 0..24 {
            play(&mut world, 200)?;
            most = most.max((HEAP.current_usage() - before) as f64 / 1e3 / cast as f64);
        }
        sizes.push(most);
    }
    println!("the most KB for each of {cast} people, day by day: {sizes:.1?} (target 12)");
    Ok(())
}
