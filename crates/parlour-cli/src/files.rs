//! Reads worlds from disk, and writes files so that nothing is lost.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use parlour::{Bundle, samples};

use crate::failure::{Failure, Outcome};

/// Past this many entries, a folder is surely not a world.
const MOST_ENTRIES: usize = 50_000;
const UNSEARCHED: [&str; 2] = ["node_modules", "__MACOSX"];

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A path as a shell would need it typed.
pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/\\._-:=".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', "'\\''")) }
}

/// The files under a folder that could be part of a world. Hidden ones are passed over, and no folder is entered twice.
pub fn world_files(root: &Path) -> Outcome<Vec<PathBuf>> {
    let (mut found, mut folders, mut entered, mut seen) = (Vec::new(), vec![root.to_owned()], BTreeSet::new(), 0);
    while let Some(folder) = folders.pop() {
        let failed = |error: io::Error| Failure::of_file("read", &folder, &error);
        if !entered.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(failed)? {
            let path = entry.map_err(failed)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            seen += 1;
            if seen > MOST_ENTRIES {
                let message =
                    format!("{} holds more than {MOST_ENTRIES} files; name the world's own folder", root.display());
                return Err(Failure::Message(message));
            } else if name.starts_with('.') || UNSEARCHED.contains(&&*name) {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if name.to_lowercase().ends_with(".parlour.txt") {
                crate::view::problems::note(&format!("{} is not read; take the `.txt` off its name", path.display()));
            } else if Bundle::takes(&path.to_string_lossy()) && (path.is_file() || !path.exists()) {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_up_to(path, Bundle::FILE_LIMIT)
}

/// One byte past the limit is enough for the engine to refuse the file.
pub fn read_up_to(path: &Path, limit: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| Failure::of_file("read", path, &error))
}

/// The folder that a world's translations are kept in.
pub fn locales_folder(world: &Path) -> PathBuf {
    if world.is_dir() { world } else { world.parent().unwrap_or(Path::new("")) }.join("locales")
}

/// A world on disk or, if there is nothing at that path, the sample of that name. `name` gives each file's name.
pub fn bundle_named(world: &Path, name: impl Fn(&Path) -> PathBuf) -> Outcome<Bundle> {
    let named = |path: &Path| with_slashes(&name(path));
    if !world.exists() {
        let typed = world.to_string_lossy();
        let sample = samples::bundle(&typed).ok_or_else(|| no_such_world(&typed))?;
        return Ok(sample.files().fold(Bundle::new(), |all, (file, bytes)| all.with(named(&world.join(file)), bytes)));
    }
    let mut paths = if world.is_dir() { world_files(world)? } else { vec![world.to_owned()] };
    if !world.is_dir() && locales_folder(world).is_dir() {
        paths.extend(world_files(&locales_folder(world))?.into_iter().filter(|path| has_extension(path, "po")));
    }
    if paths.iter().any(|path| has_extension(path, "parlour")) {
        paths.retain(|path| has_extension(path, "parlour") || has_extension(path, "po") || is_chat(path));
    }
    read_all(world, paths, named)
}

/// A project to import. `.parlour` files beside it, as from an earlier import, are passed over.
pub fn foreign_bundle(project: &Path) -> Outcome<Bundle> {
    let mut paths = if project.is_dir() { world_files(project)? } else { Vec::new() };
    paths.retain(|path| has_extension(path, "json") || has_extension(path, "xml"));
    if paths.is_empty() { bundle(project) } else { read_all(project, paths, with_slashes) }
}

fn is_chat(path: &Path) -> bool {
    Bundle::is_chat(&path.to_string_lossy())
}

/// An AIML file, or all those under a folder with their sets and maps.
pub fn chat_bundle(source: &Path) -> Outcome<Bundle> {
    let paths = if source.is_dir() { world_files(source)? } else { vec![source.to_owned()] };
    let is_sample = !source.exists() && samples::bundle(&source.to_string_lossy()).is_some();
    if is_sample || paths.iter().any(|path| has_extension(path, "parlour")) {
        return Err(Failure::Message(format!(
            "{} is a world: say whom to talk to, with --with NAME",
            source.display()
        )));
    } else if !paths.iter().any(|path| has_extension(path, "aiml")) {
        return Err(Failure::Message(format!("{} is not an `.aiml` file, or a folder that has one", source.display())));
    }
    paths
        .iter()
        .filter(|path| is_chat(path))
        .try_fold(Bundle::new(), |all, path| Ok(all.with(with_slashes(path), read(path)?)))
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn read_all(world: &Path, mut paths: Vec<PathBuf>, named: impl Fn(&Path) -> String) -> Outcome<Bundle> {
    if paths.iter().all(|path| has_extension(path, "po") || is_chat(path) || !Bundle::takes(&path.to_string_lossy())) {
        let kinds = "`.parlour` files, Ensemble's `.json` files or Prom Week's `.xml` files";
        return Err(Failure::Message(format!("{} is not a world: a world is made of {kinds}", world.display())));
    }
    let (mut bundle, mut size) = (Bundle::new(), 0);
    let mut seen = BTreeSet::new();
    while let Some(path) = paths.pop() {
        let bytes = read(&path)?;
        if has_extension(&path, "parlour") {
            // One that is missing is left for the engine to report, at the line that names it.
            let tables = Bundle::tables_named_in(&bytes).into_iter().map(|table| path.with_file_name("").join(table));
            paths.extend(tables.filter(|table| table.is_file() && seen.insert(table.as_os_str().to_owned())));
        }
        size += bytes.len();
        if size > Bundle::LIMIT {
            return Err(Failure::Message(format!("{} is larger than {} MiB", world.display(), Bundle::LIMIT >> 20)));
        }
        bundle = bundle.with(named(&path), bytes);
    }
    Ok(bundle)
}

/// A world whose files are named by their paths, so that an editor can open what a message points at.
pub fn bundle(world: &Path) -> Outcome<Bundle> {
    bundle_named(world, Path::to_owned)
}

pub fn no_such_world(typed: &str) -> Failure {
    let hint = match parlour::did_you_mean(typed, samples::names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the samples are {}", samples::names().collect::<Vec<_>>().join(", ")),
    };
    Failure::Message(format!("there is no file, folder or sample named `{typed}`; {hint}"))
}

/// Writes beside the file and then renames, so that a failure leaves the old one whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = target.with_file_name(format!(".parlour-{}.tmp", std::process::id()));
    let write = || {
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&target) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        fs::rename(&draft, &target)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&draft);
        Failure::of_file("write", path, &error)
    })
}

/// Writes all of a bundle into a folder, or nothing if a file is in the way.
pub fn add_bundle(bundle: &Bundle, folder: &Path, force: bool) -> Outcome<Vec<PathBuf>> {
    let paths = clear_paths(bundle, folder, force)?;
    paths.iter().zip(bundle.files()).try_for_each(|(path, (_, bytes))| replace(path, bytes))?;
    Ok(paths)
}

fn clear_paths(bundle: &Bundle, folder: &Path, force: bool) -> Outcome<Vec<PathBuf>> {
    let paths: Vec<_> = bundle.files().map(|(name, _)| folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| !force && path.symlink_metadata().is_ok()) {
        let message = format!("{} already exists, so nothing was written; add --force to replace it", taken.display());
        return Err(Failure::Message(message));
    }
    Ok(paths)
}

/// The same for a whole world, which cannot share its folder with another.
pub fn write_bundle(bundle: &Bundle, folder: &Path, force: bool) -> Outcome<Vec<PathBuf>> {
    clear_paths(bundle, folder, force)?;
    let present = if folder.is_dir() { world_files(folder)? } else { Vec::new() };
    if let Some(other) = present.iter().find(|path| !force && has_extension(path, "parlour")) {
        let message =
            format!("{} would become part of this world; choose another folder, or add --force", other.display());
        return Err(Failure::Message(message));
    }
    add_bundle(bundle, folder, force)
}
