//! Reads worlds from disk, and writes them to it.

use std::path::{Path, PathBuf};

use parlour::{Bundle, samples};
pub use parlour_files::has_extension;
use parlour_files::{is_chat, read_all, with_slashes};

pub use crate::drafts::replace;
use crate::failure::{Failure, Outcome};

/// A path as a shell would need it typed.
pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/\\._-:=".contains(c));
    if is_plain {
        text
    } else if cfg!(windows) {
        // Both cmd and PowerShell take these. A backslash before the last would make it part of the word.
        let ending = &text[text.trim_end_matches('\\').len()..];
        format!("\"{}{ending}\"", text.replace('"', "\"\""))
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

fn mention_if_misnamed(path: &Path) {
    if path.to_string_lossy().to_lowercase().ends_with(".parlour.txt") {
        crate::view::problems::note(&format!("{} is not read; take the `.txt` off its name", path.display()));
    }
}

pub fn world_files(root: &Path) -> Outcome<Vec<PathBuf>> {
    Ok(parlour_files::world_files(root, &mut mention_if_misnamed)?)
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_up_to(path, Bundle::FILE_LIMIT)
}

pub fn read_up_to(path: &Path, limit: usize) -> Outcome<Vec<u8>> {
    Ok(parlour_files::read_up_to(path, limit)?)
}

/// The folder that a world's translations are kept in.
pub fn locales_folder(world: &Path) -> PathBuf {
    parlour_files::folder_of(world).join("locales")
}

/// A world on disk or, if there is nothing at that path, the sample of that name. `name` gives each file's name.
pub fn bundle_named(world: &Path, name: impl Fn(&Path) -> PathBuf) -> Outcome<Bundle> {
    if world.exists() {
        return Ok(read_all(world, parlour_files::sources(world, &mut mention_if_misnamed)?, name)?);
    }
    let sample = parlour_files::sample(&world.to_string_lossy())?;
    Ok(sample.files().fold(Bundle::new(), |all, (file, bytes)| all.with(with_slashes(&name(&world.join(file))), bytes)))
}

/// A project to import. `.parlour` files beside it, as from an earlier import, are passed over.
pub fn foreign_bundle(project: &Path) -> Outcome<Bundle> {
    let mut paths = if project.is_dir() { world_files(project)? } else { Vec::new() };
    paths.retain(|path| has_extension(path, "json") || has_extension(path, "xml"));
    if paths.is_empty() { bundle(project) } else { Ok(read_all(project, paths, Path::to_owned)?) }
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

/// A world whose files are named by their paths, so that an editor can open what a message points at.
pub fn bundle(world: &Path) -> Outcome<Bundle> {
    bundle_named(world, Path::to_owned)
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
