//! The program's own words, which a world can translate or replace.

use std::fmt::Display;

use parlour::World;

pub trait Phrases {
    /// `name` is one of those in `built_in/interface.parlour`, and `handed` has the words that it names, in order.
    fn phrase(&self, name: &str, handed: &[&dyn Display]) -> String;
}

impl Phrases for World {
    fn phrase(&self, name: &str, handed: &[&dyn Display]) -> String {
        parlour::tools::phrase(self, name, handed)
    }
}

/// A phrase for a number of things. That for just one has `_one` after its name.
pub fn counted(world: &World, name: &str, count: usize) -> String {
    if count == 1 { world.phrase(&format!("{name}_one"), &[]) } else { world.phrase(name, &[&count]) }
}
