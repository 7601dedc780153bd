//! Stands in for `import` in a build that leaves the importers out.

use parlour_model::{Life, Problem, Span, World};

use crate::Sources;
use crate::map::Tiled;
use crate::paths::Files;
use crate::table::Table;

fn refusal(span: Span, what: &str) -> Problem {
    Problem::fatal(span, format!("this build of Parlour cannot read {what}"))
        .help("switch on its Cargo feature `importers`, or give it a program from `parlour compile`")
}

pub(crate) fn read_ensemble(_: &Sources, _: &[u32], problems: &mut Vec<Problem>) -> World {
    problems.push(refusal(Span::NOWHERE, "an Ensemble project"));
    World::default()
}

pub(crate) fn read_prom_week(_: &Sources, _: &[u32], _: Option<&str>, problems: &mut Vec<Problem>) -> World {
    problems.push(refusal(Span::NOWHERE, "a Prom Week project"));
    World::default()
}

pub(crate) fn read_tables(tables: Vec<Table>, _: &Files, _: &mut World, _: &mut Sources, problems: &mut Vec<Problem>) {
    problems.extend(tables.iter().map(|table| refusal(table.path.span, "a table")));
}

pub(crate) fn read_tiled(tiled: &Tiled, _: &Files, _: &mut Life, _: &mut Sources, problems: &mut Vec<Problem>) {
    problems.push(refusal(tiled.path.span, "a map from Tiled"));
}

pub(crate) fn files_named_in_map(_: &str, _: &[u8]) -> Vec<String> {
    Vec::new()
}
