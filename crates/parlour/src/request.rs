//! Questions as plain data, and the one JSON door for commands and questions alike.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Command, Error, Move, World};

/// A question for a world. Each has a method of [`World`] of the same name, which says more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "query", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Query {
    /// The step, the hash and the id of the next event.
    State {},
    /// The cast.
    Characters {},
    /// The exchanges that can be played.
    Exchanges {},
    /// The story goals.
    Goals {},
    /// What the next step would do.
    Upcoming {},
    /// The remembered events.
    Events {
        /// The id to start from.
        first: u64,
    },
    /// A fact's value.
    Fact {
        /// Such as `trust(Tom, Mara)`.
        fact: String,
    },
    /// A character's facts that are not at their usual value.
    FactsAbout {
        /// Their id.
        character: String,
    },
    /// A character's personality, emotions and mood.
    Feelings {
        /// Their id.
        character: String,
    },
    /// How one character stands toward another.
    Relation {
        /// The id of the one whose view it is.
        from: String,
        /// The other's.
        to: String,
    },
    /// What a character has been told.
    Beliefs {
        /// Their id.
        character: String,
    },
    /// The topics.
    Topics {},
    /// Where the cast stands on something.
    Opinions {
        /// A topic or an item.
        subject: String,
    },
    /// The day and the time.
    Time {},
    /// The map.
    Map {},
    /// Where everyone is, and what they are doing.
    Whereabouts {},
    /// What the engine is waiting for the host to do.
    Errands {},
    /// A character's face, posture, gesture and gaze.
    Body {
        /// Their id.
        character: String,
    },
    /// What a character perceives.
    Environment {
        /// Their id.
        character: String,
    },
    /// What a character knows of their own goals, plans and things.
    SelfAwareness {
        /// Their id.
        character: String,
    },
    /// Whom and what a character could deal with.
    Interaction {
        /// Their id.
        character: String,
    },
    /// All that makes a character believable.
    Believability {
        /// Their id.
        character: String,
    },
    /// A character's soft goals and markers.
    Habits {
        /// Their id.
        character: String,
    },
    /// Whether some conditions hold.
    Holds {
        /// Such as `dating(Mara, z), kind(z)`.
        conditions: String,
    },
    /// What a character wants of whom.
    Volitions {
        /// Their id.
        character: String,
    },
    /// The exchanges that a character could do.
    Choices {
        /// Their id.
        actor: String,
        /// Only to this character.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<String>,
    },
    /// An event's causes.
    Why {
        /// Its id.
        event: u64,
        /// How many levels of causes to follow.
        #[serde(default)]
        depth: usize,
    },
    /// A fact's history.
    WhyFact {
        /// Such as `trust(Tom, Mara)`.
        fact: String,
        /// How many levels of causes to follow.
        #[serde(default)]
        depth: usize,
    },
    /// The reasons for and against an exchange, or what rules it out.
    WhyNot(Move),
    /// [`World::explain`].
    Explain(crate::Question),
    /// [`World::account`].
    Account {
        /// Their id.
        character: String,
        /// The event's id.
        event: u64,
    },
    /// [`World::kinds`].
    Kinds {},
    /// [`World::ties`].
    Ties {
        /// A kind of fact.
        kind: String,
    },
    /// [`World::rules`].
    Rules {},
    /// [`World::rule_uses`].
    RuleUses {
        /// An event's id.
        first: u64,
    },
    /// [`World::lessons`].
    Lessons {},
    /// [`World::storylines`].
    Storylines {},
    /// [`World::stories`].
    Stories {},
}

impl World {
    /// Answers a question in JSON, as its own method would in Rust.
    pub fn query(&self, query: &Query) -> Result<serde_json::Value, Error> {
        Ok(match query {
            Query::State {} => {
                json!({"step": self.now(), "hash": format!("{:016x}", self.hash()), "next_event": self.next_event()})
            }
            Query::Characters {} => json!(self.characters()),
            Query::Exchanges {} => json!(self.exchanges()),
            Query::Goals {} => json!(self.goals()?),
            Query::Upcoming {} => json!(self.upcoming()?),
            Query::Events { first } => json!(self.events(*first).collect::<Vec<_>>()),
            Query::Fact { fact } => json!(self.fact(fact)?),
            Query::FactsAbout { character } => json!(self.facts_about(character)?),
            Query::Feelings { character } => json!(self.feelings(character)?),
            Query::Relation { from, to } => json!(self.relation(from, to)?),
            Query::Beliefs { character } => json!(self.beliefs(character)?),
            Query::Explain(question) => json!(self.explain(question)?),
            Query::Account { character, event } => json!(self.account(character, *event)?),
            Query::Kinds {} => json!(self.kinds()),
            Query::Ties { kind } => json!(self.ties(kind)?),
            Query::Rules {} => json!(self.rules()),
            Query::RuleUses { first } => json!(self.rule_uses(*first)),
            Query::Lessons {} => json!(self.lessons()),
            Query::Storylines {} => json!(self.storylines()),
            Query::Stories {} => json!(self.stories()),
            Query::Topics {} => json!(self.topics()),
            Query::Opinions { subject } => json!(self.opinions(subject)?),
            Query::Time {} => json!(self.time()),
            Query::Map {} => json!(self.map()?),
            Query::Whereabouts {} => json!(self.whereabouts()?),
            Query::Errands {} => json!(self.errands()?),
            Query::Body { character } => json!(self.body(character)?),
            Query::Environment { character } => json!(self.environment(character)?),
            Query::SelfAwareness { character } => json!(self.self_awareness(character)?),
            Query::Interaction { character } => json!(self.interaction(character)?),
            Query::Believability { character } => json!(self.believability(character)?),
            Query::Habits { character } => json!(self.habits(character)?),
            Query::Holds { conditions } => json!(self.holds(conditions)?),
            Query::Volitions { character } => json!(self.volitions(character)?),
            Query::Choices { actor, target } => json!(self.choices(actor, target.as_deref())?),
            Query::Why { event, depth } => json!(self.why(*event, *depth)?),
            Query::WhyFact { fact, depth } => json!(self.why_fact(fact, *depth)?),
            Query::WhyNot(Move { exchange, actor, target }) => json!(self.why_not(exchange, actor, target)?),
        })
    }

    /// Takes a [`Command`] or a [`Query`] as JSON, and answers with `{"ok": …}` or `{"error", "message", "detail"}`.
    pub fn request(&mut self, request: &str) -> String {
        let unreadable =
            |error: serde_json::Error| Error::Request(format!("this is not a command or a query: {error}"));
        let mut answer = || {
            let request = serde_json::from_str::<serde_json::Value>(request).map_err(unreadable)?;
            if request.get("query").is_some() {
                return self.query(&Query::deserialize(request).map_err(unreadable)?).map(accepted);
            }
            match Command::deserialize(request).map_err(unreadable)? {
                Command::Reload { files } => self.reload(&files).map(accepted),
                command => self.execute(command).map(accepted),
            }
        };
        answer().unwrap_or_else(|error| error.to_json().to_string())
    }
}

/// Written straight to text, since a game asks for events in every frame.
fn accepted(answer: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Answer<T> {
        ok: T,
    }
    serde_json::to_string(&Answer { ok: answer })
        .unwrap_or_else(|error| Error::Request(error.to_string()).to_json().to_string())
}
