use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The files of a world, as named bytes. The host reads them from wherever it keeps them.
///
/// They may be `.parlour` files with their `.po` translations and the CSV tables that they name, an Ensemble project, or Prom Week's XML.
/// In place of all those it may have one `.parlourc` file, which is a compiled program.
/// Files of any other kind are ignored. Files are read in the order of their names.
///
/// In JSON it is an object of names and contents. Contents are text, or a list of bytes if they are not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    files: BTreeMap<String, Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Contents {
    Text(String),
    Bytes(Vec<u8>),
}

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let contents = |bytes: &[u8]| {
            String::from_utf8(bytes.to_vec()).map_or_else(|other| Contents::Bytes(other.into_bytes()), Contents::Text)
        };
        serializer.collect_map(self.files().map(|(name, bytes)| (name, contents(bytes))))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Bundle {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Bundle".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, String>::json_schema(generator)
    }
}

impl<'de> Deserialize<'de> for Bundle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<String, Contents>::deserialize(deserializer)?.into_iter().fold(Self::new(), |bundle, file| {
            match file {
                (name, Contents::Text(text)) => bundle.with(name, text),
                (name, Contents::Bytes(bytes)) => bundle.with(name, bytes),
            }
        }))
    }
}

impl Bundle {
    /// The most bytes that one file may have.
    pub const FILE_LIMIT: usize = parlour_model::limits::FILE_BYTES;
    /// The most bytes that a world's files may have together.
    pub const LIMIT: usize = parlour_model::limits::WORLD_BYTES;

    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one of that name. The name is what messages will call it.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name.into(), bytes.into());
        self
    }

    /// Each file's name and bytes, in order.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// The tables that a `.parlour` file names, by their paths from its own folder. They belong in the bundle too.
    pub fn tables_named_in(source: &[u8]) -> Vec<String> {
        parlour_lang::tables_named_in(source)
    }

    /// The same for a file of any kind: a Tiled map names its tilesets and templates, which can name more.
    pub fn files_named_in(name: &str, contents: &[u8]) -> Vec<String> {
        parlour_lang::files_named_in(name, contents)
    }

    /// Whether a file of this name could be part of a world, and so is worth reading.
    pub fn takes(name: &str) -> bool {
        parlour_lang::is_world_file(name) || Self::is_chat(name)
    }

    /// Whether a file of this name is AIML, or a set, a map or some settings for it.
    #[doc(hidden)]
    pub fn is_chat(name: &str) -> bool {
        crate::chat::is_talk_file(name)
    }
}
