//! Finds the files that other files name.

use parlour_model::{Name, Problem, Span};

use crate::Sources;
use crate::syntax::{Cursor, SourceLine, Tree};

pub(crate) type Files<'a> = [(&'a str, &'a [u8])];

/// A path with forward slashes, and with no `.` or `..` but those that lead out of where it starts.
fn plain(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Where a path leads from the folder of a file.
pub(crate) fn beside(file: &str, path: &str) -> String {
    let root = if file.starts_with('/') { "/" } else { "" };
    format!("{root}{}", plain(&format!("{file}/../{path}")))
}

/// The file at a path from the folder of the one that names it, or else the file of just that name.
pub(crate) fn find<'a>(path: &Name, files: &Files<'a>, sources: &Sources) -> Result<(&'a str, &'a [u8]), Problem> {
    let beside = plain(&beside(&sources.file(path.span.file).name, &path.text));
    for wanted in [&beside, &plain(&path.text)] {
        if let Some(&file) = files.iter().find(|(name, _)| plain(name) == *wanted) {
            return Ok(file);
        }
    }
    let help = format!("its path goes from the folder of the file that names it, which makes it `{beside}`");
    Err(Problem::error(path.span, format!("there is no file `{}`", path.text)).help(help))
}

/// The tables and maps that a `.parlour` file names, by their paths from its own folder.
pub fn tables_named_in(bytes: &[u8]) -> Vec<String> {
    let mut sources = Sources::default();
    let file = sources.add("", bytes, &mut Vec::new());
    let is_head = |line: &&str| ["table", "from"].iter().any(|word| line.trim_start().starts_with(word));
    let named = |line: SourceLine| {
        let mut cursor = Cursor::new(&line.tokens, Span::NOWHERE);
        if cursor.eat("from") {
            return crate::map::tiled_path(&mut cursor).ok();
        }
        cursor.eat("table").then(|| crate::table::path(&mut cursor).ok())?
    };
    let heads = sources.file(file).text.lines().filter(is_head);
    heads.flat_map(|line| Tree::new(line, 0).lines).filter_map(named).map(|path| path.text).collect()
}

/// The same for any file of a world: a map names tilesets and templates, and a template names a tileset.
pub fn files_named_in(name: &str, bytes: &[u8]) -> Vec<String> {
    if has_extension(name, &["parlour"]) {
        tables_named_in(bytes)
    } else {
        crate::import::files_named_in_map(name, bytes)
    }
}
