//! What the knowledge layer costs in `village`, for a step and for a belief, and what particulars add to that.

use parlour::{Bundle, Error, Layer, Options, World, samples};

use crate::HEAP;
use crate::timing::medians;

const DAY: u32 = 480;

fn lenient() -> Options {
    Options::new().skip_invalid(true)
}

pub fn run() -> Result<(), Error> {
    let village = samples::bundle("village").ok_or_else(|| Error::Request("there is no village".to_owned()))?;
    let mut played = World::load(&village, &Options::new())?;
    (0..10 * DAY).try_for_each(|_| played.step().map(drop))?;
    let (save, cast) = (played.save(), played.characters());
    let [with, without] = [Options::new(), Options::new().without(Layer::Knowledge)]
        .map(|options| World::restore(&village, &options, &save).map(|own| own.0));
    let (with, without) = (with?, without?);
    let [slow, fast] = medians([&with, &without], DAY, |world| world.step().map(drop))?;
    let each = (slow - fast) / cast.len() as f64;
    println!("a step takes {slow:.0} µs, {:.2} times that without knowledge: {each:.1} µs more a person", slow / fast);

    particulars(&village)
}

/// The village with its things, guise, group and memory of whereabouts, beside the village with none of those.
fn particulars(village: &Bundle) -> Result<(), Error> {
    let (mut with, mut without) = (Bundle::new(), Bundle::new());
    for (name, text) in village.files().filter(|(name, _)| name.ends_with(".parlour") && *name != "stories.parlour") {
        let text = String::from_utf8_lossy(text);
        with = with.with(name, &*text);
        if name != "theft.parlour" {
            let plain = text.lines().filter(|line| !line.contains("remember where") && !line.contains("{loot}"));
            without = without
                .with(name, plain.collect::<Vec<_>>().join("\n").replace(" of loot", "").replace(" over loot", ""));
        }
    }
    // The schemes that are about things go with them.
    let mut worlds = [World::load(&with, &lenient())?, World::load(&without, &lenient())?];
    for world in &mut worlds {
        (0..10 * DAY).try_for_each(|_| world.step().map(drop))?;
    }
    let [slow, fast] = medians([&worlds[0], &worlds[1]], 3 * DAY, |world| world.step().map(drop))?;
    println!("with particulars a step takes {:.2} times as long", slow / fast);
    let (large, small) = (belief_size(&worlds[0], &with)?, belief_size(&worlds[1], &without)?);
    println!("with particulars a belief takes {large:.0} bytes, {:.2} times as many", large / small);
    Ok(())
}

/// In bytes, with its share of people's stays. A fork copies all that is a person's own, so those who have no room for
/// beliefs show what the rest of that takes.
fn belief_size(played: &World, files: &Bundle) -> Result<f64, Error> {
    let mut forgetful = Bundle::new().with("zz.parlour", "knowledge\n  people remember 1 things\n");
    for (name, text) in files.files() {
        forgetful = forgetful.with(name, String::from_utf8_lossy(text).replace("people remember where", "# "));
    }
    let mut sizes = Vec::new();
    for files in [files, &forgetful] {
        let world = World::restore(files, &lenient(), &played.save())?.0;
        let beliefs: usize =
            world.characters().iter().filter_map(|own| world.beliefs(&own.id).ok()).map(|own| own.len()).sum();
        let (before, _fork) = (HEAP.current_usage(), world.fork());
        sizes.push(((HEAP.current_usage() - before) as f64, beliefs as f64));
    }
    Ok((sizes[0].0 - sizes[1].0) / (sizes[0].1 - sizes[1].1))
}
