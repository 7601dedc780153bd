//! A world that is being written, with its problems. The language server and the inspector's editor each keep one.

use parlour::tools::editor::{Finding, Manuscript};
use parlour::{Bundle, Options, Problem, Severity, tools};

#[derive(Clone, Default)]
pub struct Draft {
    pub manuscript: Manuscript,
    pub findings: Vec<Finding>,
}

pub fn bundle_of(manuscript: &Manuscript) -> Bundle {
    manuscript.files().fold(Bundle::new(), |bundle, (name, bytes)| bundle.with(name, bytes))
}

pub fn finding(manuscript: &Manuscript, problem: &Problem) -> Finding {
    let start = problem.column.map_or(0, |column| column as usize - 1);
    let length = problem.excerpt.as_ref().map_or(0, |[_, fault, _]| fault.chars().count());
    let place = problem.file.as_ref().zip(problem.line);
    Finding {
        place: place.map(|(file, line)| manuscript.place(file, line as usize - 1, start..start + length)),
        is_error: problem.severity != Severity::Warning,
        message: problem.message.clone(),
        help: problem.help.clone(),
    }
}

impl Draft {
    /// With all that `parlour check` finds.
    pub fn checked(manuscript: Manuscript) -> Self {
        let report = tools::check(&bundle_of(&manuscript), &Options::new());
        let mut findings = Vec::from_iter(report.problems.iter().map(|problem| finding(&manuscript, problem)));
        findings.sort();
        Self { manuscript, findings }
    }

    /// With the errors that an edit brings or mends, which are quick to find.
    pub fn revised(&self, manuscript: Manuscript) -> Self {
        Self { findings: manuscript.recheck(&self.manuscript, &self.findings), manuscript }
    }

    pub fn is_sound(&self) -> bool {
        self.findings.iter().all(|finding| !finding.is_error)
    }
}
