//! Cuts text into sentences and words, in any script.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Scripts that are written without spaces. Each of their letters counts as a word.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c as u32, 0x0E00..=0x0FFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3005 | 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0xFF66..=0xFF9F | 0x20000..=0x3FFFF)
}

pub(crate) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// Where each word lies. Everything else is punctuation, and only parts them.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut letters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = letters.find(|own| is_in_word(own.1))?;
        let goes_on = |&(_, c): &(usize, char)| match is_unspaced(first) {
            true => is_combining_mark(c),
            false => is_in_word(c) && !is_unspaced(c),
        };
        let (at, last) = std::iter::from_fn(|| letters.next_if(goes_on)).last().unwrap_or((start, first));
        Some(start..at + last.len_utf8())
    })
}

pub(crate) fn push_upper(word: &str, onto: &mut String) {
    if word.is_ascii() {
        let start = onto.len();
        onto.push_str(word);
        onto[start..].make_ascii_uppercase();
    } else {
        onto.extend(word.chars().flat_map(char::to_uppercase));
    }
}

/// The words of a text in capitals, with a space between each two. Texts that match alike are alike in this form.
pub fn simplified(text: &str) -> String {
    Words::of(text).upper
}

pub(crate) const USUAL_STOPS: &str = ".?!。？！؟।";

/// The sentences of a text, without their stops. A point between digits ends none.
pub(crate) fn sentences<'a>(text: &'a str, stops: &'a str) -> impl Iterator<Item = &'a str> {
    let is_digit = |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_digit);
    let stops = text.match_indices(|character| stops.contains(character));
    let stops =
        stops.filter(move |&(at, stop)| !(stop == "." && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1))));
    let mut start = 0;
    let pieces = stops
        .chain([(text.len(), "")])
        .map(move |(at, stop)| &text[std::mem::replace(&mut start, at + stop.len())..at]);
    pieces.map(str::trim).filter(|piece| piece.chars().any(is_in_word))
}

/// A text with its words found.
#[derive(Default)]
pub(crate) struct Words<'a> {
    text: &'a str,
    upper: String,
    /// Each word's place in both.
    places: Vec<[Range<usize>; 2]>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut upper, mut places) = (String::with_capacity(text.len()), Vec::with_capacity(text.len() / 4));
        for span in spans(text) {
            upper.extend((!upper.is_empty()).then_some(' '));
            let start = upper.len();
            push_upper(&text[span.clone()], &mut upper);
            places.push([span, start..upper.len()]);
        }
        Self { text, upper, places }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    fn stretch(&self, side: usize, words: Range<usize>) -> Range<usize> {
        let own = self.places.get(words).unwrap_or_default();
        own.first().zip(own.last()).map_or(0..0, |(first, last)| first[side].start..last[side].end)
    }

    pub fn upper(&self, words: Range<usize>) -> &str {
        &self.upper[self.stretch(1, words)]
    }

    /// Some of the words as they were written, with whatever is between them.
    pub fn as_written(&self, words: Range<usize>) -> &'a str {
        &self.text[self.stretch(0, words)]
    }
}

/// Adds text with each run of white space as one space.
pub(crate) fn push_collapsed(text: &str, onto: &mut String) {
    let mut pieces = text.split_ascii_whitespace();
    let is_space = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_whitespace);
    onto.extend(is_space(text.as_bytes().first()).then_some(' '));
    if let Some(first) = pieces.next() {
        onto.push_str(first);
        pieces.for_each(|piece| onto.extend([" ", piece]));
        onto.extend(is_space(text.as_bytes().last()).then_some(' '));
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let at = text.find(is_in_word).unwrap_or(text.len());
    let mut rest = text[at..].chars();
    text[..at].chars().chain(rest.next().into_iter().flat_map(char::to_uppercase)).chain(rest).collect()
}
