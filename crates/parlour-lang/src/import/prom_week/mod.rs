//! Prom Week's Comme il Faut XML. `docs/prom-week.md` lists the differences.

mod dialogue;
mod folder;
mod games;
mod predicates;
mod salience;
mod state;
mod stories;
mod templates;
mod vocabulary;
mod xml;

use std::collections::BTreeMap;

use parlour_model::{Condition, Name, Problem, Settings, Severity, Span, Who, World, roles_in};

use self::vocabulary::Vocabulary;
use self::xml::Xml;
use crate::Sources;
use crate::suggest::suggest;

/// The original's penalty for an outcome that was just used, which shrinks by one a turn.
const STALE_TURNS: u32 = 1000;
const ROLES: [[&str; 3]; 3] = [["x", "initiator", "i"], ["y", "responder", "r"], ["z", "other", "o"]];

struct Importer<'a> {
    world: World,
    vocabulary: Vocabulary,
    /// Each character's name in small letters, and as written.
    cast: BTreeMap<String, String>,
    problems: &'a mut Vec<Problem>,
}

fn role(at: usize, span: Span) -> Who {
    Who::Role(Name::new(ROLES[at][0], span))
}

fn mentions_other(conditions: &[Condition]) -> bool {
    roles_in(conditions).iter().any(|role| role.text == ROLES[2][0])
}

fn quirk(span: Span, message: impl std::fmt::Display) -> Problem {
    Problem::warning(span, format!("{message} (a quirk of Prom Week)"))
}

/// `state` is the name of the state file to start from.
pub(crate) fn read(sources: &Sources, files: &[u32], state: Option<&str>, problems: &mut Vec<Problem>) -> World {
    let mut documents = Vec::new();
    for &file in files {
        let text = &sources.file(file).text;
        match crate::import::xml::parse(text, file) {
            Ok(document) => documents.push((file, document)),
            Err(problem) if text.contains("<CiFState") => {
                problems.push(Problem { severity: Severity::Fatal, ..problem })
            }
            Err(problem) if text.contains("<CiFLibraries") || text.trim().is_empty() => problems.push(problem),
            Err(problem) => problems.push(
                Problem { severity: Severity::Warning, ..problem }
                    .help("it is no library or state file, so it is left out"),
            ),
        }
    }
    let roots: Vec<_> =
        documents.iter().map(|(file, document)| Xml { node: document.root_element(), file: *file }).collect();
    let of_sort = |name| roots.iter().copied().filter(move |root| root.node.has_tag_name(name));
    let Some(state) = folder::state(&Vec::from_iter(of_sort("CiFState")), state, sources, problems) else {
        if !problems.iter().any(|problem| problem.severity == Severity::Fatal) {
            let place = Span::new(
                of_sort("CiFLibraries").next().map_or(files.first().copied().unwrap_or(u32::MAX), |root| root.file),
                0..0,
            );
            let help =
                "the cast is in a file that starts `<CiFState>`, which must be in the same folder or one below it";
            problems.push(Problem::fatal(place, "this project has no state file, and so no cast").help(help));
        }
        return World::default();
    };
    let libraries = folder::libraries(of_sort("CiFLibraries").collect(), sources, problems);
    let settings = Settings {
        triggers_cascade: false,
        triggers_together: true,
        salience_stated: true,
        refusal_needs_outcome: true,
        stale_turns: STALE_TURNS,
        ..Settings::default()
    };
    let vocabulary = Vocabulary::new(state.span());
    let mut importer =
        Importer { world: World { settings, ..World::default() }, vocabulary, cast: BTreeMap::new(), problems };
    importer.state(state);
    for library in &libraries {
        library.all("Microtheory").for_each(|theory| importer.theory(theory));
        library.all("SocialGame").for_each(|game| importer.game(game));
    }
    importer.stories(&Vec::from_iter(of_sort("PromWeek")));
    let mut partial = libraries
        .iter()
        .flat_map(|library| library.all("PartialChange"))
        .filter(|each| each.all("Predicate").next().is_some());
    if let Some(first) = partial.next() {
        let message = format!(
            "this `PartialChange` and {} more are left out: a scene's changes all come at its end",
            partial.count()
        );
        importer.problems.push(Problem::warning(first.span(), message));
    }
    importer.vocabulary.finish(&mut importer.world, state.span());
    importer.world
}

impl Importer<'_> {
    /// Reports a failure, naming what is left out because of it.
    fn attempt<T>(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Option<T> {
        let named = |problem: Problem| Problem { message: format!("in {what}: {}", problem.message), ..problem };
        read(self).map_err(|problem| self.problems.push(named(problem))).ok()
    }

    fn character(&self, name: &str, span: Span) -> Result<Who, Problem> {
        let unknown = || {
            suggest(
                Problem::error(span, format!("there is no character `{name}`")),
                name,
                self.cast.values().map(String::as_str),
            )
        };
        self.cast.get(&name.to_lowercase()).map(|own| Who::Character(Name::new(own, span))).ok_or_else(unknown)
    }

    /// A role or a character.
    fn who(&self, name: &str, span: Span) -> Result<Who, Problem> {
        let known = ROLES.iter().position(|spellings| spellings.iter().any(|own| own.eq_ignore_ascii_case(name)));
        known.map_or_else(|| self.character(name, span), |at| Ok(role(at, span)))
    }
}
