//! The engine's own phrases in other languages, so that an author translates only their own.

use std::collections::BTreeMap;

use super::name::Locale;
use super::po::{self, Entry};
use crate::{PRELUDE_NAME, Sources};

const TRANSLATIONS: [(&str, &str); 2] = [("fr", include_str!("stock/fr.po")), ("ru", include_str!("stock/ru.po"))];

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::{each_text, titles};

    #[test]
    fn each_language_has_every_text_of_the_engines() {
        let mut missing = Vec::new();
        for (language, _) in TRANSLATIONS {
            let entries = entries(language, &mut Sources::default());
            for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/built_in")).unwrap() {
                let path = file.unwrap().path();
                if path.extension().is_none_or(|extension| extension != "parlour") {
                    continue;
                }
                let source = std::fs::read_to_string(path).unwrap();
                let mut world = crate::built_in::read("stock", &source, &mut Sources::default(), &mut Vec::new());
                let mut texts: Vec<_> = titles(&world).into_iter().map(|title| title.text).collect();
                each_text(&mut world, &mut |text, _| texts.push(text.clone()));
                for text in texts {
                    let original = super::super::original(&text);
                    if !original.is_empty() && entries.get(&text.id).is_none_or(|entry| entry.source != original) {
                        missing.push(format!("{language} {} {original}", text.id));
                    }
                }
            }
        }
        assert!(missing.is_empty(), "{}", missing.join("\n"));
    }
}
