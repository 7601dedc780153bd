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
    /// The cast, in the author's order.
    Characters {},
    /// The exchanges that can be played.
    Exchanges {},
    /// The story goals, and how near each is.
    Goals {},
    /// What players are being asked, the earliest first.
    Prompts {},
    /// The schemes, gatherings and promises that are under way.
    Plots {},
    /// The day, the chapter, and whose story it is.
    Course {},
    /// How the story ended, if it has.
    Ending {},
    /// What the next step would do, if anything.
    Upcoming {},
    /// The remembered events from the id `first` on. Ids count from 1, and the backstory comes first.
    Events {
        /// The id to start from.
        first: u64,
    },
    /// The value of a fact such as `trust(Tom, Mara)`. A label is true if it has ever happened.
    Fact {
        /// Such as `trust(Tom, Mara)`.
        fact: String,
    },
    /// The facts that have a character as their first person and are not at their usual value.
    FactsAbout {
        /// Their id.
        character: String,
    },
    /// What a character is like, what they feel and what they show. It is all empty in a world that has none of it.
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
    /// What a character has in mind, the earliest first.
    Beliefs {
        /// Their id.
        character: String,
    },
    /// A fact as a character takes it to be, which is what their decisions go by.
    Known {
        /// Their id.
        character: String,
        /// Such as `stole(Tom, Mara)`.
        fact: String,
    },
    /// The remembered events from the id `first` on that a character saw or heard, as they seemed to that character.
    Scenes {
        /// Their id.
        character: String,
        /// The id to start from.
        first: u64,
    },
    /// A character's own face, and then those of the people whom they know or can see.
    Faces {
        /// Their id.
        character: String,
    },
    /// What a character has seen, been told or worked out, with what they no longer believe.
    Notebook {
        /// Their id.
        character: String,
    },
    /// What really happened: the secrets, schemes and lies that were kept from a character, the earliest first.
    Revelations {
        /// Their id.
        character: String,
    },
    /// What a character recalls, the earliest first.
    Recall {
        /// Their id.
        character: String,
        /// Only what names this character, thing, place, group or guise.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        about: Option<String>,
        /// Only from this step on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<i64>,
        /// Only up to this step.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<i64>,
        /// As they would tell it to this character, with their lies and without what they hide.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        told_to: Option<String>,
    },
    /// The groups, guises, things and places that there are now.
    Entities {},
    /// How a character or a guise stands with a group. `regard`, from the group, says what that is made of.
    Standing {
        /// Their id.
        character: String,
        /// Its id.
        group: String,
    },
    /// The topics, in the author's order.
    Topics {},
    /// Where the cast stands on a topic or an item.
    Opinions {
        /// A topic or an item.
        subject: String,
    },
    /// The time now, in a world that runs in real time.
    Time {},
    /// The first step of a time of day.
    StepAt {
        /// Counted from 1.
        day: u32,
        /// Counted from midnight.
        minute: u32,
    },
    /// The map as it stands, with every place.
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
    /// The objects and the people that a character can see, and the time.
    Environment {
        /// Their id.
        character: String,
    },
    /// A character's own goals, plans, beliefs, scene, objects, roles and gestures.
    SelfAwareness {
        /// Their id.
        character: String,
    },
    /// Whom and what a character could deal with now.
    Interaction {
        /// Their id.
        character: String,
    },
    /// All the parts of a believable character.
    Believability {
        /// Their id.
        character: String,
    },
    /// A character's soft goals and markers.
    Habits {
        /// Their id.
        character: String,
    },
    /// Whether some conditions, such as `dating(Mara, z), not friends(z, Tom)`, hold now.
    Holds {
        /// Such as `dating(Mara, z), kind(z)`.
        conditions: String,
    },
    /// What a character wants of whom, the strongest first. Volitions of zero are left out.
    Volitions {
        /// Their id.
        character: String,
    },
    /// A character's prospective memory: each exchange that they could do now, to `target` or to anyone, the most
    /// wanted first, with the outcome that it would have. `why_not` gives the reasons for any of them.
    Choices {
        /// Their id.
        actor: String,
        /// Only to this character.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<String>,
    },
    /// Why an event happened, with its causes and theirs to a depth of at most 32.
    Why {
        /// Its id.
        event: u64,
        /// How many levels of causes to follow.
        #[serde(default)]
        depth: usize,
    },
    /// How a fact such as `trust(Tom, Mara)` came to have its value.
    WhyFact {
        /// Such as `trust(Tom, Mara)`.
        fact: String,
        /// How many levels of causes to follow.
        #[serde(default)]
        depth: usize,
    },
    /// Why `actor` does not now do an exchange or an action to `target`, or pursue a goal: the condition that fails, or
    /// what outweighs it. For something done alone, the target is the actor. It also takes a scheme, or a gathering, whose
    /// people are left empty.
    WhyNot(Move),
    /// The chief cause of something, the chief cause of that, and so on. `why` has all the causes.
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
    /// The stories that have begun and can still be finished, those nearest their end first.
    Storylines {},
    /// The names of the stories that the world's source looks for.
    Stories {},
    /// How many steps have been played. It costs nothing, where `state` hashes the world.
    Now {},
    /// How many people are waiting for a turn that the budget had no room for.
    Backlog {},
    /// What a score between two people is made of, deed by deed.
    Regard {
        /// The id of the character or the group whose view it is.
        from: String,
        /// The id of a character, a group or a guise.
        to: String,
        /// The score, if it is not `liking`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<String>,
    },
    /// The line that a character would say now, if any.
    Bark {
        /// Their id.
        character: String,
        /// To whom, if not to anyone at hand.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        listener: Option<String>,
    },
    /// The moves that are worth offering a speaker now, with their words.
    Remarks {
        /// Their id.
        speaker: String,
        /// Their id.
        listener: String,
    },
    /// What a language model may be told of a listener, and the moves that it may pick from for the speaker.
    Briefing {
        /// Their id.
        speaker: String,
        /// Their id.
        listener: String,
    },
    /// Everyone who is or was in a world with `lives`, with their dates and their kin.
    Lineage {},
    /// What one person is to another, such as "aunt". It is null if they are neither kin nor married.
    Kinship {
        /// The id of the one who is, say, the aunt.
        of: String,
        /// The other's.
        to: String,
    },
    /// The year, in a world with `lives`.
    Year {},
    /// The last history that has been played since the world was loaded, if any.
    History {},
    /// The commands since `start_recording`, as the text of a file for `replay`.
    Recording {},
    /// The number that stands for a character at the fast door.
    PersonHandle {
        /// Their id.
        character: String,
    },
    /// The id of the character whom a handle stands for.
    PersonId {
        /// Their handle.
        person: u64,
    },
    /// The number that stands for a kind of fact at the fast door.
    FactHandle {
        /// Such as `trust` or `feels anger`.
        kind: String,
    },
    /// The number that stands for a kind of event, or for an event's name, at the fast door.
    NameCode {
        /// Such as `exchange` or `insult`.
        name: String,
    },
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
    Prompts {} => world.prompts()?,
    Ending {} => world.ending(),
    Plots {} => world.plots(),
    Course {} => world.course(),
    Upcoming {} => world.upcoming()?,
    Events { first } => world.events(*first).collect::<Vec<_>>(),
    Fact { fact } => world.fact(fact)?,
    FactsAbout { character } => world.facts_about(character)?,
    Feelings { character } => world.feelings(character)?,
    Relation { from, to } => world.relation(from, to)?,
    Beliefs { character } => world.beliefs(character)?,
    Known { character, fact } => world.known(character, fact)?,
    Recall { character, about, from, until, told_to } =>
        world.recall(character, about.as_deref(), from.unwrap_or(i64::MIN)..=until.unwrap_or(i64::MAX), told_to.as_deref())?,
    Scenes { character, first } => world.scenes(character, *first)?,
    Faces { character } => world.faces(character)?,
    Notebook { character } => world.notebook(character)?,
    Revelations { character } => world.revelations(character)?,
    Entities {} => world.entities(),
    Standing { character, group } => world.standing(character, group)?,
    Explain(question) => world.explain(question)?,
    Account { character, event } => world.account(character, *event)?,
    Kinds {} => world.kinds(),
    Ties { kind } => world.ties(kind)?,
    Rules {} => world.rules(),
    RuleUses { first } => world.rule_uses(*first),
    Lessons {} => world.lessons(),
    Storylines {} => world.storylines(),
    Stories {} => world.stories(),
    Now {} => world.now(),
    Backlog {} => world.backlog(),
    Regard { from, to, kind } => world.regard(from, to, kind.as_deref())?,
    Bark { character, listener } => world.bark(character, listener.as_deref())?,
    Remarks { speaker, listener } => world.remarks(speaker, listener)?,
    Briefing { speaker, listener } => world.briefing(speaker, listener)?,
    Recording {} => world.recording().map(|recording| json!(recording).to_string()),
    PersonHandle { character } => world.person_handle(character)?.0,
    PersonId { person } => world.person_id(crate::PersonHandle(*person))?.to_owned(),
    FactHandle { kind } => world.fact_handle(kind)?.0,
    NameCode { name } => world.name_code(name),
    Lineage {} => world.lineage(),
    Kinship { of, to } => world.kinship(of, to)?,
    Year {} => world.year(),
    History {} => world.history().cloned(),
    Topics {} => world.topics(),
    Opinions { subject } => world.opinions(subject)?,
    Time {} => world.time(),
    StepAt { day, minute } => world.step_at(*day, *minute)?,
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
