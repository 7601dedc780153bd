//! What learning adds to a step. Habits that weigh nothing do all the work and leave the story alone, so they are
//! timed against temperaments that fit nobody.

use parlour::{Bundle, Error, Options, World, samples};

use crate::timing::medians;

fn edited(sample: &Bundle, learns: bool) -> Result<World, Error> {
    let edit = |line: &str| match line.strip_prefix("temperament ") {
        Some(_) if learns => format!("{line}\n  habits weigh 0\n"),
        Some(rest) => format!("temperament {} when never\n", rest.split(' ').next().unwrap_or(rest)),
        None if line.starts_with("  habits weigh") => String::new(),
        None => format!("{line}\n"),
    };
    let text = |bytes| String::from_utf8_lossy(bytes).lines().map(edit).collect::<String>();
    World::load(&sample.files().fold(Bundle::new(), |all, (name, bytes)| all.with(name, text(bytes))), &Options::new())
}

pub fn run() -> Result<(), Error> {
    for (name, steps) in [("school", 3000), ("prom", 500), ("uruk", 500)] {
        let sample = samples::bundle(name).ok_or_else(|| Error::Request(format!("there is no sample {name}")))?;
        let worlds = [edited(&sample, true)?, edited(&sample, false)?];
        let [with, without] = medians(worlds.each_ref(), steps, |world| world.step().map(drop))?;
        println!("{name}: a step takes {with:.1} µs, {:.2} times that without learning", with / without);
    }
    Ok(())
}
