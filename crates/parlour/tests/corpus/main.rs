//! Other people's projects, against what their own engines make of them. The files are read from `PARLOUR_CORPUS`.

mod aiml;
mod ensemble;
mod opinions;
mod prom_week;
mod replay;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use parlour::{Bundle, Options, tools};

fn bundle(folder: &Path) -> Bundle {
    let (mut bundle, mut folders) = (Bundle::new(), vec![folder.to_owned()]);
    while let Some(next) = folders.pop() {
        for path in fs::read_dir(&next).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                bundle = bundle.with(path.strip_prefix(folder).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
    bundle
}

/// A project as it is, and as `parlour import` writes it.
fn both_forms(folder: &Path) -> [Bundle; 2] {
    let direct = bundle(folder);
    let imported = tools::import(&direct, &Options::new().skip_invalid(true)).unwrap().0;
    [direct, imported]
}

/// Collects tests that are reported as ignored when there is no corpus.
struct Trials {
    corpus: Option<PathBuf>,
    all: Vec<Trial>,
}

impl Trials {
    fn add(&mut self, name: impl Into<String>, test: impl FnOnce(&Path) + Send + 'static) {
        let corpus = self.corpus.clone();
        let trial = Trial::test(name, move || corpus.map(|corpus| test(&corpus)).ok_or("set PARLOUR_CORPUS".into()));
        self.all.push(trial.with_ignored_flag(self.corpus.is_none()));
    }
}

fn main() {
    let corpus = std::env::var_os("PARLOUR_CORPUS").filter(|path| !path.is_empty());
    // Tests run in the crate's folder, but a relative path is meant from where cargo was called: the workspace.
    let corpus = corpus.map(|path| Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path));
    let mut trials = Trials { corpus, all: Vec::new() };
    aiml::add(&mut trials);
    ensemble::add(&mut trials);
    opinions::add(&mut trials);
    prom_week::add(&mut trials);
    libtest_mimic::run(&Arguments::from_args(), trials.all).exit();
}
