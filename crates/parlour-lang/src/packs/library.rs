//! The packs that come with Parlour.

macro_rules! library {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("library/", $name, ".parlour")))),+]
    };
}

const LIBRARY: &[(&str, &str)] = library!(
    "people",
    "gossip",
    "friendship",
    "courtship",
    "quarrels",
    "crime",
    "work",
    "family",
    "generations",
    "inheritance",
    "feuds"
);

/// The names of the built-in packs.
pub(crate) fn pack_names() -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().map(|(name, _)| *name)
}

pub(super) fn source_of(name: &str) -> Option<&'static str> {
    LIBRARY.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}
