//! Reads AIML as far as it can. A faulty category is lost, and the rest are kept.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::brain::{Brain, Mention, Site};
use crate::graph::{Edge, Graph, Token};
use crate::tree::{Element, Node, Tag, Tree};
use crate::words::{push_collapsed, push_upper, spans};

const DEEPEST: usize = 64;
const LONGEST_PATH: usize = 300;
/// A declared entity stands for this much plain text at most, and for no other entity.
const LONGEST_ENTITY: usize = 256;
/// These are passed over without a warning.
const HTML: &str = "a b big blockquote br center code div em font h1 h2 h3 h4 hr i img meta ol p pre small span strong table td th tr u ul";

struct Open<'a> {
    name: &'a str,
    node: usize,
    offset: usize,
    preserves: bool,
    /// How long the tree's text was before it.
    text: usize,
    /// For a category, which of its parts have come.
    parts: Vec<Tag>,
}

struct Loader<'a> {
    brain: &'a mut Brain,
    file: &'a str,
    source: &'a str,
    /// Where the last piece began, and a place whose line is known.
    offset: usize,
    counted: (usize, usize),
    /// The category in hand, and what is open inside it.
    open: Vec<Open<'a>>,
    topic: Option<String>,
    entities: BTreeMap<&'a str, &'a str>,
    /// The last node is text that more can be added to.
    is_in_text: bool,
    categories: usize,
}

pub(crate) fn read(brain: &mut Brain, file: &str, source: &str) {
    let (open, entities) = Default::default();
    let mut loader = Loader {
        brain,
        file,
        source,
        offset: 0,
        counted: (0, 1),
        open,
        topic: None,
        entities,
        is_in_text: false,
        categories: 0,
    };
    let mut from = Some(0);
    while let Some(start) = from {
        from = loader.read_from(start).err().and_then(|message| {
            loader.warn(format!("{message}; reading goes on at the next category"));
            loader.abandon();
            let after = source.ceil_char_boundary(loader.offset + 1);
            source[after..].find("<category").map(|at| after + at)
        });
    }
    if let Some(offset) = loader.open.first().map(|own| own.offset) {
        loader.offset = offset;
        loader.warn("the file ends inside this category".to_owned());
        loader.abandon();
    } else if loader.categories == 0 {
        loader.offset = 0;
        loader.warn("this file has no category".to_owned());
    }
}

impl<'a> Loader<'a> {
    fn line(&mut self) -> usize {
        let (from, line) = if self.offset < self.counted.0 { (0, 1) } else { self.counted };
        let bytes = self.source.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.counted = (self.offset, line + (from..self.offset).filter(ends_line).count());
        self.counted.1
    }

    fn warn(&mut self, message: String) {
        let line = self.line();
        self.brain.warn(self.file, line, message);
    }

    fn abandon(&mut self) {
        if let Some(category) = self.open.first() {
            self.brain.tree.nodes.truncate(category.node);
            self.brain.tree.text.truncate(category.text);
        }
        self.open.clear();
    }

    fn read_from(&mut self, start: usize) -> Result<(), String> {
        let mut reader = Reader::from_str(&self.source[start..]);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
        loop {
            self.offset = start + reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| error.to_string())?;
            let piece = self.source.get(self.offset..start + reader.buffer_position() as usize).unwrap_or_default();
            match event {
                Event::Start(tag) => self.start(&tag, piece)?,
                Event::Empty(tag) => {
                    let depth = self.open.len();
                    self.start(&tag, piece)?;
                    (self.open.len() > depth).then(|| self.close());
                }
                Event::End(_) => self.end(piece.trim_matches(['<', '/', '>']).trim()),
                Event::Text(_) => {
                    piece.starts_with('&').then(|| self.warn("a bare `&` should be written `&amp;`".to_owned()));
                    self.text(piece);
                }
                Event::CData(_) => {
                    self.text(piece.get("<![CDATA[".len()..piece.len().saturating_sub(3)).unwrap_or_default())
                }
                Event::GeneralRef(_) => self.entity(piece),
                Event::DocType(_) => self.declare(piece),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn declare(&mut self, doctype: &'a str) {
        for declaration in doctype.split("<!ENTITY").skip(1) {
            let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace) else { continue };
            let quoted =
                ['"', '\''].into_iter().find_map(|quote| rest.trim_start().strip_prefix(quote)?.split(quote).next());
            self.entities.extend(
                quoted.filter(|own| own.len() <= LONGEST_ENTITY && !own.contains(['&', '<'])).map(|own| (name, own)),
            );
        }
    }

    fn entity(&mut self, reference: &str) {
        let name = reference.trim_matches(['&', ';']);
        match resolve_predefined_entity(name).or(self.entities.get(name).copied()).or((name == "nbsp").then_some(" ")) {
            Some(text) => self.text(text),
            None if let Ok(text) = unescape(reference) => self.text(&text),
            None => {
                self.warn(format!("`{reference:.40}` is left as it is: an entity must be declared, as {LONGEST_ENTITY} bytes of plain text at most"));
                self.text(reference);
            }
        }
    }

    fn text(&mut self, text: &str) {
        let (Some(parent), tree) = (self.open.last(), &mut self.brain.tree) else { return };
        let start = tree.text.len() as u32;
        if parent.preserves {
            tree.text.push_str(&text.replace("\r\n", "\n"))
        } else {
            push_collapsed(text, &mut tree.text)
        }
        let (tag, end) = (if parent.preserves { Tag::Verbatim } else { Tag::Text }, tree.text.len() as u32);
        match tree.nodes.last_mut().filter(|_| self.is_in_text) {
            Some(last) => last.end = end,
            None => tree.nodes.push(Node { tag, is_inline: false, start, end }),
        }
        self.is_in_text = true;
    }

    fn start(&mut self, element: &BytesStart, piece: &'a str) -> Result<(), String> {
        let name = piece.get(1..1 + element.name().as_ref().len()).unwrap_or_default();
        let local = name.strip_prefix("aiml:").unwrap_or(name);
        let known = Tag::named(local).or_else(|| Tag::named(&local.to_lowercase()));
        let parent = self.open.last().map(|own| self.brain.tree.nodes[own.node].tag);
        // Anywhere else, these are HTML's or an application's own.
        let known = known.filter(|&tag| !matches!(tag, Tag::Style | Tag::From) || parent == Some(Tag::Interval));
        if let Some(part @ (Tag::Pattern | Tag::Template | Tag::That | Tag::Topic)) = known
            && let Some(category) = self.open.last_mut().filter(|_| parent == Some(Tag::Category))
        {
            if category.parts.contains(&part) {
                self.warn(format!("a category has one `<{name}>`, so this second one is left out"));
            } else {
                category.parts.push(part);
            }
        }
        let tag = match (known, parent) {
            (Some(Tag::Category), Some(parent)) if !matches!(parent, Tag::Learn | Tag::Learnf) => {
                self.warn("the category before this one is not closed".to_owned());
                while !self.open.is_empty() {
                    self.close();
                }
                Tag::Category
            }
            (Some(Tag::Topic), None) => {
                let named =
                    element.html_attributes().flatten().find(|own| own.key.as_ref().eq_ignore_ascii_case("name"));
                self.topic = named.map(|own| own.value.into_owned());
                return Ok(());
            }
            (Some(Tag::Pattern | Tag::Template), None) => {
                self.warn(format!("`<{name}>` belongs in a category"));
                return Ok(());
            }
            (known, None) if known != Some(Tag::Category) => return Ok(()),
            (Some(Tag::Li), Some(Tag::Markup)) => Tag::Markup,
            (Some(tag @ (Tag::System | Tag::Javascript | Tag::Sraix)), _) => {
                self.warn(format!("`<{name}>` is never run"));
                tag
            }
            (Some(tag), _) => tag,
            (None, _) => {
                let is_html = HTML.split(' ').any(|own| own.eq_ignore_ascii_case(name));
                (!is_html).then(|| self.warn(format!("`<{name:.40}>` is unknown, so only its content is used")));
                ["br", "p"].iter().any(|own| own.eq_ignore_ascii_case(name)).then(|| self.text(" "));
                Tag::Markup
            }
        };
        if self.open.len() == DEEPEST {
            return Err(format!("elements may nest {DEEPEST} deep at most"));
        }
        let (tree, preserves) = (&mut self.brain.tree, self.open.last().is_some_and(|own| own.preserves));
        self.open.push(Open {
            name,
            node: tree.nodes.len(),
            offset: self.offset,
            preserves,
            text: tree.text.len(),
            parts: Vec::new(),
        });
        tree.nodes.push(Node { tag, is_inline: false, start: 0, end: 0 });
        self.is_in_text = false;
        if !element.attributes_raw().trim_ascii().is_empty() {
            self.attributes(element, tag);
        }
        Ok(())
    }

    fn attributes(&mut self, element: &BytesStart, parent: Tag) {
        for attribute in element.html_attributes() {
            let Ok(attribute) = attribute else { return self.warn("an attribute here cannot be read".to_owned()) };
            let (key, raw) = (attribute.key.as_ref().to_lowercase(), &*attribute.value);
            let value = unescape(raw).unwrap_or(raw.into());
            if key == "xml:space" {
                self.open.last_mut().into_iter().for_each(|own| own.preserves = value == "preserve");
            } else if key == "locale" && parent == Tag::Date && !value.starts_with("en") {
                self.warn(format!("a date is always in English, and not in `{value:.20}`"));
            } else if let Some(tag) =
                Tag::named(&key).filter(|own| (own.is_attribute() || *own == Tag::Bot) && parent != Tag::Markup)
            {
                if let Some(attribute) =
                    tag.name().filter(|_| matches!(tag, Tag::When | Tag::Exchange | Tag::Order | Tag::Rumour))
                {
                    let site = Site { file: self.file.to_owned(), line: self.line() as u32 };
                    self.brain.mentions.push(Mention { site, attribute, value: value.to_string() });
                }
                let Tree { nodes, text } = &mut self.brain.tree;
                nodes.push(Node { tag, is_inline: true, start: 0, end: nodes.len() as u32 + 2 });
                nodes.push(Node {
                    tag: Tag::Text,
                    is_inline: false,
                    start: text.len() as u32,
                    end: (text.len() + value.len()) as u32,
                });
                text.push_str(&value);
            }
        }
    }

    fn end(&mut self, name: &str) {
        match self.open.iter().rposition(|own| own.name.eq_ignore_ascii_case(name)) {
            Some(depth) => {
                if let Some(inner) = self.open.get(depth + 1).map(|own| own.name) {
                    self.warn(format!("`<{inner:.40}>` is not closed before `</{name:.40}>`"));
                }
                while self.open.len() > depth {
                    self.close();
                }
            }
            None if !self.open.is_empty() => self.warn(format!("`</{name:.40}>` closes nothing")),
            None if name.eq_ignore_ascii_case("topic") => self.topic = None,
            None => {}
        }
    }

    fn close(&mut self) {
        let (Some(closed), tree) = (self.open.pop(), &mut self.brain.tree) else { return };
        (tree.nodes[closed.node].end, self.is_in_text) = (tree.nodes.len() as u32, false);
        let element = tree.element(closed.node);
        let fault = match element.tag() {
            Tag::Learn | Tag::Learnf if element.child(Tag::Category).is_none() => {
                Some("`<learn>` reads no file: put it beside this one".to_owned())
            }
            Tag::Category if self.open.is_empty() => {
                self.categories += 1;
                self.file_category(&closed).err()
            }
            _ => None,
        };
        if let Some(message) = fault {
            self.offset = closed.offset;
            self.warn(message);
        }
    }

    fn file_category(&mut self, closed: &Open) -> Result<(), String> {
        let (Brain { graph, tree, .. }, mut word) = (&mut *self.brain, String::new());
        let category = tree.element(closed.node);
        let (pattern, template) = category
            .child(Tag::Pattern)
            .zip(category.child(Tag::Template))
            .ok_or("a category needs a `<pattern>` and a `<template>`")?;
        let is_open = |part: &Element| matches!(part.literal(), Some("*" | ""));
        let [that, topic] = [Tag::That, Tag::Topic].map(|tag| category.child(tag).filter(|own| !is_open(own)));
        let outer = self.topic.as_deref().filter(|own| own.trim() != "*" && topic.is_none());
        let mut path = Path { graph, node: 0, length: 0, word: &mut word };
        path.element(pattern);
        if path.length == 0 {
            return Err("this pattern has no words, so nothing can match it".to_owned());
        } else if that.is_some() || topic.is_some() || outer.is_some() {
            path.token(Token::Plain(Edge::Onward));
            if let Some(that) = that { path.element(that) } else { path.text("*") }
        }
        if topic.is_some() || outer.is_some() {
            path.token(Token::Plain(Edge::Onward));
            topic.into_iter().for_each(|topic| path.element(topic));
            outer.into_iter().for_each(|outer| path.text(outer));
        }
        let (node, when) =
            (path.node, category.child(Tag::When).filter(|own| own.is_inline()).map(|own| own.place() as u32));
        if path.length > LONGEST_PATH {
            return Err(format!("a pattern may have {LONGEST_PATH} words at most"));
        }
        graph.add(node, template.place() as u32, when);
        Ok(())
    }
}

struct Path<'a> {
    graph: &'a mut Graph,
    node: u32,
    length: usize,
    word: &'a mut String,
}

impl Path<'_> {
    fn token(&mut self, token: Token) {
        self.length += 1;
        if self.length <= LONGEST_PATH {
            self.node = self.graph.extend(self.node, token);
        }
    }

    fn element(&mut self, element: Element) {
        for part in element.children() {
            let name = || part.child(Tag::Name).unwrap_or(part).literal().unwrap_or_default().to_lowercase();
            match (part.tag(), part.text()) {
                (_, Some(text)) => self.text(text),
                (Tag::Set, _) => self.token(Token::Set(&name())),
                (Tag::Bot, _) => self.token(Token::Property(&name())),
                _ => self.element(part),
            }
        }
    }

    fn text(&mut self, text: &str) {
        let wildcard = |c: char| {
            [('#', Edge::Hash), ('_', Edge::Underscore), ('^', Edge::Caret), ('*', Edge::Star)]
                .into_iter()
                .find(|own| own.0 == c)
        };
        for piece in text.split_whitespace() {
            // A wildcard stands alone, or beside letters that need no spaces.
            let is_bare = piece.len() == 1
                || (piece.chars().any(crate::words::is_unspaced) && !piece.chars().any(|c| c.is_ascii_alphanumeric()));
            for run in piece.split_inclusive(|c| is_bare && wildcard(c).is_some()) {
                for span in spans(run) {
                    let mut word = std::mem::take(self.word);
                    word.clear();
                    push_upper(&run[span], &mut word);
                    self.token(Token::Word(if run.starts_with('$') { Edge::Dollar } else { Edge::Word }, &word));
                    *self.word = word;
                }
                run.chars()
                    .next_back()
                    .and_then(wildcard)
                    .filter(|_| is_bare)
                    .into_iter()
                    .for_each(|own| self.token(Token::Plain(own.1)));
            }
        }
    }
}
