//! Recordings and forks: the same game again, and the same game but for one thing.

use std::collections::BTreeMap;

use parlour_core::{EventId, Key, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::{Command, Error, Event, Layer, Value, World};

const VERSION: u32 = 1;
/// Repeats of one command that share an entry, and so how far from a divergence a replay notices it.
const LONGEST_RUN: u32 = 100;

/// The commands of a game, with hashes along the way. Serialise it as JSON to keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    recording: u32,
    /// Numbers past 2^53 are not safe in JSON, so this and the hashes are text.
    seed: String,
    cast: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    without: Vec<Layer>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    set: BTreeMap<String, String>,
    start: String,
    entries: Vec<Entry>,
    end: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(rename = "do")]
    command: Command,
    times: u32,
    /// Of all the events so far.
    digest: String,
}

impl Recording {
    /// These options, with the seed, the size of cast, the layers and the parameters that the recorded game began with.
    pub fn options(&self, options: crate::Options) -> crate::Options {
        let options = self.seed.parse().into_iter().fold(options, crate::Options::seed);
        let options = self.without.iter().copied().fold(options, crate::Options::without);
        let options = self.set.iter().fold(options, |options, (name, value)| options.parameter(name, value));
        self.cast.into_iter().fold(options, crate::Options::cast)
    }

    /// Each command in turn.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.entries.iter().flat_map(|entry| std::iter::repeat_n(&entry.command, entry.times as usize))
    }
}

/// A fact on which two worlds differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FactDifference {
    /// As the language writes it.
    pub fact: String,
    /// Its value in the world that was asked, if that has such a fact.
    pub here: Option<Value>,
    /// Its value in the other.
    pub there: Option<Value>,
}

/// How two forks of a game have come apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Differences {
    /// The facts that stand differently now.
    pub facts: Vec<FactDifference>,
    /// The events since the two parted that happened only in the world that was asked.
    pub only_here: Vec<Event>,
    /// Those that happened only in the other.
    pub only_there: Vec<Event>,
    /// Some events since the two parted are forgotten, so the lists of events may be short. The facts are complete.
    pub partly_forgotten: bool,
}

fn hex(number: u64) -> String {
    format!("{number:016x}")
}

/// The events that have no counterpart among the others: the same thing, among the same people, at any time.
fn unmatched(events: &[Event], others: &[Event]) -> Vec<Event> {
    let likeness = |event: &Event| {
        (
            event.kind as u8,
            event.name.clone(),
            event.accepted,
            event.actor.clone(),
            event.target.clone(),
            event.name.is_none().then(|| event.text.clone()),
        )
    };
    let mut counterparts = BTreeMap::<_, usize>::new();
    others.iter().for_each(|event| *counterparts.entry(likeness(event)).or_default() += 1);
    let is_alone = |event: &&Event| {
        counterparts.get_mut(&likeness(event)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    events.iter().filter(is_alone).cloned().collect()
}

impl World {
    /// Starts to record commands from here, in place of any earlier recording.
    pub fn start_recording(&mut self) {
        let (seed, start) = (self.view().seed().to_string(), hex(self.hash()));
        self.recording = Some(Recording {
            recording: VERSION,
            seed,
            cast: self.options.cast,
            without: self.options.without.iter().copied().collect(),
            set: self.options.parameters().clone(),
            start,
            entries: Vec::new(),
            end: String::new(),
        });
    }

    /// The commands since [`World::start_recording`].
    pub fn recording(&self) -> Option<Recording> {
        self.recording.clone().map(|recording| Recording { end: hex(self.hash()), ..recording })
    }

    pub(crate) fn note(&mut self, command: Command) {
        let digest = self.view().chronicle().digest();
        let Some(Recording { entries, .. }) = &mut self.recording else { return };
        let times =
            entries.pop_if(|last| last.command == command && last.times < LONGEST_RUN).map_or(1, |last| last.times + 1);
        entries.push(Entry { command, times, digest: hex(digest) });
    }

    /// Plays a recording, from the state in which it began, and hands each event to `watch`.
    ///
    /// If the game comes out differently, the error says between which steps, and the world is left there.
    pub fn replay(&mut self, recording: &Recording, mut watch: impl FnMut(&Self, Event)) -> Result<(), Error> {
        self.play_back(recording, |world, first| world.events(first).for_each(|event| watch(world, event)))
    }

    pub(crate) fn replay_text(&mut self, json: &str) -> Result<(), Error> {
        let unreadable = |error| Error::Replay(format!("this is not a recording: {error}"));
        self.play_back(&serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(unreadable)?, |_, _| {})
    }

    /// `after_each` is handed the id that each command's events start from.
    fn play_back(&mut self, recording: &Recording, mut after_each: impl FnMut(&Self, u64)) -> Result<(), Error> {
        let fail = |message: String| Err(Error::Replay(message));
        if recording.recording != VERSION {
            return fail(format!(
                "this recording is of version {}, and this Parlour reads {VERSION}",
                recording.recording
            ));
        } else if recording.entries.iter().any(|entry| entry.times > LONGEST_RUN) {
            return fail(format!("an entry of a recording may repeat {LONGEST_RUN} times at most"));
        } else if recording
            .entries
            .iter()
            .any(|entry| matches!(entry.command, Command::Replay { .. } | Command::StartRecording {}))
        {
            return fail("a recording cannot start or replay another".to_owned());
        } else if recording.start != hex(self.hash()) {
            return fail(
                "this recording starts from another state: it needs the files, and the save if any, that its game began with".to_owned(),
            );
        }
        for entry in &recording.entries {
            let from = self.now();
            for _ in 0..entry.times {
                let first = self.next_event();
                match self.execute_quietly(entry.command.clone()) {
                    Ok(()) | Err(Error::Fault(_)) => after_each(self, first),
                    Err(refusal) => {
                        return fail(format!("at step {}, a recorded command is refused: {refusal}", self.now()));
                    }
                }
            }
            if entry.digest != hex(self.view().chronicle().digest()) {
                return fail(format!("the game parts from the recording between steps {from} and {}", self.now()));
            }
        }
        if recording.end == hex(self.hash()) {
            Ok(())
        } else {
            fail("the game ends in another state than the recording".to_owned())
        }
    }

    /// A copy to try something else in. It shares the rules and the past, and is not recorded.
    pub fn fork(&self) -> Self {
        let Self {
            simulation,
            sources,
            problems,
            options,
            glossary,
            repertoire,
            names,
            recording: _,
            history,
            tells_all,
            fact_frames,
        } = self;
        let (simulation, sources, problems) = (simulation.clone(), sources.clone(), problems.clone());
        Self {
            fact_frames: fact_frames.clone(),
            simulation,
            sources,
            problems,
            options: options.clone(),
            glossary: glossary.clone(),
            repertoire: repertoire.clone(),
            names: names.clone(),
            recording: None,
            history: history.clone(),
            tells_all: *tells_all,
        }
    }

    /// How this world and another fork of the same game have come apart.
    pub fn differences(&self, other: &Self) -> Differences {
        let [mut here, mut there] = [self, other].map(Self::stored_states);
        let mut facts = Vec::new();
        for fact in here.keys().chain(there.keys()).cloned().collect::<std::collections::BTreeSet<_>>() {
            let here = here.remove(&fact).or_else(|| self.fact(&fact).ok());
            let there = there.remove(&fact).or_else(|| other.fact(&fact).ok());
            facts.extend((here != there).then_some(FactDifference { fact, here, there }));
        }
        let shared = |event: &&parlour_sim::Event| {
            let theirs = other.view().chronicle().get(event.id);
            let forgotten = theirs.is_none() && event.id < other.view().chronicle().next_id();
            forgotten
                || theirs.is_some_and(|own| {
                    std::ptr::eq(own, *event)
                        || own.detail.faded
                        || event.detail.faded
                        || other.event(own) == self.event(event)
                })
        };
        let first_apart = self.view().chronicle().from(EventId(0)).find(|event| !shared(event));
        let first_apart = first_apart.map_or(self.next_event(), |event| event.id.0.into());
        let [ours, theirs] = [self, other].map(|world| world.events(first_apart).collect::<Vec<_>>());
        let has_gaps = |world: &Self| {
            let from = (first_apart - 1).max(1);
            (world.view().chronicle().count_from(EventId(from as u32)) as u64) < world.next_event().saturating_sub(from)
        };
        Differences {
            facts,
            partly_forgotten: has_gaps(self) || has_gaps(other),
            only_here: unmatched(&ours, &theirs),
            only_there: unmatched(&theirs, &ours),
        }
    }

    /// Every written state by name, with a mutual one only once.
    fn stored_states(&self) -> BTreeMap<String, Value> {
        let (facts, vocabulary) = (self.view().facts(), &self.simulation.program().vocabulary);
        let is_listed = |key: &Key| {
            let kind = vocabulary.kind(key.kind);
            !kind.is_label()
                && (kind.declared.reach != parlour_model::Reach::Mutual
                    || self.id_of(key.first) <= self.id_of(key.second))
        };
        let keys = facts.cells().map(|(key, _)| key).filter(is_listed);
        keys.map(|key| (self.fact_text(key), self.value(key.kind, facts.value(key)))).collect()
    }
}
