//! Parses XML, with each fault at its place.

use parlour_model::{Problem, Span};
use roxmltree::{Document, ParsingOptions};

/// The parser recurses on nested elements, so a deep file must be refused before it sees it.
pub(crate) const DEEPEST: usize = 64;

fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(start) = text[at..].find('<').map(|found| at + found) {
        let rest = &text[start..];
        let special = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")]
            .into_iter()
            .find(|(open, _)| rest.starts_with(open));
        let mut quote = None;
        let closes = |c: char| {
            quote = if quote == Some(c) { None } else { quote.or(['"', '\''].contains(&c).then_some(c)) };
            c == '>' && quote.is_none()
        };
        let length = special.map_or_else(|| rest.find(closes), |(_, close)| rest.find(close))?;
        if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if special.is_none() && !rest[..length].ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            return Some(start);
        }
        at = start + length;
    }
    None
}

pub(crate) fn parse(text: &str, file: u32) -> Result<Document<'_>, Problem> {
    if let Some(at) = too_deep(text) {
        return Err(Problem::error(
            Span::new(file, at..at + 1),
            format!("elements may be nested {DEEPEST} deep at most"),
        ));
    }
    // Old files have a DOCTYPE. One that declares entities could unfold into any size and depth.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        if let (roxmltree::Error::DtdDetected, Some(at)) = (&error, text.find("<!ENTITY")) {
            return Problem::error(Span::new(file, at..at + 1), "an XML file may not declare entities of its own");
        }
        let place = error.pos();
        let line: usize = text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
        let column: usize = text[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
        let ended = matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
        let at = if ended { text.trim_end().len() } else { line + column };
        let cause = error.to_string().replace(&format!(" at {place}"), "");
        Problem::error(Span::new(file, at..at), format!("this is not valid XML: {cause}"))
    })
}
