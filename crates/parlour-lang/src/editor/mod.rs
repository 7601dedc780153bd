//! What an editor asks of a world's source, which may be half typed. It runs nothing, and reads no file.

mod colours;
mod completion;
mod fixes;
mod hover;
mod mentions;
mod outline;
mod recheck;
mod rename;
mod sheet;
mod sorts;
mod stock;
mod thinning;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::colours::{Colour, Coloured};
pub use self::completion::Completion;
pub use self::fixes::Fix;
pub use self::outline::Heading;
pub use self::recheck::Finding;
pub use self::rename::Renaming;
use self::sheet::Sheet;
use self::stock::Stock;
use crate::Sources;
use crate::paths::has_extension;
use crate::sources::PADDING;
pub use crate::sources::{as_saved, as_typed};

/// Both are counted from 0, and the second in UTF-16 units, as the Language Server Protocol has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: String,
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

/// A world's files at one moment. A copy shares them.
#[derive(Clone, Default)]
pub struct Manuscript {
    sheets: BTreeMap<String, Arc<Sheet>>,
    /// Its tables, maps and translations.
    others: BTreeMap<String, Arc<[u8]>>,
    stock: OnceLock<Arc<Stock>>,
}

impl Manuscript {
    /// The same world with these files and no others. Those that are as they were are not read again.
    #[must_use]
    pub fn with_files<'a>(&self, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut next = Self::default();
        for (name, bytes) in files {
            if has_extension(name, &["parlour"]) {
                let typed = as_typed(bytes);
                let same = self.sheets.get(name).filter(|sheet| sheet.typed == typed).cloned();
                next.sheets.insert(name.to_owned(), same.unwrap_or_else(|| Arc::new(Sheet::new(name, typed))));
            } else {
                next.others.insert(name.to_owned(), bytes.into());
            }
        }
        next
    }

    /// The same world with another text in one file.
    #[must_use]
    pub fn with_text(&self, file: &str, typed: String) -> Self {
        let mut next = Self { stock: OnceLock::new(), ..self.clone() };
        next.sheets.insert(file.to_owned(), Arc::new(Sheet::new(file, typed)));
        next
    }

    /// The edits must not overlap.
    #[must_use]
    pub fn with_edits(&self, edits: &[Edit]) -> Self {
        let mut next = self.clone();
        for (file, sheet) in &self.sheets {
            let mut own = Vec::from_iter(edits.iter().filter(|edit| edit.place.file == *file));
            own.sort_by_key(|edit| edit.place.range);
            let mut typed = sheet.typed.clone();
            for Edit { place: Place { range, .. }, text } in own.iter().rev() {
                typed.replace_range(sheet.typed_offset(range.start)..sheet.typed_offset(range.end), text);
            }
            if !own.is_empty() {
                next = next.with_text(file, typed);
            }
        }
        next
    }

    /// Each file's name and bytes.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let sheets = self.sheets.iter().map(|(name, sheet)| (name.as_str(), sheet.typed.as_bytes()));
        sheets.chain(self.others.iter().map(|(name, bytes)| (name.as_str(), &**bytes)))
    }

    /// The text of a `.parlour` file.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.sheets.get(file).map(|sheet| sheet.typed.as_str())
    }

    /// The place of some characters of a line, counted from 0 as the engine's messages count them from 1.
    pub fn place(&self, file: &str, line: usize, characters: std::ops::Range<usize>) -> Place {
        let at = |character: usize| match self.sheets.get(file) {
            Some(sheet) => sheet.position_of_character(line, character),
            None => Position { line: line as u32, character: character as u32 },
        };
        Place { file: file.to_owned(), range: Range { start: at(characters.start), end: at(characters.end) } }
    }

    /// The edit that lays a file out as `parlour fmt` does. There is none if it is so already, or has syntax errors.
    pub fn format(&self, file: &str) -> Option<Edit> {
        let (sheet, mut sources) = (self.sheets.get(file)?, Sources::default());
        let mut add = |sheet: &Sheet| sources.add(&sheet.name, sheet.text.as_bytes(), &mut Vec::new());
        let own = add(sheet);
        let others = Vec::from_iter(self.sheets.values().filter(|other| other.name != file).map(|other| add(other)));
        let text = crate::format(&sources, own, &others).ok()?.replace('\n', sheet.line_ending());
        let is_different = text != sheet.typed.trim_end_matches(PADDING);
        (is_different && sheet.is_readable).then(|| Edit { place: sheet.place(0..sheet.text.len()), text })
    }

    /// The edit that adds a line at the end of a file.
    pub fn appending(&self, file: &str, line: &str) -> Option<Edit> {
        let sheet = self.sheets.get(file)?;
        let gap = if sheet.text.is_empty() || sheet.text.ends_with('\n') { "" } else { "\n" };
        let text = format!("{gap}{line}\n").replace('\n', sheet.line_ending());
        Some(Edit { place: sheet.place(sheet.text.len()..sheet.text.len()), text })
    }
}

/// How many `world` blocks and how many `pack` blocks a file has.
pub fn worlds_and_packs(bytes: &[u8]) -> [usize; 2] {
    let sheet = Sheet::new("", as_typed(bytes));
    ["world", "pack"].map(|word| sheet.statements.iter().filter(|statement| statement.keyword == word).count())
}
