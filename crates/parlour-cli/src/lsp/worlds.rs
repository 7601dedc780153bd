//! Which world a file is part of, and the worlds that have a file open.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use parlour::Bundle;
use parlour::study::Rehearsal;
use parlour::tools::editor::{Finding, Manuscript, worlds_and_packs};
use parlour_files::{has_extension, with_slashes};
use url::Url;

use crate::editing::Draft;
use crate::files;

/// A world's own folder is looked for so many levels above a file's.
const LEVELS: usize = 4;

/// A file that the editor has open. Its text counts, and not what is on disk.
pub struct Document {
    pub uri: String,
    pub root: PathBuf,
    pub text: String,
}

#[derive(Default)]
pub struct OpenWorld {
    /// As it now stands.
    pub manuscript: Manuscript,
    /// As it was last checked.
    pub draft: Draft,
    /// Goes up with each edit.
    pub version: u64,
    pub is_stale: bool,
    /// The last run, with the source that it was of.
    pub rehearsal: Option<(Manuscript, Rehearsal)>,
    /// By test, until the next edit.
    pub failures: BTreeMap<String, Vec<Finding>>,
}

/// What its world calls a file, which is its path. One that has never been saved is named for its address.
pub fn name_of(uri: &str) -> String {
    let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    let name = path.map_or_else(|| uri.to_owned(), |path| with_slashes(&path));
    if has_extension(Path::new(&name), "parlour") { name } else { name + ".parlour" }
}

pub fn uri_of(name: &str) -> Option<String> {
    Url::from_file_path(name).ok().map(String::from)
}

fn counts(file: &Path) -> [usize; 2] {
    files::read(file).map_or([0; 2], |bytes| worlds_and_packs(&bytes))
}

/// The `world` blocks in a folder's own files, unless it is a pack.
fn worlds_in(folder: &Path) -> usize {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let all =
        Vec::from_iter(paths.filter(|path| has_extension(path, "parlour") && path.is_file()).map(|path| counts(&path)));
    if all.iter().any(|&[_, packs]| packs > 0) { 0 } else { all.iter().map(|&[worlds, _]| worlds).sum() }
}

fn holds_one_world(folder: &Path) -> bool {
    let Ok(paths) = parlour_files::world_files(folder, &mut |_| {}) else { return false };
    let folders = BTreeSet::from_iter(paths.iter().filter_map(|path| path.parent()));
    folders.into_iter().map(worlds_in).sum::<usize>() <= 1
}

/// The nearest folder that has a `world` block, or else the file's own. Where that holds several worlds, the file is one by itself.
pub fn root_of(file: &Path, workspaces: &[PathBuf]) -> PathBuf {
    let workspace = workspaces.iter().filter(|folder| file.starts_with(folder)).max();
    let mut folders = file.ancestors().skip(1).take(1 + LEVELS);
    let nearest = folders.find(|folder| workspace.is_none_or(|top| folder.starts_with(top)) && worlds_in(folder) > 0);
    let mut candidates = nearest.into_iter().chain(file.parent()).filter(|_| file.is_absolute());
    candidates.find(|folder| holds_one_world(folder)).unwrap_or(file).to_owned()
}

impl OpenWorld {
    pub fn edit(&mut self, manuscript: Manuscript) {
        (self.manuscript, self.version, self.is_stale) = (manuscript, self.version + 1, true);
        self.failures.clear();
    }

    /// Reads the files again, but for those that are open.
    pub fn read(&mut self, root: &Path, documents: &BTreeMap<String, Document>) {
        let mut bundle = if root.exists() { files::bundle(root).unwrap_or_default() } else { Bundle::new() };
        for (name, document) in documents.iter().filter(|(_, document)| document.root == root) {
            // A mark at the start is taken away in reading, and the editor counts any of its own.
            bundle = bundle.with(name, ["\u{feff}", &document.text].concat());
        }
        let manuscript = self.manuscript.with_files(bundle.files());
        if !manuscript.files().eq(self.manuscript.files()) {
            self.edit(manuscript);
        }
    }
}
