//! An experiment over a grid of parameters, layers and seeds.

use parlour_core::Stream;
use parlour_lang::Sources;
use parlour_model::{Level, Observations, Seeds, Setting, Span, stable_hash};
use serde::{Deserialize, Serialize};

use super::Table;
use super::measure::Meters;
use super::transcript::Transcript;
use crate::{Bundle, Error, Layer, Options, Problem, World};

const MANIFEST_VERSION: u32 = 1;
/// A spreadsheet shows a number below this in full.
const SEEDS: u128 = 100_000_000_000;

/// A `.sweep` file, with the world that it runs.
#[derive(Debug)]
pub struct Sweep {
    sources: Sources,
    pub(super) grid: parlour_model::Sweep,
    pub(super) measures: Vec<String>,
    world: Bundle,
    /// Of the results, if it came from a manifest that has them.
    recorded: Option<String>,
}

/// What one run gave. It serialises, so that it can be kept or sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The run's number, from 0.
    pub run: usize,
    /// One for each measure. `None` where it has no value.
    pub values: Vec<Option<f64>>,
    /// The world's hash at the end.
    pub hash: Option<String>,
    /// Why the run failed.
    pub error: Option<String>,
    /// If the sweep asks for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    manifest: u32,
    engine: String,
    runs: usize,
    results: Option<String>,
    file: String,
    sweep: String,
    world: Bundle,
}

fn refusal(problems: Vec<parlour_model::Problem>, sources: &Sources) -> Error {
    Error::Invalid(problems.into_iter().map(|own| Problem { skippable: false, ..Problem::of(own, sources) }).collect())
}

fn applied<'a>(settings: impl IntoIterator<Item = &'a Setting>) -> Options {
    settings.into_iter().fold(Options::new(), |options, setting| match setting {
        Setting::Parameter(name, value) => options.parameter(&name.text, value),
        Setting::Without(layer) => Layer::of(*layer).into_iter().fold(options, Options::without),
        Setting::Cast(size) => options.cast(*size as usize),
    })
}

impl Sweep {
    /// Reads a `.sweep` file or a manifest, and checks every name in it. Nothing is run.
    ///
    /// `find` gives the world that a sweep names, or `.` if it names none. A manifest holds its own.
    pub fn new(name: &str, bytes: &[u8], find: impl FnOnce(&str) -> Result<Bundle, Error>) -> Result<Self, Error> {
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        if !json.starts_with(b"{") {
            return Self::read(name, bytes, find);
        }
        match serde_json::from_slice::<Manifest>(json) {
            Err(error) => Err(Error::Request(format!("{name} is not a sweep's manifest: {error}"))),
            Ok(own) if own.manifest != MANIFEST_VERSION => {
                Err(Error::Request(format!("{name} needs Parlour {}", own.engine)))
            }
            Ok(own) => {
                Ok(Self { recorded: own.results, ..Self::read(&own.file, own.sweep.as_bytes(), |_| Ok(own.world))? })
            }
        }
    }

    fn read(name: &str, bytes: &[u8], find: impl FnOnce(&str) -> Result<Bundle, Error>) -> Result<Self, Error> {
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        let file = sources.add(name, bytes, &mut problems);
        problems.retain(|own| own.severity > parlour_model::Severity::Warning);
        let grid = parlour_lang::parse_sweep(&sources.file(file).text, file, &mut problems);
        if !problems.is_empty() {
            return Err(refusal(problems, &sources));
        }
        let (named, span) = grid.world.as_ref().map_or((".", Span::new(file, 0..0)), |own| (&own.text, own.span));
        let world = find(named)
            .map_err(|error| refusal(vec![parlour_model::Problem::fatal(span, error.to_string())], &sources))?;
        let plain = World::load(&world, &applied(grid.settings.iter().filter(|own| matches!(own, Setting::Cast(_)))))?;
        let mut problems = parlour_lang::check_settings(&grid, &plain.simulation.program().model);
        let mut this = Self { sources, grid, measures: Vec::new(), world, recorded: None };
        match this.observations(&plain) {
            Ok(found) => this.measures = found.measures.into_iter().map(|own| own.name.text).collect(),
            Err(more) => problems.extend(more),
        }
        if problems.is_empty() { Ok(this) } else { Err(refusal(problems, &this.sources)) }
    }

    fn observations(&self, world: &World) -> Result<Observations, Vec<parlour_model::Problem>> {
        world.glossary().observations(&world.simulation.program().model, &self.sources.file(0).text, 0)
    }

    /// The title that its author gave it.
    pub fn title(&self) -> Option<&str> {
        self.grid.title.as_deref()
    }

    /// Each thing that is varied, and its values.
    pub fn axes(&self) -> Vec<(&str, Vec<&str>)> {
        self.grid
            .axes
            .iter()
            .map(|own| (&*own.name.text, own.levels.iter().map(|level| &*level.label).collect()))
            .collect()
    }

    /// The names of its measures.
    pub fn measures(&self) -> &[String] {
        &self.measures
    }

    /// How many runs it has.
    pub fn runs(&self) -> usize {
        self.grid.axes.iter().map(|own| own.levels.len()).product::<usize>() * self.repeats()
    }

    pub(super) fn repeats(&self) -> usize {
        self.grid.seeds.count() as usize
    }

    /// The first axis changes most slowly.
    pub(super) fn levels(&self, run: usize) -> Vec<&Level> {
        let (mut cell, mut levels) = (run / self.repeats(), Vec::new());
        for axis in self.grid.axes.iter().rev() {
            levels.insert(0, &axis.levels[cell % axis.levels.len()]);
            cell /= axis.levels.len();
        }
        levels
    }

    /// A run's own seed comes from what it varies and not from its place, so a grid can grow and keep its results.
    pub(super) fn seed(&self, run: usize) -> u64 {
        let repeat = (run % self.repeats()) as u64;
        if let Seeds::Shared(first, _) = self.grid.seeds {
            return u64::from(first) + repeat;
        }
        let each = self
            .grid
            .axes
            .iter()
            .zip(self.levels(run))
            .map(|(axis, level)| Stream::new(stable_hash(&level.label), &axis.name.text).draw());
        let draw = Stream::new(each.fold(0, u64::wrapping_add), "sweep").with(repeat).draw();
        ((u128::from(draw) * SEEDS) >> 64) as u64
    }

    /// Plays one of the runs, which count from 0. If it fails, its row says why.
    pub fn run(&self, run: usize) -> Row {
        self.play(run).unwrap_or_else(|error| self.failed(run, &error.to_string()))
    }

    /// The row of a run that the host could not finish.
    pub fn failed(&self, run: usize, cause: &str) -> Row {
        Row {
            run,
            values: vec![None; self.measures.len()],
            hash: None,
            error: Some(cause.to_owned()),
            transcript: None,
        }
    }

    fn play(&self, run: usize) -> Result<Row, Error> {
        let settings = self.grid.settings.iter().chain(self.levels(run).into_iter().flat_map(|own| &own.settings));
        let mut world = World::load(&self.world, &applied(settings).seed(self.seed(run)))?;
        let plan = self.observations(&world).map_err(|problems| refusal(problems, &self.sources))?;
        let mut meters = Meters::new(&plan.measures, &world, plan.steps)?;
        let mut transcript = plan.transcript.as_ref().map(|(length, about)| Transcript {
            length: *length as usize,
            about: about.as_ref().map(|own| &*own.text),
            scenes: Default::default(),
        });
        for _ in 0..plan.steps {
            let events = world.step()?;
            meters.hear(&world, &events)?;
            transcript.iter_mut().for_each(|own| own.hear(&world, &events));
        }
        let (hash, transcript) = (Some(format!("{:016x}", world.hash())), transcript.map(Transcript::text));
        Ok(Row { run, values: meters.read(&world)?, hash, error: None, transcript })
    }

    /// The same for two sweeps only if their text, their worlds and the engine's version are. Rows of one fit the other.
    pub fn fingerprint(&self) -> String {
        let files = self.world.files().flat_map(|own| own.1.iter().map(|&byte| byte.into()).chain([u64::MAX]));
        let start = Stream::new(stable_hash(&self.sources.file(0).text), env!("CARGO_PKG_VERSION"));
        format!("{:016x}", files.fold(start, Stream::with).draw())
    }

    /// JSON that holds the sweep and its world, and that [`Sweep::new`] reads. With a table, it holds a digest of that.
    pub fn manifest(&self, results: Option<&Table>) -> String {
        let own = self.sources.file(0);
        let manifest = Manifest {
            manifest: MANIFEST_VERSION,
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            runs: self.runs(),
            results: results.map(Table::digest).or(self.recorded.clone()),
            file: own.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
            sweep: own.text.clone(),
            world: self.world.clone(),
        };
        format!("{:#}\n", serde_json::json!(manifest))
    }

    /// Whether a table is the one that this sweep's manifest recorded, if it came from a manifest that did.
    pub fn repeats_exactly(&self, results: &Table) -> Option<bool> {
        self.recorded.as_ref().map(|own| *own == results.digest())
    }

    /// Puts the rows of every run in order. It is an error if one is missing, or is of another sweep.
    pub fn table(&self, mut rows: Vec<Row>) -> Result<Table<'_>, Error> {
        rows.sort_by_key(|own| own.run);
        rows.dedup();
        let fits = |(run, own): (usize, &Row)| own.run == run && own.values.len() == self.measures.len();
        if rows.len() == self.runs() && rows.iter().enumerate().all(fits) {
            return Ok(Table { sweep: self, rows });
        }
        Err(Error::Request(format!("these are not the {} runs of this sweep, each once", self.runs())))
    }
}
