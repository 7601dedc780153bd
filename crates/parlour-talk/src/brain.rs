//! A set of AIML files, with their sets and maps.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::decode::decode;
use crate::graph::Graph;
use crate::substitutions::{NAMES, Table};
use crate::tree::Tree;
use crate::words::simplified;

const LARGEST_FILE: usize = 64 << 20;
/// All its places must fit in 32 bits.
const MOST_TEXT: usize = 1 << 30;
const MOST_WARNINGS: usize = 50;
const SORTS: [&str; 6] = ["aiml", "set", "map", "properties", "pdefaults", "substitution"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub site: Site,
    pub message: String,
}

/// Something that only a host can tell to be sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub site: Site,
    /// `when`, `exchange`, `order` or `rumour`.
    pub attribute: &'static str,
    pub value: String,
}

#[derive(Clone, Debug, Default)]
pub struct Brain {
    pub(crate) graph: Graph,
    pub(crate) tree: Tree,
    pub(crate) sets: BTreeMap<String, FxHashSet<String>>,
    pub(crate) maps: BTreeMap<String, FxHashMap<String, String>>,
    /// By name, in lower case.
    pub(crate) properties: BTreeMap<String, String>,
    pub(crate) predicate_defaults: BTreeMap<String, String>,
    pub(crate) substitutions: BTreeMap<String, Table>,
    /// Its categories take no properties or defaults from the files of another layer.
    pub stands_alone: bool,
    pub warnings: Vec<Warning>,
    pub mentions: Vec<Mention>,
}

/// A file's stem and its sort. A `.txt` in a folder named `sets` or `maps` is one of those.
fn parts_of(file: &str) -> Option<(String, String)> {
    let file = file.to_lowercase();
    let mut parts = file.rsplit(['/', '\\']);
    let ((stem, extension), folder) = (parts.next()?.rsplit_once('.')?, parts.next());
    let sort =
        folder.filter(|own| extension == "txt" && ["sets", "maps"].contains(own)).map_or(extension, |own| &own[..3]);
    Some((stem.to_owned(), sort.to_owned()))
}

pub fn is_talk_file(name: &str) -> bool {
    parts_of(name).is_some_and(|(_, extension)| SORTS.contains(&extension.as_str()))
}

type Row = (usize, Vec<String>);

fn json_rows(text: &str) -> Result<Vec<Row>, (usize, String)> {
    let all: Vec<&RawValue> = serde_json::from_str(text)
        .map_err(|error| (error.line(), format!("this is not a JSON list of lists of words: {error}")))?;
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for row in all {
        let start = row.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        let word = |cell: Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
        let cells = match serde_json::from_str(row.get()).map_err(|error| (line, error.to_string()))? {
            Value::Array(cells) => cells.into_iter().map(word).collect(),
            cell => vec![word(cell)],
        };
        rows.push((line, cells));
    }
    Ok(rows)
}

/// The rows of any file but AIML, each with its line: JSON lists of lists, or else one a line with a colon before a value.
fn rows(text: &str, sort: &str) -> Result<Vec<Row>, (usize, String)> {
    if text.trim_start().starts_with('[') {
        return json_rows(text);
    }
    // Java's files of that name, with their comments and their `key=value`, belong to a game's build.
    let is_javas = |line: &str| {
        sort == "properties"
            && (line.starts_with(['#', '!']) || line.split(':').next().is_some_and(|key| key.contains('=')))
    };
    let is_map = sort != "set";
    let cells =
        |line: &str| line.splitn(if is_map { 2 } else { 1 }, [':', '\t']).map(|cell| cell.trim().to_owned()).collect();
    Ok((1..)
        .zip(text.lines().flat_map(|line| line.split('\r')))
        .filter(|(_, line)| !line.trim().is_empty() && !is_javas(line))
        .map(|(at, line)| (at, cells(line)))
        .collect())
}

impl Brain {
    /// Reads files in the order of their names. A later category replaces an earlier one with the same path.
    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let (mut brain, mut files) = (Self::default(), Vec::from_iter(files));
        files.sort_by_key(|own| own.0);
        files.into_iter().for_each(|(name, bytes)| brain.add(name, bytes));
        brain.tree.nodes.shrink_to_fit();
        brain.tree.text.shrink_to_fit();
        brain.graph.shrink();
        brain
    }

    /// How many categories it has.
    pub fn size(&self) -> usize {
        self.graph.size
    }

    pub(crate) fn warn(&mut self, file: &str, line: usize, message: String) {
        let message = match self.warnings.iter().rev().take_while(|own| own.site.file == file).count() {
            0..MOST_WARNINGS => message,
            MOST_WARNINGS => "this file has more problems than are listed".to_owned(),
            _ => return,
        };
        self.warnings.push(Warning { site: Site { file: file.to_owned(), line: line as u32 }, message });
    }

    fn add(&mut self, file: &str, bytes: &[u8]) {
        let Some((stem, extension)) = parts_of(file).filter(|_| is_talk_file(file)) else { return };
        if bytes.len() > LARGEST_FILE || self.tree.text.len() > MOST_TEXT {
            return self.warn(
                file,
                1,
                format!("this file is not read: one may be {} MiB at most, and all of them 1 GiB", LARGEST_FILE >> 20),
            );
        }
        let (text, complaint) = decode(bytes);
        complaint.into_iter().for_each(|message| self.warn(file, 1, message));
        if extension == "aiml" {
            return crate::read::read(self, file, &text);
        }
        let rows = rows(&text, &extension).unwrap_or_else(|(line, message)| {
            self.warn(file, line, message);
            Vec::new()
        });
        if extension == "set" {
            return self
                .sets
                .entry(stem)
                .or_default()
                .extend(rows.iter().map(|(_, words)| simplified(&words.join(" "))));
        }
        let mut pairs = Vec::new();
        for (line, row) in rows {
            match <[String; 2]>::try_from(row) {
                Ok([key, value]) => pairs.push((key, value)),
                Err(_) => self.warn(file, line, "a map's row needs a key and a value, as in `Uruk:Sumer`".to_owned()),
            }
        }
        let by_name = |(name, value): (String, String)| (name.trim().to_lowercase(), value);
        match extension.as_str() {
            "map" => self
                .maps
                .entry(stem)
                .or_default()
                .extend(pairs.into_iter().map(|(key, value)| (simplified(&key), value))),
            "properties" => self.properties.extend(pairs.into_iter().map(by_name)),
            "pdefaults" => self.predicate_defaults.extend(pairs.into_iter().map(by_name)),
            _ if NAMES.contains(&stem.as_str()) => _ = self.substitutions.insert(stem, Table::of_spaced(pairs)),
            _ => self.warn(file, 1, format!("this file is not used: its name must be one of {}", NAMES.join(", "))),
        }
    }
}
