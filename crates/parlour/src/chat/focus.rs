//! What a conversation has in mind from one line to the next.

use parlour_core::Conversation;
use serde::{Deserialize, Serialize};

use crate::Remark;

/// The predicate of the conversation that holds it, so that it is saved with the rest. Names in it are ids.
const PREDICATE: &str = "xfocus";
const MOST_PEOPLE: usize = 6;
const MOST_ASKED: usize = 12;
const MOST_TOLD: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Focus {
    /// The last question, which "and Pip?" asks again.
    pub last: Option<Remark>,
    /// What the last answer said, which "why?" and "who told you?" are about.
    pub claim: Option<Remark>,
    /// The last misdeed that was spoken of, which "who did it?" is about.
    pub misdeed: Option<Remark>,
    /// Those who have been spoken of, the latest first, and how many of them were in the last move.
    pub people: Vec<String>,
    pub fresh: usize,
    pub thing: Option<String>,
    /// The last question, if it was refused.
    pub refused: Option<Remark>,
    /// The last thing that was said was not understood.
    pub is_adrift: bool,
    /// The moves that the character has asked about, or the sentence in which a name was in doubt.
    pub options: Vec<Remark>,
    pub unfinished: Option<String>,
    /// How much closer a threat or a promise has made the speaker count, in thousandths, and until which step.
    pub leeway: (i64, i64),
    pub promise: Option<Promise>,
    /// The events that have been told as news.
    pub told: Vec<u64>,
    /// The latest questions, which a menu does not offer again.
    pub asked: Vec<Remark>,
    /// What the speaker has said that they are called.
    pub name: Option<String>,
}

/// The speaker has said that they will play an exchange with someone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Promise {
    pub exchange: String,
    pub whom: String,
    pub event: u64,
    pub due: i64,
}

impl Focus {
    pub fn of(conversation: &Conversation) -> Self {
        conversation.predicate(PREDICATE).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    pub fn keep_in(mut self, conversation: &mut Conversation) {
        self.asked.drain(..self.asked.len().saturating_sub(MOST_ASKED));
        self.told.drain(..self.told.len().saturating_sub(MOST_TOLD));
        conversation.predicates.insert(PREDICATE.to_owned(), serde_json::to_string(&self).unwrap_or_default());
    }

    /// Brings some people to the front, in that order.
    pub fn mention(&mut self, people: impl IntoIterator<Item = String>) {
        let mut all: Vec<String> = Vec::new();
        for person in people {
            if !all.contains(&person) {
                all.push(person);
            }
        }
        if !all.is_empty() {
            self.fresh = all.len();
            self.people.retain(|earlier| !all.contains(earlier));
            self.people.splice(0..0, all);
            self.people.truncate(MOST_PEOPLE);
        }
    }
}
