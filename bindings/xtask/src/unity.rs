//! Unity ignores any file in an installed package that has no `.meta` beside it.

use std::path::Path;

use anyhow::Result;
use fs_err as fs;

use crate::archive::sha256;
use crate::folders::everything_in;

/// Unity's names for each kind of native library: its ending, its system, its player and its processor.
const PLUGINS: [(&str, &str, &str, &str); 3] = [
    ("dll", "Windows", "Win64", "x86_64"),
    ("so", "Linux", "Linux64", "x86_64"),
    ("dylib", "OSX", "OSXUniversal", "AnyCPU"),
];

fn plugin_settings(system: &str, player: &str, processor: &str) -> String {
    let entry = |platform: &str, enabled: u8, settings: &str| {
        format!("  - first:\n      {platform}\n    second:\n      enabled: {enabled}\n      settings:{settings}\n")
    };
    let editor = format!("\n        CPU: {processor}\n        DefaultValueInitialized: true\n        OS: {system}");
    let mut text = format!("  serializedVersion: 2\n  isPreloaded: 0\n  platformData:\n{}", entry("Any: ", 0, " {}"));
    text += &entry("Editor: Editor", 1, &editor);
    for other in ["Linux64", "OSXUniversal", "Win", "Win64"] {
        let processor = if other == player { processor } else { "None" };
        text +=
            &entry(&format!("Standalone: {other}"), (other == player).into(), &format!("\n        CPU: {processor}"));
    }
    text
}

/// Scenes refer to a script by its GUID, which comes from its path. So a script that has been released must not move.
fn meta(name: &str, is_folder: bool) -> String {
    let guid = &sha256(format!("org.parlour.engine/{name}").as_bytes())[..32];
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let (importer, settings) = match (PLUGINS.iter().find(|plugin| plugin.0 == ending), ending) {
        _ if is_folder => ("folderAsset: yes\nDefaultImporter", String::new()),
        (Some((_, system, player, processor)), _) => ("PluginImporter", plugin_settings(system, player, processor)),
        (_, "cs") => {
            ("MonoImporter", "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n".to_owned())
        }
        (_, "asmdef") => ("AssemblyDefinitionImporter", String::new()),
        (_, "json") => ("PackageManifestImporter", String::new()),
        (_, "md") => ("TextScriptImporter", String::new()),
        _ => ("DefaultImporter", String::new()),
    };
    format!(
        "fileFormatVersion: 2\nguid: {guid}\n{importer}:\n  externalObjects: {{}}\n{settings}  userData: \n  assetBundleName: \n  assetBundleVariant: \n"
    )
}

pub fn write_meta_files(package: &Path) -> Result<()> {
    for (name, path) in everything_in(package)? {
        // Unity does not look in such a folder, and a sample gets new GUIDs as it is copied out.
        if !name.split('/').any(|part| part.ends_with('~')) {
            fs::write(package.join(format!("{name}.meta")), meta(&name, path.is_dir()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::meta;

    #[test]
    fn a_scripts_guid_is_the_start_of_the_hash_of_its_path() {
        // printf org.parlour.engine/Unity/ParlourWorld.cs | sha256sum
        assert!(meta("Unity/ParlourWorld.cs", false).contains("guid: eb52aa7db7f22a7ab69f6dd58e92973b\nMonoImporter:"));
    }

    #[test]
    fn a_library_is_for_one_player_and_for_the_editor_of_that_system() {
        for (file, system, player) in
            [("a.dll", "Windows", "Win64"), ("a.so", "Linux", "Linux64"), ("a.dylib", "OSX", "OSXUniversal")]
        {
            let text = meta(file, false);
            let entries = text.split("- first:").filter(|entry| entry.contains("enabled: 1"));
            let enabled: Vec<_> = entries.filter_map(|entry| entry.trim().lines().next()).collect();
            assert_eq!(enabled, ["Editor: Editor", &format!("Standalone: {player}")]);
            assert!(text.contains(&format!("OS: {system}\n")));
        }
    }
}
