//! Runs Cargo and maturin, for this machine or for a platform of a release.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use fs_err as fs;

use crate::folders::{bindings, root, target};
use crate::licences;
use crate::platform::{OLDEST_GLIBC, Platform};
use crate::shell::{output, run};

const WASM: &str = "wasm32-unknown-unknown";

/// What is compiled for each platform.
#[derive(Clone, Copy)]
pub enum Part {
    Program,
    C,
    Godot,
    Wheel,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::C, Self::Godot, Self::Wheel, Self::Program];
}

pub struct Compiler {
    platform: Platform,
    /// Empty for this machine as it is.
    triples: &'static [&'static str],
    folder: PathBuf,
    /// Cargo and maturin get the same, and so share one build of the engine.
    variables: Vec<(OsString, OsString)>,
}

/// What Cargo needs to build Rust's own library for a target, if the toolchain has it only as source.
fn standard_library(triple: &str) -> Result<Vec<(OsString, OsString)>> {
    let installed = Path::new(output(Command::new("rustc").args(["--print", "sysroot"]))?.trim()).join("lib/rustlib");
    if installed.join(triple).exists() {
        return Ok(Vec::new());
    }
    ensure!(installed.join("src").exists(), "Rust lacks a target; run `rustup target add {triple}`");
    let crates = if triple == WASM { "std,panic_abort" } else { "std" };
    Ok(vec![("RUSTC_BOOTSTRAP".into(), "1".into()), ("CARGO_UNSTABLE_BUILD_STD".into(), crates.into())])
}

/// Zig links against an old glibc, and for macOS with no SDK.
fn zig_as_linker(platform: Platform, folder: &Path) -> Result<Vec<(OsString, OsString)>> {
    let mut build = cargo_zigbuild::Build::new(Some(bindings().join("Cargo.toml")));
    build.release = true;
    build.target_dir = Some(folder.to_owned());
    for triple in platform.triples() {
        build.target.push(if platform.is_linux() { format!("{triple}.{OLDEST_GLIBC}") } else { (*triple).to_owned() });
    }
    let command = build.build_command().map_err(|error| error.context("zig is needed: `pip install ziglang`"))?;
    Ok(command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))).collect())
}

impl Compiler {
    /// What it makes may need a system as new as this one.
    pub fn for_this_machine() -> Result<Self> {
        let (platform, folder) = (Platform::of_this_machine()?, target().join("bindings"));
        Ok(Self { platform, triples: &[], folder, variables: Vec::new() })
    }

    pub fn for_release(platform: Platform) -> Result<Self> {
        let folder = target().join("platforms").join(platform.name());
        let mut variables = vec![
            // Players need not install the Visual C++ runtime.
            ("CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS".into(), "-Ctarget-feature=+crt-static".into()),
            ("MACOSX_DEPLOYMENT_TARGET".into(), "11.0".into()),
            ("CARGO_PROFILE_RELEASE_STRIP".into(), "debuginfo".into()),
        ];
        for triple in platform.triples() {
            variables.extend(standard_library(triple)?);
        }
        if platform.is_linux() || (platform == Platform::Macos && !cfg!(target_os = "macos")) {
            variables.extend(zig_as_linker(platform, &folder)?);
        }
        Ok(Self { platform, triples: platform.triples(), folder, variables })
    }

    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// Leaves the part's files in `out`.
    pub fn compile(&self, part: Part, out: &Path) -> Result<()> {
        fs::create_dir_all(out)?;
        let (workspace, package, files) = match part {
            Part::Program => (root(), "parlour-cli", vec![self.platform.program().to_owned()]),
            Part::C => (bindings(), "parlour-c", self.platform.c_libraries()),
            Part::Godot => (bindings(), "parlour-godot", vec![self.platform.shared_library("parlour_godot")]),
            Part::Wheel => return self.wheel(out),
        };
        let mut cargo = self.building("cargo", &workspace);
        cargo.args(["-p", package]);
        if matches!(part, Part::Program) {
            cargo.args(["--features", "runtime"]).env("PARLOUR_RUNTIME", crate::web::runtime()?);
        }
        for triple in self.triples {
            cargo.args(["--target", triple]);
        }
        run(&mut cargo)?;
        for file in files {
            self.collect(&file, &out.join(&file))?;
        }
        Ok(())
    }

    fn building(&self, tool: &str, workspace: &Path) -> Command {
        let mut command = Command::new(tool);
        command.args(["build", "--quiet", "--release", "--locked"]).current_dir(workspace);
        command.env("CARGO_TARGET_DIR", &self.folder).envs(self.variables.iter().cloned());
        command
    }

    fn collect(&self, file: &str, to: &Path) -> Result<()> {
        let built = |triple: &str| self.folder.join(triple).join("release").join(file);
        if self.triples.len() < 2 {
            fs::copy(built(self.triples.first().unwrap_or(&"")), to)?;
            return Ok(());
        }
        let mut universal = fat_macho::FatWriter::new();
        for triple in self.triples {
            universal.add(fs::read(built(triple))?)?;
        }
        Ok(universal.write_to_file(to)?)
    }

    fn wheel(&self, out: &Path) -> Result<()> {
        let python = bindings().join("python");
        licences::write_others("parlour-python", &python)?;
        let mut maturin = self.building("maturin", &python);
        match self.triples {
            [] => &mut maturin,
            [triple] if self.platform.is_linux() => {
                maturin.args(["--target", triple, "--compatibility", "manylinux2014"])
            }
            [triple] => maturin.args(["--target", triple]),
            _ => maturin.args(["--target", "universal2-apple-darwin"]),
        };
        run(maturin.arg("--out").arg(out))
    }
}

/// Builds a crate of the bindings by one of Cargo's profiles, and gives the module's path.
pub fn webassembly(package: &str, profile: &str) -> Result<PathBuf> {
    let folder = target().join("wasm");
    let mut cargo = Command::new("cargo");
    cargo.args(["rustc", "--quiet", "--locked", "--profile", profile, "-p", package]);
    cargo.args(["--target", WASM, "--crate-type", "cdylib"]);
    // As much stack as a main thread has on Linux, where the limits of nesting are tested.
    cargo.args(["--", "-C", "link-arg=-zstack-size=8388608", "-C", "strip=symbols"]);
    run(cargo.current_dir(bindings()).env("CARGO_TARGET_DIR", &folder).envs(standard_library(WASM)?))?;
    Ok(folder.join(WASM).join(profile).join(package.replace('-', "_")).with_extension("wasm"))
}
