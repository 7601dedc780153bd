//! What the parser took each word for, and what it looked for. Editors go by this, and so need no grammar of their own.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Name, Span};

use super::{Token, unescape};

/// A word that stands where a writer is typing.
pub(crate) const CARET: &str = "ǂcaretǂ";

#[derive(Default)]
pub(crate) struct Notes {
    /// Each name, with what it was asked for as, such as "a place".
    names: RefCell<BTreeMap<Span, (String, String)>>,
    /// The keywords that would have done at the caret.
    keywords: RefCell<BTreeSet<String>>,
    /// Those that it glanced ahead for, each with the word that it had yet to take.
    glances: RefCell<Vec<(Span, String)>>,
}

impl Notes {
    pub fn took_name(&self, token: &Token, asked_as: &str) {
        self.names.borrow_mut().insert(token.span, (unescape(token.text), asked_as.to_owned()));
    }

    /// The parser may have tried it as a name first.
    pub fn took_keyword(&self, token: &Token) {
        self.names.borrow_mut().remove(&token.span);
        self.glances.borrow_mut().retain(|&(from, _)| from != token.span);
    }

    pub fn looked_for(&self, words: &str, found: Option<&Token>) {
        if found.is_some_and(|token| token.text == CARET)
            && words.starts_with(|c: char| c.is_alphabetic() || "<>=".contains(c))
        {
            self.keywords.borrow_mut().insert(words.to_owned());
        }
    }

    /// It counts unless the first of the words before it turns out to be a keyword, or one of them is a bracket or a comma.
    pub fn glanced_for(&self, word: &str, tokens: &[Token], ahead: usize) {
        let is_at_caret = tokens.get(ahead).is_some_and(|token| token.text == CARET);
        if is_at_caret && word.starts_with(char::is_alphabetic) && tokens[..ahead].iter().all(Token::is_name) {
            self.glances.borrow_mut().push((tokens[0].span, word.to_owned()));
        }
    }

    pub fn finish(self) -> (Vec<(Name, String)>, BTreeSet<String>) {
        let names = self.names.into_inner().into_iter().map(|(span, (text, asked))| (Name::new(text, span), asked));
        let glanced = self.glances.into_inner().into_iter().map(|(_, word)| word);
        (names.collect(), self.keywords.into_inner().into_iter().chain(glanced).collect())
    }
}
