//! What the chronicle keeps of each event. Explanations are read from this, and never worked out afterwards.

use parlour_core::{CharacterId, Key, Stream};
use parlour_model::Number;
use parlour_rules::{Binding, Evidence};

use crate::decide::Move;

pub type Event = parlour_core::Event<Record>;

#[derive(Debug)]
pub struct Record {
    pub happening: Happening,
    pub scene: Option<usize>,
    pub binding: Binding,
    pub text: String,
    pub lines: Vec<SpokenLine>,
    pub labels: Vec<Key>,
    /// The facts that met the conditions of the trigger, or of the exchange and its outcome.
    pub evidence: Vec<Evidence>,
    /// The random choices of its wording, so that a retelling makes the same ones.
    pub(crate) choices: Stream,
}

#[derive(Debug)]
pub enum Happening {
    Backstory,
    Exchange(Box<Decision>),
    Trigger(usize),
    Expiry(Key),
    /// The host or a scenario changed some facts.
    Change,
}

#[derive(Clone, Debug)]
pub struct SpokenLine {
    pub id: String,
    pub speaker: Option<CharacterId>,
    pub listener: Option<CharacterId>,
    pub text: String,
    pub tags: Vec<String>,
}

/// A rule that counted.
#[derive(Clone, Debug)]
pub struct Reason {
    pub rule: usize,
    pub binding: Binding,
    /// More than 1 where many matches of one rule are kept as a single reason. The binding is then the first's.
    pub matches: u32,
    pub weight: Number,
    pub evidence: Vec<Evidence>,
}

/// Why an exchange was begun, and why it was answered as it was.
#[derive(Clone, Debug)]
pub struct Decision {
    pub made: Move,
    /// The actor chose it, and was not told to.
    pub chosen: bool,
    pub desire: Vec<Reason>,
    pub repeat_cost: Number,
    pub response: Vec<Reason>,
    pub accepted: bool,
    pub outcome: Option<usize>,
}
