//! A checked world as bytes, which run with no parser, checker or importer.

use std::borrow::Cow;

use parlour_model::{Problem, Span, World, limits};
use serde::{Deserialize, Serialize};

use crate::Sources;

pub const EXTENSION: &str = "parlourc";
/// Like a save's, it has a high byte and both line endings, so that a transfer as text is caught.
const SIGNATURE: &[u8] = b"\x89PARLOURC\r\n\x1a\n";
/// A program is laid out as its release's own types are, so no other release can read it.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Compiled<'a> {
    pub world: Cow<'a, World>,
    /// Explanations quote these, and saves know lines by them.
    pub sources: Cow<'a, Sources>,
    pub parameters: Vec<(String, String)>,
    /// Some errors depend on the cast, and so are found again as it is loaded.
    pub skips_invalid: bool,
    /// Files that are read as the game runs, which are those of chat.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Compiled<'_> {
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let failure = |cause: String| Problem::fatal(Span::NOWHERE, format!("this world cannot be compiled: {cause}"));
        let body = postcard::to_allocvec(&(RELEASE, self)).map_err(|error| failure(error.to_string()))?;
        let bytes = [SIGNATURE, &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        if bytes.len() > limits::FILE_BYTES {
            return Err(failure(format!("a program may be {} MiB at most", limits::FILE_BYTES >> 20)));
        }
        Ok(bytes)
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let refusal = |cause: &str| {
            Problem::fatal(Span::NOWHERE, format!("{name} {cause}")).help("make it again with `parlour compile`")
        };
        let damaged = || refusal("is cut short, or has been altered");
        let rest = bytes.strip_prefix(SIGNATURE).ok_or_else(|| refusal("is not a compiled program"))?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        let (release, body): (&str, _) = postcard::take_from_bytes(body).map_err(|_| damaged())?;
        if release != RELEASE {
            return Err(refusal(&format!("was compiled by Parlour {release:.20}, and this is {RELEASE}")));
        }
        match postcard::take_from_bytes(body) {
            Ok((compiled, [])) => Ok(compiled),
            _ => Err(refusal("was compiled by another build of Parlour")),
        }
    }
}
