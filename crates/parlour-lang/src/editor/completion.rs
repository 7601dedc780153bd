//! What could be typed next. The parser is given a stand-in word there, and says what it looked for.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use parlour_model::Emotion;
use serde::Serialize;

use super::sheet::Sheet;
use super::sorts::{CHARACTER, FILLERS, ROLE, Sort, is_anyone};
use super::thinning::is_of_a_word;
use super::{Manuscript, Position, Range};
use crate::packs::library::pack_names;
use crate::print;
use crate::syntax::{CARET, Kind, Tree, lex};

/// What may follow a name. The parser looks ahead for these before it asks for a name at all.
const SEQUELS: [&str; 4] = ["(x)", ": \"\"", " prefers", " wants x"];
/// How the tags of a line of text can start, besides with a name.
const TAGS: [&str; 7] = ["if", "retell", "which", "something that", "number of", "conviction of", "kinship of"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// As it is to be written.
    pub text: String,
    /// `keyword`, `role`, `emotion`, or the keyword that declares it.
    pub sort: &'static str,
}

#[derive(Default)]
struct Expectations {
    /// Each as the parser asks for it, such as "a place".
    names: BTreeSet<String>,
    keywords: BTreeSet<String>,
    /// Those in scope.
    roles: Vec<String>,
    is_in_a_reason: bool,
}

/// The innermost tag that is open at the end of some text, and how many are.
fn open_tag(text: &str) -> Option<(&str, usize)> {
    let (mut starts, mut is_escaped) = (Vec::new(), false);
    for (at, c) in text.char_indices() {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '{' => starts.push(at + 1),
            '}' => _ = starts.pop(),
            _ => {}
        }
    }
    Some((&text[*starts.last()?..], starts.len()))
}

/// The ways of ending a line after the caret that are worth a try. There is none in a comment, or among plain words.
fn endings(before: &str, after: &str) -> Vec<String> {
    let (tokens, comment) = lex(before, 0, 0);
    let Some(quoted) = tokens.last().filter(|last| last.kind == Kind::UnclosedQuote) else {
        let sequels = SEQUELS.into_iter().filter(|_| lex(after, 0, 0).0.iter().all(|token| token.is(")")));
        return std::iter::once(after).chain(sequels).filter(|_| comment.is_none()).map(str::to_owned).collect();
    };
    let Some((tag, depth)) = open_tag(quoted.text) else { return Vec::new() };
    let arm = tag.rsplit('|').next().unwrap_or(tag).trim_start();
    let brackets = ")".repeat(arm.matches('(').count().saturating_sub(arm.matches(')').count()));
    let is_a_condition = arm.starts_with("if ") && !arm.contains(':');
    let close =
        |sequel: &str| format!("{sequel}{brackets}{}{}\"", if is_a_condition { ": a" } else { "" }, "}".repeat(depth));
    if is_a_condition { vec![close(""), close(" is x")] } else { vec![close("")] }
}

impl Manuscript {
    /// The part of the word at a position that a completion replaces, and all that would fit there, the likeliest first.
    pub fn completions(&self, file: &str, at: Position) -> (Range, Vec<Completion>) {
        let Some(sheet) = self.sheets.get(file) else { return Default::default() };
        let offset = sheet.offset(at);
        let line = sheet.line_bytes(sheet.line_at(offset));
        let start = line.start + sheet.text[line.start..offset].trim_end_matches(is_of_a_word).len();
        let end = line.end - sheet.text[offset..line.end].trim_start_matches(is_of_a_word).len();
        (sheet.range(start..offset), self.fitting(sheet, start..end).0)
    }

    /// What the parser looks for in place of a word.
    fn expectations(&self, sheet: &Sheet, word: Bytes<usize>) -> Expectations {
        let line = sheet.line_bytes(sheet.line_at(word.start));
        let (before, after) = (&sheet.text[line.start..word.start], &sheet.text[word.end..line.end]);
        let mut found = Expectations::default();
        for (at, ending) in endings(before, after).into_iter().enumerate() {
            if ending == SEQUELS[0] && !found.names.is_empty() {
                continue;
            }
            let text = [&sheet.text[..word.start], CARET, &ending, &sheet.text[line.end..]].concat();
            let trial = Self { stock: self.stock.clone(), ..self.with_text(&sheet.name, text) };
            let (read, keywords) =
                trial.read_names(|own, statement| own.name == sheet.name && statement.bytes.contains(&word.start));
            found.is_in_a_reason |=
                before.ends_with('{') && read.iter().any(|name| name.name.contains(&format!("{{{CARET}")));
            found.names.extend(read.into_iter().filter(|name| name.name == CARET).map(|name| name.asked_as));
            if at == 0 {
                (found.keywords, found.roles) = (keywords, trial.roles_in_scope(&sheet.name, word.start));
            }
        }
        // A new name is the writer's to make up.
        found.names.retain(|what| !what.starts_with("a name for") && !what.ends_with("'s name"));
        // These lines are dealt with before the parser sees them.
        let name_only = |what: String| Expectations { names: [what].into(), ..Expectations::default() };
        match Vec::from_iter(lex(before, 0, 0).0.iter().map(|token| token.text))[..] {
            _ if before.ends_with('$') => return name_only("a parameter".to_owned()),
            ["extend" | "replace" | "remove", keyword] if Sort::of(keyword).is_some() => {
                return name_only(format!("a {keyword}"));
            }
            ["use"] | ["use", .., ","] => found.keywords = pack_names().map(str::to_owned).collect(),
            _ if before.ends_with("{retell ") => return name_only("a label, a category or an exchange".to_owned()),
            _ if before.ends_with('{') && !found.names.is_empty() => found.keywords.extend(TAGS.map(str::to_owned)),
            _ => {}
        }
        found
    }

    /// The declared names that the parser asks for, facts first.
    fn names_asked_for(&self, asked: &BTreeSet<String>) -> Vec<Completion> {
        let mut unfit = BTreeSet::from_iter(self.stock().unused.iter().map(String::as_str));
        for (sheet, statement, declared) in self.declarations() {
            let text = sheet.text_of(statement);
            if text.starts_with("remove") || (text.starts_with("directed") && asked.contains("a trait")) {
                unfit.insert(&declared.name);
            }
        }
        let mut found = Vec::new();
        for (name, sorts) in self.names().into_iter().filter(|(name, _)| !name.contains('.') && !unfit.contains(name)) {
            let sort = sorts.into_iter().find(|sort| asked.iter().any(|what| sort.answers(what)));
            found.extend(sort.map(|sort| Completion { text: print::name(name), sort: sort.keyword }));
        }
        if asked.contains("an emotion") {
            found.extend(Emotion::ALL.map(|emotion| Completion { text: emotion.name().to_owned(), sort: "emotion" }));
        }
        let family = |own: &Completion| {
            Sort::of(own.sort).and_then(|sort| FILLERS.iter().position(|family| *family == sort.family))
        };
        found.sort_by_key(family);
        found
    }

    /// What could take the place of a word, and what the parser would ask for it as.
    pub(super) fn fitting(&self, sheet: &Sheet, word: Bytes<usize>) -> (Vec<Completion>, BTreeSet<String>) {
        // The trials share it.
        self.stock();
        let Expectations { names: asked, keywords, mut roles, is_in_a_reason } = self.expectations(sheet, word.clone());
        roles.retain(|_| is_in_a_reason || asked.iter().any(|what| is_anyone(what)));
        let roles = roles.into_iter().map(|text| Completion { text, sort: ROLE }).collect();
        // The parser often glances at the first word of a phrase before it takes the whole.
        let keywords =
            keywords.into_iter().filter(|word| !["only", "with", "urged", "it", "the"].contains(&word.as_str()));
        let keywords = keywords.map(|text| Completion { text, sort: "keyword" }).collect();
        let mut names = self.names_asked_for(&asked);
        let starts_line = sheet.text[sheet.line_bytes(sheet.line_at(word.start)).start..word.start].trim().is_empty();
        // Any thing or place can fill a role, but few do, so they wait for their first letter.
        if word.is_empty() && asked.iter().all(|what| is_anyone(what) || what.starts_with("a fact")) {
            let is_rare = |family: &str| FILLERS.contains(&family) && (starts_line || family != CHARACTER);
            names.retain(|own| Sort::of(own.sort).is_none_or(|sort| !is_rare(sort.family)));
        }
        let before = &sheet.text[..word.start];
        let wants_someone = asked.iter().all(|what| is_anyone(what)) && !before.ends_with('{');
        let in_order: [Vec<_>; 3] = if starts_line || wants_someone || before.ends_with('.') {
            [roles, keywords, names]
        } else {
            [roles, names, keywords]
        };
        (in_order.concat(), asked)
    }

    /// Those that come in on the lines that a place is indented under, or on plain lines beside any of those.
    fn roles_in_scope(&self, file: &str, offset: usize) -> Vec<String> {
        let sheet = &self.sheets[file];
        let Some(statement) = sheet.statement_at(offset) else { return Vec::new() };
        let (lines, first) = (Tree::new(sheet.text_of(statement), 0).lines, sheet.line_at(statement.bytes.start));
        let (mut path, mut paths) = (Vec::new(), Vec::new());
        for (at, line) in lines.iter().enumerate() {
            if let Some(depth) = line.depth.filter(|_| !line.carries_on) {
                path.truncate(depth);
                path.push(at);
            }
            paths.push(path.clone());
        }
        let here = &paths[sheet.line_at(offset) - first];
        let is_in_scope = |line: usize| {
            let Some((&own, above)) = paths[line].split_last() else { return false };
            let is_plain = !paths.iter().any(|path| path.len() > above.len() + 1 && path[above.len()] == own);
            let tokens = &lines[own].tokens;
            let has_its_own = ["accepted", "rejected", "way"].iter().any(|word| tokens[0].is(word))
                || tokens.get(1).is_some_and(|verb| crate::parse::is_leaning(verb.text));
            here.contains(&own) || (is_plain && !has_its_own && here.starts_with(above))
        };
        let mut roles = Vec::new();
        for mention in self.mentions_around(sheet, offset) {
            // In a half-typed `it is between`, the first word passes for a role.
            if mention.family == Some(ROLE)
                && (mention.name != "it" || statement.keyword == "label")
                && !roles.contains(&mention.name)
                && is_in_scope(sheet.line_at(mention.bytes.start) - first)
            {
                roles.push(mention.name);
            }
        }
        let usual: &[&str] = match &*statement.keyword {
            "voice" => &parlour_model::Voice::ROLES,
            "label" | "consider" | "theory" => &["x", "y"],
            _ => &[],
        };
        let unused = Vec::from_iter(usual.iter().map(|&role| role.to_owned()).filter(|role| !roles.contains(role)));
        [roles, unused].concat()
    }
}
