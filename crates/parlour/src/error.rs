use std::fmt;

use parlour_lang::Sources;
use parlour_model::Span;
use serde::{Deserialize, Serialize};

/// Bytes of a line that are quoted on each side of a problem. Generated JSON can be all one line.
const EXCERPT_REACH: usize = 120;

/// A line of a world's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Source {
    /// The file's name in the bundle.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The world runs, but perhaps not as its author meant.
    Warning,
    /// An error in something that was left out, so that the rest could run.
    Skipped,
    /// The world does not run.
    Error,
}

/// Something wrong with a world, worded for its author.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What might put it right.
    pub help: Option<String>,
    /// The file, unless the problem is with the world as a whole.
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<u32>,
    /// In characters, counted from 1.
    pub column: Option<u32>,
    /// The line, cut short if it is long: what comes before the fault, the fault, and what follows.
    pub excerpt: Option<[String; 3]>,
    /// The rest of the world could run without the thing at fault.
    pub skippable: bool,
}

/// Why the engine could not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "error", content = "detail", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Error {
    /// The world's files have faults. These are all its problems, warnings included.
    Invalid(Vec<Problem>),
    /// The world's rules went wrong while it ran, as when triggers set each other off without end.
    Fault(Box<Problem>),
    /// The request names something that the world does not have, or asks what cannot be done now.
    Request(String),
    /// The save is cut short, altered, too new, or not of this world.
    Save(String),
    /// A replay did not come out as it was recorded.
    Replay(String),
}

impl Source {
    pub(crate) fn of(span: Span, sources: &Sources) -> Option<Self> {
        sources.locate(span).map(|at| Self { file: at.file.to_owned(), line: at.line })
    }
}

impl Problem {
    pub(crate) fn of(problem: parlour_model::Problem, sources: &Sources) -> Self {
        let at = sources.locate(problem.span);
        let excerpt = at.map(|at| {
            let (text, end) = (at.line_text, at.end.max(at.start));
            let end = text.floor_char_boundary(end.min(at.start + EXCERPT_REACH));
            let from = text.ceil_char_boundary(at.start.saturating_sub(EXCERPT_REACH));
            let to = text.floor_char_boundary(end + EXCERPT_REACH);
            [&text[from..at.start], &text[at.start..end], &text[end..to]].map(str::to_owned)
        });
        Self {
            severity: if problem.severity == parlour_model::Severity::Warning {
                Severity::Warning
            } else {
                Severity::Error
            },
            skippable: problem.severity == parlour_model::Severity::Error,
            message: problem.message,
            help: problem.help,
            file: at.map(|at| at.file.to_owned()),
            line: at.map(|at| at.line),
            column: at.map(|at| at.line_text[..at.start].chars().count() as u32 + 1),
            excerpt,
        }
    }
}

impl Error {
    /// As [`World::request`](crate::World::request) gives it: `error`, `detail` and `message`.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        json["message"] = self.to_string().into();
        json
    }

    #[cfg(feature = "studies")]
    pub(crate) fn into_problems(self) -> Vec<Problem> {
        match self {
            Self::Invalid(all) => all.into_iter().filter(|own| own.severity == Severity::Error).collect(),
            Self::Fault(problem) => vec![*problem],
            other => {
                vec![Problem::of(parlour_model::Problem::fatal(Span::NOWHERE, other.to_string()), &Sources::default())]
            }
        }
    }

    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let hint = parlour_lang::closest(name, known).map(|meant| format!("; did you mean `{meant}`?"));
        Self::Request(format!("there is no {what} named `{name}`{}", hint.unwrap_or_default()))
    }

    pub(crate) fn request(problem: parlour_model::Problem) -> Self {
        Self::Request([Some(problem.message), problem.help].into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(problems) => {
                let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
                f.write_str(&errors.map(Problem::to_string).collect::<Vec<_>>().join("\n"))
            }
            Self::Fault(problem) => problem.fmt(f),
            Self::Request(message) | Self::Save(message) | Self::Replay(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
