//! Ensemble 1.1.1 projects. `docs/ensemble.md` lists the differences, by the quirk numbers used here.

mod actions;
mod cast;
mod json;
mod predicates;
mod rules;
mod schema;

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Problem, Settings, Severity, Span, World};

use self::json::Json;
use self::schema::Schema;
use crate::Sources;

/// The top-level keys by which Ensemble knows its files.
const KEYS: [&str; 5] = ["schema", "cast", "history", "rules", "actions"];

struct Importer<'a> {
    world: World,
    schema: Schema,
    cast: BTreeSet<String>,
    cast_in_small_letters: BTreeSet<String>,
    /// For each intent, the extra fields that its effects carry, and an effect that has each mix of them.
    decorations: BTreeMap<(String, bool), BTreeMap<String, Span>>,
    problems: &'a mut Vec<Problem>,
}

fn quirk(number: u8, span: Span, message: impl std::fmt::Display) -> Problem {
    Problem::warning(span, format!("{message} (Ensemble quirk {number})"))
}

pub(crate) fn read(sources: &Sources, files: &[u32], problems: &mut Vec<Problem>) -> World {
    let mut parsed = Vec::new();
    for &file in files {
        let source = sources.file(file);
        let name = source.name.to_lowercase();
        let concerns = |key: &str| source.text.contains(&format!("\"{key}\"")) || name.contains(key);
        match json::parse(&source.text, file) {
            Ok(value) => parsed.push((file, value)),
            Err(problem) if ["schema", "cast"].into_iter().any(concerns) => {
                problems.push(Problem { severity: Severity::Fatal, ..problem });
            }
            Err(problem) if KEYS.into_iter().chain(["volition", "trigger"]).any(concerns) => problems.push(problem),
            Err(problem) => {
                problems.push(
                    Problem::warning(problem.span, problem.message)
                        .help("it is not one of Ensemble's, so it is left out"),
                );
            }
        }
    }
    let documents = |key: &'static str| {
        parsed.iter().map(|(file, value)| Json { value, file: *file }).filter(move |d| d.get(key).is_some())
    };
    if problems.iter().any(|problem| problem.severity == Severity::Fatal) {
        return World::default();
    }
    for document in parsed.iter().map(|(file, value)| Json { value, file: *file }) {
        if KEYS.iter().any(|key| document.get(key).is_some()) {
            continue;
        }
        let advice = document.entries().find_map(|(key, value)| {
            let wrapped = KEYS.into_iter().find(|inner| value.get(inner).is_some());
            let unwrap = wrapped.map(|inner| format!("take `{inner}` out of `{key:.40}`, to the top of the file"));
            let respell = crate::closest(key, KEYS).map(|meant| format!("did you mean `{meant}`?"));
            Some((key, value, unwrap.or(respell)?))
        });
        let Some((key, value, help)) = advice else { continue };
        let message = format!("Ensemble knows no file by `{key:.40}`, so this one is left out");
        if value.get("schema").is_some() && documents("schema").next().is_none() {
            let message =
                format!("this project has no schema, since Ensemble does not look under the top key `{key:.40}`");
            problems.push(Problem::fatal(value.span(), message).help(help));
        } else {
            problems.push(Problem::warning(value.span(), message).help(help));
        }
    }
    if problems.iter().any(|problem| problem.severity == Severity::Fatal) {
        return World::default();
    }
    if documents("schema").next().is_none() {
        let place =
            KEYS.into_iter().rev().flat_map(documents).next().map_or(Span::NOWHERE, |d| Span::new(d.file, 0..0));
        let help = "an Ensemble project needs a file that starts `{\"schema\": [`, in the same folder or one below it";
        problems.push(Problem::fatal(place, "this project has no schema").help(help));
        return World::default();
    }
    let settings = Settings {
        triggers_cascade: false,
        intent_first: true,
        salience_stated: true,
        refusal_needs_outcome: true,
        stale_turns: 0,
        ..Settings::default()
    };
    let mut importer = Importer {
        world: World { settings, ..World::default() },
        schema: Schema::read(documents("schema"), problems),
        cast: BTreeSet::new(),
        cast_in_small_letters: BTreeSet::new(),
        decorations: BTreeMap::new(),
        problems,
    };
    let schema_file = documents("schema").next().map_or(Span::NOWHERE, |schema| Span::new(schema.file, 0..0));
    importer.cast(documents("cast").collect(), schema_file);
    importer.history(documents("history"));
    documents("rules").for_each(|document| importer.rules(document));
    importer.report_split_intents();
    importer.actions(documents("actions"));
    importer.world.facts = importer.schema.finish(importer.problems);
    importer.world
}

impl Importer<'_> {
    /// For what Ensemble itself loads without complaint.
    fn leave_out(&mut self, what: &str, problem: Problem) {
        let message = format!("this {what} is left out: {}", problem.message);
        self.problems.push(Problem { severity: Severity::Warning, message, ..problem });
    }

    /// Reports a failure, and goes on without what failed.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Option<T> {
        read(self).map_err(|problem| self.problems.push(problem)).ok()
    }
}
