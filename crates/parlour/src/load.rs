use std::sync::Arc;

use parlour_lang::{Format, Loaded};
use parlour_rules::Strategy;
use parlour_sim::{Program, Simulation};

use crate::tools::Counts;
use crate::{Bundle, Error, Problem, Severity, World};

/// How to load a world.
#[derive(Clone, Debug)]
pub struct Options {
    seed: u64,
    skip_invalid: bool,
    locale: Option<String>,
    strategy: Strategy,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: Self::DEFAULT_SEED, skip_invalid: false, locale: None, strategy: Strategy::Automatic }
    }
}

impl Options {
    /// The seed that is used unless another is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decides who goes first, how ties fall and which wordings are picked.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Leaves out rules that have errors and runs the rest. [`World::problems`] lists what was left out.
    #[must_use]
    pub fn skip_invalid(self, skip_invalid: bool) -> Self {
        Self { skip_invalid, ..self }
    }

    /// Takes the text from the bundle's `LOCALE.po`. What is missing or broken there is reported, and stays as written.
    #[must_use]
    pub fn locale(self, locale: impl Into<String>) -> Self {
        Self { locale: Some(locale.into()), ..self }
    }

    /// Evaluates rules outward from each character, as in a city, even if the cast is small.
    /// The story is the same. It takes less memory, and more time.
    #[must_use]
    pub fn outward(self, outward: bool) -> Self {
        Self { strategy: if outward { Strategy::Outward } else { Strategy::Automatic }, ..self }
    }
}

/// What came of trying to load a world.
pub(crate) struct Attempt {
    pub format: Format,
    pub counts: Counts,
    pub world: Result<World, Vec<Problem>>,
}

pub(crate) fn attempt(bundle: &Bundle, options: &Options) -> Attempt {
    let files: Vec<_> = bundle.files().collect();
    let Loaded { world, format, sources, mut problems } = parlour_lang::load(&files, options.locale.as_deref());
    let counts = Counts::of(&world);
    let is_fatal = |problem: &parlour_model::Problem| problem.severity == parlour_model::Severity::Fatal;
    let mut simulation = None;
    if !problems.iter().any(is_fatal) {
        let program = Program::new(world, &mut problems);
        let started = program.and_then(|program| Simulation::new(Arc::new(program), options.seed, options.strategy));
        simulation = started.map_err(|problem| problems.push(problem)).ok();
    }
    problems.dedup();
    let mut problems: Vec<_> = problems.into_iter().map(|problem| Problem::of(problem, &sources)).collect();
    if options.skip_invalid && simulation.is_some() {
        problems
            .iter_mut()
            .filter(|problem| problem.skippable)
            .for_each(|problem| problem.severity = Severity::Skipped);
    }
    let world = match simulation.filter(|_| problems.iter().all(|problem| problem.severity != Severity::Error)) {
        Some(simulation) => Ok(World { simulation, sources: Arc::new(sources), problems: problems.into() }),
        None => Err(problems),
    };
    Attempt { format, counts, world }
}

impl World {
    /// Reads, checks and compiles a world, and plays its backstory.
    pub fn load(bundle: &Bundle, options: &Options) -> Result<Self, Error> {
        attempt(bundle, options).world.map_err(Error::Invalid)
    }
}
