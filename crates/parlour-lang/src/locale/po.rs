//! Gettext's PO format, with all that a translator or their tools may put in it.
//!
//! The crates that read it drop obsolete entries or numeric escapes, and none says on which line an entry is.

use std::fmt;

use encoding_rs::{Encoding, UTF_8};
use parlour_model::{Problem, Span};

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// Whole lines: the translators' own, and any of a sort that we do not know.
    pub comments: Vec<String>,
    /// Whole lines that say where and how the text is used.
    pub whereabouts: Vec<String>,
    pub flags: Vec<String>,
    /// The lines after `#|`, which give the original that a fuzzy translation was made for.
    pub previous: Vec<String>,
    pub context: Option<String>,
    pub source: String,
    pub plural: Option<String>,
    /// One for each plural form, or just one.
    pub translations: Vec<String>,
    pub is_obsolete: bool,
    /// The `msgstr` line.
    pub span: Span,
}

impl Entry {
    pub fn is_header(&self) -> bool {
        self.context.is_none() && self.source.is_empty() && !self.is_obsolete
    }

    pub fn is_translated(&self) -> bool {
        self.translations.iter().any(|text| !text.is_empty())
    }

    /// Marked by a tool or a translator as a guess.
    pub fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == "fuzzy")
    }

    pub fn make_fuzzy(&mut self) {
        if !self.is_fuzzy() {
            self.flags.insert(0, "fuzzy".to_owned());
        }
    }

    fn take_comment(&mut self, line: &str) {
        let is_previous = |rest: &str| {
            rest.ends_with('"') && (rest.starts_with("msg") || (rest.starts_with('"') && !self.previous.is_empty()))
        };
        match line.split_at_checked(2) {
            Some(("#,", flags)) => {
                self.flags.extend(flags.split([',', ' ', '\t']).filter(|flag| !flag.is_empty()).map(str::to_owned))
            }
            Some(("#|", rest)) if is_previous(rest.trim()) => self.previous.push(rest.trim().to_owned()),
            Some(("#|", rest)) => self.comments.push(format!("# {}", rest.trim())),
            Some(("#.", _) | ("#:", _)) => self.whereabouts.push(line.to_owned()),
            _ => self.comments.push(line.to_owned()),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for line in self.comments.iter().chain(&self.whereabouts) {
            writeln!(f, "{}", line.replace(|c| c != '\t' && is_unprintable(c), " "))?;
        }
        if !self.flags.is_empty() {
            writeln!(f, "#, {}", self.flags.join(", ").replace(is_unprintable, ""))?;
        }
        let (mark, previous_mark) = if self.is_obsolete { ("#~ ", "#~|") } else { ("", "#|") };
        for line in &self.previous {
            writeln!(f, "{previous_mark} {}", line.replace(is_unprintable, " "))?;
        }
        let originals =
            [("msgctxt", self.context.as_ref()), ("msgid", Some(&self.source)), ("msgid_plural", self.plural.as_ref())];
        for (keyword, text) in originals {
            text.map_or(Ok(()), |text| writeln!(f, "{mark}{keyword} {}", quote(text)))?;
        }
        for (form, text) in self.translations.iter().enumerate() {
            if self.plural.is_some() {
                writeln!(f, "{mark}msgstr[{form}] {}", quote(text))?;
            } else if self.is_header() {
                writeln!(f, "msgstr \"\"")?;
                text.split_inclusive('\n').try_for_each(|field| writeln!(f, "{}", quote(field)))?;
            } else {
                writeln!(f, "{mark}msgstr {}", quote(text))?;
            }
        }
        Ok(())
    }
}

/// C's escapes, which gettext shares.
const ESCAPES: [(char, u8); 9] =
    [('n', b'\n'), ('t', b'\t'), ('r', b'\r'), ('a', 7), ('b', 8), ('v', 11), ('f', 12), ('"', b'"'), ('\\', b'\\')];
/// Gettext parts a context from its text with this, and allows it in neither.
pub(super) const SEPARATOR: char = '\u{4}';

/// A control character, or one that reverses the order of what follows. Either could give a terminal orders.
fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202d}' | '\u{202e}')
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars().filter(|&character| character != SEPARATOR) {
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

/// Adds the quoted texts that a line begins with to some bytes, and gives the rest of the line.
fn unquote<'a>(line: &'a str, charset: &'static Encoding, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let Some(mut rest) = line.strip_prefix('"') else { return Some(line) };
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        let Some(escaped) = special.strip_prefix('\\') else {
            let after = special[1..].trim_start();
            let Some(next) = after.strip_prefix('"') else { return Some(after) };
            rest = next;
            continue;
        };
        let (radix, digits, most) = escaped.strip_prefix('x').map_or((8, escaped, 3), |digits| (16, digits, 2));
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let (byte, after) = match ESCAPES.iter().find(|(letter, _)| escaped.starts_with(*letter)) {
            Some(&(_, byte)) => (byte, &escaped[1..]),
            None if length > 0 => (u8::from_str_radix(&digits[..length], radix).ok()?, &digits[length..]),
            // Not an escape of the format's, so it is one of the template's, typed with a single backslash.
            None => (b'\\', escaped),
        };
        match charset.is_single_byte() {
            true => bytes.extend(charset.decode_without_bom_handling(&[byte]).0.bytes()),
            false => bytes.push(byte),
        }
        rest = after;
    }
}

/// The name that a file's header gives its charset, unless that is a template's placeholder.
pub(super) fn charset_named_in(file: &[u8]) -> Option<&[u8]> {
    const KEY: &[u8] = b"charset=";
    let lines =
        file.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii).filter(|line| !line.starts_with(b"#"));
    let mut header = lines.take_while(|line| !line.starts_with(b"msgctxt"));
    let rest =
        header.find_map(|line| Some(&line[line.windows(KEY.len()).position(|part| part == KEY)? + KEY.len()..]))?;
    rest.split(|byte| b"\\\" ;".contains(byte)).next().filter(|name| !name.is_empty() && *name != b"CHARSET")
}

/// An entry as it is read: its comments, and each keyword with its bytes.
#[derive(Default)]
struct Draft<'a> {
    entry: Entry,
    fields: Vec<(&'a str, Vec<u8>, Span)>,
    is_faulty: bool,
}

impl Draft<'_> {
    fn has(&self, prefix: &str) -> bool {
        self.fields.iter().any(|(keyword, ..)| keyword.starts_with(prefix))
    }

    fn finish(self) -> Result<Entry, Span> {
        let (has_source, mut entry) = (self.fields.iter().any(|(keyword, ..)| *keyword == "msgid"), self.entry);
        for (keyword, bytes, span) in self.fields {
            let text = String::from_utf8(bytes).map_err(|_| span)?;
            let form = entry.translations.len();
            let expected = if entry.plural.is_some() { format!("msgstr[{form}]") } else { "msgstr".to_owned() };
            entry.span = span;
            match keyword {
                "msgctxt" => entry.context = Some(text),
                "msgid" => entry.source = text,
                "msgid_plural" if form == 0 && entry.plural.is_none() => entry.plural = Some(text),
                _ if keyword == expected && (form == 0 || entry.plural.is_some()) => entry.translations.push(text),
                _ => return Err(span),
            }
        }
        if has_source && !entry.translations.is_empty() { Ok(entry) } else { Err(entry.span) }
    }
}

#[derive(Default)]
pub(super) struct Catalogue {
    pub entries: Vec<Entry>,
    /// Comments after the last entry.
    pub footnotes: Vec<String>,
}

/// Reads every entry. One with a faulty line is reported and left out.
pub(super) fn read(text: &str, file: u32, problems: &mut Vec<Problem>) -> Catalogue {
    let charset = charset_named_in(text.as_bytes()).and_then(Encoding::for_label).unwrap_or(UTF_8);
    let mut report = |span| {
        let help = "an entry is `msgctxt`, `msgid` and `msgstr`, each with a \"quoted text\" that has any quote inside it as `\\\"`";
        problems.push(Problem::warning(span, "this line cannot be read, so its translation is not used").help(help));
    };
    let (mut drafts, mut comments, mut offset) = (Vec::<Draft>::new(), Entry::default(), 0);
    for whole in text.split('\n') {
        let (line, span) = (whole.trim(), Span::new(file, offset..offset + whole.len()));
        offset += whole.len() + 1;
        let obsolete = line.strip_prefix("#~").map(str::trim_start);
        let line = match obsolete {
            Some(rest) if rest.starts_with("msg") || rest.starts_with('"') || rest.is_empty() => rest,
            Some(rest) if rest.starts_with('|') => {
                comments.take_comment(&format!("#{rest}"));
                continue;
            }
            Some(rest) => {
                comments.take_comment(&format!("# {}", rest.trim_start_matches(['#', ' '])));
                continue;
            }
            None if line.starts_with('#') => {
                comments.take_comment(line);
                continue;
            }
            None => line,
        };
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        let (keyword, last) = (keyword.trim_end(), drafts.last());
        let begins = match keyword {
            "" if quoted.is_empty() => continue,
            "msgctxt" => true,
            "msgid" => last.is_none_or(|draft| draft.has("msgid") || draft.has("msgstr")),
            _ => last.is_none(),
        };
        if begins {
            drafts.push(Draft {
                entry: Entry { is_obsolete: obsolete.is_some(), ..std::mem::take(&mut comments) },
                ..Draft::default()
            });
        }
        let Some(draft) = drafts.last_mut() else { continue };
        if !keyword.is_empty() {
            draft.fields.push((keyword, Vec::new(), span));
        }
        match draft.fields.last_mut().and_then(|(_, bytes, _)| unquote(quoted, charset, bytes)) {
            Some("") => {}
            Some(comment) if comment.starts_with('#') => draft.entry.take_comment(comment),
            _ => {
                draft.is_faulty = true;
                report(span);
            }
        }
    }
    let sound = drafts.into_iter().filter(|draft| !draft.is_faulty);
    Catalogue {
        entries: sound.filter_map(|draft| draft.finish().map_err(&mut report).ok()).collect(),
        footnotes: comments.comments,
    }
}
