//! XML that knows where it was written.

use parlour_model::{Number, Problem, Span, limits};
use roxmltree::{Document, Node};

/// The parser recurses on nested elements, so a deep file must be refused before it sees it.
const DEEPEST: usize = 64;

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
    Document::parse(text).map_err(|error| {
        let place = error.pos();
        let line: usize = text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
        let column: usize = text[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
        let ended = matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
        let at = if ended { text.trim_end().len() } else { line + column };
        let cause = error.to_string().replace(&format!(" at {place}"), "");
        Problem::error(Span::new(file, at..at), format!("this is not valid XML: {cause}"))
    })
}

#[derive(Clone, Copy)]
pub(super) struct Xml<'a> {
    pub node: Node<'a, 'a>,
    pub file: u32,
}

impl<'a> Xml<'a> {
    pub fn span(self) -> Span {
        Span::new(self.file, self.node.range())
    }

    /// An attribute's own place, or the element's.
    pub fn span_of(self, attribute: &str) -> Span {
        self.node.attribute_node(attribute).map_or(self.span(), |found| Span::new(self.file, found.range()))
    }

    pub fn error(self, message: impl Into<String>) -> Problem {
        Problem::error(self.span(), message)
    }

    pub fn children(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.node.children().filter(move |node| node.has_tag_name(name)).map(move |node| Self { node, ..self })
    }

    /// The elements of a name at any depth below this one.
    pub fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(move |node| node.has_tag_name(name)).map(move |node| Self { node, ..self })
    }

    /// The elements of a name below the child named `under`.
    pub fn within(self, under: &'static str, name: &'static str) -> Vec<Self> {
        self.children(under).flat_map(|child| child.all(name)).collect()
    }

    /// The format writes a missing value as nothing, or as "null".
    pub fn get(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute).map(str::trim).filter(|value| !value.is_empty() && *value != "null")
    }

    /// In small letters, as the format compares names.
    pub fn word(self, attribute: &str) -> Option<String> {
        self.get(attribute).map(|value| crate::import::tidy(value).to_lowercase()).filter(|word| !word.is_empty())
    }

    pub fn require(self, attribute: &str) -> Result<String, Problem> {
        self.word(attribute)
            .ok_or_else(|| self.error(format!("this `{}` has no `{attribute}`", self.node.tag_name().name())))
    }

    pub fn flag(self, attribute: &str) -> bool {
        self.word(attribute).is_some_and(|value| value == "true")
    }

    /// Zero if it is missing.
    pub fn number(self, attribute: &str) -> Result<Number, Problem> {
        let parsed = self.get(attribute).map_or(Some(Number::ZERO), |value| value.parse().ok());
        let message = || format!("`{attribute}` should be a number, no larger than {}", limits::WEIGHT);
        parsed
            .filter(|number| number.abs() <= Number::whole(limits::WEIGHT))
            .ok_or_else(|| Problem::error(self.span_of(attribute), message()))
    }

    pub fn count(self, attribute: &str) -> Result<u32, Problem> {
        let whole = self.number(attribute)?.as_whole().and_then(|whole| u32::try_from(whole).ok());
        whole.ok_or_else(|| {
            Problem::error(self.span_of(attribute), format!("`{attribute}` should be a whole number, 0 or more"))
        })
    }

    pub fn text(self) -> Option<&'a str> {
        self.node.text().map(str::trim).filter(|text| !text.is_empty())
    }
}
