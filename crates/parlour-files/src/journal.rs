//! The runs that a sweep has finished, a line each, so that it can go on after being killed.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use parlour::Error;
use parlour::study::{Row, Sweep};

const NAME: &str = "runs.jsonl";

pub struct Journal {
    path: PathBuf,
    file: File,
    pub rows: BTreeMap<usize, Row>,
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::Request(format!("cannot write {}: {error}", path.display()))
}

/// A forked worker shares the lock, and would keep it past this file's closing.
impl Drop for Journal {
    fn drop(&mut self) {
        _ = self.file.unlock();
    }
}

impl Journal {
    /// Takes a folder that is new or empty, or that this same sweep has written to.
    pub fn open(folder: &Path, sweep: &Sweep) -> Result<Self, Error> {
        let path = folder.join(NAME);
        let refusal =
            |cause: &str| Error::Request(format!("{} {cause}; choose another folder for the output", folder.display()));
        if !path.exists() && fs::read_dir(folder).is_ok_and(|mut own| own.next().is_some()) {
            return Err(refusal("has other files in it, which could be lost"));
        }
        let failed = |error| unwritable(&path, &error);
        fs::create_dir_all(folder).map_err(failed)?;
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        // A file system that has no locks is no reason to refuse.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(refusal("is being written by another sweep"));
        }
        let (heading, mut bytes) = (format!("{{\"sweep\":\"{}\"}}\n", sweep.fingerprint()), Vec::new());
        file.read_to_end(&mut bytes).map_err(failed)?;
        let lines = match bytes.strip_prefix(heading.as_bytes()) {
            Some(lines) => lines,
            None if heading.as_bytes().starts_with(&bytes) => &[],
            None => {
                return Err(refusal(
                    "holds the results of another sweep, or of this one before it or its world changed",
                ));
            }
        };
        // A kill can cut the last line short. That run is played again, as is that of any damaged line.
        let whole = lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let rows =
            lines[..whole].split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Row>(line).ok());
        let rows = rows.filter(|own| own.run < sweep.runs() && own.values.len() == sweep.measures().len());
        let rows = rows.map(|own| (own.run, own)).collect();
        let mut mend = || {
            file.rewind()?;
            file.write_all(heading.as_bytes())?;
            file.set_len((heading.len() + whole) as u64)?;
            file.seek(std::io::SeekFrom::End(0))
        };
        mend().map_err(failed)?;
        Ok(Self { path, file, rows })
    }

    pub fn add(&mut self, row: Row) -> Result<(), Error> {
        let line = format!("{}\n", serde_json::json!(row));
        self.rows.insert(row.run, row);
        self.file.write_all(line.as_bytes()).map_err(|error| unwritable(&self.path, &error))
    }
}
