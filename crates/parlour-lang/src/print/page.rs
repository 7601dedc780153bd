use parlour_model::{Fact, Sort, Text, World};
use rustc_hash::FxHashMap;

const WIDTH: usize = 110;

/// A file being written.
pub(super) struct Page<'a> {
    pub world: &'a World,
    sorts: FxHashMap<&'a str, Sort>,
    text: String,
}

pub(super) fn text(text: &Text) -> String {
    format!("\"{}\"", super::template(&text.template))
}

impl<'a> Page<'a> {
    pub fn new(world: &'a World) -> Self {
        let sorts = world.facts.iter().map(|fact| (fact.name.text.as_str(), fact.sort)).collect();
        Self { world, sorts, text: String::new() }
    }

    pub fn sort(&self, fact: &Fact) -> Option<Sort> {
        self.sorts.get(fact.name.text.as_str()).copied().filter(|_| fact.link.is_none())
    }

    pub fn line(&mut self, depth: usize, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", depth).chain([line.as_ref(), "\n"]));
    }

    /// A line that holds a list, carried on to further lines where it is long.
    pub fn list(&mut self, depth: usize, head: &str, items: impl IntoIterator<Item = String>, tail: &str) {
        let (mut line, mut line_depth, mut first) = (head.to_owned(), depth, true);
        for item in items {
            if !std::mem::take(&mut first) {
                line.push(',');
                if 2 * line_depth + line.chars().count() + item.chars().count() > WIDTH {
                    self.line(line_depth, std::mem::take(&mut line));
                    line_depth = depth + 2;
                }
            }
            line.extend([if line.is_empty() { "" } else { " " }, &item]);
        }
        self.line(line_depth, line + tail);
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn finish(mut self) -> String {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.text
    }
}
