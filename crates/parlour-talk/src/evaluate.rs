//! What each element of a template says.

use std::borrow::Cow;

use crate::date;
use crate::nouns::inflected;
use crate::reply::{Deed, Frame, Turn, property};
use crate::tree::{Element, Tag};
use crate::words::{Words, capitalised, sentences, simplified, spans};

const LONGEST_REPLY: usize = 1 << 16;
/// Elements within elements, through every `<srai>`. It keeps within a small thread's stack.
const MOST_NESTING: usize = 256;

/// What a map or an interval gives if it has no answer.
const UNKNOWN: &str = "unknown";

/// Whether a value fits a pattern of words and wildcards.
fn fits(pattern: &str, value: &str) -> bool {
    let words = Words::of(value);
    // Which lengths of the value the pattern so far can cover.
    let mut reached: Vec<_> = (0..=words.len()).map(|at| at == 0).collect();
    for piece in pattern.split_whitespace() {
        if let Some(least) =
            [("*", 1), ("_", 1), ("^", 0), ("#", 0)].into_iter().find(|own| own.0 == piece).map(|own| own.1)
        {
            let first = reached.iter().position(|&own| own);
            reached.iter_mut().enumerate().for_each(|(at, own)| *own = first.is_some_and(|first| at >= first + least));
        }
        for word in simplified(piece).split_whitespace() {
            (0..=words.len())
                .rev()
                .for_each(|at| reached[at] = at > 0 && reached[at - 1] && words.upper(at - 1..at) == word);
        }
    }
    reached[words.len()]
}

impl Turn<'_> {
    pub fn content(&mut self, element: Element, frame: &mut Frame, onto: &mut String) {
        element.content().for_each(|child| self.evaluate(child, frame, onto));
    }

    pub fn said(&mut self, element: Element, frame: &mut Frame) -> String {
        let mut text = String::new();
        self.content(element, frame, &mut text);
        text
    }

    fn attribute<'e>(&mut self, element: Element<'e>, tag: Tag, frame: &mut Frame) -> Option<Cow<'e, str>> {
        let own = element.children().find(|own| own.tag() == tag && (tag.is_attribute() || own.is_inline()))?;
        Some(own.literal().map_or_else(|| self.said(own, frame).trim().to_owned().into(), Cow::Borrowed))
    }

    /// An `index` of one or two numbers, counted from 0.
    fn index(&mut self, element: Element, frame: &mut Frame) -> [usize; 2] {
        let index = self.attribute(element, Tag::Index, frame).unwrap_or_default();
        let mut numbers = index.split(',').map(|own| own.trim().parse().map_or(0, |own: usize| own.saturating_sub(1)));
        [(); 2].map(|()| numbers.next().unwrap_or(0))
    }

    fn star<'f>(&mut self, element: Element, part: usize, frame: &mut Frame<'f>) -> &'f str {
        let [at, _] = self.index(element, frame);
        frame.stars.iter().filter(|own| own.0 == part).nth(at).map_or("", |own| own.1)
    }

    /// A property such as `default-get`, which says what something gives if it is unset.
    fn default_of(&self, sort: &str, frame: &Frame) -> Option<String> {
        property(self.host, frame.settings, &format!("default-{sort}"), "")
    }

    /// The predicate, variable or property that an element names. `None` if it names none.
    fn named(&mut self, element: Element, frame: &mut Frame) -> Option<String> {
        let value = if let Some(name) = self.attribute(element, Tag::Name, frame) {
            self.predicate(&name, frame.settings)
        } else if let Some(name) = self.attribute(element, Tag::Var, frame) {
            frame.variables.get(&*name).cloned()
        } else {
            return self.attribute(element, Tag::Bot, frame).map(|name| self.property(&name, element, frame));
        };
        Some(value.or_else(|| self.default_of("get", frame)).unwrap_or_default())
    }

    fn property(&mut self, name: &str, element: Element, frame: &mut Frame) -> String {
        let of = self.attribute(element, Tag::Of, frame).unwrap_or_default();
        let value = property(self.host, frame.settings, &name.to_lowercase(), &of);
        value.or_else(|| self.default_of("property", frame)).unwrap_or_default()
    }

    fn mapped(&mut self, element: Element, frame: &mut Frame) -> String {
        let name = self.attribute(element, Tag::Name, frame).unwrap_or_default().to_lowercase();
        let key = self.said(element, frame);
        let counted = |step: i64| Some(key.trim().parse::<i64>().ok()?.checked_add(step)?.to_string());
        let built_in = || match name.as_str() {
            "successor" => counted(1),
            "predecessor" => counted(-1),
            "singular" | "plural" => Some(inflected(&key, name == "plural")),
            _ => None,
        };
        let filed = self.voice.layers.iter().find_map(|brain| brain.maps.get(&name)?.get(&simplified(&key)).cloned());
        filed.or_else(built_in).or_else(|| self.default_of("map", frame)).unwrap_or_else(|| UNKNOWN.to_owned())
    }

    /// `<date>` or `<interval>`.
    fn dated(&mut self, element: Element, frame: &mut Frame) -> String {
        let [format, java, zone, from, to, style] =
            [Tag::Format, Tag::Jformat, Tag::Timezone, Tag::From, Tag::To, Tag::Style]
                .map(|tag| self.attribute(element, tag, frame).map(Cow::into_owned));
        let format = format.or(java.map(|pattern| date::of_java(&pattern)));
        let hours = zone.and_then(|zone| zone.parse().ok()).unwrap_or(0.0);
        if element.tag() == Tag::Date {
            return self
                .host
                .now()
                .and_then(|now| date::formatted(now, hours, format.as_deref().unwrap_or("%c")))
                .unwrap_or_default();
        }
        let format = format.as_deref().unwrap_or(date::USUAL_DAY);
        let from = from.or_else(|| date::formatted(0, 0.0, format));
        let to = to.or_else(|| date::formatted(self.host.now()?, hours, format));
        let length =
            from.zip(to).and_then(|(from, to)| date::interval(&from, &to, format, style.as_deref().unwrap_or("years")));
        length.map_or_else(|| UNKNOWN.to_owned(), |length| length.to_string())
    }

    /// Whether a `<condition>` or one of its items applies. Only an author's own wildcards are wildcards.
    fn applies(&mut self, item: Element, condition: Element, frame: &mut Frame) -> bool {
        if let Some(when) = item.child(Tag::When).filter(|own| own.is_inline()).and_then(Element::literal) {
            let of = self.attribute(condition, Tag::Of, frame).unwrap_or_default();
            if !self.host.holds(when, &of) {
                return false;
            }
        }
        let Some(wanted) = item.child(Tag::Value) else { return true };
        let value = self.named(item, frame).or_else(|| self.named(condition, frame)).unwrap_or_default();
        match wanted.literal() {
            Some("*") if value == self.default_of("get", frame).as_deref().unwrap_or(UNKNOWN) => false,
            Some(pattern) => fits(pattern, &value) || (value.is_empty() && pattern.eq_ignore_ascii_case(UNKNOWN)),
            None => simplified(&self.said(wanted, frame)) == simplified(&value),
        }
    }

    fn condition(&mut self, condition: Element, frame: &mut Frame, onto: &mut String) {
        let is_block = condition.children().any(|own| matches!(own.tag(), Tag::Value | Tag::When));
        while self.spend(1) {
            let mut items = condition
                .children()
                .filter(|own| own.tag() == Tag::Li && !is_block)
                .chain(is_block.then_some(condition));
            let Some(item) = items.find(|&item| self.applies(item, condition, frame)) else { return };
            self.content(item, frame, onto);
            if item.child(Tag::Loop).is_none() {
                return;
            }
        }
    }

    fn evaluate(&mut self, element: Element, frame: &mut Frame, onto: &mut String) {
        if onto.len() > LONGEST_REPLY || self.nesting == MOST_NESTING {
            return self.fail(|| format!("this reply is longer than {LONGEST_REPLY} bytes, or nests without end"));
        } else if !self.spend(1) {
            return;
        }
        self.nesting += 1;
        match element.tag() {
            Tag::Text | Tag::Verbatim => {
                self.preserves |= element.tag() == Tag::Verbatim;
                *onto += element.text().unwrap_or_default();
            }
            Tag::Star => *onto += self.star(element, 0, frame),
            Tag::Thatstar => *onto += self.star(element, 1, frame),
            Tag::Topicstar => *onto += self.star(element, 2, frame),
            Tag::Srai => {
                let input = self.said(element, frame);
                self.reduce(&input, onto);
            }
            Tag::Sr => {
                let input = self.star(element, 0, frame);
                self.reduce(input, onto);
            }
            Tag::Think | Tag::Gossip => drop(self.said(element, frame)),
            Tag::Condition => self.condition(element, frame, onto),
            Tag::Random => {
                let items = element.children().filter(|own| own.tag() == Tag::Li);
                self.draws = self.draws.with(1);
                let pick = self.draws.below(items.clone().count().max(1));
                items.skip(pick).take(1).for_each(|item| self.content(item, frame, onto));
            }
            Tag::Learn | Tag::Learnf => self.learn(element, frame),
            Tag::System | Tag::Javascript | Tag::Sraix | Tag::Loop | Tag::Category => {}
            Tag::Markup | Tag::Li | Tag::Eval | Tag::Aiml | Tag::Pattern | Tag::Template | Tag::Topic => {
                self.content(element, frame, onto)
            }
            _ => *onto += &self.value(element, frame),
        }
        self.nesting -= 1;
    }

    /// The elements that look something up, or work on their content as a whole.
    #[inline(never)]
    fn value(&mut self, element: Element, frame: &mut Frame) -> String {
        let ([turn, sentence], layers) = (self.index(element, frame), self.voice.layers);
        let conversation = &self.conversation;
        let past =
            |history: &std::collections::VecDeque<String>, at: usize| history.get(at).cloned().unwrap_or_default();
        match element.tag() {
            Tag::Input => past(&conversation.inputs, turn),
            Tag::Request => past(&conversation.requests, turn.saturating_add(1)),
            Tag::Response => past(&conversation.responses, turn),
            Tag::That => {
                let response = past(&conversation.responses, turn);
                sentences(&response, self.stops)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .nth(sentence)
                    .unwrap_or_default()
                    .to_owned()
            }
            Tag::Get => self.named(element, frame).unwrap_or_default(),
            Tag::Set => {
                let value = self.said(element, frame);
                if let Some(name) = self.attribute(element, Tag::Name, frame) {
                    self.conversation.set_predicate(&name, value.trim());
                } else if let Some(name) = self.attribute(element, Tag::Var, frame) {
                    frame.variables.insert(name.into_owned(), value.trim().to_owned());
                }
                value
            }
            Tag::Bot => self
                .attribute(element, Tag::Name, frame)
                .map(|name| self.property(&name, element, frame))
                .unwrap_or_default(),
            Tag::Map => self.mapped(element, frame),
            Tag::Date | Tag::Interval => self.dated(element, frame),
            Tag::Id => self.host.property("listener", "").unwrap_or_default(),
            Tag::Size => layers.iter().map(|own| own.size()).sum::<usize>().to_string(),
            Tag::Vocabulary => layers.iter().map(|own| own.graph.vocabulary()).sum::<usize>().to_string(),
            Tag::Version => env!("CARGO_PKG_VERSION").to_owned(),
            Tag::Program => concat!("Parlour ", env!("CARGO_PKG_VERSION")).to_owned(),
            Tag::Do => {
                let [of, to] = [Tag::Of, Tag::To].map(|tag| self.attribute(element, tag, frame).unwrap_or_default());
                let is_kind = |own: &Element| {
                    own.is_inline() && matches!(own.tag(), Tag::Exchange | Tag::Order | Tag::Rumour | Tag::News)
                };
                let asked = element.children().find(is_kind).and_then(|own| own.tag().name().zip(own.literal()));
                asked.map(|(kind, name)| self.host.act(Deed { kind, name, of: &of, to: &to })).unwrap_or_default()
            }
            _ => self.reworded(element, frame),
        }
    }

    fn reworded(&mut self, element: Element, frame: &mut Frame) -> String {
        let is_atomic =
            element.content().next().is_none() && matches!(element.tag(), Tag::Person | Tag::Person2 | Tag::Gender);
        let text = if is_atomic { self.star(element, 0, frame).to_owned() } else { self.said(element, frame) };
        let table = |name| self.voice.substitutions.table(name, frame.settings).0.apply(&text);
        match element.tag() {
            Tag::Uppercase => text.to_uppercase(),
            Tag::Lowercase => text.to_lowercase(),
            Tag::Formal => text.to_lowercase().split_inclusive(' ').map(capitalised).collect(),
            Tag::Sentence => text.split_inclusive(['.', '!', '?']).map(capitalised).collect(),
            Tag::Explode => {
                spans(&text).flat_map(|span| text[span].chars()).map(String::from).collect::<Vec<_>>().join(" ")
            }
            Tag::First => text.split_whitespace().next().unwrap_or_default().to_owned(),
            Tag::Rest => text.trim().split_once(' ').map_or("", |own| own.1).to_owned(),
            Tag::Normalize => table("normal"),
            Tag::Denormalize => table("denormal"),
            tag => table(tag.name().unwrap_or_default()),
        }
    }
}
