//! The parts of gettext's PO format that a translation needs.

use parlour_model::{Problem, Span};

#[derive(Debug, Default)]
pub(super) struct Message {
    pub context: String,
    pub source: String,
    pub translated: String,
    /// Marked by a tool or a translator as a guess.
    pub fuzzy: bool,
    /// The `msgstr` line.
    pub span: Span,
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t"))
}

fn unquote(text: &str) -> Option<String> {
    let (mut chars, mut plain) = (text.strip_prefix('"')?.chars(), String::new());
    loop {
        match chars.next()? {
            '"' => return chars.as_str().trim().is_empty().then_some(plain),
            '\\' => match chars.next()? {
                'n' => plain.push('\n'),
                't' => plain.push('\t'),
                c @ ('"' | '\\') => plain.push(c),
                // Not an escape of the format's, so it is one of the template's, typed with a single backslash.
                c => plain.extend(['\\', c]),
            },
            c => plain.push(c),
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Field {
    Context,
    Source,
    Translated,
}

/// Reads every message. One with a faulty line is reported and left out.
pub(super) fn read(text: &str, file: u32, problems: &mut Vec<Problem>) -> Vec<Message> {
    const KEYWORDS: [(&str, Field); 3] =
        [("msgctxt", Field::Context), ("msgid", Field::Source), ("msgstr", Field::Translated)];
    let (mut messages, mut field, mut fuzzy, mut offset) = (Vec::<(Message, bool)>::new(), Field::Translated, false, 0);
    for whole in text.split('\n') {
        let (line, span) = (whole.trim(), Span::new(file, offset..offset + whole.len()));
        offset += whole.len() + 1;
        if line.is_empty() || line.starts_with('#') {
            fuzzy = (fuzzy && !line.starts_with("#~")) || (line.starts_with("#,") && line.contains("fuzzy"));
            continue;
        }
        let keyword = KEYWORDS.iter().find_map(|(word, field)| Some((*field, line.strip_prefix(word)?.trim_start())));
        if messages.is_empty() || keyword.is_some_and(|(next, _)| next <= field) {
            messages.push((Message { fuzzy: std::mem::take(&mut fuzzy), ..Message::default() }, true));
        }
        let Some((message, sound)) = messages.last_mut() else { continue };
        let quoted = keyword.map_or(line, |(_, rest)| rest);
        if let Some((next, _)) = keyword {
            (field, message.span) = (next, span);
        }
        match (unquote(quoted), field) {
            (Some(text), Field::Context) => message.context += &text,
            (Some(text), Field::Source) => message.source += &text,
            (Some(text), Field::Translated) => message.translated += &text,
            (None, _) => {
                *sound = false;
                let help = "a line is `msgctxt`, `msgid` or `msgstr` and one \"quoted text\", with any quote inside it as `\\\"`";
                problems.push(
                    Problem::warning(span, "this line cannot be read, so its translation is not used").help(help),
                );
            }
        }
    }
    messages.into_iter().filter(|(_, sound)| *sound).map(|(message, _)| message).collect()
}

/// The translators' own comments, by the id of the message that they stand over.
pub(super) fn notes(text: &str) -> std::collections::BTreeMap<String, String> {
    let note = |entry: &str| {
        let id = entry.lines().find_map(|line| unquote(line.strip_prefix("msgctxt")?.trim()))?;
        Some((id, entry.lines().filter(|line| line.starts_with("# ")).map(|line| format!("{line}\n")).collect()))
    };
    text.split("\n\n").filter_map(note).collect()
}
