//! The smallest game: load a world, step it, and show what is said.

use parlour::{Error, Options, World, samples};

fn main() -> Result<(), Error> {
    let files = samples::bundle("tavern").unwrap_or_default();
    let mut world = World::load(&files, &Options::new().seed(7))?;
    for _ in 0..10 {
        for event in world.step()? {
            println!("{}", event.text);
            for line in &event.lines {
                let speaker = line.speaker.as_deref().and_then(|id| world.name_of(id));
                println!("    {}: {}", speaker.unwrap_or("(narrator)"), line.text);
            }
        }
    }
    let save = world.save();
    println!("Saved {} bytes at step {}.", save.len(), world.now());
    Ok(())
}
