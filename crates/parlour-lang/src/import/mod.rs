//! Reads other programs' files: whole projects, which become ordinary Parlour worlds, and tables and maps.

mod ensemble;
mod prom_week;
mod tables;
mod tiled;
mod xml;

use parlour_model::{Name, Span};

pub(crate) use self::ensemble::read as read_ensemble;
pub(crate) use self::prom_week::read as read_prom_week;
pub(crate) use self::tables::read_tables;
pub use self::tiled::{Picture, picture_of_map};
pub(crate) use self::tiled::{files_named_in as files_named_in_map, read_tiled};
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
