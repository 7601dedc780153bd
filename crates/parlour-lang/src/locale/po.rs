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

/// C's escapes, which gettext shares.
const ESCAPES: [(char, u8); 9] =
    [('n', b'\n'), ('t', b'\t'), ('r', b'\r'), ('a', 7), ('b', 8), ('v', 11), ('f', 12), ('"', b'"'), ('\\', b'\\')];

/// A control character, or one that reverses the order of what follows. Either could give a terminal orders.
pub(super) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202d}' | '\u{202e}')
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match ESCAPES.iter().find(|(_, byte)| char::from(*byte) == character) {
            Some(&(letter, _)) => quoted.extend(['\\', letter]),
            None if is_unprintable(character) => {
                for byte in character.to_string().bytes() {
                    quoted += &format!("\\{byte:03o}");
                }
            }
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

fn unquote(text: &str) -> Option<String> {
    let (mut rest, mut bytes) = (text.strip_prefix('"')?, Vec::new());
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        let Some(escaped) = special.strip_prefix('\\') else {
            return String::from_utf8(bytes).ok().filter(|_| special[1..].trim().is_empty());
        };
        let (radix, digits, most) = escaped.strip_prefix('x').map_or((8, escaped, 3), |digits| (16, digits, 2));
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let (byte, after) = match ESCAPES.iter().find(|(letter, _)| escaped.starts_with(*letter)) {
            Some(&(_, byte)) => (byte, &escaped[1..]),
            None if length > 0 => (u8::from_str_radix(&digits[..length], radix).ok()?, &digits[length..]),
            // Not an escape of the format's, so it is one of the template's, typed with a single backslash.
            None => (b'\\', escaped),
        };
        bytes.push(byte);
        rest = after;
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
