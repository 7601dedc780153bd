//! What is kept from one line of a conversation to the next.

use std::collections::{BTreeMap, VecDeque};

const HISTORY: usize = 8;
const MOST_PREDICATES: usize = 1000;

/// Its histories have the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversation {
    /// By name, in lower case.
    pub predicates: BTreeMap<String, String>,
    pub requests: VecDeque<String>,
    pub responses: VecDeque<String>,
    /// Sentences, one by one.
    pub inputs: VecDeque<String>,
    /// Categories from `<learn>`, as AIML.
    pub learned: Vec<String>,
    /// How many lines it has had, which seeds the next.
    pub turns: u64,
}

impl Conversation {
    /// Puts something at the front of one of the histories.
    pub fn remember(history: &mut VecDeque<String>, text: &str) {
        history.truncate(HISTORY - 1);
        history.push_front(text.to_owned());
    }

    /// Begins the reply to a line.
    pub fn hear(&mut self, line: &str) {
        Self::remember(&mut self.requests, line);
        self.turns = self.turns.wrapping_add(1);
    }

    pub fn predicate(&self, name: &str) -> Option<&str> {
        self.predicates.get(&name.to_lowercase()).map(String::as_str)
    }

    /// An empty value unsets it.
    pub fn set_predicate(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase();
        if value.is_empty() {
            self.predicates.remove(&name);
        } else if self.predicates.len() < MOST_PREDICATES || self.predicates.contains_key(&name) {
            self.predicates.insert(name, value.to_owned());
        }
    }

    /// The last thing that was said to the bot.
    pub fn last_request(&self) -> Option<&str> {
        self.requests.front().map(String::as_str)
    }
}
