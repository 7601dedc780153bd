//! Lays out each package, from its source and from binaries that are already built.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use fs_err as fs;

use crate::folders::{bindings, copy_file, copy_folder, everything_in, fresh, root};
use crate::platform::Platform;
use crate::shell::run;
use crate::{VERSION, archive, compile, licences, unity};

/// The folder that holds what was compiled for a platform.
pub struct Binaries {
    pub platform: Platform,
    pub folder: PathBuf,
}

pub fn program(binaries: &Binaries, out: &Path) -> Result<()> {
    let name = binaries.platform.program();
    copy_file(&binaries.folder.join(name), &out.join(name))?;
    copy_file(&root().join("README.md"), &out.join("README.md"))?;
    copy_folder(&root().join("docs"), &out.join("docs"))?;
    licences::write_all("parlour-cli", out)
}

pub fn c(binaries: &Binaries, out: &Path) -> Result<()> {
    copy_folder(&bindings().join("c/include"), &out.join("include"))?;
    copy_file(&bindings().join("c/sample.c"), &out.join("sample.c"))?;
    // Not by name, since the runner that built them may have had another compiler.
    for (name, path) in everything_in(&binaries.folder)? {
        if name.contains("parlour_c.") {
            copy_file(&path, &out.join("lib").join(name))?;
        }
    }
    licences::write_all("parlour-c", out)
}

pub fn csharp(all: &[&Binaries], out: &Path) -> Result<()> {
    copy_folder(&bindings().join("csharp/package"), out)?;
    copy_folder(&bindings().join("ferry"), &out.join("Samples~/Ferry/World"))?;
    copy_file(&bindings().join("js/package/parlour.ink"), &out.join("Samples~/Ink/parlour.ink"))?;
    for binaries in all {
        let name = binaries.platform.shared_library("parlour_c");
        copy_file(&binaries.folder.join(&name), &out.join("Runtime/Plugins").join(name))?;
    }
    licences::write_all("parlour-c", out)?;
    unity::write_meta_files(out)
}

pub fn godot(all: &[&Binaries], out: &Path) -> Result<()> {
    let addon = out.join("addons/parlour");
    copy_folder(&bindings().join("godot/project"), out)?;
    copy_folder(&bindings().join("ferry"), &out.join("ferry"))?;
    for binaries in all {
        let built = binaries.platform.shared_library("parlour_godot");
        let name = if binaries.platform == Platform::Arm { "libparlour_godot.arm64.so" } else { &built };
        copy_file(&binaries.folder.join(&built), &addon.join(name))?;
    }
    licences::write_all("parlour-godot", &addon)?;
    // The editor would write this on first opening the project.
    fs::create_dir_all(out.join(".godot"))?;
    Ok(fs::write(out.join(".godot/extension_list.cfg"), "res://addons/parlour/parlour.gdextension\n")?)
}

/// The npm tarball, and the game in one page.
pub fn js(out: &Path) -> Result<()> {
    let package = fresh("staging/js")?;
    copy_folder(&bindings().join("js/package"), &package)?;
    copy_file(&compile::webassembly("parlour-c", "release")?, &package.join("parlour.wasm"))?;
    licences::write_all("parlour-c", &package)?;
    archive::pack(&package, "package", &out.join(format!("parlour-{VERSION}.tgz")))?;
    run(Command::new("node").arg(bindings().join("js/page/build.js")).arg(package).arg(out.join("tavern.html")))
}

pub fn sdist(out: &Path) -> Result<()> {
    let python = bindings().join("python");
    licences::write_others("parlour-python", &python)?;
    // Otherwise Cargo warns of each crate that it has no home page.
    run(Command::new("maturin").args(["sdist", "--out"]).arg(out).current_dir(python).env("CARGO_TERM_QUIET", "true"))
}
