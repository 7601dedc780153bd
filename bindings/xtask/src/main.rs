//! `cargo xtask`: builds Parlour's packages, and a release. `docs/shipping.md` is its manual.

mod archive;
mod compile;
mod folders;
mod licences;
mod packages;
mod platform;
mod release;
mod shell;
mod unity;
mod web;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use self::compile::{Compiler, Part};
use self::folders::fresh;
use self::packages::Binaries;
use self::platform::Platform;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Builds Parlour's packages, and prints the folder that they are in.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Makes one package in target/packages.
    Package {
        package: Package,
        /// Builds it as a release would, and not just for this machine.
        #[arg(long = "for")]
        platform: Option<Platform>,
    },
    /// Makes a release folder: the program and each package, with licences and checksums.
    Release {
        /// With none named, all of them.
        platforms: Vec<Platform>,
        /// Uses the binaries that `build` has left, perhaps on other machines.
        #[arg(long)]
        built: bool,
    },
    /// Compiles a release's binaries for one platform, into target/binaries.
    Build { platform: Platform },
    /// Cargo calls this as its linker.
    #[command(subcommand, hide = true)]
    Zig(cargo_zigbuild::Zig),
}

#[derive(Clone, Copy, ValueEnum)]
enum Package {
    Program,
    C,
    #[value(alias = "unity")]
    Csharp,
    Godot,
    Js,
    Python,
    Web,
}

fn package(package: Package, platform: Option<Platform>) -> Result<PathBuf> {
    let name = package.to_possible_value().expect("none is hidden").get_name().to_owned();
    let out = fresh(&format!("packages/{name}{}", platform.map(|own| format!("-{}", own.name())).unwrap_or_default()))?;
    let compiled = |part, folder: PathBuf| -> Result<Binaries> {
        let compiler = platform.map_or_else(Compiler::for_this_machine, Compiler::for_release)?;
        compiler.compile(part, &folder)?;
        Ok(Binaries { platform: compiler.platform(), folder })
    };
    let staging = fresh(&format!("staging/{name}"))?;
    match package {
        Package::Program => packages::program(&compiled(Part::Program, staging)?, &out)?,
        Package::C => packages::c(&compiled(Part::C, staging)?, &out)?,
        Package::Csharp => packages::csharp(&[&compiled(Part::C, staging)?], &out)?,
        Package::Godot => packages::godot(&[&compiled(Part::Godot, staging)?], &out)?,
        Package::Js => packages::js(&out)?,
        Package::Web => drop(web::runtime()?),
        Package::Python => {
            compiled(Part::Wheel, out.clone())?;
            packages::sdist(&out)?;
        }
    }
    Ok(out)
}

fn main() -> Result<()> {
    let folder = match Task::parse() {
        Task::Package { package: which, platform } => package(which, platform)?,
        Task::Build { platform } => release::build(platform)?,
        Task::Release { mut platforms, built } => {
            if platforms.is_empty() {
                platforms = Platform::value_variants().to_vec();
            }
            if !built {
                for &platform in &platforms {
                    release::build(platform)?;
                }
            }
            release::assemble(&platforms)?
        }
        Task::Zig(zig) => return zig.execute(),
    };
    println!("{}", folder.display());
    Ok(())
}
