use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Belief, Discussion, Feeling, Understanding};

// A save holds a subscription by the places of these, so a new one goes last.
/// What sort of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// Something from before play began.
    Backstory,
    /// One character did something, to another or alone.
    Exchange,
    /// The fallout of something else.
    Trigger,
    /// A status ran out.
    Expiry,
    /// Facts were changed from outside the story.
    Change,
    /// The host raised it.
    Raised,
    /// A character was added.
    Arrival,
    /// A character was taken out for good.
    Departure,
    /// Someone felt something, or what they show changed.
    Emotion,
    /// One person's liking, dominance, familiarity or solidarity toward another moved.
    Relation,
    /// One person told another a fact.
    Told,
    /// Someone read an item.
    Reading,
    /// Some people discussed a topic or an item.
    Discussion,
    /// Some people changed opinion groups.
    Regrouping,
    /// Someone took up a goal, made another plan for it, or was given an order. Its line is the plan.
    Goal,
    /// Someone finished an action.
    Activity,
    /// Someone found a thing missing, or gave up.
    Setback,
    /// Someone broke a norm, or the rules of a scene.
    Breach,
    /// Someone formed a habit, or lost one.
    Habit,
    /// Someone concluded that another had lied, or had given their secret away.
    Exposure,
    /// Its causes make up one of the world's stories.
    Story,
    /// Someone typed something. Its lines are that, and the reply.
    Chat,
    /// Someone died.
    Death,
    /// The story ended, or this is one of its epilogues.
    Ending,
    /// Someone took up a scheme, met a setback in it, or came to its end.
    Scheme,
    /// A gathering began or was called off, or something was said or settled at one.
    Gathering,
    /// A promise was kept or broken, or a debt was paid or was not.
    Promise,
    /// A chapter began.
    Chapter,
}

impl EventKind {
    /// As JSON spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backstory => "backstory",
            Self::Exchange => "exchange",
            Self::Trigger => "trigger",
            Self::Expiry => "expiry",
            Self::Change => "change",
            Self::Raised => "raised",
            Self::Arrival => "arrival",
            Self::Departure => "departure",
            Self::Emotion => "emotion",
            Self::Relation => "relation",
            Self::Told => "told",
            Self::Exposure => "exposure",
            Self::Story => "story",
            Self::Goal => "goal",
            Self::Activity => "activity",
            Self::Setback => "setback",
            Self::Chat => "chat",
            Self::Habit => "habit",
            Self::Breach => "breach",
            Self::Reading => "reading",
            Self::Discussion => "discussion",
            Self::Regrouping => "regrouping",
            Self::Death => "death",
            Self::Ending => "ending",
            Self::Scheme => "scheme",
            Self::Gathering => "gathering",
            Self::Promise => "promise",
            Self::Chapter => "chapter",
        }
    }
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Event {
    /// Counted from 1.
    pub id: u64,
    /// The first turn is step 0, and backstory lies before it.
    pub step: i64,
    /// What sort of thing it was.
    pub kind: EventKind,
    /// Who did it, or whom it befell.
    pub actor: Option<String>,
    /// To whom it was done.
    pub target: Option<String>,
    /// The event in a sentence.
    pub text: String,
    /// The text is the author's own summary, and not one of the engine's stock phrases.
    pub authored: bool,
    /// Its author has asked for it to be left out of the story.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quiet: bool,
    /// The ids of the events that led directly to this one.
    pub causes: Vec<u64>,
    /// The exchange, trigger, goal, action, norm, scheme, gathering or chapter, the label that the host raised, or the subject that was read or discussed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How an exchange was answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<bool>,
    /// The id of the exchange's outcome. A scheme ends as `succeeded`, `failed` or `found out`, and a promise as `kept` or
    /// `broken`. A gathering can be `called off`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    /// Who or what filled each role, and each particular of its labels.
    pub roles: BTreeMap<String, String>,
    /// Where it happened, if that is at a place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The step at which it happened, if the game raised it afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<i64>,
    /// The guise that its actor was in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guise: Option<String>,
    /// The dialogue.
    pub lines: Vec<Line>,
    /// The facts that it changed.
    pub changes: Vec<Change>,
    /// The labels that it bears, such as `mean(Mara, Tom)`.
    pub labels: Vec<String>,
    /// Who saw it, if the host or the author said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<String>,
    /// Those of the witnesses who could not tell who did it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub glimpsed_by: Vec<String>,
    /// Of an emotion: what was triggered in the actor, the strongest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggered: Vec<Feeling>,
    /// Of an emotion: what they let others see.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expressed: Vec<Feeling>,
    /// Of a story, the end of a scheme or the opening of a gathering: how much the author thinks it worth telling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interest: Option<f64>,
    /// Of something told: what the hearer made of it. Of an exposure: what was concluded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub belief: Option<Belief>,
    /// Of a discussion: its rounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discussion: Option<Discussion>,
    /// Of a chat: what was made of each part of what was said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub understood: Vec<Understanding>,
}

/// One line of a scene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Line {
    /// Stays the same while the line's words do, whoever says it and in whatever language.
    pub id: String,
    /// `None` for the narrator.
    pub speaker: Option<String>,
    /// To whom it is said.
    pub listener: Option<String>,
    /// The words.
    pub text: String,
    /// The author's own tags, for animation and the like.
    pub tags: Vec<String>,
}

/// One fact that an event changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change {
    /// As the language writes it, such as `trust(Tom, Mara)`.
    pub fact: String,
    /// What sort of fact it is, such as `trust` or `feels anger`.
    pub name: String,
    /// The ids of its one or two people.
    pub people: Vec<String>,
    /// Its value before.
    pub before: Value,
    /// Its value after.
    pub after: Value,
}

/// What a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A trait, a status, a relationship or a label.
    Flag(bool),
    /// A score.
    Number(#[serde(serialize_with = "plain_number")] f64),
    /// Neither true nor false.
    Unset,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Unset => f.write_str("unset"),
        }
    }
}

/// Writes a whole number without a decimal point, so that any reader can take it for an integer.
pub(crate) fn plain_number<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_i64(*number as i64) } else { serializer.serialize_f64(*number) }
}

/// A weaker emotion is left out of the story.
const WORTH_TELLING: f64 = 0.3;

impl Event {
    /// Whether it belongs in the story, and is no mere bookkeeping.
    pub fn is_worth_telling(&self) -> bool {
        match self.kind {
            _ if self.quiet => false,
            EventKind::Backstory => self.authored || !self.lines.is_empty(),
            EventKind::Emotion => {
                self.step >= 0 && self.triggered.first().is_some_and(|own| own.intensity >= WORTH_TELLING)
            }
            EventKind::Expiry | EventKind::Change | EventKind::Relation | EventKind::Regrouping => false,
            EventKind::Reading => !self.lines.is_empty(),
            // Which of several plans it is shows in what comes of it.
            EventKind::Goal => self.authored || self.lines.iter().all(|line| line.tags.is_empty()),
            EventKind::Activity => self.authored || !self.lines.is_empty(),
            _ => true,
        }
    }

    /// Whether a character takes part in it, or it is about them.
    pub fn concerns(&self, id: &str) -> bool {
        let discusses = self.discussion.iter().flat_map(|own| &own.start).any(|own| own.name == id);
        discusses
            || matches!(self.kind, EventKind::Ending | EventKind::Chapter)
            || (self.kind == EventKind::Gathering && self.witnesses.iter().any(|own| own == id))
            || (self.kind == EventKind::Story && self.roles.values().any(|own| own == id))
            || self.actor.as_deref() == Some(id)
            || (self.target.as_deref() == Some(id)
                && !matches!(
                    self.kind,
                    EventKind::Emotion | EventKind::Goal | EventKind::Relation | EventKind::Exposure
                ))
    }
}
