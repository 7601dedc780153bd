//! What the knowledge layer costs in `village`, for a step and for a person.

mod timing;

use parlour::{Error, Layer, Options, World, samples};
use peak_alloc::PeakAlloc;

use self::timing::medians;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const DAY: u32 = 480;

fn main() -> Result<(), Error> {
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

    // A fork copies all that is a person's own. Those who have no room for beliefs show what the rest of that takes.
    let forgetful = village.with("zz.parlour", "knowledge\n  people remember 1 things\n");
    let [full, empty] = [with, World::restore(&forgetful, &Options::new(), &save)?.0].map(|world| {
        let (before, fork) = (HEAP.current_usage(), world.fork());
        let size = HEAP.current_usage() - before;
        drop(fork);
        size as f64 / 1000.0 / cast.len() as f64
    });
    let beliefs: usize = cast.iter().filter_map(|own| played.beliefs(&own.id).ok()).map(|own| own.len()).sum();
    println!("{} beliefs take {:.1} KB a person", beliefs / cast.len(), full - empty);
    Ok(())
}
