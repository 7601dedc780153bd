//! A game as plain data. Numbers that stand for people, kinds and credits index this snapshot's own tables of names.
//!
//! These types are the format. To change one, raise its section's version and keep the old one readable.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::list::List;
use super::v1::Presence;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Snapshot {
    pub(super) game: Game,
    pub(super) cast: Cast,
    pub(super) facts: Facts,
    pub(super) chronicle: Chronicle,
    pub(super) exchanges: Exchanges,
    pub(super) beliefs: List<super::knowledge::SavedHeld>,
    pub(super) stories: Vec<super::knowledge::SavedStoryline>,
    pub(super) talk: super::talk::SavedTalk,
    pub(super) town: Option<super::life::SavedTown>,
    pub(super) habits: super::habits::SavedHabits,
    /// Release 0.1 has none of these.
    pub(super) space: super::space::SavedSpace,
    pub(super) host: super::host::SavedHost,
    pub(super) regards: super::regards::SavedRegards,
    pub(super) particulars: super::particulars::SavedParticulars,
    pub(super) plot: super::plot::SavedPlot,
    pub(super) lives: super::lives::SavedLives,
    pub(super) source: Option<super::source::SavedSource>,
    pub(super) forgotten: Option<Vec<Loss>>,
}

/// How much of the history of one kind of fact may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Loss {
    pub kind: u32,
    pub until: i64,
    pub is_thorough: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Game {
    pub title: Option<String>,
    /// Every random draw follows from it, so there is no other random state.
    pub seed: u64,
    pub beginning: i64,
    pub now: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cast {
    pub people: Vec<Person>,
    pub round: u64,
    pub waiting: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Person {
    pub id: String,
    pub called: String,
    pub pronouns: Option<String>,
    pub unwritten: bool,
    pub template: Option<String>,
    pub presence: Presence,
    pub player: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Facts {
    pub kinds: Vec<Kind>,
    pub cells: List<Cell>,
    pub pinned: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Kind {
    pub namespace: String,
    pub name: String,
    /// Such as `directed score`. Values carry over only while this stays the same.
    pub shape: String,
    pub usually: Value,
    /// The labels that this one is a category of.
    pub members: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Key {
    pub kind: u32,
    pub first: u32,
    pub second: Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Second {
    Nobody,
    FromAnyone,
    Person(u32),
}

/// In thousandths, with 1000 for true. `None` is unset.
pub(super) type Value = Option<i64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cell {
    pub key: Key,
    /// Written as a list is. Most have one, and a city has a million.
    pub entries: SmallVec<[Entry; 1]>,
    pub expires: Option<i64>,
    /// Play has never touched it, so it follows the source.
    pub as_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub step: i64,
    pub value: Value,
    pub event: Option<u32>,
    /// The half-life in hundredths of a step, and the value that it tends to.
    pub fade: Option<(NonZeroU32, i16)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Chronicle {
    pub next_id: u32,
    pub digest: u64,
    pub forget_at: u32,
    pub credits: Vec<Credit>,
    pub events: List<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Credit {
    pub id: String,
    pub name: String,
    pub theory: Option<String>,
    pub summary: Option<String>,
    pub roles: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Event {
    pub id: u32,
    pub step: i64,
    pub happening: Happening,
    pub actor: Option<u32>,
    pub target: Option<u32>,
    pub causes: Vec<u32>,
    pub changes: Vec<(Key, Value, Value)>,
    pub credit: Option<u32>,
    pub people: Vec<u32>,
    pub text: String,
    pub authored: bool,
    pub lines: Vec<Line>,
    pub labels: Vec<Key>,
    pub witnesses: Vec<u32>,
    pub evidence: Vec<Evidence>,
    pub faded: bool,
    pub choices: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Happening {
    Backstory,
    Exchange {
        chosen: bool,
        accepted: bool,
        repeat_cost: i64,
        desire: Vec<Reason>,
        response: Vec<Reason>,
    },
    Trigger,
    Expiry,
    Change,
    Raised,
    Arrival,
    Departure,
    /// Emotions are named, and a triggered one has whom it is toward.
    Emotion {
        triggered: Vec<(String, i64, Option<u32>)>,
        expressed: Vec<(String, i64)>,
        appraisals: Vec<Reason>,
        displays: Vec<Reason>,
    },
    Relation,
    Told {
        belief: Option<Belief>,
        lie: bool,
        muddle: bool,
    },
    Reading,
    /// Each round has whether there was a consensus, and an answer from each of the people.
    Discussion {
        people: Vec<u32>,
        start: Vec<View>,
        rounds: Vec<(bool, Vec<Answer>)>,
    },
    Regrouping,
    Goal {
        chosen: bool,
        desire: Vec<Reason>,
    },
    Activity,
    Setback,
    Breach,
    Habit,
    Exposure(Option<Belief>),
    Story(i64),
    Chat,
    /// Version 2 of the section adds these, and is otherwise version 1.
    Death,
    Plot {
        sort: crate::record::PlotSort,
        is_opening: bool,
        outcome: Option<parlour_model::Upshot>,
        reasons: Vec<Reason>,
        interest: i64,
    },
}

/// Attitude, opinion and uncertainty.
pub(super) type View = [i16; 3];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Answer {
    pub cluster: u32,
    pub branch: String,
    pub by: Option<u32>,
    pub view: View,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Belief {
    pub about: Key,
    pub value: Value,
    pub since: i64,
    /// Did, saw, told, inferred or knew, counted from 0.
    pub way: u8,
    pub source: Option<u32>,
    pub origin: Option<u32>,
    pub confidence: i64,
    pub confidentiality: i64,
    pub event: Option<u32>,
    pub deed: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Line {
    pub id: String,
    pub speaker: Option<u32>,
    pub listener: Option<u32>,
    pub text: String,
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reason {
    pub credit: u32,
    pub people: Vec<u32>,
    pub matches: u32,
    pub weight: i64,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Evidence {
    pub key: Key,
    pub value: Value,
    pub event: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Exchanges {
    /// Outcomes by id, and when each was last played.
    pub last_played: Vec<(String, i64)>,
    pub in_the_air: Vec<String>,
    pub vetoes: Vec<(String, u32, u32)>,
    /// Triggers by id, with the people by role for whom each has fired and still holds.
    pub fired: Vec<(String, Vec<(String, u32)>)>,
}
