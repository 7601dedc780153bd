//! What a world says of the files that it takes its sources, items, people, views and ties from.

use parlour_model::{Name, Number, Problem, Rating, THRESHOLDS};

use crate::paths::has_extension;
use crate::syntax::{Cursor, Kind, Parsed};

const EXTENSIONS: [&str; 7] = ["csv", "tsv", "txt", "edgelist", "edges", "ncol", "graphml"];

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
    /// Counted from 0.
    Position(usize),
    Constant(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    /// In a wide table, the source or the topic that this column is for. For a `score`, which one.
    pub qualifier: Option<Name>,
    pub origin: Origin,
    /// What other tools head its column with, if the author has named none.
    pub synonyms: &'static [&'static str],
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
    /// Someone who is not in the cast joins it.
    pub adds_strangers: bool,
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
            Self::Ties => &["first", "second", "fact", "value", "weight", "direction", "directed"],
        }
    }

    fn synonyms(self, field: &str) -> &'static [&'static str] {
        match (self, field) {
            (Self::People | Self::Views, "name") => &["id"],
            (Self::Ties, "first") => &["source", "from", "ego", "sender", "node1", "id1", "sourceid", "fromnodeid"],
            (Self::Ties, "second") => &["target", "to", "alter", "receiver", "node2", "id2", "targetid", "tonodeid"],
            (Self::Ties, "direction") => &["type"],
            _ => &[],
        }
    }

    pub fn needs(field: &str) -> bool {
        ["name", "topic", "first", "second", "fact"].contains(&field)
    }
}

impl Table {
    pub fn has_ratings(&self) -> bool {
        matches!(self.rows, Rows::Sources | Rows::Items | Rows::Views)
    }

    /// Adds the fields that the author left out, each from the column of its own name.
    pub fn complete(&mut self) {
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
                self.fields.push(Field {
                    name,
                    qualifier,
                    origin,
                    synonyms: self.rows.synonyms(name),
                    range: None,
                    is_stated,
                });
            }
        }
    }
}

/// A table's path. A backslash in it is Windows's, and no escape.
pub(crate) fn path(cursor: &mut Cursor) -> Parsed<Name> {
    let token = cursor.take(Kind::Quoted, "the name of a table's file in \"double quotes\"")?;
    if !has_extension(token.text, &EXTENSIONS) {
        let message = "a table is a `.csv`, `.tsv`, `.txt`, `.edgelist`, `.edges`, `.ncol` or `.graphml` file";
        return Err(Problem::error(token.span, message).help("save a spreadsheet as CSV"));
    }
    Ok(Name::new(token.text.replace('\\', "/"), token.span))
}

/// Without capitals, spaces or punctuation, for matching headings and words.
pub(crate) fn simplified(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
