//! The part of a published page that is the same for every world: the runtime, and the notices that must go with it.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use fs_err as fs;

use crate::folders::fresh;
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
