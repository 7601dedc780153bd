//! Picks a world's files out of a game's folder, for an engine that reads files in a way of its own.

use std::collections::BTreeSet;

use parlour::Bundle;

use crate::among::{ends_in, is_source};

/// Says which files to read, one at a time, since each may name more. The rest of the folder is never opened.
pub struct Gathering {
    listing: Vec<String>,
    wanted: Vec<String>,
    seen: BTreeSet<String>,
    files: Bundle,
}

/// The path of a file that another names, from the world's folder. It may lead out of that folder.
fn beside(file: &str, named: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in named.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Gathering {
    /// `listing` has every file under the world's folder, by its path from there with forward slashes.
    pub fn of(listing: &[String]) -> Self {
        let is_ours = listing.iter().any(|name| ends_in(name, "parlour"));
        let wanted: Vec<_> = listing.iter().filter(|name| is_source(name, is_ours)).cloned().collect();
        Self { listing: listing.to_vec(), seen: wanted.iter().cloned().collect(), wanted, files: Bundle::new() }
    }

    /// If it cannot be read, pass it over: loading reports that at the line which names it.
    pub fn next_wanted(&mut self) -> Option<String> {
        self.wanted.pop()
    }

    pub fn add(&mut self, name: String, contents: Vec<u8>) {
        for named in Bundle::files_named_in(&name, &contents) {
            // Failing a file beside it, the engine takes the one at that path from the world's folder.
            let from_the_top = Some(beside("", &named)).filter(|path| self.listing.contains(path));
            for path in from_the_top.into_iter().chain([beside(&name, &named)]) {
                if self.seen.insert(path.clone()) {
                    self.wanted.push(path);
                }
            }
        }
        self.files = std::mem::take(&mut self.files).with(name, contents);
    }

    pub fn finish(self) -> Bundle {
        self.files
    }
}

#[cfg(test)]
mod tests {
    use super::Gathering;

    #[test]
    fn only_the_world_and_what_it_names_are_read() {
        let listing = ["art.png", "cast/a.parlour", "cast/prices.csv", "items.json", "talk.aiml"].map(String::from);
        let (mut gathering, mut asked) = (Gathering::of(&listing), Vec::new());
        while let Some(name) = gathering.next_wanted() {
            let source = "table \"..\\..\\data\\people.csv\" of people\ntable \"./ties.csv\" of ties";
            asked.push(name.clone());
            gathering.add(name, source.into());
        }
        asked.sort();
        assert_eq!(asked, ["../data/people.csv", "cast/a.parlour", "cast/ties.csv", "talk.aiml"]);
    }

    #[test]
    fn a_table_may_be_named_from_the_worlds_own_folder() {
        let files = [("cast/a.parlour", "table \"people.csv\" of people"), ("people.csv", "Name\nAnn")];
        let mut gathering = Gathering::of(&files.map(|(name, _)| name.to_owned()));
        while let Some(wanted) = gathering.next_wanted() {
            if let Some((_, text)) = files.iter().find(|(name, _)| *name == wanted) {
                gathering.add(wanted, (*text).into());
            }
        }
        let world = parlour::World::load(&gathering.finish(), &parlour::Options::new()).unwrap();
        assert_eq!(world.characters()[0].id, "Ann");
    }
}
