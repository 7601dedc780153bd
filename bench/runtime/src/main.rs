//! Plays the compiled program that it is given, with a JSON request on each line of its input. An empty line saves the
//! game and opens it again. So all that a game needs is linked in, and nothing else.

use std::hint::black_box;

use parlour::{Bundle, Options, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // WebAssembly has no arguments, files or input. Unless that is hidden, the compiler drops all that follows.
    let path = black_box(std::env::args().nth(1)).ok_or("name a .parlourc file")?;
    let files = Bundle::new().with(&path, black_box(std::fs::read(&path))?);
    let mut world = World::load(&files, &Options::new())?;
    let mut lines = std::io::stdin().lines();
    while let Some(line) = black_box(lines.next()).transpose()? {
        if line.is_empty() {
            (world, _) = World::restore(&files, &Options::new(), &world.save())?;
        } else {
            println!("{}", black_box(world.request(&line)));
        }
    }
    Ok(())
}
