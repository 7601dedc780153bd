//! The answers to "why" and "why not".

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::event::plain_number;
use crate::{Event, Source, Value};

/// A fact that something relied on, and how it came to be so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ground {
    /// As the language writes it.
    pub fact: String,
    /// Its value then.
    pub value: Value,
    /// The event that made it so.
    pub event: Option<u64>,
    /// The line that says so, if it was so from the start.
    pub source: Option<Source>,
    /// It is a need, and has risen to this value since it was set.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rises: bool,
}

/// A rule that counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reason {
    /// The rule's stable id.
    pub id: String,
    /// Its name or, if it has none, its conditions.
    pub rule: String,
    /// The theory that it belongs to.
    pub theory: Option<String>,
    /// What it added.
    #[serde(serialize_with = "plain_number")]
    pub weight: f64,
    /// Who filled each of its roles.
    pub bindings: BTreeMap<String, String>,
    /// More than 1 where a rule matched so often that the rest of its matches are added to this one.
    pub matches: u32,
    /// Where it is written.
    pub source: Option<Source>,
    /// The facts that met its conditions.
    pub facts: Vec<Ground>,
}

/// The reasons for and against something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Weighing {
    /// The sum of the reasons' weights.
    #[serde(serialize_with = "plain_number")]
    pub total: f64,
    /// The weightiest first.
    pub reasons: Vec<Reason>,
}

/// An event and its causes, read from the record that was made when it happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Because {
    /// The event.
    #[serde(flatten)]
    pub event: Event,
    /// Where its outcome, trigger or backstory is written.
    pub source: Option<Source>,
    /// The actor chose the exchange, and was not made to play it.
    pub chosen: bool,
    /// Why the actor wanted the exchange.
    pub desire: Option<Weighing>,
    /// What was taken off that desire, for having done the same lately.
    #[serde(serialize_with = "plain_number")]
    pub repeat_cost: f64,
    /// Why it was accepted or rejected.
    pub response: Option<Weighing>,
    /// Of an emotion: the appraisals behind it, each weighing how good or how bad it was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub appraisals: Vec<Reason>,
    /// Of an emotion: the display rules that held. One that hides weighs below zero.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub displays: Vec<Reason>,
    /// The facts that met the conditions of the trigger, or of the exchange and its outcome. Of an emotion, the
    /// likings and the personality that bore on it.
    pub facts: Vec<Ground>,
    /// Its lines, reasons and causes are forgotten, and only what happened is remembered.
    pub faded: bool,
    /// The ids of those of its causes that are forgotten altogether.
    pub forgotten: Vec<u64>,
    /// Its causes. They are left out past the depth asked for, and for an event that the tree has shown already.
    pub because: Vec<Because>,
}

/// A fact, and the events that gave it its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FactStory {
    /// As the language writes it.
    pub fact: String,
    /// It is a label, so the events are the times that it happened.
    pub label: bool,
    /// Its value now. A label is true if it has ever happened.
    pub value: Value,
    /// Its value at first.
    pub began_as: Value,
    /// The line that gave it that value, unless that is just its usual one.
    pub source: Option<Source>,
    /// Older changes may be forgotten, and are then missing from `because`.
    pub partly_forgotten: bool,
    /// The events that changed it, the latest last.
    pub because: Vec<Because>,
}

/// What stands between a character and an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// A precondition fails.
    Impossible,
    /// No outcome fits the answer that it would get.
    NoOutcome,
    /// The reasons against it weigh as much as those for it, or more.
    Unwanted,
    /// The character wants something else more.
    Outweighed,
    /// One of the two is off stage or out of reach, or the host has vetoed it for this turn.
    Barred,
    /// It is what the character will do on their turn, unless things change.
    Wanted,
}

/// Why a character does not do an exchange now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WhyNot {
    /// The short answer.
    pub verdict: Verdict,
    /// The answer in a sentence.
    pub text: String,
    /// Where the failed precondition, or else the exchange, is written.
    pub source: Option<Source>,
    /// The facts that made the precondition fail.
    pub facts: Vec<Ground>,
    /// The actor's reasons.
    pub desire: Option<Weighing>,
    /// What is taken off the desire, for having done the same lately.
    #[serde(serialize_with = "plain_number")]
    pub repeat_cost: f64,
    /// How it would be answered.
    pub accepted: Option<bool>,
    /// The reasons for that answer.
    pub response: Option<Weighing>,
    /// The reasons for what the actor would rather do.
    pub instead: Option<Weighing>,
}
