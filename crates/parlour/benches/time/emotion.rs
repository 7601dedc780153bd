//! What the emotion layer costs: for an event with ten witnesses, and for people who are at rest.

use parlour::{Bundle, Error, Incident, Layer, Options, World};

use crate::timing::medians;

const SOURCE: &str = "
trait pious
label struck
  bad for y 0.5
  blameworthy 0.4
  blameworthy 0.3 to z when pious(z)
template person
  is pious 50%
  extraversion from -1 to 0.9
  neuroticism from -1 to 0.9
group street of 12
  takes person
  ties liking(member, member) from -0.9 to 0.9
generate 12 person
consider \"anger\" when x feels anger at y > 0.3
  x wants liking(y, x) down: +5
";

fn load(options: Options) -> Result<World, Error> {
    World::load(&Bundle::new().with("w.parlour", SOURCE), &options)
}

fn strike(world: &mut World, cast: &[String]) -> Result<usize, Error> {
    Ok(world.raise(Incident::new("struck", &cast[0]).target(&cast[1]).seen_by(&cast[2..12]))?.len())
}

pub fn run() -> Result<(), Error> {
    let worlds = [load(Options::new())?, load(Options::new().without(Layer::Emotion))?];
    let cast: Vec<_> = worlds[0].characters().into_iter().map(|own| own.id).collect();
    let [with, without] = medians(worlds.each_ref(), 1, |world| strike(world, &cast).map(drop))?;
    let events = strike(&mut worlds[0].fork(), &cast)?;
    println!("an event with 10 witnesses: {with:.0} µs for {events} events, against {without:.0} µs without emotion");

    let mut cities = [load(Options::new().cast(12_000))?, load(Options::new().cast(12_000).without(Layer::Emotion))?];
    let cast: Vec<_> = cities[0].characters().into_iter().map(|own| own.id).collect();
    for city in &mut cities {
        cast.chunks(12).try_for_each(|street| strike(city, street).map(drop))?;
        (0..50).try_for_each(|_| city.wait().map(drop))?;
    }
    let [with, without] = medians(cities.each_ref(), 2000, |city| city.wait().map(drop))?;
    println!(
        "a quiet step of 12,000 whose feelings are fading: {with:.2} µs, {:.2} times that without emotion",
        with / without
    );
    Ok(())
}
