//! The folder that a release is published from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::compile::{Compiler, Part};
use crate::folders::{copy_file, everything_in, fresh, target};
use crate::packages::{self, Binaries};
use crate::platform::Platform;
use crate::{VERSION, archive, licences, web};

pub fn build(platform: Platform) -> Result<PathBuf> {
    eprintln!("Building for {}", platform.name());
    let compiler = Compiler::for_release(platform)?;
    let out = fresh(&format!("binaries/{}", platform.name()))?;
    for part in Part::ALL {
        compiler.compile(part, &out)?;
    }
    Ok(out)
}

fn pack(top: &str, to: &Path, lay_out: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = fresh("staging/release")?;
    lay_out(&folder)?;
    archive::pack(&folder, top, to)
}

/// From what `build` has left for these platforms.
pub fn assemble(platforms: &[Platform]) -> Result<PathBuf> {
    let mut all = Vec::new();
    for &platform in platforms {
        let folder = target().join("binaries").join(platform.name());
        ensure!(folder.is_dir(), "{} is missing; `cargo xtask build` makes it", folder.display());
        all.push(Binaries { platform, folder });
    }
    let out = fresh(&format!("parlour-{VERSION}"))?;
    for binaries in &all {
        let (platform, ending) = (binaries.platform.name(), binaries.platform.archive_ending());
        let top = format!("parlour-{VERSION}-{platform}");
        pack(&top, &out.join(format!("{top}.{ending}")), |folder| packages::program(binaries, folder))?;
        let top = format!("parlour-c-{VERSION}-{platform}");
        pack(&top, &out.join(format!("{top}.{ending}")), |folder| packages::c(binaries, folder))?;
        for (name, path) in everything_in(&binaries.folder)? {
            if name.ends_with(".whl") {
                copy_file(&path, &out.join(name))?;
            }
        }
    }
    let top = format!("parlour-godot-{VERSION}");
    pack(&top, &out.join(format!("{top}.zip")), |folder| packages::godot(&Vec::from_iter(&all), folder))?;
    // Unity's editor and desktop player do not run on ARM Linux.
    let for_unity: Vec<_> = all.iter().filter(|binaries| binaries.platform != Platform::Arm).collect();
    pack("package", &out.join(format!("org.parlour.engine-{VERSION}.tgz")), |folder| {
        packages::csharp(&for_unity, folder)
    })?;
    packages::js(&out)?;
    web::games(&out)?;
    packages::sdist(&out)?;
    licences::write_ours(&out)?;
    archive::write_checksums(&out)?;
    Ok(out)
}
