//! From a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

fn declared(bytes: &[u8]) -> Option<&[u8]> {
    let head = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let at = head.windows(8).position(|own| own == b"encoding")?;
    head[at..].split(|byte| b"\"'".contains(byte)).nth(1)
}

pub fn composed(text: Cow<str>) -> Cow<str> {
    if text.is_ascii() || is_nfc(&text) { text } else { Cow::Owned(text.nfc().collect()) }
}

/// A byte order mark comes before what the file declares. Also gives what was amiss, if anything.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<String>) {
    let named = declared(bytes).map(|label| Encoding::for_label_no_replacement(label).ok_or(label));
    let (encoding, complaint) = match (bytes, named) {
        ([b'<', 0, ..], _) => (UTF_16LE, None),
        ([0, b'<', ..], _) => (UTF_16BE, None),
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        (_, Some(Ok(encoding))) if encoding.output_encoding() != UTF_8 => (encoding, None),
        (_, Some(Err(label))) => (
            UTF_8,
            Some(format!(
                "the encoding `{:.40}` is unknown, so this was read as UTF-8",
                String::from_utf8_lossy(label)
            )),
        ),
        _ if Encoding::for_bom(bytes).is_some() || std::str::from_utf8(bytes).is_ok() => (UTF_8, None),
        _ => (WINDOWS_1252, Some("this file is not UTF-8, so it was read as Windows-1252".to_owned())),
    };
    let (text, used, is_damaged) = encoding.decode(bytes);
    (composed(text), complaint.or(is_damaged.then(|| format!("some bytes of this file are not valid {}", used.name()))))
}
