//! A world's files as an asset.

use std::path::{Path, PathBuf};

use bevy::asset::io::{AssetReaderError, ErasedAssetReader, Reader};
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use parlour::Bundle;
use parlour_host::Gathering;

const DEEPEST_FOLDER: usize = 16;

/// Loading a `.parlour` file gives all of the world in and under its folder. A `.parlourc` file is a world by itself.
#[derive(Asset, TypePath)]
pub struct WorldSource(pub Bundle);

#[derive(TypePath)]
pub(crate) struct Loader(AssetServer);

impl FromWorld for Loader {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

/// Each file under a folder, by its path from there.
async fn listing(reader: &dyn ErasedAssetReader, root: &Path) -> Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![(root.to_owned(), String::new())]);
    while let Some((folder, within)) = folders.pop() {
        let entries: Vec<PathBuf> = reader.read_directory(&folder).await?.collect().await;
        for path in entries {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            } else if !reader.is_directory(&path).await? {
                files.push(format!("{within}{name}"));
            } else if within.matches('/').count() < DEEPEST_FOLDER {
                folders.push((path, format!("{within}{name}/")));
            }
        }
    }
    Ok(files)
}

impl AssetLoader for Loader {
    type Asset = WorldSource;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<WorldSource> {
        let asked = context.path().clone();
        let own = asked.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut contents = Vec::new();
        reader.read_to_end(&mut contents).await?;
        if own.to_lowercase().ends_with(".parlourc") {
            return Ok(WorldSource(Bundle::new().with(own, contents)));
        }

        let (source, folder) = (self.0.get_source(asked.source())?, asked.path().parent().unwrap_or(Path::new("")));
        let is_processed = matches!(self.0.mode(), AssetServerMode::Processed);
        let mut names =
            listing(if is_processed { source.processed_reader()? } else { source.reader() }, folder).await?;
        // On the web a folder cannot be listed.
        if !names.contains(&own) {
            names.push(own.clone());
        }
        let mut gathering = Gathering::of(&names);
        while let Some(name) = gathering.next_wanted() {
            if name == own {
                gathering.add(name, std::mem::take(&mut contents));
                continue;
            }
            // Read in this way, a change to the file loads the world again.
            match context.read_asset_bytes(asked.resolve_embed(&AssetPath::from_path(Path::new(&name)))).await {
                Ok(bytes) => gathering.add(name, bytes),
                Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(WorldSource(gathering.finish()))
    }

    fn extensions(&self) -> &[&str] {
        &["parlour", "parlourc"]
    }
}
