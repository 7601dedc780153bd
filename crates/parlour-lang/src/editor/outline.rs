//! A file's declarations and their parts, as headings.

use serde::Serialize;

use super::sheet::{Sheet, Statement};
use super::{Manuscript, Position, Range};
use crate::format::code;
use crate::syntax::{Block, Tree, blocks};

/// A heading has so many characters at most.
const LONGEST: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Heading {
    pub text: String,
    /// The first word of its line.
    pub keyword: String,
    /// Of its own line, and of that with all that is under it.
    pub line: Range,
    pub whole: Range,
    pub parts: Vec<Heading>,
}

/// Where the last line of code ends in some source, with any comment that is on that line.
pub(super) fn code_length(text: &str) -> usize {
    Tree::new(text, 0).lines.iter().rfind(|line| line.depth.is_some()).map_or(0, |line| line.start + line.text.len())
}

fn heading(sheet: &Sheet, block: &Block, is_top: bool) -> Heading {
    let (span, mut last) = (block.span(), block);
    while let Some(child) = last.children.last() {
        last = child;
    }
    // At the margin its conditions are no part of its name.
    let length = block.tokens.iter().position(|token| is_top && token.is("when")).filter(|&at| at > 0);
    let parts = block.children.iter().filter(|child| !child.children.is_empty());
    Heading {
        text: code(&block.tokens[..length.unwrap_or(block.tokens.len()).min(LONGEST)]).chars().take(LONGEST).collect(),
        keyword: block.tokens[0].text.to_owned(),
        line: sheet.range(span.start as usize..span.end as usize),
        whole: sheet.range(span.start as usize..last.span().end as usize),
        parts: parts.map(|part| heading(sheet, part, false)).collect(),
    }
}

impl Manuscript {
    pub fn outline(&self, file: &str) -> Vec<Heading> {
        let Some(sheet) = self.sheets.get(file) else { return Vec::new() };
        blocks(&sheet.text, 0, &mut Vec::new()).iter().map(|block| heading(sheet, block, true)).collect()
    }

    /// The name of each test in a file, and all its lines.
    pub fn tests(&self, file: &str) -> Vec<(String, Range)> {
        let tests = self.statements().filter(|(sheet, own)| sheet.name == file && own.keyword == "test");
        let lines = |sheet: &Sheet, own: &Statement| own.bytes.start..own.bytes.start + code_length(sheet.text_of(own));
        tests
            .filter_map(|(sheet, own)| Some((own.declarations.first()?.name.clone(), sheet.range(lines(sheet, own)))))
            .collect()
    }

    pub fn end_of_line(&self, file: &str, line: u32) -> Position {
        self.place(file, line as usize, 0..usize::MAX).range.end
    }
}
