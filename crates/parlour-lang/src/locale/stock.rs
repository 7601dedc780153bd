//! The engine's own phrases in other languages, so that an author translates only their own.

use std::collections::BTreeMap;

use super::name::Locale;
use super::po::{self, Entry};
use crate::{PRELUDE_NAME, Sources};

const TRANSLATIONS: [(&str, &str); 1] = [("fr", include_str!("stock/fr.po"))];

/// The entries for a locale's language, by their ids. Their file joins the sources.
pub(super) fn entries(locale: &str, sources: &mut Sources) -> BTreeMap<String, Entry> {
    let wanted = Locale::new(locale).language;
    let Some((language, text)) = TRANSLATIONS.iter().find(|(language, _)| *language == wanted) else {
        return BTreeMap::new();
    };
    let file = sources.add(&format!("{PRELUDE_NAME}/{language}.po"), text.as_bytes(), &mut Vec::new());
    let entries = po::read(&sources.file(file).text, file, &mut Vec::new()).entries;
    entries.into_iter().filter_map(|entry| Some((entry.context.clone()?, entry))).collect()
}
