//! Whether characters choose differently: paired t-tests on their choices, window by window.

use std::collections::{BTreeMap, BTreeSet};

use parlour_mind::statistics::paired_t_test;
use serde::{Deserialize, Serialize};

use crate::{Error, Event, EventKind, World};

/// The run is cut into this many windows, of which the first half are left to learning.
const WINDOWS: usize = 40;
const SIGNIFICANCE: f64 = 0.05;
/// The number of pairs grows with the square of the cast.
const MOST_COMPARED: usize = 300;

/// Two characters, and the option on which they differ most surely.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contrast {
    /// Their ids.
    pub people: [String; 2],
    /// A plan or an exchange.
    pub option: String,
    /// `None` if the difference is the same in every window, and not 0.
    pub t: Option<f64>,
    /// Two-sided, and not corrected.
    pub p: f64,
    /// `p` is below 0.05 over the number of options.
    pub differs: bool,
}

/// What a study of a cast found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Individuality {
    /// How many pairs the first 300 characters make.
    pub pairs: usize,
    /// How many of those differ.
    pub pairs_differing: usize,
    /// The second over the first.
    pub share: f64,
    /// One for each pair.
    pub contrasts: Vec<Contrast>,
    /// How well soft goals were met in the second half, from 0 to 1.
    pub achievement: f64,
    /// The steps in each of the 40 windows.
    pub window: u64,
    /// By character and by option: how often it was chosen in each window.
    pub counts: BTreeMap<String, BTreeMap<String, Vec<f64>>>,
}

pub(crate) fn choice(event: &Event) -> Option<(&String, &String)> {
    let option = match event.kind {
        EventKind::Exchange => event.name.as_ref(),
        EventKind::Goal => event.lines.first()?.tags.first().or(event.name.as_ref()),
        _ => None,
    };
    event.actor.as_ref().zip(option)
}

/// Counts choices as a game goes by.
pub(crate) struct Tally {
    cast: Vec<String>,
    /// In a world that learns, only the options that are learned are compared.
    learned: Vec<String>,
    steps: u64,
    achievements: Vec<f64>,
    study: Individuality,
}

impl World {
    /// Plays some steps, rounded up to 40 equal windows, and compares the characters' choices in the last 20 of those.
    ///
    /// In a world that learns, only the options that are learned are compared.
    pub fn individuality(&mut self, steps: u64) -> Result<Individuality, Error> {
        let mut tally = Tally::new(self, steps.div_ceil(WINDOWS as u64).saturating_mul(WINDOWS as u64));
        for _ in 0..tally.study.window.saturating_mul(WINDOWS as u64) {
            self.step().map(|events| tally.hear(self, &events))?;
        }
        Ok(tally.finish())
    }
}

impl Tally {
    /// Steps that are left over after the last whole window are not counted.
    pub fn new(world: &World, steps: u64) -> Self {
        Self {
            cast: world.characters().into_iter().take(MOST_COMPARED).map(|own| own.id).collect(),
            learned: world.simulation.program().model.ways().iter().map(|own| own.1.text.clone()).collect(),
            steps: 0,
            achievements: Vec::new(),
            study: Individuality { window: (steps / WINDOWS as u64).max(1), ..Individuality::default() },
        }
    }

    /// Takes in one step.
    pub fn hear(&mut self, world: &World, events: &[Event]) {
        let window = (self.steps / self.study.window) as usize;
        self.steps += 1;
        for (actor, option) in events.iter().filter(|_| window < WINDOWS).filter_map(choice) {
            if self.cast.contains(actor) && (self.learned.is_empty() || self.learned.contains(option)) {
                let own = self.study.counts.entry(actor.clone()).or_default();
                own.entry(option.clone()).or_insert_with(|| vec![0.0; WINDOWS])[window] += 1.0;
            }
        }
        if self.steps.is_multiple_of(self.study.window) && (WINDOWS / 2..WINDOWS).contains(&window) {
            let habits = self.cast.iter().filter_map(|id| world.habits(id).ok());
            self.achievements.extend(habits.filter(|own| !own.soft_goals.is_empty()).map(|own| own.achievement));
        }
    }

    pub fn finish(self) -> Individuality {
        let Self { cast, achievements, mut study, .. } = self;
        let (options, never): (BTreeSet<_>, _) =
            (study.counts.values().flat_map(BTreeMap::keys).collect(), [0.0; WINDOWS]);
        let late = |id: &String, option: &String| {
            &study.counts.get(id).and_then(|own| own.get(option)).map_or(&never[..], |own| own)[WINDOWS / 2..]
        };
        for (one, other) in (0..cast.len()).flat_map(|at| cast[at + 1..].iter().map(move |other| (at, other))) {
            let tests = options
                .iter()
                .map(|&option| (paired_t_test(late(&cast[one], option), late(other, option)), option.clone()));
            let ((t, p), option) = tests.min_by(|a, b| a.0.1.total_cmp(&b.0.1)).unwrap_or(((0.0, 1.0), String::new()));
            let differs = p < SIGNIFICANCE / options.len().max(1) as f64;
            study.contrasts.push(Contrast {
                people: [cast[one].clone(), other.clone()],
                option,
                t: t.is_finite().then_some(t),
                p,
                differs,
            });
        }
        study.pairs = study.contrasts.len();
        study.pairs_differing = study.contrasts.iter().filter(|own| own.differs).count();
        study.share = study.pairs_differing as f64 / study.pairs.max(1) as f64;
        study.achievement = achievements.iter().sum::<f64>() / achievements.len().max(1) as f64;
        study
    }
}
