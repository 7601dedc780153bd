//! Writes a file so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::failure::{Failure, Outcome};

/// What the name of a file that is being written has on each side of its writer's process id.
const DRAFT: (&str, &str) = (".parlour-", ".tmp");

/// Removes what writers that were killed have left. A living one holds a lock on its draft before it writes a byte.
fn clear_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let id = name.to_str().and_then(|name| name.strip_prefix(DRAFT.0)?.strip_suffix(DRAFT.1));
        let Some(metadata) = id.and_then(|id| id.parse::<u32>().ok()).and_then(|_| entry.metadata().ok()) else {
            continue;
        };
        let is_old = metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60));
        if metadata.is_file()
            && (metadata.len() > 0 || is_old)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes beside the file and then renames, so that a failure leaves the old one whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = target.with_file_name(format!("{}{}{}", DRAFT.0, std::process::id(), DRAFT.1));
    let write = || {
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        clear_drafts(&draft.with_file_name("."));
        let mut file = File::create(&draft)?;
        // Where there are no locks, nobody can take this for abandoned either.
        let _ = file.try_lock();
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&target) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        Ok(file)
    };
    let failure = |error: io::Error| Failure::of_file("write", path, &error);
    let outcome = write().map_err(failure).and_then(|_locked: File| match rename_patiently(&draft, &target) {
        Err(_) if cfg!(windows) && target.is_file() => go_over_open_file(path, bytes),
        renamed => renamed.map_err(failure),
    });
    let _ = fs::remove_file(&draft);
    outcome
}

/// On Windows a virus scanner may have either file open, but soon lets go.
fn rename_patiently(from: &Path, to: &Path) -> io::Result<()> {
    let tries = if cfg!(windows) { 10 } else { 0 };
    for _ in 0..tries {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    fs::rename(from, to)
}

/// Windows replaces no file that is open, unless its reader allows it. Most readers do allow it to be written.
///
/// A spare copy is made first, and is kept until the file is whole.
fn go_over_open_file(path: &Path, bytes: &[u8]) -> Outcome {
    let write = |to: &Path| File::create(to).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    let mut numbered = (1..).map(|number: u64| path.with_added_extension(number.to_string()));
    let spare = numbered.find(|spare| !spare.exists()).expect("the numbers do not end");
    write(&spare).map_err(|error| Failure::of_file("write", &spare, &error))?;
    write(path).map_err(|error| {
        let cause = format!("another program has it open, or it is read-only ({error})");
        Failure::Message(format!("cannot write {}: {cause}; the new one is in {}", path.display(), spare.display()))
    })?;
    let _ = fs::remove_file(spare);
    Ok(())
}
