//! Archives and their checksums. Neither holds a time or an owner, so the same files give the same bytes.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use fs_err::{self as fs, File};
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;

use crate::folders::everything_in;

/// By name, since neither Windows nor a runner's artefacts keep a file's mode.
fn mode(name: &str) -> u32 {
    if name == "parlour" || name.ends_with(".so") || name.ends_with(".dylib") { 0o755 } else { 0o644 }
}

/// Packs a folder's files under the name `top`, as a zip or a gzipped tar, by the ending of `to`.
pub fn pack(folder: &Path, top: &str, to: &Path) -> Result<()> {
    let files = everything_in(folder)?.into_iter().filter(|(_, path)| path.is_file());
    if to.extension().is_some_and(|ending| ending == "zip") {
        let mut zip = zip::ZipWriter::new(File::create(to)?);
        for (name, path) in files {
            zip.start_file(format!("{top}/{name}"), SimpleFileOptions::default().unix_permissions(mode(&name)))?;
            zip.write_all(&fs::read(path)?)?;
        }
        zip.finish()?;
    } else {
        let mut tar = tar::Builder::new(GzEncoder::new(File::create(to)?, Compression::default()));
        for (name, path) in files {
            let (bytes, mut header) = (fs::read(path)?, tar::Header::new_ustar());
            header.set_size(bytes.len() as u64);
            header.set_mode(mode(&name));
            header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
            header.set_uid(0);
            header.set_gid(0);
            tar.append_data(&mut header, format!("{top}/{name}"), bytes.as_slice())?;
        }
        tar.into_inner()?.finish()?;
    }
    Ok(())
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// In the form that `sha256sum --check` reads.
pub fn write_checksums(folder: &Path) -> Result<()> {
    let mut lines = String::new();
    for (name, path) in everything_in(folder)? {
        lines += &format!("{}  {name}\n", sha256(&fs::read(path)?));
    }
    Ok(fs::write(folder.join("SHA256SUMS"), lines)?)
}
