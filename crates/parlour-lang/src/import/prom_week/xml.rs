//! XML that knows where it was written.

use parlour_model::{Number, Problem, Span, limits};
use roxmltree::Node;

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
