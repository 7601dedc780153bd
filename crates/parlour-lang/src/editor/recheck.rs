//! Finds a world's errors after an edit, by checking only the statements that the edit could have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_model::{Problem, Severity};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::sheet::{Sheet, Statement};
use super::thinning::could_name;
use super::{Manuscript, Place};
use crate::Sources;

/// A change to one of these can bear on any line.
const FAR_REACHING: [&str; 8] = ["world", "use", "pack", "lives", "knowledge", "opinions", "map", "table"];

/// Of the statements that merely use a changed name, so many bytes are checked at once. A name can have thousands of uses.
const MOST_FOLLOWED: usize = 64 << 10;

/// A problem, as an editor shows it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    /// `None` for the world as a whole.
    pub place: Option<Place>,
    pub is_error: bool,
    pub message: String,
    pub help: Option<String>,
}

/// What some edits have done.
#[derive(Default)]
struct Changes<'a> {
    /// By file and offset: the statements that are new, or of which there are now more or fewer.
    written: BTreeSet<(&'a str, usize)>,
    /// Those whose declarations differ.
    names: BTreeSet<&'a str>,
    reaches_everything: bool,
}

impl<'a> Changes<'a> {
    fn between(before: &'a Manuscript, now: &'a Manuscript) -> Self {
        let reaches_everything = before.others != now.others || !before.sheets.keys().eq(now.sheets.keys());
        let (mut this, mut declared) = (Self { reaches_everything, ..Self::default() }, BTreeMap::<_, i32>::new());
        for (old, new) in before.sheets.values().zip(now.sheets.values()).filter(|(old, new)| !Arc::ptr_eq(old, new)) {
            let (sides, mut surplus) = ([(old, -1), (new, 1)], FxHashMap::<_, i32>::default());
            for (sheet, count) in sides {
                for statement in &sheet.statements {
                    *surplus.entry(sheet.text_of(statement)).or_default() += count;
                }
            }
            for (sheet, count) in sides {
                for statement in sheet.statements.iter().filter(|own| surplus[sheet.text_of(own)] != 0) {
                    this.reaches_everything |= FAR_REACHING.contains(&&*statement.keyword);
                    this.written.extend((count > 0).then_some((sheet.name.as_str(), statement.bytes.start)));
                    for declaration in &statement.declarations {
                        *declared.entry((declaration.name.as_str(), statement.signature)).or_default() += count;
                    }
                }
            }
        }
        this.names.extend(declared.into_iter().filter(|&(_, count)| count != 0).map(|((name, _), _)| name));
        this
    }

    fn is_sure_to_reach(&self, sheet: &Sheet, statement: &Statement) -> bool {
        // What has an error is taken out, which a test that names it must then say. So must a goal whose plan it could be part of.
        let is_planned = statement.keyword == "goal" && sheet.text_of(statement).contains("achieve");
        self.reaches_everything
            || statement.keyword == "test"
            || is_planned
            || self.written.contains(&(sheet.name.as_str(), statement.bytes.start))
    }

    fn reach(&self, sheet: &Sheet, statement: &Statement) -> bool {
        self.is_sure_to_reach(sheet, statement)
            || self.names.iter().any(|name| could_name(sheet.text_of(statement), name))
    }

    /// By file and offset.
    fn to_check(&self, now: &'a Manuscript) -> BTreeSet<(&'a str, usize)> {
        let (mut chosen, mut followed) = (BTreeSet::new(), 0);
        for (sheet, statement) in now.statements() {
            let is_sure = self.is_sure_to_reach(sheet, statement);
            if is_sure || (followed < MOST_FOLLOWED && self.reach(sheet, statement)) {
                followed += if is_sure { 0 } else { statement.bytes.len() };
                chosen.insert((sheet.name.as_str(), statement.bytes.start));
            }
        }
        chosen
    }
}

impl Manuscript {
    pub(super) fn finding(&self, sources: &Sources, problem: Problem) -> Finding {
        let place = sources.locate(problem.span).map(|at| {
            let characters = |end: usize| at.line_text[..end].chars().count();
            self.place(at.file, at.line as usize - 1, characters(at.start)..characters(at.end.max(at.start)))
        });
        Finding { place, is_error: problem.severity > Severity::Warning, message: problem.message, help: problem.help }
    }

    fn statement_of(&self, finding: &Finding) -> Option<(&Sheet, &Statement)> {
        let place = finding.place.as_ref()?;
        let sheet = self.sheets.get(&place.file)?;
        Some((sheet, sheet.statement_at(sheet.offset(place.range.start))?))
    }

    /// The problems now, given those of an earlier state.
    ///
    /// Errors are found afresh, though perhaps not all those of a name that is much used. A warning can turn on any part of a world, so those are only kept, while their statements are.
    pub fn recheck(&self, before: &Self, known: &[Finding]) -> Vec<Finding> {
        let changes = Changes::between(before, self);
        let is_settled =
            |finding: &Finding| self.statement_of(finding).is_some_and(|(sheet, own)| !changes.reach(sheet, own));
        let (mut findings, mut in_doubt, follow) = (Vec::new(), Vec::new(), self.lines_from(before));
        for mut finding in known.iter().cloned() {
            if let Some(Place { file, range }) = &mut finding.place {
                let Some(line) = follow(file, range.start.line) else { continue };
                (range.start.line, range.end.line) = (line, line);
            }
            if !finding.is_error || is_settled(&finding) {
                findings.push(finding);
            } else {
                in_doubt.push(finding);
            }
        }
        let checked = changes.to_check(self);
        let is_checked = |sheet: &Sheet, own: &Statement| checked.contains(&(sheet.name.as_str(), own.bytes.start));
        let loaded = self.load_thinned(is_checked);
        for problem in loaded.problems {
            let mut fresh = self.finding(&loaded.sources, problem);
            if fresh.is_error && self.statement_of(&fresh).is_none_or(|(sheet, own)| is_checked(sheet, own)) {
                // The rule whose name was suggested may have been left out this time.
                let same = in_doubt.iter().find(|old| old.place == fresh.place && old.message == fresh.message);
                let still_holds = |help: &String| !changes.names.iter().any(|name| could_name(help, name));
                fresh.help = fresh.help.or_else(|| same?.help.clone().filter(still_holds));
                findings.push(fresh);
            }
        }
        findings.sort();
        findings.dedup();
        findings
    }

    /// Gives the number that a line of an earlier state has now, unless its statement has changed.
    pub fn lines_from<'a>(&'a self, before: &'a Self) -> impl Fn(&str, u32) -> Option<u32> + 'a {
        let mut starts = FxHashMap::<_, Vec<_>>::default();
        for (name, sheet) in &self.sheets {
            if before.sheets.get(name).is_some_and(|old| !Arc::ptr_eq(old, sheet)) {
                for statement in &sheet.statements {
                    let start = sheet.line_at(statement.bytes.start) as u32;
                    starts.entry((name.as_str(), sheet.text_of(statement).trim_end())).or_default().push(start);
                }
            }
        }
        move |file, line| {
            let Some(old) = before.sheets.get(file) else { return Some(line) };
            if Arc::ptr_eq(old, self.sheets.get(file)?) {
                return Some(line);
            }
            let statement = old.statement_at(old.line_bytes(line as usize).start)?;
            let first = old.line_at(statement.bytes.start) as u32;
            let same = starts.get(&(old.name.as_str(), old.text_of(statement).trim_end()))?;
            Some(same.iter().min_by_key(|start| start.abs_diff(first))? + (line - first))
        }
    }
}
