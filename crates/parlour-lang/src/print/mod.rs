//! Writes a world as `.parlour` text that reads back as the same world.

mod conditions;
mod declarations;
mod page;
mod rules;
mod text;

use parlour_model::{Part, World};

pub use self::conditions::{Inline, comparison, link_words};
use self::page::Page;
pub(crate) use self::text::bare_template;
pub use self::text::template;
use crate::syntax::is_word;

/// Words that would be read as keywords where a name may stand.
#[rustfmt::skip]
pub(crate) const RESERVED: [&str; 25] = [
    "not", "anyone", "and", "or", "then", "is", "are", "when", "while", "usually", "lasts", "that", "things", "because",
    "narrator", "label", "summary", "phrase", "salience", "disabled", "likes", "dislikes", "wants", "has", "saw",
];
/// Past this many lines of exchanges, each gets a file of its own.
const LONG_FILE: usize = 1500;

/// A name as it must be written.
pub fn name(name: &str) -> String {
    if is_word(name) && !RESERVED.contains(&name) {
        name.to_owned()
    } else {
        ["\"", &text::escape(name, "\"|"), "\""].concat()
    }
}

fn quoted(words: &str) -> String {
    format!("\"{}\"", text::escape(words, "\""))
}

/// The world as files, each with its name. What no importer makes, such as schemes and templates, is not written.
pub fn files(world: &World) -> Vec<(String, String)> {
    let written = |write: &dyn Fn(&mut Page)| {
        let mut page = Page::new(world);
        write(&mut page);
        page.finish()
    };
    let mut files = vec![
        ("world".to_owned(), written(&|page| page.declarations())),
        ("cast".to_owned(), written(&|page| page.cast())),
        ("backstory".to_owned(), written(&|page| page.backstory())),
        ("considerations".to_owned(), written(&|page| page.considerations())),
        ("triggers".to_owned(), written(&|page| page.triggers(Part::Fallout))),
        ("stories".to_owned(), written(&|page| page.stories())),
    ];
    let exchanges: Vec<_> = world.exchanges.iter().map(|exchange| written(&|page| page.exchange(exchange))).collect();
    if exchanges.iter().map(|text| text.lines().count()).sum::<usize>() <= LONG_FILE {
        files.push(("exchanges".to_owned(), exchanges.join("\n")));
    } else {
        // Files are read in the order of their names, so the numbers keep the exchanges in theirs.
        let width = exchanges.len().to_string().len();
        for (at, (exchange, text)) in world.exchanges.iter().zip(exchanges).enumerate() {
            files.push((format!("exchanges/{:0width$}-{:.40}", at + 1, crate::ids::slug(&exchange.name.text)), text));
        }
    }
    files
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (format!("{name}.parlour"), text))
        .collect()
}
