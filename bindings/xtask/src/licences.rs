//! The notices that must go with a binary: ours, and those of every crate in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;
use serde_json::Value;

use crate::folders::{bindings, copy_file, everything_in, root};
use crate::shell::output;

const PREFACE: &str =
    "Parlour's binaries contain Rust's standard library (MIT OR Apache-2.0; https://github.com/rust-lang/rust) and
some of these crates, unchanged. The source of each is at the address beside it, and their notices follow the list.\n";

pub fn write_ours(folder: &Path) -> Result<()> {
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy_file(&root().join(name), &folder.join(name))?;
    }
    Ok(())
}

pub fn write_all(package: &str, folder: &Path) -> Result<()> {
    write_ours(folder)?;
    write_others(package, folder)
}

pub fn write_others(package: &str, folder: &Path) -> Result<()> {
    let workspace = if package == "parlour-cli" { root() } else { bindings() };
    let cargo = |line: &str| output(Command::new("cargo").args(line.split(' ')).current_dir(&workspace));
    let tree = cargo(&format!("tree -q --locked -p {package} -e normal,no-proc-macro --target all --prefix none"))?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: Value = serde_json::from_str(&cargo("metadata -q --locked --format-version 1")?)?;

    let mut list = format!("{PREFACE}\n");
    // Most crates have the same few texts.
    let mut holders = BTreeMap::<String, BTreeSet<&str>>::new();
    for dependency in metadata["packages"].as_array().context("Cargo listed no packages")? {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| dependency[key].as_str().unwrap_or_default());
        if !linked.contains(format!("{name} v{version}").as_str()) {
            continue;
        }
        writeln!(list, "{name} {version} ({licence}) https://crates.io/crates/{name}/{version}")?;
        let mut has_notice = false;
        for (file, path) in everything_in(&Path::new(manifest).with_file_name(""))? {
            if is_notice(&file) && path.is_file() {
                holders.entry(String::from_utf8_lossy(&fs::read(path)?).trim().to_owned()).or_default().insert(name);
                has_notice = true;
            }
        }
        if !has_notice {
            holders.entry(where_to_read(licence)).or_default().insert(name);
        }
    }
    for (text, names) in holders {
        write!(list, "\n\n======== {} ========\n\n{text}\n", Vec::from_iter(names).join(", "))?;
    }
    Ok(fs::write(folder.join("LICENSE-THIRD-PARTY"), list)?)
}

fn where_to_read(expression: &str) -> String {
    let names = expression.split([' ', '/', '(', ')']).filter(|word| !["", "OR", "AND", "WITH"].contains(word));
    let addresses: Vec<_> = names.map(|name| format!("https://spdx.org/licenses/{name}.html")).collect();
    format!(
        "These come with no notice of their own. They are under {expression}, whose text is at\n{}",
        addresses.join("\n")
    )
}

fn is_notice(file: &str) -> bool {
    ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| file.to_uppercase().starts_with(start))
}
