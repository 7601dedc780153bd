//! A world's files in a Godot project. They are read through Godot's own file access, which an exported game has too.

use godot::classes::{FileAccess, GDScript, Resource};
use godot::prelude::*;
use parlour::Bundle;
use parlour_host::{Gathering, guarded};
use serde_json::json;

use crate::variants::variant_of;

const DEEPEST_FOLDER: usize = 16;

/// The small set of classes that we compile against lacks `DirAccess`, and Godot 4.2 cannot call it by name.
const LISTER: &str = "@tool
static func exists(path): return DirAccess.dir_exists_absolute(path)
static func files(path): return DirAccess.get_files_at(path)
static func folders(path): return DirAccess.get_directories_at(path)
";

fn is_compiled(path: &GString) -> bool {
    path.get_extension().to_lower() == "parlourc"
}

pub struct Folders(Gd<GDScript>);

impl Folders {
    pub fn new() -> Self {
        let mut script = GDScript::new_gd();
        script.set_source_code(LISTER);
        script.reload();
        Self(script)
    }

    pub fn exists(&mut self, folder: &GString) -> bool {
        !folder.is_empty() && self.0.call("exists", &[folder.to_variant()]).to()
    }

    fn shown(&mut self, which: &str, folder: &GString) -> Vec<String> {
        let names: PackedStringArray = self.0.call(which, &[folder.to_variant()]).to();
        names.as_slice().iter().map(GString::to_string).filter(|name| !name.starts_with('.')).collect()
    }

    fn list(&mut self, root: &GString, within: &str, listing: &mut Vec<String>) {
        let folder = root.path_join(within);
        listing.extend(self.shown("files", &folder).iter().map(|name| format!("{within}{name}")));
        if within.matches('/').count() < DEEPEST_FOLDER {
            for name in self.shown("folders", &folder) {
                self.list(root, &format!("{within}{name}/"), listing);
            }
        }
    }

    /// The highest folder above a file that has source in it, and at least its own. A compiled program is a world by itself.
    pub fn world_of(&mut self, file: &GString) -> GString {
        if is_compiled(file) {
            return file.clone();
        }
        let (mut world, mut folder) = (file.get_base_dir(), file.get_base_dir());
        while !folder.is_empty() && folder.get_base_dir() != folder {
            folder = folder.get_base_dir();
            if self.shown("files", &folder).iter().any(|name| name.to_lowercase().ends_with(".parlour")) {
                world = folder.clone();
            }
        }
        world
    }

    /// Gives the folder that the files are named from, too.
    pub fn read(&mut self, world: &GString) -> (GString, Bundle) {
        let (mut folder, mut listing) = (world.clone(), Vec::new());
        if is_compiled(world) {
            folder = world.get_base_dir();
            listing.push(world.get_file().to_string());
        } else if self.exists(world) {
            self.list(world, "", &mut listing);
        }
        let mut gathering = Gathering::of(&listing);
        while let Some(name) = gathering.next_wanted() {
            let path = folder.path_join(&name).simplify_path();
            if FileAccess::file_exists(&path) {
                gathering.add(name, FileAccess::get_file_as_bytes(&path).to_vec());
            }
        }
        (folder, gathering.finish())
    }
}

/// What a `.parlour` or a `.parlourc` file is imported as. It stands for the whole world that the file is part of.
///
/// It holds no copy of the files, so it is never out of date. The addon puts them into an exported game.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct ParlourSource {
    base: Base<Resource>,
}

#[godot_api]
impl ParlourSource {
    /// The path of the world that a file is part of: a folder, or a compiled program.
    #[func]
    fn world_of(file: GString) -> GString {
        Folders::new().world_of(&file)
    }

    /// The paths of a world's files, with the tables and maps that they name.
    #[func]
    fn files_in(world: GString) -> PackedStringArray {
        let (folder, files) = Folders::new().read(&world);
        files.files().map(|(name, _)| folder.path_join(name).simplify_path()).collect()
    }

    /// All that `parlour check` would find. Each has `severity`, `message`, `help`, `file` and `line`.
    #[func]
    fn problems_in(world: GString) -> Variant {
        let problems = guarded(|| parlour_host::problems(&Folders::new().read(&world).1));
        variant_of(&problems.unwrap_or_else(|fault| json!([{"severity": "error", "message": fault["message"]}])))
    }
}
