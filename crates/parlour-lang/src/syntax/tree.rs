//! A file's lossless syntax tree. The parser reads its blocks, and the formatter and editors read its lines too.

use std::fmt;

use parlour_model::{Problem, Span, limits};

use super::{Cursor, Token, lex};

const DEEPEST: usize = limits::WAY_DEPTH + 3;
const TAB_WIDTH: usize = 4;

/// Every line of a file, in order, each with its depth. Any text has one, and prints as that text again.
pub(crate) struct Tree<'a> {
    pub lines: Vec<SourceLine<'a>>,
}

pub(crate) struct SourceLine<'a> {
    /// As it was written. Whatever is neither a token nor the comment is space, or a `;` at the end.
    pub text: &'a str,
    /// Where it starts in its file.
    pub start: usize,
    pub indent: usize,
    pub tokens: Vec<Token<'a>>,
    pub comment: Option<&'a str>,
    /// How many statements it is within. A line with no code has none.
    pub depth: Option<usize>,
    /// It goes on with a line that ended in a comma.
    pub carries_on: bool,
}

/// A statement, and those indented under it.
#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub tokens: Vec<Token<'a>>,
    pub children: Vec<Block<'a>>,
}

impl Block<'_> {
    pub fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.span())
    }
}

impl<'a> Tree<'a> {
    pub fn new(text: &'a str, file: u32) -> Self {
        let (mut lines, mut indents, mut start, mut is_open) = (Vec::new(), Vec::new(), 0, false);
        let widen = |column: usize, c| if c == '\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 };
        for text in text.split('\n') {
            let indent = text.chars().take_while(|c| c.is_whitespace()).fold(0, widen);
            let (tokens, comment) = lex(text, file, start);
            let (mut depth, mut carries_on) = (None, false);
            if let Some(last) = tokens.last() {
                carries_on = is_open && indents.last().is_some_and(|&outer| indent > outer);
                is_open = last.is(",");
                if !carries_on {
                    indents.truncate(indents.partition_point(|&outer| outer < indent));
                    indents.push(indent);
                }
                depth = Some(indents.len() - 1);
            }
            lines.push(SourceLine { text, start, indent, tokens, comment, depth, carries_on });
            start += text.len() + 1;
        }
        Self { lines }
    }

    /// Its statements, without their spaces and comments.
    pub fn into_blocks(self, problems: &mut Vec<Problem>) -> Vec<Block<'a>> {
        let mut top = Vec::new();
        for line in self.lines {
            let Some(depth) = line.depth else { continue };
            if depth > DEEPEST {
                let message =
                    format!("lines may be indented {DEEPEST} levels deep at most; the rest of this file is unread");
                problems.push(Problem::error(line.tokens[0].span, message));
                break;
            }
            let mut siblings: &mut Vec<Block> = &mut top;
            for _ in 0..depth {
                let parent = siblings.len() - 1;
                siblings = &mut siblings[parent].children;
            }
            match siblings.last_mut().filter(|_| line.carries_on) {
                Some(open) => open.tokens.extend(line.tokens),
                None => siblings.push(Block { tokens: line.tokens, children: Vec::new() }),
            }
        }
        top
    }
}

impl fmt::Display for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.lines.iter().map(|line| line.text)).join("\n"))
    }
}

pub(crate) fn blocks<'a>(text: &'a str, file: u32, problems: &mut Vec<Problem>) -> Vec<Block<'a>> {
    Tree::new(text, file).into_blocks(problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_lost_and_every_line_has_its_depth() {
        let text = "\u{feff}# top\ntrait a,\n     b;  # why\n\n\tcalled “x\n  \t ¿\nnext ";
        let tree = Tree::new(text, 0);
        assert_eq!(tree.to_string(), text);
        let depths = Vec::from_iter(tree.lines.iter().map(|line| (line.depth, line.carries_on)));
        let plain = |depth| (Some(depth), false);
        assert_eq!(depths, [(None, false), plain(0), (Some(0), true), (None, false), plain(1), plain(2), plain(0)]);
    }
}
