//! What a world says of a table: what its rows are, and which columns to read.

use parlour_model::{Problem, Rating};

use super::opinions::rating;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};
use crate::table::{Field, Origin, Rows, Table};

fn field(cursor: &mut Cursor, rows: Rows) -> Parsed<Field> {
    let known: Vec<_> = rows.fields().iter().map(|field| (*field, *field)).collect();
    let name = cursor.expect_choice(&known)?;
    let qualifier = match (rows, name) {
        (Rows::People, "score") => Some(cursor.name("a personal score")?),
        (Rows::Items, "rating") if cursor.eat("by") => Some(cursor.name("a source")?),
        (Rows::Views, _) if !["name", "topic"].contains(&name) && cursor.eat("on") => Some(cursor.name("a topic")?),
        _ => None,
    };
    let origin = match cursor.expect_choice(&[("from", true), ("is", false)])? {
        true if cursor.is(0, "column") && cursor.is_kind(1, Kind::Number) => {
            cursor.advance();
            Origin::Position(cursor.count(1)? as usize - 1)
        }
        true => Origin::Column(cursor.name("the heading of a column")?.text),
        false if cursor.peek(0).is_some_and(|token| token.is_name()) => Origin::Constant(cursor.name("a value")?.text),
        false => Origin::Constant(cursor.number()?.to_string()),
    };
    let mut range = None;
    if cursor.eat("between") {
        let low = cursor.number()?;
        cursor.expect("and")?;
        range = Some((low, cursor.number()?));
        if range == Some((low, low)) {
            return Err(Problem::error(cursor.previous, "the two ends of a range must differ"));
        }
    }
    Ok(Field { name, qualifier, origin, synonyms: &[], range, is_stated: true })
}

impl Parser<'_> {
    pub(super) fn table(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let path = crate::table::path(cursor)?;
        cursor.expect("of")?;
        let rows = cursor.expect_choice(&Rows::ALL.map(|rows| (rows.name(), rows)))?;
        let mut table = Table {
            path,
            rows,
            fields: Vec::new(),
            words: Vec::<(String, Rating)>::new(),
            strict: false,
            adds_strangers: false,
        };
        let before = self.problems.len();
        self.each_line(block, |_, cursor| {
            if cursor.is(1, "means") {
                let word = if cursor.is_kind(0, Kind::Number) {
                    cursor.number()?.to_string()
                } else {
                    cursor.name("a word")?.text
                };
                cursor.advance();
                let is_label = cursor.peek(0).is_some_and(|token| token.is_name());
                table.words.push((word, if is_label { rating(cursor)? } else { Rating::Number(cursor.number()?) }));
            } else if cursor.eat("strict") {
                table.strict = true;
            } else if cursor.eat("strangers join the cast") {
                table.adds_strangers = true;
            } else {
                table.fields.push(field(cursor, rows)?);
            }
            Ok(())
        });
        self.draft.tables.extend((self.problems.len() == before).then_some(table));
        Ok(Took::Block)
    }
}
