//! CSV files that a world takes its sources, items, people, views and ties from.

mod cells;
mod rows;
mod sheet;

use parlour_model::{Name, Number, Problem, Rating, Span, THRESHOLDS, World};

use self::rows::Importer;
use self::sheet::Sheet;
use crate::Sources;
use crate::syntax::{Cursor, Kind, Parsed, lines};

const EXTENSIONS: [&str; 3] = [".csv", ".tsv", ".txt"];

/// What each row of a table is. Tables are read in this order, so that each can refer to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rows {
    Sources,
    Items,
    People,
    Views,
    Ties,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Column(String),
    Constant(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    /// In a wide table, the source or the topic that this column is for. For a `score`, which one.
    pub qualifier: Option<Name>,
    pub origin: Origin,
    /// The numbers that stand for the low end and the high end.
    pub range: Option<(Number, Number)>,
    /// The author named it, so its column must be there.
    pub is_stated: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub path: Name,
    pub rows: Rows,
    pub fields: Vec<Field>,
    /// Words for ratings, besides the scales' own.
    pub words: Vec<(String, Rating)>,
    /// Whatever would be skipped is an error.
    pub strict: bool,
}

impl Rows {
    pub const ALL: [Self; 5] = [Self::Sources, Self::Items, Self::People, Self::Views, Self::Ties];

    pub fn name(self) -> &'static str {
        ["sources", "items", "people", "views", "ties"][self as usize]
    }

    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Sources => &["name", "rating", "scale"],
            Self::Items => &["name", "topic", "source", "rating", "scale"],
            Self::People => &["name", "called", "pronouns", "traits", "score"],
            Self::Views => &["name", "topic", "attitude", "opinion", "uncertainty", "bias", "knowledge"],
            Self::Ties => &["first", "second", "fact", "value"],
        }
    }

    fn needs(field: &str) -> bool {
        ["name", "topic", "first", "second", "fact"].contains(&field)
    }
}

impl Table {
    pub fn has_ratings(&self) -> bool {
        matches!(self.rows, Rows::Sources | Rows::Items | Rows::Views)
    }

    /// Adds the fields that the author left out, each from the column of its own name.
    fn complete(&mut self) {
        let is_wide = self.rows == Rows::Views && self.fields.iter().any(|field| field.qualifier.is_some());
        let plain = self
            .rows
            .fields()
            .iter()
            .filter(|name| **name != "score" && !(is_wide && **name == "topic"))
            .map(|name| (*name, *name));
        let thresholds = THRESHOLDS.into_iter().filter(|_| self.rows == Rows::People).map(|column| ("score", column));
        for (name, column) in plain.chain(thresholds).collect::<Vec<_>>() {
            let qualifier = (name == "score").then(|| Name::new(column, self.path.span));
            let is_same = |own: &Field| {
                own.name == name && (name != "score" || own.qualifier.as_ref().is_some_and(|own| own.text == column))
            };
            if !self.fields.iter().any(is_same) {
                let (origin, is_stated) = (Origin::Column(column.to_owned()), Rows::needs(name));
                self.fields.push(Field { name, qualifier, origin, range: None, is_stated });
            }
        }
    }
}

/// A table's path. A backslash in it is Windows's, and no escape.
pub(crate) fn path(cursor: &mut Cursor) -> Parsed<Name> {
    let token = cursor.take(Kind::Quoted, "the name of a CSV file in \"double quotes\"")?;
    if !EXTENSIONS.iter().any(|extension| token.text.to_lowercase().ends_with(extension)) {
        return Err(
            Problem::error(token.span, "a table is a `.csv`, `.tsv` or `.txt` file").help("save a spreadsheet as CSV")
        );
    }
    Ok(Name::new(token.text.replace('\\', "/"), token.span))
}

/// The tables and maps that a `.parlour` file names, by their paths from its own folder.
pub fn tables_named_in(bytes: &[u8]) -> Vec<String> {
    let mut sources = Sources::default();
    let file = sources.add("", bytes, &mut Vec::new());
    let heads = sources
        .file(file)
        .text
        .lines()
        .filter(|line| ["table", "from"].iter().any(|word| line.trim_start().starts_with(word)));
    let named = |line: crate::syntax::SourceLine| {
        let mut cursor = Cursor::new(&line.tokens, Span::NOWHERE);
        if cursor.eat("from") {
            return crate::map::tiled_path(&mut cursor).ok();
        }
        cursor.eat("table").then(|| path(&mut cursor).ok())?
    };
    heads.flat_map(|line| lines(line, 0)).filter_map(named).map(|path| path.text).collect()
}

pub(crate) fn find<'a>(
    path: &Name,
    files: &[(&'a str, &'a [u8])],
    sources: &Sources,
) -> Result<(&'a str, &'a [u8]), Problem> {
    let own = &sources.file(path.span.file).name;
    let beside = format!("{}{}", &own[..own.rfind(['/', '\\']).map_or(0, |at| at + 1)], path.text);
    let found = [&beside, &path.text].into_iter().find_map(|name| files.iter().find(|file| file.0 == name));
    found.copied().ok_or_else(|| {
        Problem::error(path.span, format!("there is no file `{}`", path.text))
            .help("its path goes from the folder of the file that names it")
    })
}

/// Adds the rows of every table to the world.
pub(crate) fn read_all(
    mut tables: Vec<Table>,
    files: &[(&str, &[u8])],
    world: &mut World,
    sources: &mut Sources,
    problems: &mut Vec<Problem>,
) {
    tables.sort_by_key(|table| table.rows);
    let mut added = Vec::new();
    for mut table in tables {
        table.complete();
        let sheet = find(&table.path, files, sources).and_then(|(name, bytes)| {
            let file = added.iter().find(|own: &&(&str, u32)| own.0 == name).map(|own| own.1);
            let file = file.unwrap_or_else(|| sources.add(name, bytes, problems));
            added.push((name, file));
            Sheet::read(&sources.file(file).text, file, &table.fields)
        });
        match sheet {
            Ok(sheet) => Importer::new(world, &table, problems).take(&sheet),
            Err(problem) => problems.push(problem),
        }
    }
}
