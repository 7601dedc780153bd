//! From characters to tokens, and from lines to indented blocks.

mod cursor;
mod lexer;
mod notes;
mod tree;

pub(crate) use cursor::{Cursor, Parsed};
pub(crate) use lexer::{Kind, Token, is_word, lex, unescape};
#[cfg(feature = "compiler")]
pub(crate) use notes::CARET;
pub(crate) use notes::Notes;
pub(crate) use tree::{Block, SourceLine, Tree, blocks};
