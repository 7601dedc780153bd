//! The platforms of a release, and what each calls its files.

use std::env::consts::{ARCH, OS};

use anyhow::{Result, bail};
use clap::ValueEnum;

/// The oldest that Rust itself supports, as in CentOS 7 and `manylinux2014`.
pub const OLDEST_GLIBC: &str = "2.17";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    Windows,
    Linux,
    Arm,
    Macos,
}

impl Platform {
    pub fn of_this_machine() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("windows", _) => Self::Windows,
            ("macos", _) => Self::Macos,
            ("linux", "aarch64") => Self::Arm,
            ("linux", _) => Self::Linux,
            _ => bail!("there are no packages for {OS}; build the crates in `bindings` with Cargo"),
        })
    }

    /// As in the names of files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows-x86_64",
            Self::Linux => "linux-x86_64",
            Self::Arm => "linux-arm64",
            Self::Macos => "macos-universal",
        }
    }

    pub fn triples(self) -> &'static [&'static str] {
        match self {
            Self::Windows if cfg!(target_env = "msvc") => &["x86_64-pc-windows-msvc"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::Arm => &["aarch64-unknown-linux-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    pub fn is_linux(self) -> bool {
        matches!(self, Self::Linux | Self::Arm)
    }

    pub fn program(self) -> &'static str {
        if self == Self::Windows { "parlour.exe" } else { "parlour" }
    }

    pub fn shared_library(self, name: &str) -> String {
        match self {
            Self::Windows => format!("{name}.dll"),
            Self::Linux | Self::Arm => format!("lib{name}.so"),
            Self::Macos => format!("lib{name}.dylib"),
        }
    }

    /// The shared library, the static one, and on Windows the one that imports the shared.
    pub fn c_libraries(self) -> Vec<String> {
        let others: &[&str] = match self {
            Self::Windows if cfg!(target_env = "msvc") => &["parlour_c.lib", "parlour_c.dll.lib"],
            Self::Windows => &["libparlour_c.a", "libparlour_c.dll.a"],
            _ => &["libparlour_c.a"],
        };
        let mut all = vec![self.shared_library("parlour_c")];
        all.extend(others.iter().map(ToString::to_string));
        all
    }

    pub fn archive_ending(self) -> &'static str {
        if self == Self::Windows { "zip" } else { "tar.gz" }
    }
}
