//! From characters to tokens, and from lines to indented blocks.

mod cursor;
mod layout;
mod lexer;

pub(crate) use cursor::{Cursor, Parsed};
pub(crate) use layout::{Block, blocks, depths};
pub(crate) use lexer::{Kind, SourceLine, Token, is_word, lex, lines, unescape};
