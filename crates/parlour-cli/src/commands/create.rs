//! The commands that write a new world.

use std::path::{Path, PathBuf};

use parlour::{Options, tools};

use super::check::summary;
use crate::arguments::{Import, Lessons, New};
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{DIM, Output, PLAIN, counted};
use crate::view::problems;

fn next_steps(folder: &Path, written: &[PathBuf], out: &mut Output) -> Outcome {
    let typed = files::shell_word(folder);
    out.line(&[(PLAIN, &format!("Wrote {} to {}.", counted(written.len(), "file"), folder.display()))])?;
    out.line(&[(DIM, &format!("Hear its story with: parlour run {typed}"))])
}

fn as_text(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.display().to_string()).collect()
}

pub fn new(arguments: &New, out: &mut Output) -> Outcome {
    let sample = parlour_files::sample(&arguments.from)?;
    // A writer's first new line would leave a translation out of date, so a new world starts with none.
    let sources = sample.files().filter(|(name, _)| !name.ends_with(".po"));
    let sources = sources.fold(parlour::Bundle::new(), |bundle, (name, bytes)| bundle.with(name, bytes));
    let written = files::write_bundle(&sources, &arguments.folder, arguments.force)?;
    if out.json {
        out.value(&serde_json::json!({"files": as_text(&written)}))
    } else {
        next_steps(&arguments.folder, &written, out)
    }
}

pub fn lessons(arguments: &Lessons, out: &mut Output) -> Outcome {
    let lessons = super::load(&arguments.world)?.lessons();
    if lessons.files().next().is_none() {
        return Err(Failure::Message(
            "nothing has been taught: name a save from `parlour play --teacher` with --load".to_owned(),
        ));
    }
    let written = as_text(&files::add_bundle(&lessons, &arguments.output, arguments.force)?);
    if out.json {
        out.value(&serde_json::json!({"files": written}))
    } else {
        out.say(PLAIN, &format!("Wrote {}.", written.join(" and ")))
    }
}

pub fn import(arguments: &Import, out: &mut Output) -> Outcome {
    let project = files::foreign_bundle(&arguments.project)?;
    let options = Options::new().skip_invalid(arguments.skip_invalid);
    let options = arguments.set.iter().fold(options, |options, (name, value)| options.parameter(name, value));
    let (world, report) = tools::import(&project, &options)?;
    let written = files::write_bundle(&world, &arguments.output, arguments.force)?;
    if out.json {
        return out.value(
            &serde_json::json!({"files": as_text(&written), "counts": report.counts, "problems": report.problems}),
        );
    }
    report.problems.iter().for_each(problems::show);
    out.line(&[(PLAIN, &summary(&report))])?;
    next_steps(&arguments.output, &written, out)
}
