//! A report on a world's health, from playing it.

mod costs;
mod earshot;
mod hurdles;
mod probes;
mod rehearsal;
mod silence;
mod symptoms;
mod tally;
mod variety;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use self::earshot::Unheard;
use self::hurdles::Approaches;
use self::probes::{Feeler, Probe};
pub use self::rehearsal::{Reading, Rehearsal, RuleCount};
use self::symptoms::Counts;
pub use self::tally::Tally;
use self::variety::Told;
pub use self::variety::Variety;
use crate::{Bundle, Error, Options, Source, World};

const USUAL_RUNS: usize = 8;
/// How often in a run the rules that have not yet held are tried, and the scores and costs are taken.
const LOOKS: u64 = 250;
const READINGS: usize = 8;

/// Runs of a world in which to look for what is dead, dominant, stuck or slow.
#[derive(Debug)]
pub struct Checkup {
    bundle: Bundle,
    options: Options,
    start: World,
    probes: Vec<Probe>,
    runs: usize,
    steps: u64,
}

/// What one run of a [`Checkup`] showed.
#[derive(Debug, Default)]
pub struct Vitals {
    /// By probe: the most of its conditions, from the first, that ever held together.
    depths: Vec<usize>,
    /// The same, as far as whoever decides by it knew.
    known_depths: Vec<usize>,
    approaches: Approaches,
    unheard: Unheard,
    /// The ids of the rules and scenes that counted in an event.
    used: BTreeSet<String>,
    /// In a world of turns: the outcomes that fitted a move as it was made, each with one that was played instead.
    beaten: BTreeMap<String, String>,
    counts: Counts,
    told: Told,
    /// By probe: seconds for one character, summed over the readings.
    seconds: Vec<f64>,
}

/// A sort of trouble.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Symptom {
    /// The story stops, and nobody does anything for the rest of the run.
    Stalled,
    /// A consideration, a trigger, a story or one of an exchange's own rules never holds.
    SilentRule,
    /// An exchange, a goal, a plan or an action is never taken up.
    NeverChosen,
    /// A way or an outcome is never played, though its exchange is.
    SilentOutcome,
    /// A line is never heard, though its scene is played.
    SilentLine,
    /// One exchange crowds out the rest.
    Dominant,
    /// The same words are said too often.
    WornLine,
    /// Play drives a score to an end of its range, and it stays there.
    Pinned,
    /// Hardly anyone does anything to a character.
    Ignored,
    /// A character does next to nothing, or only one thing, or keeps failing.
    Stuck,
    /// Some of the author's characters cannot be told apart by what they choose.
    Alike,
    /// A line is spoken to someone who is too far off to hear it.
    OutOfEarshot,
}

/// One thing that seems wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of trouble it is.
    pub symptom: Symptom,
    /// The id of the rule, scene or line, or the name of the exchange, score or character.
    pub id: String,
    /// The finding in a sentence.
    pub text: String,
    /// The condition that never held along with those before it.
    pub blocked_by: Option<String>,
    /// Where that condition is written, or else the thing itself.
    pub source: Option<Source>,
}

/// What one rule costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// Its id.
    pub id: String,
    /// What it is, in words.
    pub text: String,
    /// To evaluate it from nothing, for one character and everyone whom they can meet.
    pub microseconds: f64,
    /// Of the time of all rules, from 0 to 1.
    pub share: f64,
    /// Where it is written.
    pub source: Option<Source>,
}

/// What a [`Checkup`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// How many seeds were played.
    pub runs: usize,
    /// For how long each was.
    pub steps: u64,
    /// By symptom, and then in the order of the source.
    pub findings: Vec<Finding>,
    /// The ten dearest rules, the dearest first. Unlike the findings, these differ from time to time.
    pub costs: Vec<Cost>,
    /// How soon it repeats itself.
    #[serde(default)]
    pub variety: Variety,
    /// How many findings are left out, since their lines have the comment `# intended`.
    #[serde(default)]
    pub intended: usize,
}

impl Checkup {
    /// It plays the seeds from that of the options on: 8 unless `runs` is given.
    ///
    /// Unless `steps` is given, a run is 100 turns for each character, from 300 to 2,000. In real time it is ten days, or
    /// 5,000 steps if that is less.
    pub fn new(bundle: &Bundle, options: &Options, runs: Option<u32>, steps: Option<u64>) -> Result<Self, Error> {
        let start = World::load(bundle, options)?;
        let usual = start.time().map_or((100 * start.counts().characters as u64).clamp(300, 2000), |own| {
            (10 * u64::from(own.steps_a_day)).min(5000)
        });
        let (probes, runs) =
            (probes::of(&start.simulation.program().model), runs.map_or(USUAL_RUNS, |own| own.max(1) as usize));
        Ok(Self {
            bundle: bundle.clone(),
            options: options.clone().threads(1),
            start,
            probes,
            runs,
            steps: steps.unwrap_or(usual).max(1),
        })
    }

    /// How many runs it has.
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// Plays one of the runs, which count from 0. `clock` gives the time since any fixed moment.
    pub fn run(&self, run: usize, clock: &dyn Fn() -> Duration) -> Result<Vitals, Error> {
        let seed = self.options.seed.wrapping_add(run as u64);
        let mut world = World::load(&self.bundle, &self.options.clone().seed(seed))?;
        let (start, mut vitals) = (world.fork(), Vitals { seconds: vec![0.0; self.probes.len()], ..Vitals::default() });
        vitals.told = Told::of(&world);
        let mut feelers = world.checked(
            self.probes.iter().map(|own| Feeler::new(own, &start.simulation)).collect::<Result<Vec<_>, _>>(),
        )?;
        for step in 0..self.steps {
            let (first, is_look) = (world.next_event(), step.is_multiple_of(self.steps.div_ceil(LOOKS)));
            // A trigger sees the turn as it ends, and anything else sees it as it begins.
            let mut look = |simulation: &parlour_sim::Simulation, is_trigger: bool| {
                let due =
                    feelers.iter_mut().zip(&self.probes).filter(|own| is_look && own.1.is_trigger() == is_trigger);
                due.for_each(|own| own.0.feel(simulation));
            };
            look(&world.simulation, false);
            vitals.beaten.extend(world.checked(silence::rivals(&world.simulation))?);
            if is_look {
                let look = (step / self.steps.div_ceil(LOOKS)) as usize;
                world.checked(vitals.approaches.look(&world, look, |name| vitals.counts.has_played(name)))?;
            }
            vitals.approaches.watch_for_meetings(&world);
            let fired = world.simulation.step_watched(&mut |simulation| {
                look(simulation, true);
                vitals.unheard.listen(simulation, first);
            });
            let program = world.simulation.program();
            vitals.used.extend(
                world
                    .checked(fired)?
                    .iter()
                    .map(|own| program.model.triggers[program.triggers[own.trigger].source].id.clone()),
            );
            vitals.used.extend(world.rule_uses(first).into_keys());
            for event in world.events(first) {
                vitals.counts.hear(&world, seed, &event);
                vitals.told.hear(&event);
            }
            // At drawn steps, since even ones could all fall at the same time of day.
            let draw = parlour_core::Stream::new(seed, "reading").with(step).below(self.steps.div_ceil(2) as usize);
            if step >= self.steps / 2 && draw < READINGS {
                vitals.counts.read_scores(&world, &start);
                costs::take(&world.simulation, &self.probes, &feelers, clock, &mut vitals.seconds);
            }
        }
        vitals.counts.enrol(&world, seed);
        vitals.counts.close(&world, self.steps);
        let (depths, known_depths) = feelers.iter().map(Feeler::depths).unzip();
        Ok(Vitals { depths, known_depths, ..vitals })
    }

    /// The report, from what every run showed.
    pub fn health(&self, runs: Vec<Vitals>) -> Health {
        let (depths, seconds) = (vec![0; self.probes.len()], vec![0.0; self.probes.len()]);
        let mut all = Vitals { known_depths: depths.clone(), depths, seconds, ..Vitals::default() };
        let mut tellings = Vec::new();
        for Vitals { depths, known_depths, approaches, unheard, used, beaten, counts, told, seconds } in runs {
            tellings.push(told);
            for (most, own) in all.depths.iter_mut().zip(depths).chain(all.known_depths.iter_mut().zip(known_depths)) {
                *most = own.max(*most);
            }
            all.approaches.add(approaches);
            all.unheard.add(unheard);
            all.seconds.iter_mut().zip(seconds).for_each(|(sum, own)| *sum += own);
            all.used.extend(used);
            all.beaten.extend(beaten);
            all.counts.add(counts);
        }
        let mut findings = silence::findings(&self.start, &self.probes, &all, self.steps);
        findings.extend(all.counts.findings(&self.start));
        findings.extend(all.unheard.findings(&self.start));
        findings.retain(|own| !is_unused_stock(own));
        let intended =
            findings.extract_if(.., |own| own.source.as_ref().is_some_and(|at| self.is_intended(at))).count();
        findings.sort_by_key(|own| own.symptom);
        let costs = costs::dearest(&self.start, &self.probes, &all.seconds, all.counts.readings);
        Health { runs: self.runs, steps: self.steps, findings, costs, variety: Variety::of(&tellings), intended }
    }

    fn is_intended(&self, at: &Source) -> bool {
        let line =
            self.start.source_text(&at.file).and_then(|text| text.lines().nth((at.line as usize).checked_sub(1)?));
        line.and_then(parlour_lang::comment_on)
            .is_some_and(|comment| comment.trim_start_matches(['#', ' ']).starts_with("intended"))
    }
}

/// No world uses all that its packs and its plots bring, and its author cannot mend that.
fn is_unused_stock(finding: &Finding) -> bool {
    let is_silence = (Symptom::SilentRule..=Symptom::SilentLine).contains(&finding.symptom);
    is_silence && finding.source.as_ref().is_some_and(|at| parlour_lang::is_optional_stock(&at.file))
}
