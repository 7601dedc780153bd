//! The names of locales, as gettext, BCP 47 and people spell them.

use std::fmt;

use crate::load::stem;
use crate::paths::Files;

/// Its parts are in small letters, and empty if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Locale {
    pub language: String,
    script: String,
    region: String,
    variant: String,
}

impl Locale {
    /// Takes `pt-BR`, `pt_BR.UTF-8`, `zh_Hant_TW`, `sr@latin` and the like.
    pub fn new(name: &str) -> Self {
        let name = name.to_lowercase();
        let (name, modifier) = name.split_once('@').unwrap_or((&name, ""));
        let mut parts = name.split('.').next().unwrap_or_default().split(['-', '_']);
        let mut this = Self { language: parts.next().unwrap_or_default().to_owned(), ..Self::default() };
        for part in parts.chain([modifier]).filter(|part| !["", "euro"].contains(part)) {
            let scripts = [("latin", "latn"), ("cyrillic", "cyrl"), ("devanagari", "deva")];
            let part = scripts.into_iter().find(|(word, _)| *word == part).map_or(part, |(_, code)| code);
            match part.len() {
                4 if this.script.is_empty() => this.script = part.to_owned(),
                2 | 3 if this.region.is_empty() => this.region = part.to_owned(),
                _ if this.variant.is_empty() => this.variant = part.to_owned(),
                _ => this.variant.extend(["-", part]),
            }
        }
        // Chinese is named by its region as often as by its script.
        match (&*this.language, &*this.script, &*this.region) {
            ("zh", "", "tw" | "hk" | "mo") => this.script = "hant".to_owned(),
            ("zh", "", "cn" | "sg") => this.script = "hans".to_owned(),
            ("c" | "posix", ..) => this.language = "en".to_owned(),
            _ => {}
        }
        this
    }

    /// How well a translation into this serves someone who wants another. More is better, and `None` is not at all.
    pub fn serves(&self, wanted: &Self) -> Option<[bool; 4]> {
        let parts = [(&self.script, &wanted.script), (&self.variant, &wanted.variant), (&self.region, &wanted.region)];
        let [script, variant, region] = parts.map(|(own, wanted)| !own.is_empty() && own == wanted);
        let is_broader = parts.iter().all(|(own, wanted)| own.is_empty() || own == wanted);
        // `zh_TW` is the usual name for traditional Chinese anywhere.
        let has_the_script = script && self.variant.is_empty();
        (self.language == wanted.language && (is_broader || has_the_script))
            .then_some([script, variant, region, is_broader])
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.language)?;
        [&self.script, &self.region, &self.variant]
            .iter()
            .filter(|part| !part.is_empty())
            .try_for_each(|part| write!(f, "-{part}"))
    }
}

/// The locale that a file holds the translation for, if it is one: `LOCALE.po`, or `LOCALE/LC_MESSAGES/ANY.po`.
pub fn locale_of(file: &str) -> Option<&str> {
    let (stem, mut folders) = (stem(file, "po")?, file.rsplit(['/', '\\']).skip(1));
    let is_named_by_folder = folders.next() == Some("LC_MESSAGES");
    let is_locale = |folder: &&str| {
        Locale::new(folder).language.len() <= 3 && Locale::new(folder).language != Locale::new(stem).language
    };
    Some(folders.next().filter(|folder| is_named_by_folder && is_locale(folder)).unwrap_or(stem))
}

/// A PO file with the locale that it is for.
pub type Candidate<'a> = (&'a str, (&'a str, &'a [u8]));

/// The translations among some files. A game keeps its own catalogues under `LC_MESSAGES` too, and those are left out.
pub(super) fn translations<'a>(files: &Files<'a>) -> Vec<Candidate<'a>> {
    const IN_EVERY_EXPORT: &[u8] = b"\"phrase/";
    let is_ours = |&(locale, (name, bytes)): &Candidate| {
        stem(name, "po") == Some(locale) || bytes.windows(IN_EVERY_EXPORT.len()).any(|part| part == IN_EVERY_EXPORT)
    };
    files.iter().filter_map(|&file| Some((locale_of(file.0)?, file))).filter(is_ours).collect()
}

/// The one that serves a locale best.
pub fn translation_for<'a>(files: &Files<'a>, locale: &str) -> Option<Candidate<'a>> {
    let wanted = Locale::new(locale);
    let merit = |&(own, (name, _)): &Candidate| {
        Some((Locale::new(own).serves(&wanted)?, stem(name, "po") == Some(own), own == locale))
    };
    translations(files).into_iter().rev().filter(|file| merit(file).is_some()).max_by_key(merit)
}

/// Whether two names are spellings of one locale.
pub fn is_same_locale(one: &str, other: &str) -> bool {
    Locale::new(one) == Locale::new(other)
}

/// Whether a world's text is in the language and the script of a locale, whatever its region.
pub fn is_told_in(world: &parlour_model::World, locale: &str) -> bool {
    let (own, wanted) = (Locale::new(world.language.as_deref().unwrap_or("en")), Locale::new(locale));
    own.language == wanted.language
        && (own.script == wanted.script || own.script.is_empty() || wanted.script.is_empty())
}
