//! Everything that changes a world, as plain data. `docs/embedding.md` gives the JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Bundle, EventKind, Incident, Locations, NewPlace, NewThing, Remark, Stretch, Tile};

/// One thing that a host tells a world to do. Each has a method of [`World`](crate::World), which says more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Plays a turn, in which the next character who wants something acts.
    Step {},
    /// Plays a turn in which nobody acts.
    Wait {},
    /// Plays a turn in which a character does an exchange.
    Perform(Move),
    /// Rules an exchange out for the next turn.
    Veto(Move),
    /// Adds an event of the host's own.
    Raise(Incident),
    /// Changes facts.
    Set {
        /// Such as `trust(Tom, Mara) += 10, not friends(Tom, Odo)`.
        effects: String,
    },
    /// Changes facts, and keeps them so.
    Pin {
        /// Such as `trust(Tom, Mara) = 80, not friends(Tom, Odo)`.
        effects: String,
    },
    /// Lets a pinned fact change again.
    Unpin {
        /// Such as `trust(Tom, Mara)`.
        fact: String,
    },
    /// Sets what a character shows, whatever they feel.
    Express {
        /// Their id.
        character: String,
        /// Each emotion with its intensity. With `None`, they go back to showing what they feel.
        emotions: Option<BTreeMap<String, f64>>,
    },
    /// Has a character hear that something is so.
    Plant {
        /// Such as `stole(Tom, Mara) of ring`, `not stole(Tom, Mara)` or `Tom was at inn 2 hours ago`.
        fact: String,
        /// Their id.
        hearer: String,
        /// Who tells them, if anyone in particular does.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        teller: Option<String>,
    },
    /// One character asks another what they know of something.
    Ask {
        /// Their id.
        asker: String,
        /// Their id.
        asked: String,
        /// The id of a character, a thing, a place, a group or a guise.
        about: String,
    },
    /// One character asks another where someone was.
    AskWhere {
        /// Their id.
        asker: String,
        /// Their id.
        asked: String,
        /// The id of the one who is asked, or of anyone else.
        who: String,
        /// A step. With none, it is the time of the deed that is on their mind.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        when: Option<i64>,
    },
    /// Has a character forget.
    Forget {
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
    },
    /// One character says something to another, who replies.
    Say {
        /// Their id.
        speaker: String,
        /// Their id.
        listener: String,
        /// Any words, of 2,000 bytes at most.
        text: String,
    },
    /// One character makes a move in conversation with another, who replies.
    Converse {
        /// Their id.
        speaker: String,
        /// Their id.
        listener: String,
        /// The move.
        remark: Remark,
        /// The speaker's words for the record, if not the engine's. They are not read.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// Lets whoever plays a character teach, or stops them.
    Authorise {
        /// Their id.
        character: String,
        /// Whether they may.
        teacher: bool,
    },
    /// Begins a demonstration.
    Demonstrate {
        /// Their id.
        teacher: String,
        /// A goal, or inside another demonstration any name.
        task: String,
    },
    /// Ends the innermost demonstration.
    Conclude {
        /// Their id.
        teacher: String,
    },
    /// Gives the reply that the teacher's last words should have had.
    Correct {
        /// Their id.
        teacher: String,
        /// Their id.
        pupil: String,
        /// Plain text.
        reply: String,
        /// Conditions on `x`, who answers, and `y`, who asks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        when: Option<String>,
    },
    /// Has a character read.
    Read {
        /// Their id.
        character: String,
        /// A topic, a source or an item. With none, it is the news.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        subject: Option<String>,
    },
    /// Has some characters discuss something.
    Discuss {
        /// A topic or an item.
        subject: String,
        /// Their ids, the opener's first.
        participants: Vec<String>,
        /// From 1 to 100.
        rounds: u32,
    },
    /// Hands a character to a player, or back.
    SetPlayer {
        /// Their id.
        character: String,
        /// Whether they are now a player's.
        player: bool,
    },
    /// Has a player be asked whether they accept an exchange, or no longer.
    SetAnswering {
        /// Their character's id.
        character: String,
        /// Whether they are.
        answering: bool,
    },
    /// Says whose story it is, and begins its first chapter.
    SetLead {
        /// Their id.
        character: String,
    },
    /// Gives a player's answer to their prompt.
    Answer {
        /// Their character's id.
        character: String,
        /// The id or the text of one of its responses.
        response: String,
    },
    /// Takes a character off stage, or brings them back.
    SetOffstage {
        /// Their id.
        character: String,
        /// Whether they are now off stage.
        offstage: bool,
    },
    /// Gives a character an order, which comes before all their goals.
    Order {
        /// Their id.
        character: String,
        /// A step of a plan, such as `go to river` or `do bow to Ada`.
        order: String,
    },
    /// Has the host move people and carry out their actions, or hands that back.
    SetNavigation {
        /// Whether the host now does.
        host: bool,
    },
    /// Says how something that the engine asked for turned out.
    Report {
        /// The id of the errand.
        errand: u64,
        /// How it went.
        outcome: crate::Outcome,
    },
    /// Says where a character stands.
    Place {
        /// Their id.
        character: String,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// Says whom a character can see and hear.
    SetNear {
        /// Their id.
        character: String,
        /// With `None`, the map decides again.
        near: Option<Vec<String>>,
    },
    /// Says that some characters are far from the camera, or no longer are. Those who are cost less.
    SetFar {
        /// Their ids.
        characters: Vec<String>,
        /// Whether they are.
        far: bool,
    },
    /// Says that some characters are important, or no longer are. A day of their past is kept, however much else happens.
    SetImportant {
        /// Their ids.
        characters: Vec<String>,
        /// Whether they are.
        important: bool,
    },
    /// Adds a character.
    Add(Newcomer),
    /// Adds a thing.
    AddThing(NewThing),
    /// Takes a character out for good.
    Remove {
        /// Their id.
        character: String,
    },
    /// Goes on with edited source.
    Reload {
        /// All the world's files.
        files: Bundle,
    },
    /// Has the game say where people are from now on, in place of any map.
    TakeSpace {},
    /// Says where some people are, all at once. Each list that is given has an entry for every one of them.
    Locate(Locations),
    /// Changes cells of the map, as when a wall goes up or a door opens.
    Build {
        /// Each a column and a row.
        cells: Vec<(i32, i32)>,
        /// What they become.
        tile: Tile,
    },
    /// Adds a place.
    AddPlace(NewPlace),
    /// Makes a place that was added some characters' own place of its kind.
    GivePlace {
        /// Its id.
        place: String,
        /// Their ids.
        characters: Vec<String>,
    },
    /// Caps the work of each step.
    SetBudget {
        /// In units of about a microsecond on a desktop processor. With 0, there is no cap.
        work: u32,
    },
    /// Lets time pass with everyone living coarsely.
    Skip(Stretch),
    /// Plays years at the coarsest level of detail. The query `history` then says what came of them.
    PlayHistory {
        /// From 1 to 1,000.
        years: u32,
    },
    /// Has commands give back only some kinds of event.
    Subscribe {
        /// With `None`, every kind.
        kinds: Option<Vec<EventKind>>,
    },
    /// Starts to record commands, in place of any earlier recording.
    StartRecording {},
    /// Plays a recording from the state in which it began, and fails if the game comes out differently.
    Replay {
        /// As the query `recording` gives it.
        recording: String,
    },
}

/// An exchange between particular characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    /// The exchange's id.
    pub exchange: String,
    /// Who does it.
    pub actor: String,
    /// To whom. For an action on oneself, it is `actor`.
    pub target: String,
}

impl Move {
    /// For an action on oneself, `target` is `actor`.
    pub fn new(exchange: impl Into<String>, actor: impl Into<String>, target: impl Into<String>) -> Self {
        Self { exchange: exchange.into(), actor: actor.into(), target: target.into() }
    }
}

/// A character to add to a running world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Newcomer {
    pub(crate) id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pronouns: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) template: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parents: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lives_with: Option<String>,
}

impl Newcomer {
    /// The id must be one that nobody in this world has had.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// What the story calls them, if not their id.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The name of a set of pronouns, such as `she`.
    #[must_use]
    pub fn pronouns(self, pronouns: impl Into<String>) -> Self {
        Self { pronouns: Some(pronouns.into()), ..self }
    }

    /// They are born to these characters, of each of whom `parent(them, the newcomer)` then holds.
    #[must_use]
    pub fn parents(self, parents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { parents: parents.into_iter().map(Into::into).collect(), ..self }
    }

    /// They join this character's household. Unless this is said, someone who has parents joins the first one's.
    #[must_use]
    pub fn lives_with(self, character: impl Into<String>) -> Self {
        Self { lives_with: Some(character.into()), ..self }
    }

    /// A template to draw their traits, scores and phrases from.
    #[must_use]
    pub fn template(self, template: impl Into<String>) -> Self {
        Self { template: Some(template.into()), ..self }
    }
}
