//! The games that are kept beside the one in hand.

use parlour::Error;
use serde_json::{Value, json};

use super::timeline::Timeline;

/// Each holds copies of the world.
const MOST_KEPT: usize = 8;
const LONGEST_NAME: usize = 60;

pub struct Fork {
    pub name: String,
    pub timeline: Timeline,
    /// The step at which it was set aside.
    pub parted: i64,
}

pub struct Forks {
    /// That of the game in hand.
    name: String,
    kept: Vec<Fork>,
}

fn refusal<T>(message: String) -> Result<T, Error> {
    Err(Error::Request(message))
}

impl Forks {
    pub fn new() -> Self {
        Self { name: "This game".to_owned(), kept: Vec::new() }
    }

    pub fn outline(&self) -> Value {
        let kept = self.kept.iter().map(|fork| json!({"name": fork.name, "parted": fork.parted}));
        json!({"name": self.name, "kept": Vec::from_iter(kept)})
    }

    fn is_taken(&self, name: &str) -> bool {
        self.name == name || self.kept.iter().any(|fork| fork.name == name)
    }

    pub fn named(&mut self, name: &str) -> Result<&mut Fork, Error> {
        let found = self.kept.iter_mut().find(|fork| fork.name == name);
        found.ok_or_else(|| Error::Request(format!("no game is kept as “{name:.60}”")))
    }

    /// It gives the name that it is kept under, which has a number if it was taken.
    pub fn keep(&mut self, name: &str, timeline: Timeline, parted: i64) -> Result<String, Error> {
        if self.kept.len() == MOST_KEPT {
            return refusal(format!("{MOST_KEPT} games are kept already, so drop one in the Compare tab first"));
        }
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} ({number})")));
        let name = names.find(|name| !self.is_taken(name)).unwrap_or_default();
        self.kept.push(Fork { name: name.clone(), timeline, parted });
        Ok(name)
    }

    /// Takes up a kept game, and keeps the one in hand. It gives that one's name.
    pub fn cross(&mut self, name: &str, here: &mut Timeline) -> Result<String, Error> {
        let left = self.name.clone();
        let fork = self.named(name)?;
        std::mem::swap(&mut fork.timeline, here);
        self.name = std::mem::replace(&mut fork.name, left.clone());
        Ok(left)
    }

    pub fn rename(&mut self, name: &str, new: &str) -> Result<(), Error> {
        if new.is_empty() || new.chars().count() > LONGEST_NAME {
            return refusal(format!("a game's name has from 1 to {LONGEST_NAME} characters"));
        } else if new != name && self.is_taken(new) {
            return refusal(format!("there is a game named “{new}” already"));
        }
        let own = if name == self.name { &mut self.name } else { &mut self.named(name)?.name };
        new.clone_into(own);
        Ok(())
    }

    pub fn drop(&mut self, name: &str) {
        self.kept.retain(|fork| fork.name != name);
    }
}
