//! Three-round discussions, from four people to a thousand: the rounds alone, and as events of a world.

use std::hint::black_box;
use std::time::Instant;

use parlour::{Bundle, Error, Options, World};
use parlour_core::Stream;
use parlour_mind::discussion::{Floor, Speaker};
use parlour_mind::views::View;
use parlour_model::Tuning;

const ROUNDS: u32 = 3;
/// Discussions of four a second: Lyra's own Python, as its timing was given to us, and a thousand times that.
const BASELINE: f64 = 90.0;
const TARGET: f64 = 90_000.0;
const SOURCE: &str = "topic tax\nsource Star rated -0.5\nitem Cut on tax from Star\n\
                      template voter\n  bias from -1 to 1\ngenerate 4 voter\n";

/// Microseconds for each of many different discussions, none of them narrated.
fn rounds_alone(size: usize, tuning: &Tuning) -> f64 {
    let draw = |at: usize, what: &str| Stream::new(at as u64, what).below(1001) as f64 / 1000.0;
    let speaker = |at| Speaker {
        view: View {
            attitude: 2.0 * draw(at, "attitude") - 1.0,
            opinion: 2.0 * draw(at, "opinion") - 1.0,
            uncertainty: draw(at, "uncertainty"),
        },
        compliance_threshold: 0.6,
        acceptance_threshold: 0.0,
        knowledge: (10.0 * draw(at, "knowledge")).floor(),
        favourite: Some((at + 1) % size),
    };
    let (mut people, start): (Vec<_>, _) = ((0..400_000).map(speaker).collect(), Instant::now());
    for meeting in people.chunks_exact_mut(size) {
        let mut floor = Floor::default();
        (0..ROUNDS).for_each(|_| floor.round(meeting, tuning, |me, other| (me + other) as f64 % 3.0 / 4.0));
        black_box(&floor);
    }
    start.elapsed().as_secs_f64() * 1e6 / (people.len() / size) as f64
}

pub fn run() -> Result<(), Error> {
    println!("| people | published, µs | default, µs | per person, against four | in a world, µs |");
    let mut smallest = None;
    for size in [4, 10, 100, 1000] {
        let [published, default] = [Tuning::PUBLISHED, Tuning::DEFAULT].map(|tuning| rounds_alone(size, &tuning));
        let world = World::load(&Bundle::new().with("w.parlour", SOURCE), &Options::new().cast(size))?;
        let cast = world.characters();
        let cast: Vec<_> = cast.iter().map(|own| &*own.id).collect();
        let [whole] = crate::timing::medians([&world], 1, |world| world.discuss("Cut", &cast, ROUNDS).map(drop))?;
        let growth = default / size as f64 / (*smallest.get_or_insert(default) / 4.0);
        println!("| {size} | {published:.1} | {default:.1} | {growth:.2} | {whole:.0} |");
    }
    let rate = 1e6 / smallest.unwrap_or(f64::INFINITY);
    println!(
        "{rate:.0} discussions of four a second, {:.0} times the baseline; the target is {TARGET}",
        rate / BASELINE
    );
    crate::timing::require(rate >= TARGET)
}
