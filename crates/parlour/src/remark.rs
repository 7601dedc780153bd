//! The moves of a conversation, as plain data. `docs/conversation.md` says what each does.

use serde::{Deserialize, Serialize};

/// What sort of move it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    /// Who the first person of a fact is. With no fact, who someone is.
    AskWho,
    /// Who the second person of a fact is.
    AskWhom,
    /// What thing a fact is about. With no fact, what a thing is.
    AskWhat,
    /// Where a deed was done. With no fact, where a person, a thing or a place is.
    AskWhere,
    /// Where someone was.
    AskWhereabouts,
    /// When a deed was done. With no fact, what the time is.
    AskWhen,
    /// Why something is so. With no fact, why they are doing what they are.
    AskWhy,
    /// Whether something is so.
    AskWhether,
    /// How they know it.
    AskSource,
    /// Who else was there, or whether `who` knows of it.
    AskWitnesses,
    /// What they know that has all these parts. With none, it is the news.
    AskAbout,
    /// What `who` thinks of `whom`, or of `what`.
    AskOpinion,
    /// What they really think of a topic.
    AskPrivateOpinion,
    /// How someone feels.
    AskFeeling,
    /// What someone is like.
    AskNature,
    /// What someone is doing.
    AskDoing,
    /// What they will do next.
    AskNext,
    /// What someone is allowed to do.
    AskMay,
    /// Who is about.
    AskNearby,
    /// With whom someone lives.
    AskHome,
    /// Whether they have something to confide.
    AskSecret,
    /// What the speaker has told them.
    AskRecap,
    /// Whether they are a machine.
    AskReal,
    /// What they can be asked.
    AskHelp,
    /// About something that the world has no word for, which is in `what`.
    AskUnknown,
    /// Says that a fact holds.
    Tell,
    /// Says that it does not.
    Deny,
    /// Puts a deed of theirs to them.
    Accuse,
    /// Presses them for what they have kept back.
    Threaten,
    /// Promises to play the exchange in `fact` with `whom`. With none, it is to keep a confidence.
    Promise,
    /// Plays the exchange in `fact`.
    Play,
    /// Gives the order in `fact`: `follow`, `come`, `wait`, `stop`, `go` with `place`, or `do` with `what`.
    Order,
    /// Plays the world's exchange for an insult.
    Insult,
    /// The same for a compliment.
    Compliment,
    /// The same for an apology.
    Apologise,
    /// Offers sympathy or help, in a world that has no exchange for that.
    Comfort,
    /// Says hello.
    Greet,
    /// Gives a name for the speaker, in `what`.
    Introduce,
    /// Says thank you.
    Thank,
    /// Says goodbye.
    Part,
    /// Says something that calls for no more than a nod.
    #[default]
    Comment,
}

/// One move in a conversation. Whatever a question leaves out can be anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Remark {
    /// What sort of move it is.
    pub act: Act,
    /// The name of a fact, a label or an exchange. It can also be an emotion, a link such as `owns`, or a relative such as `wife`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact: Option<String>,
    /// The id of the fact's first person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// The id of its second person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whom: Option<String>,
    /// The id of a thing, a group, a topic, an object or an action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub what: Option<String>,
    /// The id of a place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The id of the very event that is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<u64>,
    /// Only from this step on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<i64>,
    /// Only up to this step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<i64>,
}

/// A move that is worth offering to a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Offer {
    /// What the player would be saying.
    pub text: String,
    /// For the command `converse`.
    pub remark: Remark,
}

/// How some words were taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Taken {
    /// As a move, which was made.
    Understood,
    /// The world's own AIML answered them.
    Scripted,
    /// They could mean several things, so the character asked which.
    Unsure,
    /// They were not understood.
    Lost,
}

/// What was made of one sentence, or one clause, of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Understanding {
    /// Its words.
    pub text: String,
    /// How they were taken.
    pub taken: Taken,
    /// The move that was made, or those that might have been meant.
    pub remarks: Vec<Remark>,
}

/// What a language model may be told of a character. It has nothing that they would keep from the speaker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Briefing {
    /// What they are called.
    pub name: String,
    /// Who they are, in their own words.
    pub identity: Vec<String>,
    /// What they let show, and how they stand toward the speaker.
    pub feelings: Vec<String>,
    /// What they would tell the speaker, if asked.
    pub admits: Vec<String>,
    /// The open moves.
    pub offers: Vec<Offer>,
    /// A JSON schema, as text, for `{"move": TEXT}`, where TEXT is that of an offer, or `none`.
    pub schema: String,
    /// Every name that a reply could have, for a check that a rewording has neither dropped nor added one.
    pub names: Vec<String>,
}

#[cfg(feature = "chat")]
impl Act {
    /// As JSON spells it.
    pub(crate) fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether it only asks, and so can do no harm.
    pub(crate) fn is_question(self) -> bool {
        (self as u8) <= Self::AskUnknown as u8
    }
}

impl Remark {
    /// With nothing else said.
    pub fn new(act: Act) -> Self {
        Self { act, ..Self::default() }
    }

    /// The name of a fact, a label or an exchange.
    #[must_use]
    pub fn fact(self, name: impl Into<String>) -> Self {
        Self { fact: Some(name.into()), ..self }
    }

    /// The fact's first person.
    #[must_use]
    pub fn who(self, id: impl Into<String>) -> Self {
        Self { who: Some(id.into()), ..self }
    }

    /// Its second person.
    #[must_use]
    pub fn whom(self, id: impl Into<String>) -> Self {
        Self { whom: Some(id.into()), ..self }
    }

    /// A thing, a group, a topic, an object or an action.
    #[must_use]
    pub fn what(self, id: impl Into<String>) -> Self {
        Self { what: Some(id.into()), ..self }
    }

    /// A place.
    #[must_use]
    pub fn place(self, id: impl Into<String>) -> Self {
        Self { place: Some(id.into()), ..self }
    }

    /// The very event that is meant.
    #[must_use]
    pub fn event(self, id: u64) -> Self {
        Self { event: Some(id), ..self }
    }

    /// Only within these steps.
    #[must_use]
    pub fn steps(self, steps: impl std::ops::RangeBounds<i64>) -> Self {
        let (from, until) = crate::memory::ends(&steps);
        Self { from, until, ..self }
    }
}
