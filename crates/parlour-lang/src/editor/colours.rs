//! What each word of a file is, for an editor to colour it by.

use std::ops::Range as Bytes;

use serde::Serialize;

use super::sheet::bytes_of;
use super::sorts::{CHARACTER, FACT, ROLE};
use super::{Manuscript, Range};
use crate::syntax::{Kind, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Comment,
    Keyword,
    Text,
    Number,
    Role,
    Character,
    Fact,
    /// Any other name.
    Name,
}

/// It lies within one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Coloured {
    pub range: Range,
    pub colour: Colour,
}

impl Manuscript {
    /// In order, and with none over another.
    pub fn colours(&self, file: &str) -> Vec<Coloured> {
        let Some(sheet) = self.sheets.get(file) else { return Vec::new() };
        let mentions = self.mentions(|own, _| own.name == file);
        // A reason in quotes is text, though the parser takes it as a name.
        let is_bare = |bytes: &Bytes<usize>| !sheet.text[bytes.clone()].starts_with(['"', '“']);
        let (mut names, mut all) = (mentions.iter().filter(|name| is_bare(&name.bytes)).peekable(), Vec::new());
        let mut add = |bytes: Bytes<usize>, colour| {
            all.extend((!bytes.is_empty()).then(|| Coloured { range: sheet.range(bytes), colour }));
        };
        for line in Tree::new(&sheet.text, 0).lines {
            for token in &line.tokens {
                let colour = match token.kind {
                    Kind::Word => Colour::Keyword,
                    Kind::Quoted | Kind::UnclosedQuote => Colour::Text,
                    Kind::Number => Colour::Number,
                    Kind::Parameter => Colour::Name,
                    Kind::Symbol | Kind::Stray => continue,
                };
                let Bytes { mut start, end } = bytes_of(token);
                while let Some(name) = names.next_if(|name| name.bytes.start < end) {
                    if name.bytes.start >= start && name.bytes.end <= end {
                        add(start..name.bytes.start, colour);
                        let own = match name.family {
                            Some(ROLE) => Colour::Role,
                            Some(CHARACTER) => Colour::Character,
                            Some(FACT) => Colour::Fact,
                            _ => Colour::Name,
                        };
                        add(name.bytes.clone(), own);
                        start = name.bytes.end;
                    }
                }
                add(start..end, colour);
            }
            if let Some(comment) = line.comment {
                let end = line.start + line.text.trim_end().len();
                add(end - comment.len()..end, Colour::Comment);
            }
        }
        all
    }
}
