//! Finds a world's files among others that a host has handed over.

use std::collections::BTreeSet;
use std::path::Path;

use parlour::Bundle;

fn ends_in(name: &str, extension: &str) -> bool {
    parlour_files::has_extension(Path::new(name), extension)
}

/// The tables and maps that the source names, each beside the file that names it.
fn tables(files: &Bundle) -> BTreeSet<String> {
    let named = files.files().filter(|own| ends_in(own.0, "parlour")).flat_map(|(name, source)| {
        let folder = &name[..name.rfind('/').map_or(0, |at| at + 1)];
        Bundle::tables_named_in(source).into_iter().map(move |table| format!("{folder}{table}"))
    });
    named.collect()
}

/// A game's folder has other files too, and its own JSON or XML is no project to import.
pub fn world_among(files: &Bundle) -> Bundle {
    let (is_ours, tables) = (files.files().any(|own| ends_in(own.0, "parlour")), tables(files));
    let is_source = |name: &str| Bundle::takes(name) && !(is_ours && (ends_in(name, "json") || ends_in(name, "xml")));
    let is_table = |name: &str| tables.iter().any(|table| Path::new(table).file_name() == Path::new(name).file_name());
    files
        .files()
        .filter(|own| is_source(own.0) || is_table(own.0))
        .fold(Bundle::new(), |all, (name, bytes)| all.with(name, bytes))
}
