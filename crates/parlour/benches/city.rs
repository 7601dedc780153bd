//! The cost of a step of `uruk` at equal density, with 300 people and with 3,000, over a whole day.

use std::time::{Duration, Instant};

use parlour::{Options, World, samples};

const SIZES: [usize; 2] = [300, 3000];
/// The two cities take turns of so many steps, so that the machine's drift falls on both.
const TURN: u32 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bundle = samples::bundle("uruk").ok_or("there is no such sample")?;
    let mut cities = SIZES
        .iter()
        .map(|&size| Ok((World::load(&bundle, &Options::new().cast(size))?, Duration::ZERO)))
        .collect::<Result<Vec<_>, parlour::Error>>()?;
    let day = cities[0].0.time().ok_or("the city has no clock")?.steps_a_day;
    for _ in 0..day / TURN {
        for (city, spent) in &mut cities {
            let start = Instant::now();
            (0..TURN).try_for_each(|_| city.step().map(drop))?;
            *spent += start.elapsed();
        }
    }
    println!("| people | a step, ms | per person, µs | events in the day |");
    for (size, (city, spent)) in SIZES.iter().zip(&cities) {
        let step = spent.as_secs_f64() / f64::from(day);
        println!("| {size} | {:.2} | {:.2} | {} |", step * 1e3, step * 1e6 / *size as f64, city.next_event() - 1);
    }
    println!("ten times the people cost {:.1} times as much", cities[1].1.as_secs_f64() / cities[0].1.as_secs_f64());
    Ok(())
}
