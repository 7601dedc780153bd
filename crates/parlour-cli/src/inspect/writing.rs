//! Answers the page's editor. It writes only the world's own `.parlour` files, and never over an edit made elsewhere.

use std::path::Path;

use parlour::tools::editor::{Manuscript, Position, as_saved, as_typed};
use parlour::{Bundle, Error};
use parlour_files::{folder_of, has_extension};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::editing::Draft;
use crate::failure::Failure;
use crate::files;

/// Each `text` is a whole file as it stands in the page, with `\n` for every line ending.
#[derive(Deserialize)]
#[serde(tag = "editor", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Open {
        file: String,
    },
    /// Unless it is `thorough`, warnings are only carried over.
    Check {
        file: String,
        text: String,
        thorough: bool,
    },
    Complete {
        file: String,
        text: String,
        at: Position,
    },
    /// For the problems on a line.
    Fixes {
        file: String,
        text: String,
        line: u32,
    },
    /// `base` is the text that the writer began from.
    Save {
        file: String,
        text: String,
        base: String,
    },
    Merge {
        file: String,
        text: String,
        base: String,
    },
}

#[derive(Default)]
pub struct Writing(Draft);

fn as_in_page(bytes: &[u8]) -> String {
    as_typed(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

fn refusal(failure: Failure) -> Error {
    match failure {
        Failure::Engine(error) => error,
        Failure::Message(message) => Error::Request(message),
        Failure::Reported | Failure::ReaderLeft => Error::Request("the world cannot be read".to_owned()),
    }
}

/// The world's files as they are on disk now.
pub fn read(world: &Path) -> Result<Bundle, Error> {
    files::bundle(world).map_err(refusal)
}

fn save(world: &Path, file: &Path, old: &[u8], text: &str) -> Result<(), Error> {
    let (Ok(target), Ok(home)) = (file.canonicalize(), folder_of(world).join(".").canonicalize()) else {
        return Err(Error::Request("this sample is built in, so copy it with `parlour new` to edit it".to_owned()));
    };
    let is_inside =
        if world.is_dir() { target.starts_with(home) } else { world.canonicalize().is_ok_and(|own| own == target) };
    if !is_inside || !world.exists() {
        return Err(Error::Request(format!(
            "{} is a link to outside the world, so it is not saved from here",
            file.display()
        )));
    } else if target.metadata().is_ok_and(|own| own.permissions().readonly()) {
        return Err(Error::Request(format!("{} is read-only", file.display())));
    }
    files::replace(&target, &as_saved(text, old)).map_err(refusal)
}

impl Writing {
    /// The files on disk, with one as it stands in the page.
    fn manuscript(&self, bundle: &Bundle, file: &str, text: String) -> Manuscript {
        self.0.manuscript.with_files(bundle.clone().with(file, text).files())
    }

    pub fn answer(&mut self, world: &Path, request: Request) -> Result<Value, Error> {
        let (Request::Open { file }
        | Request::Check { file, .. }
        | Request::Complete { file, .. }
        | Request::Fixes { file, .. }
        | Request::Save { file, .. }
        | Request::Merge { file, .. }) = &request;
        let bundle = read(world)?;
        let own = bundle.files().find(|&(name, _)| name == file && has_extension(Path::new(name), "parlour"));
        let (file, bytes) = own.ok_or_else(|| Error::Request("that is not a file of this world".to_owned()))?;
        Ok(match request {
            Request::Open { .. } => json!(as_in_page(bytes)),
            Request::Check { text, thorough, .. } => {
                let manuscript = self.manuscript(&bundle, file, text);
                self.0 = if thorough { Draft::checked(manuscript) } else { self.0.revised(manuscript) };
                json!({"findings": self.0.findings, "colours": self.0.manuscript.colours(file)})
            }
            Request::Complete { text, at, .. } => {
                let (range, all) = self.manuscript(&bundle, file, text).completions(file, at);
                json!({"range": range, "all": all})
            }
            Request::Fixes { text, line, .. } => {
                self.0 = self.0.revised(self.manuscript(&bundle, file, text));
                let Draft { manuscript, findings } = &self.0;
                let here = findings
                    .iter()
                    .filter(|own| own.place.as_ref().is_some_and(|at| at.file == file && at.range.start.line == line));
                json!(Vec::from_iter(here.take(1).flat_map(|finding| manuscript.fixes(finding))))
            }
            Request::Save { base, .. } if base != as_in_page(bytes) => json!(false),
            Request::Save { text, .. } => save(world, Path::new(file), bytes, &text).map(|()| json!(true))?,
            Request::Merge { text, base, .. } => {
                let theirs = as_in_page(bytes);
                let merged = diffy::merge(&base, &text, &theirs);
                json!({"base": theirs, "clashes": merged.is_err(), "text": merged.unwrap_or_else(|marked| marked)})
            }
        })
    }
}
