//! Reads a world from disk, and keeps a sweep's journal. The `parlour` crate touches no files, so the program and the
//! bindings share this.

mod journal;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use parlour::{Bundle, Error};

pub use self::journal::Journal;

/// Past this many entries, a folder is surely not a world.
const MOST_ENTRIES: usize = 50_000;
const UNSEARCHED: [&str; 2] = ["node_modules", "__MACOSX"];

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn is_chat(path: &Path) -> bool {
    Bundle::is_chat(&path.to_string_lossy())
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::Request(format!("cannot read {}: {error}", path.display()))
}

/// One byte past the limit is enough for the engine to refuse the file.
pub fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(path, &error))
}

/// The files under a folder that could be part of a world, in order. `passed_over` hears of the others.
///
/// Hidden ones are not looked at, and no folder is entered twice.
pub fn world_files(root: &Path, passed_over: &mut dyn FnMut(&Path)) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut folders, mut entered, mut seen) = (Vec::new(), vec![root.to_owned()], BTreeSet::new(), 0);
    while let Some(folder) = folders.pop() {
        let failed = |error: io::Error| unreadable(&folder, &error);
        if !entered.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(failed)? {
            let path = entry.map_err(failed)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(Error::Request(format!(
                    "{} holds more than {MOST_ENTRIES} files; name the world's own folder",
                    root.display()
                )));
            } else if name.starts_with('.') || UNSEARCHED.contains(&&*name) {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if Bundle::takes(&path.to_string_lossy()) && (path.is_file() || !path.exists()) {
                found.push(path);
            } else {
                passed_over(&path);
            }
        }
    }
    found.sort();
    Ok(found)
}

/// The folder that holds a world, which may be a single file.
pub fn folder_of(world: &Path) -> &Path {
    if world.is_dir() { world } else { world.parent().unwrap_or(Path::new("")) }
}

/// The files of the world in a folder, or in one file with its translations. Its tables are not yet among them.
pub fn sources(world: &Path, passed_over: &mut dyn FnMut(&Path)) -> Result<Vec<PathBuf>, Error> {
    let mut paths = if world.is_dir() { world_files(world, passed_over)? } else { vec![world.to_owned()] };
    let locales = folder_of(world).join("locales");
    if !world.is_dir() && locales.is_dir() {
        paths.extend(world_files(&locales, passed_over)?.into_iter().filter(|path| has_extension(path, "po")));
    }
    // A game's own JSON or XML is no project to import.
    if paths.iter().any(|path| has_extension(path, "parlour")) {
        paths.retain(|path| has_extension(path, "parlour") || has_extension(path, "po") || is_chat(path));
    }
    Ok(paths)
}

/// A path without the steps that `..` takes back, so that files which name each other are read once.
fn shortened(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if short.file_name().is_some() => _ = short.pop(),
            _ => short.push(part),
        }
    }
    short
}

/// Reads some of a world's files, and the tables and maps that they name. `name` gives what messages will call each.
pub fn read_all(world: &Path, mut paths: Vec<PathBuf>, name: impl Fn(&Path) -> PathBuf) -> Result<Bundle, Error> {
    if paths.iter().all(|path| has_extension(path, "po") || is_chat(path) || !Bundle::takes(&path.to_string_lossy())) {
        let kinds = "`.parlour` files, Ensemble's `.json` files or Prom Week's `.xml` files";
        return Err(Error::Request(format!("{} is not a world: a world is made of {kinds}", world.display())));
    }
    let (mut bundle, mut size, mut seen) = (Bundle::new(), 0, BTreeSet::new());
    while let Some(path) = paths.pop() {
        let bytes = read_up_to(&path, Bundle::FILE_LIMIT)?;
        // A project's own JSON names nothing, and need not be parsed to find that out.
        let can_name = has_extension(&path, "parlour") || seen.contains(&shortened(&path));
        let all_named = if can_name { Bundle::files_named_in(&path.to_string_lossy(), &bytes) } else { Vec::new() };
        // One that is missing is left for the engine to report, at the line that names it.
        for named in all_named {
            let named = path.with_file_name("").join(named);
            if named.is_file() && seen.insert(shortened(&named)) {
                paths.push(named);
            }
        }
        size += bytes.len();
        if size > Bundle::LIMIT {
            return Err(Error::Request(format!("{} is larger than {} MiB", world.display(), Bundle::LIMIT >> 20)));
        }
        bundle = bundle.with(with_slashes(&name(&path)), bytes);
    }
    Ok(bundle)
}

/// A world whose files are named from its own folder, so that nothing depends on where that lies.
pub fn world(path: &Path) -> Result<Bundle, Error> {
    fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    read_all(path, sources(path, &mut |_| {})?, |file| file.strip_prefix(folder_of(path)).unwrap_or(file).to_owned())
}

/// The world that a sweep's file names: the one at that path from the file's folder, or else a sample.
pub fn world_of_sweep(sweep: &Path, named: &str) -> Result<Bundle, Error> {
    let beside = sweep.parent().unwrap_or(Path::new("")).join(named);
    if beside.exists() { world(&beside) } else { sample(named) }
}

/// For a name that is no file's or folder's.
pub fn sample(name: &str) -> Result<Bundle, Error> {
    parlour::samples::bundle(name).ok_or_else(|| {
        let hint = match parlour::did_you_mean(name, parlour::samples::names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the samples are {}", parlour::samples::names().collect::<Vec<_>>().join(", ")),
        };
        Error::Request(format!("there is no file, folder or sample named `{name}`; {hint}"))
    })
}
