//! A project's folder keeps old libraries and other states beside those in use.

use std::collections::BTreeSet;

use parlour_model::{Problem, Span};

use super::xml::Xml;
use crate::Sources;
use crate::load::stem;
use crate::suggest::suggest;

/// The state file that the game starts from, and the folder that it takes its exchanges from.
const USUAL_STATE: &str = "PromWeekCharacters";
const LIBRARY_FOLDER: &str = "Games";

/// The one that is asked for, or else the usual one, or else the first.
pub(super) fn state<'a>(
    states: &[Xml<'a>],
    wanted: Option<&str>,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Option<Xml<'a>> {
    let names: Vec<_> =
        states.iter().map(|state| stem(&sources.file(state.file).name, "xml").unwrap_or_default()).collect();
    let place_of = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let Some(wanted) = wanted.map(|name| name.trim_matches('"')).filter(|_| !states.is_empty()) else {
        let chosen = place_of(USUAL_STATE).unwrap_or(0);
        let others: Vec<_> = (0..states.len()).filter(|&at| at != chosen).collect();
        if let Some(&first) = others.first() {
            let listed: Vec<_> = others.iter().map(|&at| names[at]).collect();
            let message = format!(
                "the game starts from `{}`, so these states are left out: {}",
                names[chosen],
                listed.join(", ")
            );
            let help = format!("pick another with `--set state={}`", names[first]);
            problems.push(Problem::warning(states[first].span(), message).help(help));
        }
        return states.get(chosen).copied();
    };
    let found = place_of(stem(wanted, "xml").unwrap_or(wanted));
    if found.is_none() {
        let problem = Problem::fatal(Span::NOWHERE, format!("there is no state file named `{wanted:.60}`"));
        problems.push(suggest(
            problem.help(format!("the states are: {}", names.join(", "))),
            wanted,
            names.iter().copied(),
        ));
    }
    found.map(|at| states[at])
}

/// A library outside the game's own folder is an old copy if it defines any of the same exchanges.
pub(super) fn libraries<'a>(mut all: Vec<Xml<'a>>, sources: &Sources, problems: &mut Vec<Problem>) -> Vec<Xml<'a>> {
    let is_current = |library: &Xml| {
        let folder = sources.file(library.file).name.rsplit(['/', '\\']).nth(1);
        folder.is_some_and(|folder| folder.eq_ignore_ascii_case(LIBRARY_FOLDER))
    };
    let exchanges = |library: &Xml<'a>| library.all("SocialGame").filter_map(|game| game.word("name"));
    let current: BTreeSet<_> = all.iter().filter(|library| is_current(library)).flat_map(exchanges).collect();
    all.retain(|library| {
        let repeated = exchanges(library).find(|name| !is_current(library) && current.contains(name));
        if let Some(name) = &repeated {
            let message = format!("this library is left out as an old copy, since `{LIBRARY_FOLDER}` has `{name}` too");
            problems.push(Problem::warning(library.span(), message));
        }
        repeated.is_none()
    });
    all
}
