//! Exports a world's text for translators, and reads what they send back.

mod po;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use parlour_model::{Problem, Span, Template, Text, World};

use self::po::{Message, quote};
use crate::Sources;
use crate::ids::each_text;
use crate::parse::Grammar;
use crate::print::bare_template;
use crate::syntax::Parsed;

/// One language's texts, by id.
pub(crate) struct Translation {
    messages: BTreeMap<String, Message>,
    file: u32,
    used: BTreeSet<String>,
    missing: Vec<String>,
}

impl Translation {
    pub fn read(sources: &Sources, file: u32, problems: &mut Vec<Problem>) -> Self {
        let messages = po::read(&sources.file(file).text, file, problems).into_iter();
        let messages = messages.filter(|message| !message.context.is_empty()).map(|m| (m.context.clone(), m)).collect();
        Self { messages, file, used: BTreeSet::new(), missing: Vec::new() }
    }

    /// A text's translation and where it was written, if there is one for these very words.
    pub fn of(&mut self, text: &Text, grammar: Grammar) -> Option<(Span, Parsed<Template>)> {
        let source = bare_template(&text.template);
        if text.id.is_empty() || source.is_empty() {
            return None;
        }
        let first_use = self.used.insert(text.id.clone());
        let Some(message) = self.messages.get(&text.id).filter(|m| !m.translated.is_empty() && !m.fuzzy) else {
            self.missing.extend(first_use.then(|| text.id.clone()));
            return None;
        };
        let parsed = match message.source == source {
            true => grammar.template(&message.translated, self.file, 0),
            false => Err(Problem::error(message.span, format!("the original has changed to \"{source}\""))),
        };
        Some((message.span, parsed))
    }

    /// Reports what had no translation, and the translations of what is no longer there.
    pub fn finish(self, problems: &mut Vec<Problem>) {
        let help = "`parlour strings WORLD --locale NAME --update` brings the file up to date";
        if let [first, ..] = self.missing.as_slice() {
            let (count, total) = (self.missing.len(), self.used.len());
            let message =
                format!("{count} of {total} texts have no translation and stay as written; the first is `{first}`");
            let span = self.messages.get(first).map_or(Span::new(self.file, 0..0), |message| message.span);
            problems.push(Problem::warning(span, message).help(help));
        }
        let mut orphans = self.messages.iter().filter(|(id, m)| !self.used.contains(*id) && !m.translated.is_empty());
        if let Some((_, first)) = orphans.next() {
            let message =
                format!("this translation, and {} more, are of text that the world no longer has", orphans.count());
            problems.push(Problem::warning(first.span, message).help(help));
        }
    }
}

/// All of a world's text as a PO file, with the translations of an earlier one kept.
pub fn export(
    world: &World,
    sources: &Sources,
    language: Option<&str>,
    earlier: (&Sources, u32),
    problems: &mut Vec<Problem>,
) -> String {
    let text = &earlier.0.file(earlier.1).text;
    let mut known = Translation::read(earlier.0, earlier.1, problems).messages;
    let header = [
        format!("Language: {}", language.unwrap_or_default()),
        "MIME-Version: 1.0".to_owned(),
        "Content-Type: text/plain; charset=UTF-8".to_owned(),
        "Content-Transfer-Encoding: 8bit".to_owned(),
    ];
    let mut out =
        "# Keep the tags in {braces}, or change them to suit the language.\nmsgid \"\"\nmsgstr \"\"\n".to_owned();
    header.iter().for_each(|line| out += &(quote(&format!("{line}\n")) + "\n"));
    // The header holds the translators' credits and their tools' settings.
    if let Some(earlier) =
        text.split("\n\n").find(|entry| entry.contains("msgid \"\"\nmsgstr") && !entry.contains("msgctxt"))
    {
        out = format!("{}\n", earlier.trim());
    }
    let (notes, mut written) = (po::notes(text), BTreeSet::new());
    each_text(&mut world.clone(), &mut |text, place| {
        let source = bare_template(&text.template);
        if source.is_empty() || !written.insert(text.id.clone()) {
            return;
        }
        let earlier = known.remove(&text.id).unwrap_or_default();
        out += "\n";
        out += notes.get(&text.id).map_or("", String::as_str);
        if place.by_words {
            let _ = writeln!(out, "#. {}", place.part.replace(po::is_unprintable, " "));
        }
        if let Some(at) = sources.locate(text.span).filter(|at| !at.file.starts_with(crate::PRELUDE_NAME)) {
            let _ = writeln!(out, "#: {}:{}", at.file.replace(po::is_unprintable, " "), at.line);
        }
        if !earlier.translated.is_empty() && (earlier.fuzzy || earlier.source != source) {
            out += "#, fuzzy\n";
        }
        let _ = writeln!(
            out,
            "msgctxt {}\nmsgid {}\nmsgstr {}",
            quote(&text.id),
            quote(&source),
            quote(&earlier.translated)
        );
    });
    // Gettext's mark for work that is no longer used, but may be wanted again.
    for old in known.values().filter(|old| !old.translated.is_empty()) {
        let [context, source, translated] = [&old.context, &old.source, &old.translated].map(|text| quote(text));
        let _ = writeln!(out, "\n#~ msgctxt {context}\n#~ msgid {source}\n#~ msgstr {translated}");
    }
    for line in text.lines().filter(|line| line.starts_with("#~")) {
        let _ = writeln!(out, "{}{line}", if line.starts_with("#~ msgctxt") { "\n" } else { "" });
    }
    out
}
