//! What an editor asks of a world's source. In these tests' own sources, `¦` is the caret.

mod completion;
mod damage;
mod names;
mod problems;

use parlour::tools::editor::{Manuscript, Place, Position};
use parlour::{Bundle, samples};

const BASE: &str = "world\n  edition 0.2\ntrait kind, hothead\nrelationship friends\n# How far one relies on another.\n\
                    score trust from 0 to 100, usually 50\nlabel mean\nphrase oath \"Blast\"\ncharacter Ann is kind\ncharacter \"Old Tom\"\n";
const OWN: &str = "own.parlour";

fn of_bundle(bundle: &Bundle) -> Manuscript {
    Manuscript::default().with_files(bundle.files())
}

fn sample(name: &str) -> Manuscript {
    of_bundle(&samples::bundle(name).unwrap())
}

fn manuscript(source: &str) -> Manuscript {
    of_bundle(&Bundle::new().with("base.parlour", BASE).with(OWN, source))
}

fn with_caret(source: &str) -> (Manuscript, Position) {
    let (before, after) = source.split_once('¦').unwrap();
    let (line, last) = (before.matches('\n').count() as u32, before.rsplit('\n').next().unwrap());
    (manuscript(&format!("{before}{after}")), Position { line, character: last.encode_utf16().count() as u32 })
}

/// Such as `own.parlour:2:7`, both counted from 1.
fn spelled(places: &[Place]) -> Vec<String> {
    places
        .iter()
        .map(|Place { file, range }| format!("{file}:{}:{}", range.start.line + 1, range.start.character + 1))
        .collect()
}

fn bundle_of(manuscript: &Manuscript) -> Bundle {
    manuscript.files().fold(Bundle::new(), |bundle, (name, bytes)| bundle.with(name, bytes))
}
