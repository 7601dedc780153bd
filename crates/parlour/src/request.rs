//! Questions as plain data, and the one JSON door for commands and questions alike.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Command, Error, Move, World};

/// A question for a world. Each has a method of [`World`] of the same name, which says more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// The short answer to why something happened, is so or is not done.
    Explain(crate::Question),
    /// A character's own account of an event, which keeps to what they know and would admit.
    Account {
        /// Their id.
        character: String,
        /// The event's id.
        event: u64,
    },
    /// The kinds of fact, in the order in which they are declared.
    Kinds {},
    /// The facts of one kind between two people that are not at their usual value. A mutual one is given both ways.
    Ties {
        /// A kind of fact.
        kind: String,
    },
    /// Every rule that can count in an event, in the order of the source.
    Rules {},
    /// By id: how often each rule was a reason for, or the scene of, the remembered events from `first` on.
    RuleUses {
        /// An event's id.
        first: u64,
    },
    /// What has been taught in this game, as files to put beside the world's own.
    Lessons {},
    /// The stories that have begun and can still be finished.
    Storylines {},
    /// The names of the stories that the world's source looks for.
    Stories {},
}

/// Where a game stands.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct State {
    /// How many steps have been played.
    step: i64,
    /// Equal for two games that have gone the same way.
    hash: String,
    /// The id that the next event will have.
    next_event: u64,
}

/// Says once how each query is answered, so that the bindings' types cannot part from the answers.
macro_rules! answers {
    ($world:ident; $($name:ident $fields:tt => $answer:expr,)*) => {
        impl World {
            /// Answers a question in JSON, as its own method would in Rust.
            pub fn query(&self, query: &Query) -> Result<serde_json::Value, Error> {
                let $world = self;
                Ok(match query {
                    $(Query::$name $fields => json!($answer),)*
                })
            }
        }

        /// The schema of each query's answer, by the name of its variant.
        #[cfg(feature = "schema")]
        pub(crate) fn answer_schemas(generator: &mut schemars::SchemaGenerator) -> Vec<(&'static str, schemars::Schema)> {
            use crate::schema::schema_of_answer;
            vec![$((stringify!($name), schema_of_answer(generator, |$world, query| {
                Ok(if let Query::$name $fields = query { Some($answer) } else { None })
            }))),*]
        }
    };
}

answers! {
    world;
    State {} => State { step: world.now(), hash: format!("{:016x}", world.hash()), next_event: world.next_event() },
    Characters {} => world.characters(),
    Exchanges {} => world.exchanges(),
    Goals {} => world.goals()?,
    Upcoming {} => world.upcoming()?,
    Events { first } => world.events(*first).collect::<Vec<_>>(),
    Fact { fact } => world.fact(fact)?,
    FactsAbout { character } => world.facts_about(character)?,
    Feelings { character } => world.feelings(character)?,
    Relation { from, to } => world.relation(from, to)?,
    Beliefs { character } => world.beliefs(character)?,
    Explain(question) => world.explain(question)?,
    Account { character, event } => world.account(character, *event)?,
    Kinds {} => world.kinds(),
    Ties { kind } => world.ties(kind)?,
    Rules {} => world.rules(),
    RuleUses { first } => world.rule_uses(*first),
    Lessons {} => world.lessons(),
    Storylines {} => world.storylines(),
    Stories {} => world.stories(),
    Topics {} => world.topics(),
    Opinions { subject } => world.opinions(subject)?,
    Time {} => world.time(),
    Map {} => world.map()?,
    Whereabouts {} => world.whereabouts()?,
    Errands {} => world.errands()?,
    Body { character } => world.body(character)?,
    Environment { character } => world.environment(character)?,
    SelfAwareness { character } => world.self_awareness(character)?,
    Interaction { character } => world.interaction(character)?,
    Believability { character } => world.believability(character)?,
    Habits { character } => world.habits(character)?,
    Holds { conditions } => world.holds(conditions)?,
    Volitions { character } => world.volitions(character)?,
    Choices { actor, target } => world.choices(actor, target.as_deref())?,
    Why { event, depth } => world.why(*event, *depth)?,
    WhyFact { fact, depth } => world.why_fact(fact, *depth)?,
    WhyNot(Move { exchange, actor, target }) => world.why_not(exchange, actor, target)?,
}

/// A command or a query, as [`World::request`] reads them. For a host that would look at one first.
#[doc(hidden)]
pub enum Request {
    Query(Query),
    Command(Command),
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::Request(format!("this is not a command or a query: {error}"))
}

impl Request {
    pub fn from_json(request: serde_json::Value) -> Result<Self, Error> {
        if request.get("query").is_some() {
            Query::deserialize(request).map(Self::Query).map_err(unreadable)
        } else {
            Command::deserialize(request).map(Self::Command).map_err(unreadable)
        }
    }
}

impl World {
    /// Takes a [`Command`] or a [`Query`] as JSON, and answers with `{"ok": …}` or `{"error", "message", "detail"}`.
    pub fn request(&mut self, request: &str) -> String {
        let mut answer = || match Request::from_json(serde_json::from_str(request).map_err(unreadable)?)? {
            Request::Query(query) => self.query(&query).map(accepted),
            Request::Command(Command::Reload { files }) => self.reload(&files).map(accepted),
            Request::Command(command) => self.execute(command).map(accepted),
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
