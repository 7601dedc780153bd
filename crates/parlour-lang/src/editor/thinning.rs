//! A world with most of its rules left out, which is quick to read. Every line that is left keeps its number.

use std::ops::Range;

use parlour_model::Span;
use rustc_hash::FxHashSet;

use super::Manuscript;
use super::sheet::{Sheet, Statement};
use crate::{Loaded, Sources};

pub(super) fn is_of_a_word(c: char) -> bool {
    unicode_ident::is_xid_continue(c) || c == '-'
}

/// Only a change to one of these, or a second of the same name, ever names it.
const UNCITED: [&str; 4] = ["consider", "theory", "test", "display"];

/// Whatever in some source could be the name of a rule. It is found with no lexer, which would not look inside a line of dialogue.
fn note_possible_names<'a>(text: &'a str, names: &mut FxHashSet<&'a str>) {
    for line in text.lines() {
        for (at, piece) in line.split(['"', '“', '”']).enumerate() {
            if at % 2 == 0 {
                names.extend(piece.split(|c| !is_of_a_word(c)).map(|word| word.trim_matches('-')));
            } else {
                names.insert(piece);
                // Among the words of a line, it would have its people after it.
                names.extend(
                    piece
                        .match_indices('(')
                        .filter_map(|(end, _)| piece[..end].trim_end().rsplit(|c| !is_of_a_word(c)).next()),
                );
            }
        }
    }
}

/// Whether some source could name something.
pub(super) fn could_name(text: &str, name: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        let is_inside = unicode_ident::is_xid_continue;
        !text[..at].ends_with(is_inside) && !text[at + name.len()..].starts_with(is_inside)
    };
    // With an escape in it, a name is not written as it reads.
    name.contains(['"', '|', '{', '}']) || text.contains('\\') || text.match_indices(name).any(is_whole)
}

impl Manuscript {
    pub(super) fn statements(&self) -> impl Iterator<Item = (&Sheet, &Statement)> {
        self.sheets.values().flat_map(|sheet| sheet.each_statement())
    }

    /// Each file, with only the declarations, the rules that are wanted, and the rules that any of those name.
    pub(super) fn thinned(&self, is_wanted: impl Fn(&Sheet, &Statement) -> bool) -> Vec<(&str, String)> {
        let all = Vec::from_iter(self.statements());
        let (mut is_kept, mut named, mut declared) =
            (vec![false; all.len()], FxHashSet::default(), FxHashSet::default());
        let is_first =
            |&(sheet, own): &(&Sheet, &Statement)| !own.is_rule() || own.is_always_needed || is_wanted(sheet, own);
        let mut newly = Vec::from_iter((0..all.len()).filter(|&at| is_first(&all[at])));
        while !newly.is_empty() {
            for at in newly {
                let (sheet, statement) = all[at];
                is_kept[at] = true;
                note_possible_names(sheet.text_of(statement), &mut named);
                declared.extend(statement.declarations.iter().map(|own| (own.sort.family, own.name.as_str())));
            }
            let is_named = |own: &Statement| {
                own.declarations.first().is_some_and(|first| {
                    declared.contains(&(first.sort.family, first.name.as_str()))
                        || (named.contains(&*first.name) && !UNCITED.contains(&first.sort.keyword))
                })
            };
            newly = (0..all.len()).filter(|&at| !is_kept[at] && is_named(all[at].1)).collect();
        }

        let (mut files, mut is_kept) = (Vec::new(), is_kept.into_iter());
        for sheet in self.sheets.values() {
            // The mark says that it is UTF-8, and keeps any of the writer's own from being taken away.
            let (mut text, mut line) = ("\u{feff}".to_owned(), 0);
            for (statement, _) in sheet.statements.iter().zip(&mut is_kept).filter(|&(_, is_kept)| is_kept) {
                text.extend(std::iter::repeat_n('\n', sheet.line_at(statement.bytes.start) - line));
                text += sheet.text_of(statement);
                line = sheet.line_at(statement.bytes.end);
            }
            files.push((sheet.name.as_str(), if sheet.is_readable { text } else { sheet.typed.clone() }));
        }
        files
    }

    pub(super) fn load_thinned(&self, is_wanted: impl Fn(&Sheet, &Statement) -> bool) -> Loaded {
        let thinned = self.thinned(is_wanted);
        let others = self.others.iter().map(|(name, bytes)| (name.as_str(), &**bytes));
        let files = Vec::from_iter(thinned.iter().map(|(name, text)| (*name, text.as_bytes())).chain(others));
        crate::load(&files, None, &[])
    }

    /// Where a span of a thinned file is in the whole one.
    pub(super) fn trace(&self, sources: &Sources, span: Span) -> Option<(&Sheet, Range<usize>)> {
        let at = sources.locate(span)?;
        let sheet = self.sheets.get(at.file)?;
        let line = sheet.line_bytes(at.line as usize - 1);
        let offset = |column: usize| sheet.text.floor_char_boundary(line.end.min(line.start + column));
        Some((sheet, offset(at.start)..offset(at.end.max(at.start))))
    }
}
