//! Writes a file so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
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
    let outcome = write().map_err(failure).and_then(|locked: File| match fs::rename(&draft, &target) {
        Err(_) if cfg!(windows) && target.is_file() => {
            let spare = spare_name(&target);
            fs::rename(&draft, &spare).map_err(failure)?;
            drop(locked);
            go_over_open_file(&spare, &target, bytes).map_err(|error| {
                let (path, spare) = (path.display(), path.with_file_name(spare.file_name().unwrap_or_default()));
                let cause = format!("another program has it open, or it is read-only ({error})");
                Failure::Message(format!("cannot write {path}: {cause}; the new one is in {}", spare.display()))
            })
        }
        renamed => renamed.map_err(failure),
    });
    outcome.inspect_err(|_| _ = fs::remove_file(&draft))
}

fn spare_name(target: &Path) -> PathBuf {
    let mut numbered = (1..).map(|number: u64| target.with_added_extension(number.to_string()));
    numbered.find(|spare| !spare.exists()).expect("the numbers do not end")
}

/// Windows replaces no file that is open, unless its reader allows it. Most readers do allow it to be written.
///
/// `spare` holds the same bytes, and is kept until the target is whole.
fn go_over_open_file(spare: &Path, target: &Path, bytes: &[u8]) -> io::Result<()> {
    // A virus scanner soon lets go.
    for _ in 0..10 {
        std::thread::sleep(Duration::from_millis(50));
        if fs::rename(spare, target).is_ok() {
            return Ok(());
        }
    }
    let mut file = File::create(target)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    let _ = fs::remove_file(spare);
    Ok(())
}
