//! One `.parlour` file: its statements, what they declare, and how an editor counts places in it.

use std::collections::BTreeMap;
use std::ops::Range as Bytes;

use parlour_model::{Severity, stable_hash};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, compose};

use super::sorts::Sort;
use super::{Place, Position, Range};
use crate::Sources;
use crate::parse::{AFTER_NAMES, REACHES};
use crate::syntax::{Kind, SourceLine, Token, Tree, unescape};

pub(super) struct Sheet {
    pub name: String,
    /// As the editor has it.
    pub typed: String,
    /// As the parser has it, which is with the same lines. Offsets are into this.
    pub text: String,
    pub is_readable: bool,
    typed_lines: Vec<Bytes<usize>>,
    line_starts: Vec<usize>,
    /// By line, for the few that have accents apart from their letters.
    uncomposed: BTreeMap<usize, Vec<[usize; 2]>>,
    pub statements: Vec<Statement>,
}

/// A line at the margin, with all that comes before the next.
pub(super) struct Statement {
    pub bytes: Bytes<usize>,
    pub keyword: String,
    /// It extends, replaces or removes a declaration.
    pub is_change: bool,
    /// Even if it is a rule, others cannot be read without it.
    pub is_always_needed: bool,
    pub declarations: Vec<Declaration>,
    /// It differs if anything does but the names that it declares and its spacing. Of a rule, only its first line counts.
    pub signature: u64,
}

#[derive(Clone)]
pub(super) struct Declaration {
    pub sort: &'static Sort,
    pub name: String,
    pub bytes: Bytes<usize>,
}

/// Nothing needs these to be checked, unless it names them. Backstory starts with `at` or a number.
#[rustfmt::skip]
const RULES: [&str; 16] = [
    "consider", "theory", "exchange", "trigger", "test", "ending", "epilogue", "story", "goal", "chapter", "display", "norm",
    "scheme", "gathering", "taught", "at",
];

/// The two ways of measuring a line.
const TYPED: usize = 0;
const COMPOSED: usize = 1;

pub(super) fn bytes_of(token: &Token) -> Bytes<usize> {
    token.span.start as usize..token.span.end as usize
}

/// A word that one rule says is a role for a thing is so in all of them.
fn brings_in_roles(text: &str) -> bool {
    [" is a thing", " is a place", " is a group", " is a guise", " is something"]
        .iter()
        .any(|words| text.contains(words))
}

impl Statement {
    fn new(lines: &[SourceLine], end: usize, text: &str) -> Self {
        let head_lines = 1 + lines[1..].iter().take_while(|line| line.carries_on || line.depth.is_none()).count();
        let head = Vec::from_iter(lines[..head_lines].iter().flat_map(|line| &line.tokens));
        let is_among =
            |at: usize, words: &[&str]| words.iter().any(|word| head.get(at).is_some_and(|own| own.is(word)));
        let is_change = is_among(0, &["extend", "replace", "remove"]);
        let at = usize::from(is_change) + usize::from(is_among(is_change.into(), &REACHES.map(|(word, _)| word)));
        let keyword = head.get(at).map_or("", |token| if token.kind == Kind::Number { "at" } else { token.text });
        let declared = |sort, token: &Token| Declaration { sort, name: unescape(token.text), bytes: bytes_of(token) };

        let (mut declarations, mut next) = (Vec::new(), at + 1);
        while let Some((sort, name)) = Sort::of(keyword).zip(head.get(next).filter(|name| name.is_name())) {
            declarations.push(declared(sort, name));
            if !is_among(next + 1, &[","]) || is_among(next + 2, &AFTER_NAMES) {
                break;
            }
            next += 2;
        }
        if let Some(quality) = Sort::of("quality").filter(|_| keyword == "thing") {
            let listed = head.iter().skip(next + 2).filter(|token| token.is_name() && !token.is("and"));
            declarations.extend(listed.map(|name| declared(quality, name)));
        }
        let body = &lines[head_lines..];
        for line in body {
            if let ([first, name, ..], Some(phrase)) = (&line.tokens[..], Sort::of("phrase"))
                && (first.is("phrase") || (first.is("says") && !name.is("nothing")))
                && name.is_name()
            {
                declarations.push(declared(phrase, name));
            }
        }
        let rest = head.iter().take(at + 1).chain(head.iter().skip(next + 1)).copied();
        let body = body.iter().filter(|_| !RULES.contains(&keyword)).flat_map(|line| &line.tokens);
        // One name with its quotes or escapes amiss spoils the others in its list.
        let marks = head.iter().flat_map(|token| text[bytes_of(token)].matches(['"', '“', '”', '\\'])).count();
        let signature =
            rest.chain(body).fold(marks as u64, |mixed, token| mixed.rotate_left(7) ^ stable_hash(token.text));
        let (bytes, whole) = (lines[0].start..end, &text[lines[0].start..end]);
        let is_always_needed = is_change || whole.contains('$') || brings_in_roles(whole);
        Self { bytes, keyword: keyword.to_owned(), is_change, is_always_needed, declarations, signature }
    }

    pub fn is_rule(&self) -> bool {
        RULES.contains(&self.keyword.as_str())
    }
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// After each letter with its accents: how long a line is so far as it was typed, and as it is composed.
fn both_lengths(typed: &str) -> Vec<[usize; 2]> {
    let (mut lengths, mut start, mut length) = (vec![[0, 0]], 0, 0);
    let is_joined = |before: &str, c: char| {
        canonical_combining_class(c) != 0 || before.nfc().last().is_some_and(|last| compose(last, c).is_some())
    };
    for (at, c) in typed.char_indices().skip(1).chain([(typed.len(), ' ')]) {
        if !is_joined(&typed[start..at], c) {
            length += typed[start..at].nfc().map(char::len_utf8).sum::<usize>();
            lengths.push([at, length]);
            start = at;
        }
    }
    lengths
}

impl Sheet {
    pub fn new(name: &str, typed: String) -> Self {
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        // The mark says that it is UTF-8, whatever it starts with.
        let file = sources.add(name, ["\u{feff}", &typed].concat().as_bytes(), &mut problems);
        let text = sources.file(file).text.clone();
        let (mut typed_lines, mut start) = (Vec::new(), 0);
        for (at, ending) in typed.match_indices(['\r', '\n']) {
            if ending == "\r" || !typed[..at].ends_with('\r') {
                typed_lines.push(start..at);
            }
            start = at + 1;
        }
        typed_lines.push(start..typed.len());

        let lines = Tree::new(&text, 0).lines;
        let mut statements = Vec::new();
        for own in lines.chunk_by(|_, next| next.depth != Some(0) || next.carries_on) {
            if let (Some(last), Some(_)) = (own.last(), own[0].depth) {
                statements.push(Statement::new(own, text.len().min(last.start + last.text.len() + 1), &text));
            }
        }
        let line_starts = lines.iter().map(|line| line.start).collect();
        let mut uncomposed = BTreeMap::new();
        for (line, (own, bytes)) in lines.iter().zip(&typed_lines).enumerate() {
            if own.text != &typed[bytes.clone()] {
                uncomposed.insert(line, both_lengths(&typed[bytes.clone()]));
            }
        }
        let is_readable = problems.iter().all(|problem| problem.severity == Severity::Warning);
        Self { name: name.to_owned(), typed, text, is_readable, typed_lines, line_starts, uncomposed, statements }
    }

    pub fn line_ending(&self) -> &'static str {
        if self.typed.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// Without its ending. A line that the file does not have is empty, and at its end.
    pub fn line_bytes(&self, line: usize) -> Bytes<usize> {
        let start = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        start..self.line_starts.get(line + 1).map_or(self.text.len(), |next| next - 1)
    }

    fn typed_line(&self, line: usize) -> &str {
        self.typed_lines.get(line).map_or("", |bytes| &self.typed[bytes.clone()])
    }

    /// A length within a line, measured in the other way.
    fn convert(&self, line: usize, length: usize, from: usize) -> usize {
        let Some(lengths) = self.uncomposed.get(&line) else { return length };
        lengths[lengths.partition_point(|both| both[from] <= length) - 1][1 - from]
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_at(offset);
        let (typed, length) = (self.typed_line(line), self.convert(line, offset - self.line_starts[line], COMPOSED));
        Position { line: line as u32, character: units(&typed[..typed.floor_char_boundary(length)]) }
    }

    pub fn position_of_character(&self, line: usize, character: usize) -> Position {
        let bytes = self.line_bytes(line);
        self.position(
            self.text[bytes.clone()].char_indices().nth(character).map_or(bytes.end, |(at, _)| bytes.start + at),
        )
    }

    fn typed_before(&self, Position { line, character }: Position) -> &str {
        let (typed, mut count) = (self.typed_line(line as usize), 0);
        let is_past = |c: char| {
            count += c.len_utf16();
            count > character as usize
        };
        &typed[..typed.find(is_past).unwrap_or(typed.len())]
    }

    pub fn typed_offset(&self, at: Position) -> usize {
        let start = self.typed_lines.get(at.line as usize).map_or(self.typed.len(), |bytes| bytes.start);
        start + self.typed_before(at).len()
    }

    pub fn offset(&self, at: Position) -> usize {
        let bytes = self.line_bytes(at.line as usize);
        self.text.floor_char_boundary(
            bytes.end.min(bytes.start + self.convert(at.line as usize, self.typed_before(at).len(), TYPED)),
        )
    }

    pub fn range(&self, bytes: Bytes<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn place(&self, bytes: Bytes<usize>) -> Place {
        Place { file: self.name.clone(), range: self.range(bytes) }
    }

    pub fn each_statement(&self) -> impl Iterator<Item = (&Self, &Statement)> {
        self.statements.iter().map(move |statement| (self, statement))
    }

    pub fn statement_at(&self, offset: usize) -> Option<&Statement> {
        self.statements[..self.statements.partition_point(|statement| statement.bytes.start <= offset)].last()
    }

    pub fn text_of(&self, statement: &Statement) -> &str {
        &self.text[statement.bytes.clone()]
    }
}
