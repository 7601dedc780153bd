//! Translates other engines' files into ordinary Parlour worlds.

pub(crate) mod ensemble;
pub(crate) mod prom_week;

use parlour_model::{Name, Span};

use crate::print::RESERVED;
use crate::syntax::is_word;

/// Text with no control characters or runs of spaces, which a line of Parlour could not hold or would not show.
fn tidy(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A name for a role that the language will read as one, and that `taken` does not refuse.
fn role_name(original: &str, span: Span, taken: impl Fn(&str) -> bool) -> Name {
    let mut name: String = original.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    if let Some(first) = name.chars().next() {
        name.replace_range(..first.len_utf8(), &first.to_lowercase().to_string());
    }
    if !name.starts_with(char::is_lowercase) || !is_word(&name) {
        name = format!("role_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    }
    while RESERVED.contains(&name.as_str()) || taken(&name) {
        name += "_role";
    }
    Name::new(name, span)
}
