//! How soon a world repeats itself, and how like one another its seeds are.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Event, EventKind, World};

/// How varied the runs of a [`Checkup`](super::Checkup) were. Lines that differ only in people's names count as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variety {
    /// The step at which a line was first spoken again, in the median run. `None` if most runs had no repeat.
    pub first_repeat: Option<u64>,
    /// The share of a run's spoken lines that were distinct, on average. `None` if nobody spoke.
    pub distinct_lines: Option<f64>,
    /// The share of their stories and schemes that two runs had in common, on average. `None` if there were none.
    pub likeness: Option<f64>,
}

/// Its name, its people and its outcome.
type Story = (Option<String>, BTreeMap<String, String>, Option<String>);

/// What was said and told in one run.
#[derive(Debug, Default)]
pub(super) struct Told {
    names: BTreeSet<String>,
    lines: BTreeSet<String>,
    spoken: usize,
    first_repeat: Option<u64>,
    stories: BTreeSet<Story>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

impl Told {
    pub fn of(world: &World) -> Self {
        let names = world.view().cast().flat_map(|person| words(world.view().roster().name(person)));
        let names = names.filter(|word| !word.starts_with(char::is_lowercase)).map(str::to_owned).collect();
        Self { names, ..Self::default() }
    }

    pub fn hear(&mut self, event: &Event) {
        for line in event.lines.iter().filter(|line| line.speaker.is_some()) {
            let masked: Vec<_> =
                words(&line.text).map(|word| if self.names.contains(word) { "_" } else { word }).collect();
            self.spoken += 1;
            if !self.lines.insert(masked.join(" ")) {
                self.first_repeat.get_or_insert(event.step as u64);
            }
        }
        if event.kind == EventKind::Story || (event.kind == EventKind::Scheme && event.outcome.is_some()) {
            self.stories.insert((event.name.clone(), event.roles.clone(), event.outcome.clone()));
        }
    }
}

impl Variety {
    pub(super) fn of(runs: &[Told]) -> Self {
        let mut repeats = Vec::from_iter(runs.iter().map(|run| run.first_repeat));
        repeats.sort_by_key(|step| step.unwrap_or(u64::MAX));
        let talkative = runs.iter().filter(|run| run.spoken > 0);
        let distinct: Vec<_> = talkative.map(|run| run.lines.len() as f64 / run.spoken as f64).collect();
        let mut shares = Vec::new();
        for (at, one) in runs.iter().enumerate() {
            for other in &runs[..at] {
                let (both, all) =
                    (one.stories.intersection(&other.stories).count(), one.stories.len() + other.stories.len());
                shares.extend((all > 0).then(|| 2.0 * both as f64 / all as f64));
            }
        }
        Self {
            first_repeat: repeats.get(runs.len() / 2).copied().flatten(),
            distinct_lines: mean(&distinct),
            likeness: mean(&shares),
        }
    }
}
