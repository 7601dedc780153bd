use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::view::problems;

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    Engine(parlour::Error),
    Message(String),
    /// The command has already said what is wrong.
    Reported,
    /// Whoever was reading the output has stopped, as `head` does.
    ReaderLeft,
}

impl From<parlour::Error> for Failure {
    fn from(error: parlour::Error) -> Self {
        Self::Engine(error)
    }
}

impl Failure {
    pub fn of_file(doing: &str, path: &Path, error: &io::Error) -> Self {
        Self::Message(format!("cannot {doing} {}: {error}", path.display()))
    }

    pub fn of_output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Message(format!("cannot write the output: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::ReaderLeft => return ExitCode::SUCCESS,
            Self::Reported => {}
            Self::Message(message) => problems::error(&message),
            Self::Engine(parlour::Error::Invalid(all)) => problems::refusal(&all),
            Self::Engine(parlour::Error::Fault(problem)) => problems::show(&problem),
            Self::Engine(other) => problems::error(&other.to_string()),
        }
        ExitCode::FAILURE
    }
}
