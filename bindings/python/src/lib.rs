//! The native half of the Python package: JSON in and out, with the GIL released meanwhile.

mod sweep;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use parlour::{Bundle, Error, Migration, World};
use parlour_host::{Settings, guarded, notes, open, world_among};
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

type Game = (World, Option<Migration>);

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
        detached(py, || Ok(Self(Mutex::new(open(&bundle(files), &settings, save)?))))
    }

    fn request(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        self.with(py, |own| Ok(own.0.request(request)))
    }

    fn advance(&self, py: Python<'_>, steps: u64) -> PyResult<()> {
        self.with(py, |own| (0..steps).try_for_each(|_| own.0.execute_quietly(parlour::Command::Step {})))
    }

    fn positions(&self, py: Python<'_>) -> PyResult<Vec<(i32, i32)>> {
        self.with(py, |own| own.0.positions())
    }

    fn save(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |own| Ok(own.0.save()))
    }

    fn fork(&self, py: Python<'_>) -> PyResult<Self> {
        self.with(py, |own| Ok(Self(Mutex::new((own.0.fork(), None)))))
    }

    fn reload(&self, py: Python<'_>, files: Files) -> PyResult<()> {
        self.with(py, |own| own.0.reload(&world_among(&bundle(files))).map(|migration| own.1 = Some(migration)))
    }

    fn notes(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |own| Ok(notes(&own.0, own.1.as_ref()).to_string()))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Engine, Refusal, folder, sample, sweep::Experiment, sweep::Journal};
}
