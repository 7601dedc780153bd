//! The native half of the Python package: JSON in and out, with the GIL released meanwhile.

mod sweep;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use parlour::{Brief, Bundle, Error};
use parlour_host::{Game, Settings, guarded, script};
use pyo3::prelude::*;

pyo3::create_exception!(_native, Refusal, pyo3::exceptions::PyException, "Its one argument is the error as JSON.");

type Files = BTreeMap<String, Vec<u8>>;

fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    let outcome = py.detach(|| guarded(work)).and_then(|own| own.map_err(|error| error.to_json()));
    outcome.map_err(|error| Refusal::new_err(error.to_string()))
}

fn bundle(files: Files) -> Bundle {
    files.into_iter().fold(Bundle::new(), |all, (name, bytes)| all.with(name, bytes))
}

fn files(bundle: &Bundle) -> Files {
    bundle.files().map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
}

#[pyfunction]
fn sample(py: Python<'_>, name: &str) -> PyResult<Files> {
    detached(py, || Ok(files(&parlour_host::sample(name)?)))
}

#[pyfunction]
fn folder(py: Python<'_>, path: PathBuf) -> PyResult<Files> {
    detached(py, || Ok(files(&parlour_host::folder(&path)?)))
}

/// The fields of a `Brief`.
type Row = (u64, i64, &'static str, Option<String>, Option<u64>, Option<u64>, Option<bool>);

fn row(Brief { id, step, kind, name, actor, target, accepted, .. }: Brief<'_>) -> Row {
    let [actor, target] = [actor, target].map(|person| person.map(|handle| handle.0));
    (id, step, kind.name(), name.map(str::to_owned), actor, target, accepted)
}

#[pyclass(frozen)]
struct Engine(Mutex<Game>);

impl Engine {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Game) -> Result<T, Error> + Send) -> PyResult<T> {
        detached(py, || work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        files: Files,
        settings: (u64, usize, bool, String, String, String, u16),
        save: Option<&[u8]>,
    ) -> PyResult<Self> {
        let (seed, cast, skip_invalid, locale, without, set, threads) = settings;
        let settings = Settings { seed, cast, skip_invalid, locale, without, set, threads };
        detached(py, || Ok(Self(Mutex::new(Game::open(&bundle(files), &settings, save)?))))
    }

    fn request(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        self.with(py, |own| Ok(own.world.request(request)))
    }

    fn advance(&self, py: Python<'_>, steps: u64) -> PyResult<()> {
        self.with(py, |own| own.advance(steps))
    }

    fn tick(&self, py: Python<'_>) -> PyResult<Vec<Row>> {
        self.with(py, |own| Ok(own.world.tick()?.map(row).collect()))
    }

    fn read_fact(&self, py: Python<'_>, fact: u64, first: u64, second: u64) -> PyResult<f64> {
        self.with(py, |own| own.read_fact(fact, first, second))
    }

    fn prepare(&self, py: Python<'_>, conditions: &str) -> PyResult<u64> {
        self.with(py, |own| own.prepare(conditions))
    }

    fn test(&self, py: Python<'_>, prepared: u64, people: [u64; 3]) -> PyResult<bool> {
        self.with(py, |own| own.test(prepared, people))
    }

    fn move_people(&self, py: Python<'_>, people: Vec<u64>, coordinates: Vec<[f64; 2]>) -> PyResult<()> {
        self.with(py, |own| own.move_people(people, coordinates.into_iter().map(|[x, y]| (x, y))))
    }

    fn call_from_script(&self, py: Python<'_>, function: &str, arguments: Vec<String>) -> PyResult<String> {
        self.with(py, |own| Ok(script::call(&mut own.world, function, &arguments)?.to_json().to_string()))
    }

    fn positions(&self, py: Python<'_>) -> PyResult<Vec<(i32, i32)>> {
        self.with(py, |own| own.world.positions())
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |own| Ok(own.world.save()))
    }

    fn fork(&self, py: Python<'_>) -> PyResult<Self> {
        self.with(py, |own| Ok(Self(Mutex::new(own.fork()))))
    }

    fn reload(&self, py: Python<'_>, files: Files) -> PyResult<()> {
        self.with(py, |own| own.reload(&bundle(files)))
    }

    fn notes(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |own| Ok(own.notes().to_string()))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Engine, Refusal, folder, sample, sweep::Experiment, sweep::Journal};
}
