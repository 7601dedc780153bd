//! Parlour's language: the parser, the checker, the printer and the importers.
//!
//! This crate runs no world. Games use the `parlour` crate.

// The importers' share of the parser, such as what a `table` line says, is then never read.
#![cfg_attr(not(feature = "importers"), allow(dead_code))]

mod built_in;
mod check;
mod compiled;
#[cfg(feature = "compiler")]
pub mod editor;
mod format;
mod glossary;
mod ids;
#[cfg_attr(not(feature = "importers"), path = "no_import.rs")]
mod import;
mod load;
mod locale;
mod map;
mod marks;
mod packs;
mod parse;
mod paths;
pub mod print;
mod sources;
mod suggest;
mod syntax;
mod table;
mod titles;

pub use check::check_settings;
pub use compiled::Compiled;
pub use format::format;
pub use glossary::Glossary;
pub use ids::texts;
#[cfg(feature = "importers")]
pub use import::{Picture, picture_of_map};
pub use load::{Format, Loaded, is_world_file, load, programs_among};
pub use locale::{export as export_strings, is_same_locale, is_told_in, locale_of, translation_for};

pub use parse::{parse_move, parse_sweep};
pub use paths::{files_named_in, tables_named_in};
pub use sources::{Location, SourceFile, Sources};
pub use suggest::closest;

/// What the built-in phrases' file is called in messages.
const PRELUDE_NAME: &str = "(built in)";

/// Whether a source file is a built-in pack, or the stock that plots draw on.
pub fn is_optional_stock(file: &str) -> bool {
    file.strip_prefix(PRELUDE_NAME).is_some_and(|rest| rest.starts_with(" pack ") || rest == " drama")
}

/// The comment at the end of a line of source, with its `#`.
pub fn comment_on(line: &str) -> Option<&str> {
    syntax::lex(line, 0, 0).1
}
