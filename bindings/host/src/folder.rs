//! Finds a world's files among others.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use parlour::{Bundle, Error};

/// Past this many entries, a folder is surely not a world, or links back into itself.
const MOST_ENTRIES: usize = 50_000;

fn ends_in(name: &str, extension: &str) -> bool {
    Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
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

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::Request(format!("cannot read {}: {error}", path.display()))
}

/// One byte past the limit is enough for the engine to refuse the file.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(Bundle::FILE_LIMIT as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(path, &error))
}

/// The world in a folder on disk, or in one file. Its files are named from that folder, and hidden ones are passed over.
pub fn folder(root: &Path) -> Result<Bundle, Error> {
    let (mut files, mut folders, mut seen, mut root) = (Bundle::new(), vec![PathBuf::new()], 0, root);
    if let Some((parent, name)) = root.parent().zip(root.file_name()).filter(|_| root.is_file()) {
        (files, folders, root) = (files.with(name.to_string_lossy(), read(root)?), Vec::new(), parent);
    }
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).map_err(|error| unreadable(&root.join(&folder), &error))? {
            let entry = entry.map_err(|error| unreadable(root, &error))?;
            let within = folder.join(entry.file_name());
            let name = within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(Error::Request(format!("{} holds more than {MOST_ENTRIES} files", root.display())));
            } else if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.path().is_dir() {
                folders.push(within);
            } else if Bundle::takes(&name) {
                files = files.with(name, read(&entry.path())?);
            }
        }
    }
    // One that is missing is left for the engine to report, at the line that names it.
    let mut found = tables(&files).into_iter().filter(|name| root.join(name).is_file());
    found.try_fold(files, |all, name| Ok(all.with(&name, read(&root.join(&name))?)))
}
