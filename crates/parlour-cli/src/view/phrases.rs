//! The program's own words, which a world can translate or replace.

use parlour::World;

/// A phrase for a number of things. That for just one has `_one` after its name.
pub fn counted(world: &World, name: &str, count: usize) -> String {
    if count == 1 { world.phrase(&format!("{name}_one"), &[]) } else { world.phrase(name, &[&count]) }
}
