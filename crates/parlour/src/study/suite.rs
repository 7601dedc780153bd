//! A world's tests: scripted scenes, and claims about many seeds.

use parlour_mind::statistics::rate_interval;
use parlour_model::{Number, Odds, Scenario};
use serde::{Deserialize, Serialize};

use crate::{Bundle, Error, Event, Layer, Options, Problem, Source, World};

/// The tests that are written in a world.
#[derive(Debug)]
pub struct Suite {
    bundle: Bundle,
    options: Options,
    start: World,
    /// Each test's place among the world's, and the number of the run after its last.
    tests: Vec<(usize, usize)>,
}

/// One test, played on one seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    run: usize,
    seed: u64,
    failures: Vec<Problem>,
    /// The world would not load or would not step, which no claim allows for.
    is_fault: bool,
    /// A line of the script could not be played. If that is so of every run, the claim has tested nothing.
    is_derailed: bool,
}

/// How often a claim held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rate {
    /// As it was written, such as `at least 90%`.
    pub claim: String,
    /// The runs in which it held.
    pub held: usize,
    /// The runs that were played.
    pub runs: usize,
    /// Wilson's 95% interval for the rate over all seeds, from 0 to 1.
    pub interval: [f64; 2],
    /// The interval crosses an end of the claimed range, so other seeds could give the other verdict.
    pub close: bool,
}

/// How one test went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's name.
    pub name: String,
    /// Where it is written.
    pub source: Option<Source>,
    /// What went against it. It passed if there is nothing.
    pub failures: Vec<Problem>,
    /// Of a claim about many runs.
    pub rate: Option<Rate>,
    /// The first seed that went against a failed test, or that bears out a claim about `some` runs.
    pub seed: Option<u64>,
}

fn claim_text(odds: Odds) -> String {
    let (none, all) = (Number::ZERO, Number::whole(100));
    match odds.range {
        None => "some".to_owned(),
        Some((low, _)) if low == all => "all".to_owned(),
        Some((_, high)) if high == none => "none".to_owned(),
        Some((low, high)) if high == all => format!("at least {low}%"),
        Some((low, high)) if low == none => format!("at most {high}%"),
        Some((low, high)) => format!("{low}% to {high}%"),
    }
}

impl Suite {
    /// The tests whose names contain `filter`, or just the one that has it for its whole name.
    ///
    /// A claim is played on the seeds from that of the options on, and as often as it says unless `runs` is given.
    pub fn new(bundle: &Bundle, options: &Options, filter: &str, runs: Option<u32>) -> Result<Self, Error> {
        let start = World::load(bundle, options)?;
        let scenarios = &start.simulation.program().model.scenarios;
        let (is_whole, mut tests, mut end) = (scenarios.iter().any(|own| own.name.text == filter), Vec::new(), 0);
        for (at, Scenario { name, odds, .. }) in scenarios.iter().enumerate() {
            if if is_whole { name.text == filter } else { name.text.contains(filter) } {
                end += odds.map_or(1, |odds| runs.unwrap_or(odds.runs).clamp(1, parlour_model::limits::RUNS) as usize);
                tests.push((at, end));
            }
        }
        // A claim begins the world afresh for each seed, and need not read its source each time.
        let program = (end > tests.len()).then(|| crate::tools::compile(bundle, options).ok()).flatten();
        let bundle = program.map_or_else(|| bundle.clone(), |program| Bundle::new().with("world.parlourc", program));
        Ok(Self { bundle, options: options.clone().threads(1), start, tests })
    }

    /// Plays the scripted scenes from a game in progress. Claims, and scenes without a layer, still begin at the world's start.
    #[must_use]
    pub fn starting_from(self, game: World) -> Self {
        let is_same =
            game.simulation.program().model.scenarios.len() == self.start.simulation.program().model.scenarios.len();
        if is_same { Self { start: game, ..self } } else { self }
    }

    /// How many runs all the tests come to.
    pub fn runs(&self) -> usize {
        self.tests.last().map_or(0, |own| own.1)
    }

    fn scenario(&self, at: usize) -> &Scenario {
        &self.start.simulation.program().model.scenarios[at]
    }

    /// Plays one of the runs, which count from 0.
    pub fn run(&self, run: usize) -> Trial {
        self.watch(run, |_, _| {}).0
    }

    /// The same, handing each event to `watch`. It also gives the world as the test left it.
    pub fn watch(&self, run: usize, mut watch: impl FnMut(&World, &Event)) -> (Trial, Option<World>) {
        let test = self.tests.partition_point(|own| own.1 <= run);
        let first = test.checked_sub(1).map_or(0, |before| self.tests[before].1);
        let (seed, mut left) = (self.options.seed.wrapping_add((run - first) as u64), None);
        let mut play = || {
            let found = self.tests.get(test).ok_or_else(|| Error::Request(format!("there is no run {run}")))?;
            let scenario = self.scenario(found.0);
            let off: Vec<_> = Layer::all().map(|own| own.0).filter(|own| scenario.without.has(own.inner())).collect();
            let world = match scenario.odds {
                None if off.is_empty() => self.start.fork(),
                _ => {
                    World::load(&self.bundle, &off.into_iter().fold(self.options.clone().seed(seed), Options::without))?
                }
            };
            left.insert(world).play_test(scenario, &mut watch)
        };
        let played = play();
        let is_fault = played.is_err();
        let (failures, is_derailed) = played.unwrap_or_else(|error| (error.into_problems(), false));
        (Trial { run, seed, failures, is_fault, is_derailed }, left)
    }

    /// The verdicts, from the trials of every run in any order.
    pub fn results(&self, mut trials: Vec<Trial>) -> Vec<TestResult> {
        trials.sort_by_key(|own| own.run);
        let mut rest = &trials[..];
        let judge = |&(at, end): &(usize, usize)| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|own| own.run < end));
            self.verdict(self.scenario(at), own)
        };
        self.tests.iter().map(judge).collect()
    }

    fn verdict(&self, scenario: &Scenario, trials: &[Trial]) -> TestResult {
        let first = |holds: bool| trials.iter().find(|own| own.failures.is_empty() == holds);
        let (mut rate, mut failures) = (None, Vec::new());
        let is_void = trials.iter().all(|own| own.is_derailed);
        let mut example =
            trials.iter().find(|own| own.is_fault || is_void || (scenario.odds.is_none() && !own.failures.is_empty()));
        if let Some(odds) = scenario.odds {
            let (held, runs) = (trials.iter().filter(|own| own.failures.is_empty()).count(), trials.len());
            // In thousandths of a percent of the runs, so that a rate on the very edge is within.
            let [low, high] = [|own: (Number, Number)| own.0, |own: (Number, Number)| own.1]
                .map(|end| odds.range.map(|range| end(range).thousandths() * runs as i64));
            let (found, interval) = (held as i64 * 100_000, rate_interval(held, runs));
            let (is_rare, is_common) = (found < low.unwrap_or(1), high.is_some_and(|high| found > high));
            let mut ends = odds.range.into_iter().flat_map(|own| [own.0, own.1]).map(|own| own.to_f64() / 100.0);
            let (claim, close) = (claim_text(odds), ends.any(|end| interval.0 < end && end < interval.1));
            if example.is_none() && (is_rare || is_common) {
                let message = format!("this held in {held} of {runs} runs, and should hold in {claim} of them");
                failures
                    .push(Problem::of(parlour_model::Problem::fatal(scenario.name.span, message), &self.start.sources));
            }
            example = example.or(if is_rare {
                first(false)
            } else {
                first(true).filter(|_| is_common || odds.range.is_none())
            });
            rate = Some(Rate { claim, held, runs, interval: interval.into(), close });
        }
        failures.extend(example.into_iter().flat_map(|own| own.failures.clone()));
        let (name, source) = (scenario.name.text.clone(), self.start.source(scenario.name.span));
        TestResult { name, source, failures, rate, seed: example.map(|own| own.seed) }
    }
}

impl Trial {
    /// Each expectation that failed in this run.
    pub fn failures(&self) -> &[Problem] {
        &self.failures
    }
}
