//! A run for an editor to quote: how often each rule counted, and how each line of text reads.

use std::collections::BTreeMap;

use parlour_core::CharacterId;
use parlour_model::{Nature, natures_in};
use parlour_rules::Binding;
use parlour_sim::text::screens::read_through;

use super::{Tally, probes};
use crate::{Source, World};

/// How many readings of a line are kept.
const READINGS: usize = 3;
/// A rehearsal is of so many days in real time, or so many turns.
const DAYS: u64 = 3;
const TURNS: u64 = 500;

/// One run of a world with no player.
#[derive(Clone, Debug, Default)]
pub struct Rehearsal {
    /// How many were played.
    pub steps: u64,
    /// There was no time for all of them.
    pub is_cut_short: bool,
    /// In the order of the source.
    pub rules: Vec<RuleCount>,
    /// Each summary and line of dialogue.
    pub lines: Vec<(Source, Vec<Reading>)>,
}

/// What a rule did in a run.
#[derive(Clone, Debug)]
pub struct RuleCount {
    /// Where it is written.
    pub source: Source,
    /// It is something that is played, and not a reason.
    pub is_scene: bool,
    /// How often it was played, or was a reason for what was.
    pub times: u64,
    /// It has counted against something.
    pub restrains: bool,
}

/// A line in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The speaker's name. A summary has none, nor has the narrator.
    pub speaker: Option<String>,
    /// The words.
    pub text: String,
    /// It came up in the run. Otherwise its roles were filled at random, whatever its conditions.
    pub was_heard: bool,
}

#[derive(Default)]
struct Readings(BTreeMap<String, Vec<Reading>>);

impl Readings {
    fn add(&mut self, id: &str, reading: Reading) {
        let known = self.0.entry(id.to_owned()).or_default();
        let is_wanted = known.len() < READINGS && known.iter().all(|other| other.was_heard == reading.was_heard);
        if is_wanted && !reading.text.is_empty() && !known.contains(&reading) {
            known.push(reading);
        }
    }

    fn hear(&mut self, world: &World, first: u64) {
        for event in world.events(first) {
            let summary = world.find_event(event.id).ok().and_then(|own| own.detail.credit.as_ref()?.summary.clone());
            if let Some(id) = summary {
                self.add(&id, Reading { speaker: None, text: event.text, was_heard: true });
            }
            for line in event.lines {
                let speaker = line.speaker.and_then(|id| world.name_of(&id).map(str::to_owned));
                self.add(&line.id, Reading { speaker, text: line.text, was_heard: true });
            }
        }
    }

    fn read_the_rest(&mut self, world: &World) {
        let (view, probes) = (world.view(), probes::of(&world.view().program.model));
        let conditions = BTreeMap::from_iter(probes.iter().map(|probe| (&probe.id, &probe.conditions)));
        for (at, scene) in view.program.scenes.iter().enumerate() {
            let natures = natures_in(conditions.get(&scene.credit.id).copied().into_iter().flatten());
            for take in 0..READINGS {
                let filler = |(place, role): (usize, &String)| {
                    let nature =
                        natures.iter().find(|(name, _)| name.text == *role).map_or(Nature::Person, |own| own.1);
                    let all: Vec<CharacterId> = match nature {
                        Nature::Person => view.cast().take(100).collect(),
                        _ => view.roster().present_entities(nature).take(100).collect(),
                    };
                    (at + 2 * take + place).checked_rem(all.len()).map(|pick| all[pick])
                };
                let Some(roles) = scene.credit.roles.iter().enumerate().map(filler).collect::<Option<Vec<_>>>() else {
                    break;
                };
                for (id, speaker, text) in read_through(view, at, Binding::of(roles), take as u64) {
                    let speaker = speaker.filter(|who| who.is_named()).map(|who| view.roster().name(who).to_owned());
                    self.add(id, Reading { speaker, text, was_heard: false });
                }
            }
        }
    }
}

impl Rehearsal {
    /// Plays three days or 500 turns, or less if the story ends or there is no more time.
    pub fn of(mut world: World, has_time: &dyn Fn() -> bool) -> Self {
        let length = world.time().map_or(TURNS, |time| DAYS * u64::from(time.steps_a_day));
        let (mut tally, mut readings, mut steps) = (Tally::new(&world), Readings::default(), 0);
        readings.hear(&world, 1);
        while steps < length && world.ending().is_none() && has_time() {
            let first = world.next_event();
            if world.execute_quietly(crate::Command::Step {}).is_err() {
                break;
            }
            tally.count(&world, first);
            readings.hear(&world, first);
            steps += 1;
        }
        readings.read_the_rest(&world);
        let mut this = Self { steps, is_cut_short: steps < length && !has_time(), ..Self::default() };
        for rule in world.rules() {
            let (times, restrains) = tally.of(&rule.id);
            this.rules.extend(rule.source.map(|source| RuleCount { source, is_scene: rule.scene, times, restrains }));
        }
        for (id, span) in parlour_lang::texts(&world.view().program.model) {
            this.lines.extend(world.source(span).zip(readings.0.get(&id).cloned()));
        }
        this
    }
}
