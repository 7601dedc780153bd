//! A sweep's results, as tables and as transcripts to rate.

use parlour_core::Stream;
use parlour_mind::statistics::deviation_and_margin;
use parlour_model::stable_hash;
use serde::{Deserialize, Serialize};

use super::{Row, Sweep};
use crate::Bundle;

/// The rows of every run of a sweep, in order.
#[derive(Debug)]
pub struct Table<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) rows: Vec<Row>,
}

/// One measure, over the runs of one cell of the grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The cell's value on each axis.
    pub cell: Vec<String>,
    /// The measure's name.
    pub measure: String,
    /// The runs in which it has a value.
    pub runs: usize,
    /// Of one run or more.
    pub mean: Option<f64>,
    /// The standard deviation, of two runs or more.
    pub deviation: Option<f64>,
    /// Student's 95% interval for the mean.
    pub interval: Option<[f64; 2]>,
}

/// To nine decimals, which hides the crumbs of binary fractions and reads back as it was written.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.9}").parse::<f64>().unwrap_or(value) + 0.0
}

/// Text that cannot give a terminal orders, on one line.
pub(super) fn plain(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_whitespace() {
                ' '
            } else if c.is_control() {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

/// Text for a cell of a CSV file. If a spreadsheet would run it as a formula, it gets an apostrophe first.
#[doc(hidden)]
pub fn inert(text: &str) -> String {
    let text = plain(text);
    let is_number = text
        .strip_prefix('-')
        .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok());
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !is_number { format!("'{text}") } else { text }
}

/// Text with a semicolon is quoted, or a spreadsheet that splits at those would find a new cell inside it.
pub(super) fn csv(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut file = Vec::new();
    for row in rows {
        let style = if row.iter().any(|own| own.contains(';')) {
            csv::QuoteStyle::NonNumeric
        } else {
            csv::QuoteStyle::Necessary
        };
        // Writing to memory cannot fail.
        let _ = csv::WriterBuilder::new()
            .quote_style(style)
            .from_writer(&mut file)
            .write_record(row.iter().map(|own| inert(own)));
    }
    file
}

fn cell(value: Option<f64>) -> String {
    value.map(|own| own.to_string()).unwrap_or_default()
}

impl Table<'_> {
    /// Each run's.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Each measure of each cell, in the order of the runs.
    pub fn summaries(&self) -> Vec<Summary> {
        let mut summaries = Vec::new();
        for rows in self.rows.chunks(self.sweep.repeats()) {
            for (at, measure) in self.sweep.measures.iter().enumerate() {
                let values: Vec<_> = rows.iter().filter_map(|own| own.values[at]).collect();
                let (mean, spread) = (values.iter().sum::<f64>() / values.len() as f64, deviation_and_margin(&values));
                summaries.push(Summary {
                    cell: self.labels(rows[0].run),
                    measure: measure.clone(),
                    runs: values.len(),
                    mean: (!values.is_empty()).then(|| rounded(mean)),
                    deviation: spread.map(|own| rounded(own.0)),
                    interval: spread.map(|own| [mean - own.1, mean + own.1].map(rounded)),
                });
            }
        }
        summaries
    }

    fn labels(&self, run: usize) -> Vec<String> {
        self.sweep.levels(run).into_iter().map(|own| own.label.clone()).collect()
    }

    fn heading(&self, before: &[&str], after: &[&str]) -> Vec<String> {
        let axes = self.sweep.grid.axes.iter().map(|own| &*own.name.text);
        before.iter().copied().chain(axes).chain(after.iter().copied()).map(str::to_owned).collect()
    }

    fn identity(&self, run: usize) -> Vec<String> {
        [vec![run.to_string()], self.labels(run), vec![self.sweep.seed(run).to_string()]].concat()
    }

    fn results(&self) -> Vec<u8> {
        let measures = self.sweep.measures.iter().map(String::as_str);
        let after: Vec<_> = ["seed"].into_iter().chain(measures).chain(["hash", "error"]).collect();
        let row = |own: &Row| {
            // A spreadsheet would take some hashes for numbers.
            let ends =
                [own.hash.as_ref().map(|hash| format!("#{hash}")), own.error.clone()].map(Option::unwrap_or_default);
            self.identity(own.run).into_iter().chain(own.values.iter().copied().map(cell)).chain(ends).collect()
        };
        csv(std::iter::once(self.heading(&["run"], &after)).chain(self.rows.iter().map(row)))
    }

    pub(super) fn digest(&self) -> String {
        format!("{:016x}", stable_hash(&String::from_utf8_lossy(&self.results())))
    }

    /// `results.csv`, `summary.csv` and `manifest.json`, and any transcripts in a drawn order with `key.csv`.
    pub fn files(&self) -> Bundle {
        let row = |own: Summary| {
            let numbers = [own.mean, own.deviation, own.interval.map(|own| own[0]), own.interval.map(|own| own[1])];
            own.cell.into_iter().chain([own.measure, own.runs.to_string()]).chain(numbers.map(cell)).collect()
        };
        let heading = self.heading(&[], &["measure", "runs", "mean", "deviation", "low", "high"]);
        let mut files = Bundle::new()
            .with("results.csv", self.results())
            .with("summary.csv", csv(std::iter::once(heading).chain(self.summaries().into_iter().map(row))))
            .with("manifest.json", self.sweep.manifest(Some(self)));
        let (order, mut key) = (Stream::new(0, &self.digest()), vec![self.heading(&["transcript", "run"], &["seed"])]);
        let mut told: Vec<_> = self.rows.iter().filter_map(|own| Some((own.run, own.transcript.as_ref()?))).collect();
        told.sort_by_key(|own| order.with(own.0 as u64).draw());
        for (at, (run, text)) in told.iter().enumerate() {
            let name = format!("{:0width$}.txt", at + 1, width = told.len().to_string().len());
            files = files.with(format!("transcripts/{name}"), text.as_bytes());
            key.push([vec![name], self.identity(*run)].concat());
        }
        if told.is_empty() { files } else { files.with("key.csv", csv(key.into_iter())) }
    }
}
