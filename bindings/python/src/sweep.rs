//! A sweep, whose rows cross the border as JSON.

use std::path::PathBuf;

use parlour::Error;
use parlour::study::{Row, Sweep};
use pyo3::prelude::*;
use serde_json::json;

use crate::{Files, detached, files};

#[pyclass(frozen)]
pub struct Experiment(Sweep);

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
        json!({"runs": own.runs(), "axes": axes, "measures": own.measures(), "fingerprint": own.fingerprint()})
            .to_string()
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
            let rows: Result<Vec<Row>, _> = rows.iter().map(|own| serde_json::from_str(own)).collect();
            let table =
                self.0.table(rows.map_err(|error| Error::Request(format!("this is not a run's row: {error}")))?)?;
            Ok((files(&table.files()), self.0.repeats_exactly(&table)))
        })
    }
}
