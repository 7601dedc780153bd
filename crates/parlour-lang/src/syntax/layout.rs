use parlour_model::{Problem, Span, limits};

use super::{Cursor, SourceLine, Token, lines};

const DEEPEST: usize = limits::WAY_DEPTH + 3;

/// A statement, and those indented under it.
#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub tokens: Vec<Token<'a>>,
    pub children: Vec<Block<'a>>,
}

impl<'a> Block<'a> {
    pub fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.span())
    }
}

/// Gives each line of code in turn its depth, and says whether it carries on a line that ended in a comma.
pub(crate) fn depths() -> impl FnMut(&SourceLine) -> (usize, bool) {
    let (mut indents, mut open) = (Vec::new(), false);
    move |line| {
        let carries_on = open && indents.last().is_some_and(|&indent| line.indent > indent);
        open = line.tokens.last().is_some_and(|token| token.is(","));
        if !carries_on {
            indents.retain(|&indent| indent < line.indent);
            indents.push(line.indent);
        }
        (indents.len() - 1, carries_on)
    }
}

pub(crate) fn blocks<'a>(text: &'a str, file: u32, problems: &mut Vec<Problem>) -> Vec<Block<'a>> {
    let (mut top, mut depth_of) = (Vec::new(), depths());
    for line in lines(text, file).filter(|line| !line.tokens.is_empty()) {
        let (depth, carries_on) = depth_of(&line);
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
        match siblings.last_mut().filter(|_| carries_on) {
            Some(open) => open.tokens.extend(line.tokens),
            None => siblings.push(Block { tokens: line.tokens, children: Vec::new() }),
        }
    }
    top
}
