//! Quick fixes. Each is tried first, and is offered only if it takes its error away.

use std::ops::Range as Bytes;

use parlour_model::Severity;
use serde::Serialize;

use super::outline::code_length;
use super::sheet::{Sheet, Statement, bytes_of};
use super::sorts::{FACT, Sort, is_anyone};
use super::thinning::is_of_a_word;
use super::{Edit, Finding, Manuscript, Place};
use crate::suggest::closest;
use crate::syntax::lex;

/// The declarations that need nothing but a name and perhaps a stock ending, each after the keyword of its sort.
#[rustfmt::skip]
const DECLARATIONS: [(&str, &str, &str); 13] = [
    ("trait", "trait", ""), ("status", "status", ""), ("relationship", "relationship", ""), ("status", "directed status", ""),
    ("score", "score", " from 0 to 100"), ("score", "personal score", " from 0 to 100"), ("label", "label", ""),
    ("character", "character", ""), ("phrase", "phrase", " \"…\""), ("thing", "thing", ""), ("place", "place", ""),
    ("object", "object", ""), ("topic", "topic", ""),
];

/// A tag has these forms for anyone.
const PRONOUNS: [(&str, &str); 8] = [
    ("she", "they"),
    ("he", "they"),
    ("him", "them"),
    ("her", "them"),
    ("his", "their"),
    ("hers", "theirs"),
    ("herself", "themself"),
    ("himself", "themself"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub title: String,
    pub edit: Edit,
}

impl Manuscript {
    /// The ways of mending a problem, the likeliest first.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        let Some(Place { file, range }) = &finding.place else { return Vec::new() };
        let Some(sheet) = self.sheets.get(file) else { return Vec::new() };
        let bytes = sheet.offset(range.start)..sheet.offset(range.end);
        let (written, mut fixes) = (&sheet.text[bytes.clone()], Vec::new());
        let (fitting, asked) =
            if written.chars().all(is_of_a_word) { self.fitting(sheet, bytes.clone()) } else { Default::default() };

        let named = finding.help.as_deref().and_then(|help| help.strip_prefix("did you mean `")?.strip_suffix("`?"));
        let is_after_a_dot = sheet.text[..bytes.start].ends_with('.');
        let pronoun = PRONOUNS.iter().find(|(own, _)| *own == written && is_after_a_dot).map(|&(_, form)| form);
        if let Some(meant) = pronoun.or(named).or(closest(written, fitting.iter().map(|own| own.text.as_str()))) {
            let edit = Edit { place: sheet.place(slip(sheet, bytes.start, meant)), text: meant.to_owned() };
            fixes.push(Fix { title: format!("Change to `{meant}`"), edit });
        }
        if finding.is_error {
            fixes.extend(punctuation(sheet, bytes.clone()));
        }
        for (keyword, words, ending) in
            DECLARATIONS.into_iter().filter(|_| written.chars().count() > 1 && pronoun.is_none())
        {
            let Some(sort) = Sort::of(keyword) else { continue };
            // A word in braces, or between brackets, is seldom a thing or a place that was never declared.
            let is_likely = |what: &String| {
                sort.answers(what)
                    && (!is_anyone(what)
                        || keyword == if written.starts_with(char::is_lowercase) { "phrase" } else { "character" })
            };
            if asked.iter().any(is_likely) {
                let line = format!("{words} {written}{ending}");
                fixes.extend(
                    self.declaring(sheet, bytes.start, sort.family, &line)
                        .map(|edit| Fix { title: format!("Declare `{line}`"), edit }),
                );
            }
        }
        // No fix adds a rule, so the one at fault keeps its place among them.
        let rules_before = sheet.statements.iter().filter(|own| own.is_rule() && own.bytes.end <= bytes.start).count();
        let problems = |manuscript: &Self| {
            let faulty = manuscript.sheets[file].statements.iter().filter(|own| own.is_rule()).nth(rules_before);
            let loaded = manuscript.load_thinned(|_, own| faulty.is_some_and(|faulty| std::ptr::eq(own, faulty)));
            loaded.problems.iter().filter(|problem| problem.severity > Severity::Warning).count()
        };
        let before = problems(self);
        fixes.retain(|fix| {
            problems(&self.with_edits(std::slice::from_ref(&fix.edit))) < before + usize::from(!finding.is_error)
        });
        fixes
    }

    /// A declaration goes after the last of its family in the same file, or else in any, or else above its first use.
    fn declaring(&self, sheet: &Sheet, used_at: usize, family: &str, line: &str) -> Option<Edit> {
        let is_kin = |own: &Statement| {
            Sort::of(&own.keyword).is_some_and(|sort| sort.family == family) && (family != FACT || !own.is_rule())
        };
        let kin = self.statements().filter(|(_, own)| is_kin(own)).max_by_key(|(other, _)| other.name == sheet.name);
        let Some((home, last)) = kin else {
            let start = sheet.statement_at(used_at)?.bytes.start;
            return Some(Edit {
                place: sheet.place(start..start),
                text: [line, sheet.line_ending(), sheet.line_ending()].concat(),
            });
        };
        let end = last.bytes.start + code_length(home.text_of(last));
        Some(Edit { place: home.place(end..end), text: [home.line_ending(), line].concat() })
    }
}

/// The words from some place on that are most like what was meant.
fn slip(sheet: &Sheet, start: usize, meant: &str) -> Bytes<usize> {
    let rest = &sheet.text[start..sheet.line_bytes(sheet.line_at(start)).end];
    let ends = rest.char_indices().filter(|&(_, c)| !is_of_a_word(c)).map(|(at, _)| at).chain([rest.len()]);
    let length =
        ends.take(5).min_by_key(|&end| strsim::osa_distance(&rest[..rest.floor_char_boundary(end.min(80))], meant));
    start..start + length.unwrap_or(0)
}

/// The small changes of punctuation that could mend a fault at some place.
fn punctuation(sheet: &Sheet, fault: Bytes<usize>) -> Vec<Fix> {
    let line = sheet.line_bytes(sheet.line_at(fault.start));
    let (text, mut fixes) = (&sheet.text, Vec::new());
    let tokens = lex(&text[line.clone()], 0, line.start).0;
    let (Some(first), Some(last)) = (tokens.first().map(bytes_of), tokens.last().map(bytes_of)) else { return fixes };
    let (end, before) = (text[..last.end].trim_end().len(), text[..fault.start].trim_end().len().max(first.start));
    let mut offer = |title: &str, bytes: Bytes<usize>, text: &str| {
        fixes.push(Fix { title: title.to_owned(), edit: Edit { place: sheet.place(bytes), text: text.to_owned() } });
    };
    offer("Close the quotation", end..end, "\"");
    offer("Close the bracket", end..end, ")");
    offer("Add a comma", before..before, ",");
    offer("Add a colon", first.end..first.end, ":");
    match &text[fault.clone()] {
        "{" => {
            let word = text[fault.end..line.end]
                .find(|c| !is_of_a_word(c) && !".'’".contains(c))
                .map_or(line.end, |length| fault.end + length);
            offer("Close the brace", word..word, "}");
        }
        mark @ (":" | ")" | "," | ".") => offer(&format!("Take out the `{mark}`"), fault, ""),
        _ if text[..before].ends_with(':') && fault.start < end => {
            offer("Put the words in quotes", fault.start..end, &format!("\"{}\"", &text[fault.start..end]))
        }
        _ if text[..end].ends_with(':') => offer("Take out the `:`", end - 1..end, ""),
        _ => {}
    }
    fixes
}
