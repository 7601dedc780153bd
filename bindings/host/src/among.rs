//! Finds a world's files among others that a host has handed over.

use std::collections::BTreeSet;
use std::path::Path;

use parlour::Bundle;

pub(crate) fn ends_in(name: &str, extension: &str) -> bool {
    parlour_files::has_extension(Path::new(name), extension)
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The last parts of the paths of all that the source names, and of all that those files name in turn.
fn named(files: &Bundle) -> BTreeSet<String> {
    let (mut found, mut open) =
        (BTreeSet::new(), Vec::from_iter(files.files().filter(|own| ends_in(own.0, "parlour"))));
    while let Some((name, contents)) = open.pop() {
        for path in Bundle::files_named_in(name, contents) {
            if found.insert(last_part(&path).to_owned()) {
                open.extend(files.files().filter(|own| last_part(own.0) == last_part(&path)));
            }
        }
    }
    found
}

/// Beside `.parlour` files, a game's own JSON or XML is no project to import, and a compiled program goes unused.
pub(crate) fn is_source(name: &str, is_ours: bool) -> bool {
    Bundle::takes(name) && !(is_ours && ["json", "xml", "parlourc"].iter().any(|ending| ends_in(name, ending)))
}

/// A game's folder has other files too.
pub fn world_among(files: &Bundle) -> Bundle {
    let (is_ours, named) = (files.files().any(|own| ends_in(own.0, "parlour")), named(files));
    files
        .files()
        .filter(|own| is_source(own.0, is_ours) || named.contains(last_part(own.0)))
        .fold(Bundle::new(), |all, (name, bytes)| all.with(name, bytes))
}
