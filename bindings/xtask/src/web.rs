//! The part of a published page that is the same for every world: the runtime, and the notices that must go with it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use fs_err as fs;

use crate::folders::{fresh, root, target};
use crate::shell::output;
use crate::{VERSION, compile, licences};

/// Gives the file's path, which is where `parlour publish` looks for it in a checkout.
pub fn runtime() -> Result<PathBuf> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&fs::read(compile::webassembly("parlour-web", "page")?)?)?;
    let (staging, mut notices) = (fresh("staging/notices")?, String::new());
    licences::write_all("parlour-web", &staging)?;
    for name in ["LICENSE-MIT", "LICENSE-THIRD-PARTY"] {
        notices += &fs::read_to_string(staging.join(name))?.replace('&', "&amp;").replace('<', "&lt;");
    }
    let module = BASE64_STANDARD.encode(packed.finish()?);
    let path = fresh("packages/web")?.join("runtime.html");
    let text = format!(
        "<!-- The runtime of Parlour {VERSION} -->\n<pre id=\"notices\" hidden>{notices}</pre>\n\
        <script type=\"application/gzip\" id=\"runtime\">{module}</script>\n"
    );
    fs::write(&path, text)?;
    Ok(path)
}

/// Publishes the samples that are games. The program that does it is built here, since a release's may be for another machine.
pub fn games(out: &Path) -> Result<()> {
    let runtime = runtime()?;
    for sample in ["mystery", "prom"] {
        let mut cargo = Command::new("cargo");
        cargo
            .args(["run", "--quiet", "--locked", "-p", "parlour-cli", "--target-dir"])
            .arg(target())
            .current_dir(root());
        cargo
            .args(["--", "publish", sample, "--runtime"])
            .arg(&runtime)
            .arg("-o")
            .arg(out.join(sample).with_extension("html"));
        output(&mut cargo)?;
    }
    Ok(())
}
