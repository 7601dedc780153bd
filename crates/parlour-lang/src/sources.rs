//! The text of a world's files, however they were saved.

use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use parlour_model::{Problem, Span, limits};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::locale::declared_charset;
use crate::marks::Marks;
use crate::paths::has_extension;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// With `\n` for every line ending, and accents composed, so that names compare as they look.
    pub text: String,
    line_starts: Vec<u32>,
}

/// The files that a world's spans point into.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// Made for the first save or load, by when all the files are in.
    #[serde(skip)]
    marks: OnceLock<Marks>,
}

/// A span as a person would look for it.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub line_text: &'a str,
    /// The part of `line_text` that is meant, in bytes.
    pub start: usize,
    pub end: usize,
}

fn guess_encoding(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    match bytes {
        [first, 0, ..] if *first != 0 => UTF_16LE,
        [0, second, ..] if *second != 0 => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared.unwrap_or(WINDOWS_1252),
    }
}

/// Some tools leave these after the end of a file's text.
pub(crate) const PADDING: [char; 2] = ['\0', '\x1a'];

/// A file's text as an editor shows it, with its own line endings and accents.
#[cfg(feature = "compiler")]
pub fn as_typed(bytes: &[u8]) -> String {
    guess_encoding(bytes, None).decode(bytes).0.into_owned()
}

/// Some text as the bytes of a file, with the encoding, the mark and the line endings that it had.
/// It is UTF-8 if its encoding cannot be written, or lacks one of its letters.
#[cfg(feature = "compiler")]
pub fn as_saved(text: &str, old: &[u8]) -> Vec<u8> {
    let text = text.replace('\n', if as_typed(old).contains("\r\n") { "\r\n" } else { "\n" });
    match (Encoding::for_bom(old), guess_encoding(old, None).encode(&text)) {
        (Some(_), _) => ["\u{feff}", &text].concat().into(),
        (None, (bytes, _, false)) => bytes.into_owned(),
        (None, _) => text.clone().into(),
    }
}

impl Sources {
    #[cfg(feature = "compiler")]
    pub(crate) fn all(&self) -> &[SourceFile] {
        &self.files
    }

    /// Adds a file and returns its number. One that cannot be read as text is added empty.
    pub fn add(&mut self, name: &str, bytes: &[u8], problems: &mut Vec<Problem>) -> u32 {
        let file = self.files.len() as u32;
        let at = |offset: usize| Span::new(file, offset..offset);
        let oversized = bytes.len() > limits::FILE_BYTES;
        let bytes = if oversized { &[] } else { bytes };
        let charset = has_extension(name, &["po", "pot"]).then(|| declared_charset(bytes)).flatten().transpose();
        let declared = charset.clone().ok().flatten().filter(|declared| declared.output_encoding() != UTF_8);
        let (decoded, encoding, damaged) = guess_encoding(bytes, declared).decode(bytes);
        let mut text = decoded.replace("\r\n", "\n").replace('\r', "\n");
        text.truncate(text.trim_end_matches(PADDING).len());
        if !is_nfc(&text) {
            text = text.nfc().collect();
        }
        if oversized {
            problems.push(Problem::error(at(0), format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20)));
        } else if text.contains('\0') {
            text.clear();
            problems.push(Problem::error(at(0), "this is not a text file").help("save it as plain text, in UTF-8"));
        } else if damaged {
            let message = format!("some bytes here are not valid {}", encoding.name());
            problems.push(Problem::error(at(text.find('\u{fffd}').unwrap_or(0)), message));
        } else if let (Err(unknown), true) = (charset, encoding == WINDOWS_1252) {
            let problem = Problem::error(
                at(text.find("charset=").unwrap_or(0)),
                format!("the charset `{unknown:.40}` is not known"),
            );
            problems.push(problem.help("convert the file with `msgconv -t UTF-8`"));
        } else if encoding == WINDOWS_1252 && declared.is_none() {
            let first = at(text.find(|c: char| !c.is_ascii()).unwrap_or(0));
            problems.push(Problem::warning(first, "this file is not UTF-8, so it was read as Windows-1252"));
        }
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        self.files.push(SourceFile { name: name.to_owned(), text, line_starts });
        file
    }

    pub fn named(&self, name: &str) -> Option<&SourceFile> {
        self.files.iter().find(|own| own.name == name)
    }

    pub fn file(&self, file: u32) -> &SourceFile {
        &self.files[file as usize]
    }

    fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| Marks::new(&self.files))
    }

    /// It differs if the text of any file but a translation does.
    pub fn digest(&self) -> u64 {
        self.marks().digest
    }

    /// What the line of a span is known by, wherever an edit moves it.
    pub fn mark(&self, span: Span) -> Option<u64> {
        let line = self.locate(span)?.line;
        Some(self.marks().of_lines[span.file as usize][line as usize - 1])
    }

    /// The start of the line that has a mark.
    pub fn marked(&self, mark: u64) -> Option<Span> {
        self.marks().lines.get(&mark).copied()
    }

    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let file = self.files.get(span.file as usize)?;
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let from = file.line_starts[line - 1] as usize;
        let to = file.line_starts.get(line).map_or(file.text.len(), |&next| next as usize - 1);
        let line_text = &file.text[from..to];
        let within = |offset: u32| line_text.floor_char_boundary((offset as usize).saturating_sub(from));
        Some(Location {
            file: &file.name,
            line: line as u32,
            line_text,
            start: within(span.start),
            end: within(span.end),
        })
    }
}
