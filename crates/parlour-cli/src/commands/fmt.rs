use std::path::{Path, PathBuf};

use parlour::tools;

use crate::arguments::Fmt;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{Output, PLAIN, counted};

fn sources(path: &Path) -> Outcome<Vec<PathBuf>> {
    let mut found = if path.is_dir() { files::world_files(path)? } else { vec![path.to_owned()] };
    found.retain(|path| files::has_extension(path, "parlour"));
    if found.is_empty() {
        return Err(Failure::Message(format!("{} is not a .parlour file, nor a folder with any", path.display())));
    }
    Ok(found)
}

/// Says whether the file needed it. `given` is the file itself, or the folder that it was found in.
fn format(path: &Path, given: &Path, check: bool) -> Outcome<bool> {
    let bytes = files::read(path)?;
    let name = path.to_string_lossy();
    // A file that makes sense alone may lie among other worlds, which must have no say in it.
    let mut text = tools::format(&name, &bytes).or_else(|_| {
        let folder =
            if given.is_dir() { given } else { given.parent().filter(|own| own.is_dir()).unwrap_or(Path::new(".")) };
        tools::format_among(&name, &bytes, &files::bundle(folder).unwrap_or_default())
    })?;
    // Line endings are the editor's business, and version control's.
    if bytes.windows(2).any(|pair| pair == b"\r\n") {
        text = text.replace('\n', "\r\n");
    }
    let differs = text.as_bytes() != bytes;
    if differs && !check {
        files::replace(path, text.as_bytes())?;
    }
    Ok(differs)
}

pub fn fmt(arguments: &Fmt, out: &mut Output) -> Outcome {
    let mut paths = Vec::new();
    for given in &arguments.paths {
        paths.extend(sources(given)?.into_iter().map(|path| (path, given)));
    }
    let (mut changed, mut refused) = (Vec::new(), 0);
    for (path, given) in &paths {
        match format(path, given, arguments.check) {
            Ok(differs) => changed.extend(differs.then(|| path.display().to_string())),
            Err(failure) => {
                failure.report();
                refused += 1;
            }
        }
    }
    if out.json {
        out.value(&serde_json::json!({"files": paths.len(), "changed": changed, "refused": refused}))?;
    } else {
        let verb = if arguments.check { "would change" } else { "changed" };
        changed.iter().try_for_each(|path| out.line(&[(PLAIN, &format!("{verb} {path}"))]))?;
        let left = if refused > 0 { format!(", {refused} left alone for errors") } else { String::new() };
        out.line(&[(PLAIN, &format!("{}: {} {verb}{left}.", counted(paths.len(), "file"), changed.len()))])?;
    }
    if refused > 0 || (arguments.check && !changed.is_empty()) { Err(Failure::Reported) } else { Ok(()) }
}
