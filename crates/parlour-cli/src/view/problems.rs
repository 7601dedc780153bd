//! Problems, on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use parlour::{Problem, Severity};

use crate::output::{counted, printable};

/// A command other than `check` shows this many errors at most.
const MOST_SHOWN: usize = 30;

/// There is nowhere left to report a failure to write this.
fn print(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn headline(level: Level, message: &str) {
    print(&Renderer::styled().render(&[annotate_snippets::Group::with_title(level.primary_title(printable(message)))]));
}

pub fn error(message: &str) {
    headline(Level::ERROR, message);
}

pub fn note(message: &str) {
    headline(Level::NOTE, message);
}

/// A line under a note.
pub fn detail(message: &str) {
    print(&format!("  {}", printable(message)));
}

pub fn show(problem: &Problem) {
    let level = match problem.severity {
        Severity::Warning => Level::WARNING,
        Severity::Skipped => Level::WARNING.with_name("skipped"),
        _ => Level::ERROR,
    };
    let mut group = annotate_snippets::Group::with_title(level.primary_title(printable(&problem.message)));
    if let (Some(file), Some(line), Some(parts)) = (&problem.file, problem.line, &problem.excerpt) {
        let [before, fault, after] = parts.each_ref().map(|part| printable(part));
        let (text, column) = (format!("{before}{fault}{after}"), problem.column.unwrap_or(1) as usize);
        let marked = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        let snippet = Snippet::source(text).line_start(line as usize).annotation(marked);
        group = if column == before.chars().count() + 1 && !parts.concat().trim().is_empty() {
            group.element(snippet.path(printable(file)))
        } else {
            // The excerpt was cut from a long line, so its own column would be wrong.
            let origin = Origin::path(printable(file)).line(line as usize).char_column(column);
            if fault.is_empty() { group.element(origin) } else { group.element(origin).element(snippet) }
        };
    } else if let Some(file) = &problem.file {
        let origin = Origin::path(printable(file));
        group = group.element(problem.line.into_iter().fold(origin, |origin, line| origin.line(line as usize)));
    }
    let help = problem.help.iter().map(|help| Level::HELP.message(printable(help)));
    print(&(Renderer::styled().render(&[group.elements(help)]) + "\n"));
}

/// The errors that stop a world from loading.
pub fn refusal(problems: &[Problem]) {
    let errors: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Error).collect();
    errors.iter().take(MOST_SHOWN).for_each(|problem| show(problem));
    if errors.len() > MOST_SHOWN {
        note(&format!("there are {} more; `parlour check` lists them all", errors.len() - MOST_SHOWN));
    }
    suggest_skipping(problems);
}

pub fn suggest_skipping(problems: &[Problem]) {
    let errors: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Error).collect();
    if !errors.is_empty() && errors.iter().all(|problem| problem.skippable) {
        note(&format!(
            "{}; --skip-invalid leaves out what is at fault and uses the rest",
            counted(errors.len(), "error")
        ));
    }
}
