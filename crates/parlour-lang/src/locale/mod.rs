//! Exports a world's text for translators, and reads what they send back.

mod export;
mod name;
mod po;
mod stock;

use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::Encoding;
use parlour_model::{Problem, Severity, Span, Template, Text, World};

pub use self::export::export;
use self::name::Locale;
pub use self::name::{is_same_locale, is_told_in, locale_of, translation_for};
use self::po::Entry;
use crate::Sources;
use crate::parse::Grammar;
use crate::paths::Files;
use crate::print::bare_template;
use crate::syntax::Parsed;

/// One language's texts.
pub(crate) struct Translation {
    /// By id. Gettext's tools can leave more than one.
    entries: BTreeMap<String, Vec<Entry>>,
    /// For the engine's own texts, where those have none.
    stock: BTreeMap<String, Entry>,
    file: u32,
    used: BTreeSet<String>,
    missing: Vec<String>,
}

/// A text's `msgid`.
fn original(text: &Text) -> String {
    bare_template(&text.template).replace(po::SEPARATOR, "")
}

/// Whether an entry was made for a world's text, and not added for a game's own.
fn is_ours(entry: &Entry) -> bool {
    entry.plural.is_none() && entry.context.as_ref().is_some_and(|id| id.contains('/'))
}

/// What the header of a PO file says that it is in, or the name that it gives if that is unknown.
pub(crate) fn declared_charset(bytes: &[u8]) -> Option<Result<&'static Encoding, String>> {
    let name = String::from_utf8_lossy(po::charset_named_in(bytes)?).to_lowercase();
    let aliases = [("cp932", "sjis"), ("cp936", "gbk"), ("cp949", "euc-kr"), ("cp950", "big5"), ("cp874", "tis-620")];
    let label = aliases.into_iter().find(|(alias, _)| *alias == name).map_or(&*name, |(_, label)| label);
    Some(Encoding::for_label_no_replacement(label.as_bytes()).ok_or(name))
}

impl Translation {
    /// The one that serves a locale best. Without one, the world stays as written.
    pub fn find(
        files: &Files,
        locale: &str,
        world: &mut World,
        sources: &mut Sources,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        let wanted = Locale::new(locale);
        let available = name::translations(files);
        let Some((name, (file, bytes))) = translation_for(files, locale) else {
            if wanted.language != Locale::new(world.language.as_deref().unwrap_or("en")).language {
                let names: Vec<_> = available.iter().map(|(name, _)| *name).collect();
                let help = match names.as_slice() {
                    [] => format!("start one with `parlour strings WORLD --locale {locale} --update`"),
                    _ => format!("this world has: {}", names.join(", ")),
                };
                let message = format!("there is no translation `{locale}.po`, so the text stays as written");
                problems.push(Problem::warning(Span::NOWHERE, message).help(help));
            }
            return None;
        };
        world.language = Some(Locale::new(name).to_string());
        let mut faults = Vec::new();
        let number = sources.add(file, bytes, &mut faults);
        problems.extend(faults.into_iter().map(|fault| Problem { severity: Severity::Warning, ..fault }));
        for (_, (twin, _)) in available.iter().filter(|(other, (twin, _))| *twin != file && is_same_locale(other, name))
        {
            let problem =
                Problem::warning(Span::new(number, 0..0), format!("`{twin}` is for the same locale, and is not read"));
            problems.push(problem.help("join the two with gettext's `msgcat`, or delete one"));
        }
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for entry in po::read(&sources.file(number).text, number, problems).entries {
            if let Some(id) = entry.context.clone().filter(|_| !entry.is_obsolete) {
                entries.entry(id).or_default().push(entry);
            }
        }
        Some(Self {
            entries,
            stock: stock::entries(name, sources),
            file: number,
            used: BTreeSet::new(),
            missing: Vec::new(),
        })
    }

    /// A text's translation and where it was written, if there is one for these very words.
    pub fn of(&mut self, text: &Text, grammar: Grammar) -> Option<(Span, Parsed<Template>)> {
        let source = original(text);
        if text.id.is_empty() || source.is_empty() {
            return None;
        }
        let first_use = self.used.insert(text.id.clone());
        let usable =
            self.entries.get(&text.id).into_iter().flatten().filter(|entry| entry.is_translated() && !entry.is_fuzzy());
        let stock = || self.stock.get(&text.id).filter(|entry| entry.source == source);
        let Some(entry) = usable.max_by_key(|entry| entry.source == source).or_else(stock) else {
            self.missing.extend(first_use.then(|| text.id.clone()));
            return None;
        };
        let parsed = if entry.source != source {
            Err(Problem::error(entry.span, format!("the original has changed to \"{source}\"")))
        } else if entry.plural.is_some() {
            Err(Problem::error(entry.span, "a text has one `msgstr`, whose tags choose its plural forms"))
        } else {
            grammar.template(&entry.translations[0], entry.span.file, 0)
        };
        Some((entry.span, parsed))
    }

    /// Reports what had no translation, and the translations of what is no longer there.
    pub fn finish(self, problems: &mut Vec<Problem>) {
        let help = "`parlour strings WORLD --locale NAME --update` brings the file up to date";
        if let [first, ..] = self.missing.as_slice() {
            let (count, total) = (self.missing.len(), self.used.len());
            let message =
                format!("{count} of {total} texts have no translation and stay as written; the first is `{first}`");
            let span = self.entries.get(first).map_or(Span::new(self.file, 0..0), |entries| entries[0].span);
            problems.push(Problem::warning(span, message).help(help));
        }
        let mut orphans = self
            .entries
            .iter()
            .filter(|(id, _)| !self.used.contains(*id))
            .flat_map(|(_, entries)| entries)
            .filter(|entry| is_ours(entry) && entry.is_translated());
        if let Some(first) = orphans.next() {
            let message =
                format!("this translation, and {} more, are of text that the world no longer has", orphans.count());
            problems.push(Problem::warning(first.span, message).help(help));
        }
    }
}
