//! Where things are, and copying them about.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;
use walkdir::WalkDir;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in bindings/xtask").to_owned()
}

pub fn bindings() -> PathBuf {
    root().join("bindings")
}

pub fn target() -> PathBuf {
    root().join("target")
}

/// An empty folder under `target`.
pub fn fresh(name: &str) -> Result<PathBuf> {
    let folder = target().join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// All that is under a folder, in order. Each has its name from there, with forward slashes, and its path.
pub fn everything_in(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut all = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        all.push((path.strip_prefix(folder)?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), path));
    }
    Ok(all)
}

pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::copy(from, to)?;
    Ok(())
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for (name, path) in everything_in(from)? {
        if path.is_file() {
            copy_file(&path, &to.join(name))?;
        }
    }
    Ok(())
}
