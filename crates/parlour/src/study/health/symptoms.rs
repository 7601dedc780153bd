//! What happens too much, and to whom too little happens. `docs/testing.md` gives the thresholds.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::Viewpoint;
use parlour_mind::statistics::counts_differ;
use parlour_model::{Domain, Span};

use super::{Finding, Symptom};
use crate::individuality::choice;
use crate::{Event, EventKind, World};

/// Nothing is concluded from fewer cases than this.
const ENOUGH: f64 = 20.0;
const DOMINANT: f64 = 0.25;
const WORN: f64 = 0.04;
const PINNED: f64 = 0.4;
/// Of what the middling character does, or has done to them.
const TOO_LITTLE: f64 = 0.1;
const IN_A_RUT: f64 = 0.9;
const ENOUGH_TO_COMPARE: f64 = 60.0;
const MOST_COMPARED: usize = 300;

type Tallies = BTreeMap<String, f64>;

#[derive(Debug, Default)]
struct Conduct {
    choices: Tallies,
    approaches: f64,
    setbacks: f64,
    /// Nobody talks to a cart.
    is_bulky: bool,
}

#[derive(Debug, Default)]
pub(super) struct Counts {
    pub readings: usize,
    /// The ids of the named plans that were adopted, of the scenes that were told, and of the lines that were heard.
    pub plans: BTreeSet<String>,
    pub scenes: BTreeSet<String>,
    pub line_ids: BTreeSet<String>,
    exchanges: Tallies,
    /// The steps until the last choice of this run.
    busy_for: u64,
    /// By run: that number, if the second half had no choice in it.
    stalls: Vec<Option<u64>>,
    /// By a line's words: how often they were spoken, and its id.
    spoken: BTreeMap<String, (f64, String)>,
    /// By score: the values that had moved, and those of them at the bottom and at the top.
    scores: BTreeMap<String, [f64; 3]>,
    /// A generated character is someone else on another seed.
    people: BTreeMap<(Option<u64>, String), Conduct>,
}

fn add_all(sums: &mut Tallies, more: Tallies) {
    more.into_iter().for_each(|(name, count)| *sums.entry(name).or_default() += count);
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

impl Conduct {
    fn total(&self) -> f64 {
        self.choices.values().sum::<f64>() + 0.0
    }

    fn is_like(&self, other: &Self) -> bool {
        let options: BTreeSet<_> = self.choices.keys().chain(other.choices.keys()).collect();
        let column = |option: &String| [self, other].map(|own| own.choices.get(option).copied().unwrap_or_default());
        self.total().min(other.total()) >= ENOUGH_TO_COMPARE
            && !counts_differ(&options.into_iter().map(column).collect::<Vec<_>>())
    }
}

impl Counts {
    fn conduct(&mut self, world: &World, seed: u64, id: &str) -> &mut Conduct {
        let is_generated = world.ever_in_cast(id).is_some_and(|person| world.view().roster().is_unwritten(person));
        self.people.entry((is_generated.then_some(seed), id.to_owned())).or_default()
    }

    /// Makes sure of those to whom nothing happened at all.
    pub fn enrol(&mut self, world: &World, seed: u64) {
        for person in world.view().cast() {
            let is_bulky = world.simulation.life().resident(person).is_bulky;
            self.conduct(world, seed, &world.id_of(person)).is_bulky = is_bulky;
        }
    }

    pub fn has_played(&self, exchange: &str) -> bool {
        self.exchanges.contains_key(exchange)
    }

    pub fn close(&mut self, world: &World, steps: u64) {
        let may_stall = steps as f64 >= ENOUGH && world.ending().is_none();
        self.stalls.push(Some(self.busy_for).filter(|&own| own <= steps / 2 && may_stall));
    }

    pub fn hear(&mut self, world: &World, seed: u64, event: &Event) {
        let record = world.view().chronicle().get(parlour_core::EventId(event.id as u32));
        self.scenes.extend(record.and_then(|own| own.detail.credit.as_ref()).map(|own| own.id.clone()));
        for line in &event.lines {
            self.line_ids.insert(line.id.clone());
            line.speaker
                .iter()
                .for_each(|_| self.spoken.entry(line.text.clone()).or_insert((0.0, line.id.clone())).0 += 1.0);
        }
        if let Some((actor, option)) = choice(event) {
            self.busy_for = event.step as u64 + 1;
            *self.conduct(world, seed, actor).choices.entry(option.clone()).or_default() += 1.0;
        }
        match (event.kind, &event.name, &event.actor) {
            (EventKind::Exchange, Some(name), _) => {
                *self.exchanges.entry(name.clone()).or_default() += 1.0;
                event.target.iter().for_each(|id| self.conduct(world, seed, id).approaches += 1.0);
            }
            (EventKind::Goal, Some(name), _) => {
                self.plans.extend(choice(event).map(|own| format!("aim/{name}/{}", own.1)))
            }
            (EventKind::Setback, _, Some(actor)) => self.conduct(world, seed, actor).setbacks += 1.0,
            _ => {}
        }
    }

    pub fn read_scores(&mut self, world: &World, start: &World) {
        let (facts, program) = (world.view().facts(), world.simulation.program());
        self.readings += 1;
        for (key, _) in facts.cells() {
            let (kind, value) = (program.vocabulary.kind(key.kind), facts.value(key));
            if let Domain::Score { low, usually, high } = kind.declared.domain
                && kind.link.is_none()
                // A prospect at its top has come true.
                && !program.is_prospect(key.kind)
                && value != start.view().facts().value(key)
            {
                let counts = self.scores.entry(kind.declared.name.text.clone()).or_default();
                let found = [true, value.0 == low && low != usually, value.0 == high && high != usually];
                counts.iter_mut().zip(found).for_each(|(count, is_so)| *count += f64::from(is_so));
            }
        }
    }

    pub fn add(&mut self, other: Self) {
        self.readings += other.readings;
        self.stalls.extend(other.stalls);
        self.plans.extend(other.plans);
        self.scenes.extend(other.scenes);
        self.line_ids.extend(other.line_ids);
        add_all(&mut self.exchanges, other.exchanges);
        other
            .spoken
            .into_iter()
            .for_each(|(words, (count, id))| self.spoken.entry(words).or_insert((0.0, id)).0 += count);
        for (name, counts) in other.scores {
            self.scores.entry(name).or_default().iter_mut().zip(counts).for_each(|(sum, own)| *sum += own);
        }
        for (who, Conduct { choices, approaches, setbacks, is_bulky }) in other.people {
            let own = self.people.entry(who).or_default();
            own.is_bulky |= is_bulky;
            add_all(&mut own.choices, choices);
            (own.approaches, own.setbacks) = (own.approaches + approaches, own.setbacks + setbacks);
        }
    }

    pub fn findings(&self, world: &World) -> Vec<Finding> {
        let (model, mut findings) = (&world.simulation.program().model, Vec::new());
        let mut report = |symptom, id: &str, span: Option<Span>, text| {
            findings.push(Finding {
                symptom,
                id: id.to_owned(),
                text,
                blocked_by: None,
                source: span.and_then(|own| world.source(own)),
            });
        };
        if let Some(longest) = self.stalls.iter().flatten().max() {
            let (stalled, runs) = (self.stalls.iter().flatten().count(), self.stalls.len());
            let text = format!("in {stalled} of {runs} runs, nobody does anything from step {longest} on, or sooner");
            report(Symptom::Stalled, "world", None, text);
        }
        let (played, kinds) = (self.exchanges.values().sum::<f64>(), world.counts().exchanges as f64);
        for (name, count) in self.exchanges.iter().filter(|_| played >= ENOUGH && kinds > 1.0) {
            if count / played > (2.5 / kinds).clamp(DOMINANT, 0.8) {
                let span = model.exchanges.iter().find(|own| own.name.text == *name).map(|own| own.name.span);
                report(
                    Symptom::Dominant,
                    name,
                    span,
                    format!(
                        "`{name}` is {} of all exchanges, though there are {kinds} to choose from",
                        percent(count / played)
                    ),
                );
            }
        }
        let (spoken, probes) = (self.spoken.values().map(|own| own.0).sum::<f64>(), super::probes::of(model));
        for (words, (count, id)) in self.spoken.iter().filter(|own| own.1.0 >= ENOUGH && own.1.0 / spoken > WORN) {
            let span = probes.iter().flat_map(|own| &own.lines).find(|own| own.0 == *id).map(|own| own.1);
            let span = span.or(model.phrases.iter().find(|own| own.text.id == *id).map(|own| own.text.span));
            report(
                Symptom::WornLine,
                id,
                span,
                format!("\"{words:.100}\" is {} of all that is said, word for word", percent(count / spoken)),
            );
        }
        for (name, [moved, bottom, top]) in self.scores.iter().filter(|own| own.1[1] + own.1[2] > PINNED * own.1[0]) {
            let ends = [(bottom, "bottom"), (top, "top")].into_iter().filter(|own| *own.0 > 0.0);
            let ends: Vec<_> =
                ends.map(|(count, end)| format!("{} are at the {end}", percent(count / moved))).collect();
            let span = model.facts.iter().find(|own| own.name.text == *name).map(|own| own.name.span);
            report(
                Symptom::Pinned,
                name,
                span,
                format!("late in a run, of the values of `{name}` that have moved, {}", ends.join(" and ")),
            );
        }
        let span_of = |id: &str| model.characters.iter().find(|own| own.name.text == id).map(|own| own.name.span);
        self.troubled_people().into_iter().for_each(|(symptom, id, text)| report(symptom, id, span_of(id), text));
        findings
    }

    fn troubled_people(&self) -> Vec<(Symptom, &str, String)> {
        let (mut found, mut cast) = (Vec::new(), Tallies::new());
        self.people.values().for_each(|own| add_all(&mut cast, own.choices.clone()));
        // The author's characters have been in every run, and the others in one.
        let runs = self.people.keys().filter_map(|own| own.0).collect::<BTreeSet<_>>().len().max(1) as f64;
        let middling = |of: fn(&Conduct) -> f64| {
            median(self.people.iter().map(|(who, own)| of(own) * who.0.map_or(1.0, |_| runs)).collect())
        };
        let (all, middle) = (cast.values().sum::<f64>(), [middling(|own| own.approaches), middling(Conduct::total)]);
        for ((seed, id), own) in &self.people {
            let (who, total) = (seed.map_or(id.clone(), |seed| format!("{id} (seed {seed})")), own.total());
            let [approaches, choices] = middle.map(|own| (own / seed.map_or(1.0, |_| runs)).round());
            if approaches >= ENOUGH && !own.is_bulky && own.approaches < TOO_LITTLE * approaches {
                found.push((
                    Symptom::Ignored,
                    &**id,
                    format!("{who} is approached {} times in all, where the median is {approaches}", own.approaches),
                ));
            }
            let rut = own
                .choices
                .iter()
                .find(|(name, count)| total >= ENOUGH && **count >= IN_A_RUT * total && cast[*name] < all / 2.0);
            let stuck = match rut {
                _ if choices >= ENOUGH && total < TOO_LITTLE * choices => {
                    format!("{who} acts {total} times in all, where the median is {choices}")
                }
                Some((name, count)) => format!("{who} chooses `{name}` {} of the time", percent(count / total)),
                None if own.setbacks >= ENOUGH && own.setbacks > total / 2.0 => {
                    format!("{who} has {} setbacks in {total} attempts", own.setbacks)
                }
                None => continue,
            };
            found.push((Symptom::Stuck, id, stuck));
        }
        let mut groups: Vec<Vec<(&str, &Conduct)>> = Vec::new();
        for ((_, id), own) in self.people.iter().filter(|own| own.0.0.is_none() && cast.len() > 1).take(MOST_COMPARED) {
            match groups.iter_mut().find(|group| group.iter().all(|other| own.is_like(other.1))) {
                Some(group) => group.push((id, own)),
                None => groups.push(vec![(id, own)]),
            }
        }
        for (last, others) in groups.iter().filter_map(|own| own.split_last()).filter(|own| !own.1.is_empty()) {
            let names = others.iter().map(|own| own.0).collect::<Vec<_>>().join(", ");
            found.push((
                Symptom::Alike,
                others[0].0,
                format!("{names} and {} choose the same things about as often", last.0),
            ));
        }
        found
    }
}
