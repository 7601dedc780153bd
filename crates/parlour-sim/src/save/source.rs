//! What a save knows of the source that it was made in. It holds none of the text.

use std::cell::Cell;

use parlour_core::Cause;
use parlour_model::Span;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A world's files, as far as a save needs them.
pub trait SourceLines {
    /// It differs if the files do, or the options that they are read with.
    fn digest(&self) -> u64;
    /// What a line is known by, wherever an edit moves it.
    fn mark(&self, span: Span) -> Option<u64>;
    fn find(&self, mark: u64) -> Option<Span>;
}

/// A line is given by its place among the marks, counted from 1, or as 0 for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSource {
    pub digest: u64,
    /// Each `renamed` line's kind, old name and new name, so that taking it out again loses nothing.
    pub renames: Vec<(String, String, String)>,
    /// Those who were generated or added before the source came to name them.
    pub adopted: Vec<u32>,
    pub marks: Vec<u64>,
    /// By credit.
    pub credit_lines: Vec<u32>,
    /// For each entry of a fact, and then for each piece of evidence, that no event caused.
    pub fact_lines: Vec<u32>,
    pub evidence_lines: Vec<u32>,
}

/// Numbers the lines that a game cites, as it is saved.
pub(super) struct Citations<'a> {
    source: &'a dyn SourceLines,
    by_start: FxHashMap<(u32, u32), u32>,
    by_mark: FxHashMap<u64, u32>,
    pub saved: SavedSource,
}

impl<'a> Citations<'a> {
    pub fn new(source: &'a dyn SourceLines) -> Self {
        let saved = SavedSource { digest: source.digest(), ..SavedSource::default() };
        Self { source, by_start: Default::default(), by_mark: Default::default(), saved }
    }

    pub fn line(&mut self, span: Span) -> u32 {
        *self.by_start.entry((span.file, span.start)).or_insert_with(|| {
            let Some(mark) = self.source.mark(span) else { return 0 };
            *self.by_mark.entry(mark).or_insert_with(|| {
                self.saved.marks.push(mark);
                self.saved.marks.len() as u32
            })
        })
    }

    pub fn line_of(&mut self, cause: Cause) -> Option<u32> {
        if let Cause::Given(origin) = cause { Some(self.line(origin.into())) } else { None }
    }
}

/// One of a save's lists of lines, as they stand in today's source.
pub(super) struct Cited<'a> {
    /// By number. `None` for a line that has been edited since.
    spans: &'a [Option<Span>],
    lines: Cell<&'a [u32]>,
}

impl SavedSource {
    pub fn spans(&self, source: &dyn SourceLines) -> Vec<Option<Span>> {
        std::iter::once(Some(Span::NOWHERE)).chain(self.marks.iter().map(|&mark| source.find(mark))).collect()
    }
}

impl<'a> Cited<'a> {
    pub fn new(spans: &'a [Option<Span>], lines: &'a [u32]) -> Self {
        Self { spans, lines: Cell::new(lines) }
    }

    /// `None` if that line has been edited, or the save is too old to say.
    pub fn take(&self) -> Option<Span> {
        let (&line, rest) = self.lines.get().split_first()?;
        self.lines.set(rest);
        *self.spans.get(line as usize)?
    }
}
