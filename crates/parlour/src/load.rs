use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_lang::{Compiled, Format, Loaded};
use parlour_model::Span;
use parlour_rules::Strategy;
use parlour_sim::save::{Migration, RestoreError, Snapshot};
use parlour_sim::{Simulation, Start};

use crate::Counts;
use crate::chat::Repertoire;
use crate::{Bundle, Error, Layer, Problem, Severity, World};

/// How to load a world.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) seed: u64,
    pub(crate) cast: Option<usize>,
    pub(crate) skip_invalid: bool,
    pub(crate) locale: Option<String>,
    strategy: Strategy,
    threads: usize,
    pub(crate) without: BTreeSet<Layer>,
    pub(crate) set: BTreeMap<String, String>,
    /// The parameters that are fixed in the world's compiled program, if it has one.
    compiled_with: BTreeMap<String, String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: Self::DEFAULT_SEED,
            cast: None,
            skip_invalid: false,
            locale: None,
            strategy: Strategy::Automatic,
            threads: 1,
            without: BTreeSet::new(),
            set: BTreeMap::new(),
            compiled_with: BTreeMap::new(),
        }
    }
}

impl Options {
    /// The seed that is used unless another is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every parameter that has been given a value, by the host or by whoever compiled the world.
    pub(crate) fn parameters(&self) -> &BTreeMap<String, String> {
        if self.compiled_with.is_empty() { &self.set } else { &self.compiled_with }
    }

    /// Decides who goes first, how ties fall and which wordings are picked.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Generates as many people from the world's templates as bring the whole cast to this size.
    #[must_use]
    pub fn cast(self, size: usize) -> Self {
        Self { cast: Some(size), ..self }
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

    /// Switches a layer off for an experiment. It reads as its starting values, and its effects do nothing.
    #[must_use]
    pub fn without(mut self, layer: Layer) -> Self {
        self.without.insert(layer);
        self
    }

    /// Gives one of the world's parameters another value, written as it would be in the source.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.set.insert(name.into(), value.to_string());
        self
    }

    /// Lets so many threads share the decisions of a city, which has more than 1,024 people. The story is the same.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Evaluates rules outward from each character, as in a city, even if the cast is small.
    /// The story is the same. It takes less memory, and more time.
    #[doc(hidden)]
    #[must_use]
    pub fn outward(self, outward: bool) -> Self {
        Self { strategy: if outward { Strategy::Outward } else { Strategy::Automatic }, ..self }
    }
}

/// What came of trying to load a world.
pub(crate) struct Attempt {
    #[cfg_attr(not(feature = "importers"), expect(dead_code))]
    pub format: Format,
    #[cfg_attr(not(feature = "compiler"), expect(dead_code))]
    pub counts: Counts,
    pub migration: Migration,
    pub world: Result<World, Error>,
}

type Problems = Vec<parlour_model::Problem>;

fn start(
    mut model: parlour_model::World,
    sources: &parlour_lang::Sources,
    options: &Options,
    saved: Option<&Snapshot>,
    problems: &mut Problems,
) -> Result<(Simulation, Migration), RestoreError> {
    options.without.iter().for_each(|layer| model.without.add(layer.inner()));
    if let Some(snapshot) = saved {
        return Simulation::restore(
            model,
            &crate::save::Written { sources, options },
            snapshot,
            options.strategy,
            problems,
        );
    }
    let started =
        Simulation::new(model, Start { seed: options.seed, cast: options.cast, strategy: options.strategy }, problems);
    started.map(|simulation| (simulation, Migration::default())).map_err(RestoreError::World)
}

/// Reads a compiled program, unless the options ask for what it was not compiled with.
fn open_program(name: &str, bytes: &[u8], options: &Options) -> Result<Compiled<'static>, parlour_model::Problem> {
    let program = Compiled::from_bytes(name, bytes)?;
    let clash = |what: &str| {
        parlour_model::Problem::fatal(Span::NOWHERE, format!("{name} was not compiled with {what}"))
            .help("give that to `parlour compile`, since a compiled program cannot be changed")
    };
    if let Some(locale) = options.locale.as_ref().filter(|locale| !parlour_lang::is_told_in(&program.world, locale)) {
        return Err(clash(&format!("the locale `{locale}`")));
    }
    for (parameter, value) in &options.set {
        if !program.parameters.contains(&(parameter.clone(), value.clone())) {
            return Err(clash(&format!("`{parameter}={value}`")));
        }
    }

    Ok(program)
}

/// The checked world that a bundle holds, and what its people say in chat. A compiled program adds to the options.
fn read(bundle: &Bundle, options: &mut Options) -> (Loaded, Repertoire) {
    options.compiled_with.clear();
    let files: Vec<_> = bundle.files().collect();
    let opened = match parlour_lang::programs_among(&files)[..] {
        [] => {
            let set: Vec<_> = options.set.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
            return (parlour_lang::load(&files, options.locale.as_deref(), &set), Repertoire::of(bundle.files()));
        }
        [(name, bytes)] => open_program(name, bytes, options),
        [(one, _), (other, _), ..] => Err(parlour_model::Problem::fatal(
            Span::NOWHERE,
            format!("{one} and {other} are both compiled programs; name one"),
        )),
    };
    match opened {
        Ok(Compiled { world, sources, files, parameters, skips_invalid, .. }) => {
            options.compiled_with.extend(parameters);
            options.skip_invalid |= skips_invalid;
            let loaded = Loaded { world: world.into_owned(), sources: sources.into_owned(), ..Loaded::default() };
            (loaded, Repertoire::of(files.iter().map(|(name, bytes)| (&**name, &**bytes))))
        }
        Err(problem) => (Loaded { problems: vec![problem], ..Loaded::default() }, Repertoire::of([].into_iter())),
    }
}

pub(crate) fn attempt(bundle: &Bundle, options: &Options, saved: Option<&Snapshot>) -> Attempt {
    let (skip_invalid, options) = (options.skip_invalid, &mut options.clone());
    let (Loaded { world, format, sources, mut problems }, repertoire) = read(bundle, options);
    let (counts, mut migration, mut simulation) = (Counts::of(&world), Migration::default(), None);
    if problems.iter().all(|problem| problem.severity != parlour_model::Severity::Fatal) {
        let sound =
            options.skip_invalid || problems.iter().all(|problem| problem.severity == parlour_model::Severity::Warning);
        match start(world, &sources, options, saved, &mut problems) {
            Ok(started) => (simulation, migration) = (Some(started.0), started.1),
            Err(RestoreError::World(problem)) => problems.push(problem),
            Err(RestoreError::Save(error)) if sound => {
                return Attempt { format, counts, migration, world: Err(Error::Save(error.to_string())) };
            }
            // It may be the world's own errors that make the save seem not to fit.
            Err(RestoreError::Save(_)) => {}
        }
    }
    problems.dedup();
    let mut problems: Vec<_> = problems.into_iter().map(|problem| Problem::of(problem, &sources)).collect();
    if let Some(simulation) = &mut simulation {
        simulation.set_threads(options.threads);
    }
    let world = simulation.map(|simulation| World {
        simulation,
        sources: Arc::new(sources),
        problems: Arc::new([]),
        options: Options { skip_invalid, ..options.clone() },
        repertoire: Arc::new(repertoire),
        names: None,
        glossary: Default::default(),
        fact_frames: Default::default(),
        recording: None,
        history: None,
        tells_all: false,
    });
    problems.extend(world.iter().flat_map(|world| world.repertoire.problems(world)));
    if options.skip_invalid && world.is_some() {
        let skippable = problems.iter_mut().filter(|problem| problem.skippable && problem.severity == Severity::Error);
        skippable.for_each(|problem| problem.severity = Severity::Skipped);
    }
    let world = match world.filter(|_| problems.iter().all(|problem| problem.severity != Severity::Error)) {
        Some(world) => Ok(World { problems: problems.into(), ..world }),
        None => Err(Error::Invalid(problems)),
    };
    Attempt { format, counts: world.as_ref().map_or(counts, World::counts), migration, world }
}

impl World {
    /// Reads, checks and compiles a world, generates its people, and plays its backstory.
    pub fn load(bundle: &Bundle, options: &Options) -> Result<Self, Error> {
        attempt(bundle, options, None).world
    }
}
