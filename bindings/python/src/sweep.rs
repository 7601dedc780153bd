//! A sweep, whose rows cross the border as JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;

use parlour::Error;
use parlour::study::{Row, Sweep};
use pyo3::prelude::*;
use serde_json::json;

use crate::{Files, detached, files};

#[pyclass(frozen)]
pub struct Experiment(Sweep);

/// It holds its folder against other sweeps until it is closed.
#[pyclass]
pub struct Journal(Option<parlour_files::Journal>);

fn row_of(json: &str) -> Result<Row, Error> {
    serde_json::from_str(json).map_err(|error| Error::Request(format!("this is not a run's row: {error}")))
}

#[pymethods]
impl Journal {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf, experiment: &Experiment) -> PyResult<Self> {
        detached(py, || parlour_files::Journal::open(&folder, &experiment.0).map(|journal| Self(Some(journal))))
    }

    /// By run.
    fn rows(&self) -> BTreeMap<usize, String> {
        self.0.iter().flat_map(|journal| &journal.rows).map(|(&run, row)| (run, json!(row).to_string())).collect()
    }

    fn add(&mut self, py: Python<'_>, row: &str) -> PyResult<()> {
        detached(py, || self.0.as_mut().map_or(Ok(()), |journal| journal.add(row_of(row)?)))
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

#[pymethods]
impl Experiment {
    /// A world that the sweep names is looked for beside `path`, and then among the samples.
    #[new]
    fn new(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<Self> {
        let find = |named: &str| parlour_files::world_of_sweep(&path, named);
        detached(py, || Sweep::new(&path.to_string_lossy(), contents, find).map(Self))
    }

    fn outline(&self) -> String {
        let (own, axes) = (&self.0, self.0.axes().into_iter().map(|own| own.0).collect::<Vec<_>>());
        json!({"runs": own.runs(), "axes": axes, "measures": own.measures()}).to_string()
    }

    fn manifest(&self) -> String {
        self.0.manifest(None)
    }

    fn run(&self, py: Python<'_>, run: usize) -> PyResult<String> {
        let row = || {
            parlour_host::guarded(|| self.0.run(run))
                .unwrap_or_else(|_| self.0.failed(run, "a fault in Parlour itself"))
        };
        detached(py, || Ok(json!(row()).to_string()))
    }

    /// The files of the results, and whether they are those that a manifest recorded.
    fn finish(&self, py: Python<'_>, rows: Vec<String>) -> PyResult<(Files, Option<bool>)> {
        detached(py, || {
            let table = self.0.table(rows.iter().map(|row| row_of(row)).collect::<Result<_, _>>()?)?;
            Ok((files(&table.files()), self.0.repeats_exactly(&table)))
        })
    }
}
