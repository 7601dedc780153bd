//! Categories that are made while talking. Whatever someone typed goes into them as plain words.

use quick_xml::escape::escape;

use crate::Substitutions;
use crate::reply::{Frame, Turn};
use crate::tree::{Element, Tag};
use crate::words::{USUAL_STOPS, sentences, simplified};

/// One conversation keeps this many, and then drops the oldest.
const MOST_LEARNED: usize = 100;

/// A category, as AIML, that gives a reply to the last sentence of an input. `None` if that has no words.
pub fn literal_category(input: &str, reply: &str, when: &str, substitutions: &Substitutions) -> Option<String> {
    // Each word has top priority, so that no wildcard elsewhere comes before it.
    let words = simplified(&substitutions.table("normal", &[]).0.apply(sentences(input, USUAL_STOPS).last()?));
    let pattern = format!("${}", words.replace(' ', " $"));
    let when = if when.is_empty() { String::new() } else { format!(" when=\"{}\"", escape(when)) };
    Some(format!("<category{when}><pattern>{pattern}</pattern><template>{}</template></category>\n", escape(reply)))
}

impl Turn<'_> {
    /// They count from the next line on.
    pub fn learn(&mut self, element: Element, frame: &mut Frame) {
        for category in element.children().filter(|own| own.tag() == Tag::Category) {
            let mut source = String::new();
            self.write(category, false, frame, &mut source);
            let learned = &mut self.conversation.learned;
            learned.push(source);
            learned.drain(..learned.len().saturating_sub(MOST_LEARNED));
        }
    }

    fn write(&mut self, element: Element, in_pattern: bool, frame: &mut Frame, onto: &mut String) {
        match (element.tag(), element.text()) {
            (_, Some(text)) => *onto += &escape(text),
            (Tag::Eval, _) => {
                let text = self.said(element, frame);
                let normal =
                    |text| simplified(&self.voice.substitutions.table("normal", self.voice.layers).0.apply(text));
                *onto += &if in_pattern { normal(&text) } else { escape(&text).into_owned() };
            }
            (tag, _) => {
                let name = tag.name().unwrap_or("span");
                *onto += &format!("<{name}");
                for own in element.children().filter(|own| own.is_inline()) {
                    *onto += &format!(
                        " {}=\"{}\"",
                        own.tag().name().unwrap_or_default(),
                        escape(own.literal().unwrap_or_default())
                    );
                }
                *onto += ">";
                let is_path = |own: Element| {
                    in_pattern || own.tag() == Tag::Value || (tag == Tag::Category && own.tag() != Tag::Template)
                };
                element
                    .children()
                    .filter(|own| !own.is_inline())
                    .for_each(|own| self.write(own, is_path(own), frame, onto));
                *onto += &format!("</{name}>");
            }
        }
    }
}
