//! From what someone says to a reply: sentences, the best category among layers of files, and limits.

use std::borrow::Cow;
use std::collections::BTreeMap;

use parlour_core::Stream;

use crate::decode::composed;
use crate::graph::{Class, Judge, Match};
use crate::tree::Tag;
use crate::words::{USUAL_STOPS, Words, push_collapsed, sentences, simplified};
use crate::{Brain, Conversation, LONGEST_INPUT, Substitutions};

const DEEPEST_SRAI: usize = 64;
/// Elements that one reply may evaluate.
const BUDGET: u32 = 100_000;
/// An `<srai>` is charged for its search, by the word.
const SEARCH_COST: u32 = 20;

/// What `<do>` asks for. Its `of` and `to` may be a player's words, and its other parts are the author's.
#[derive(Clone, Copy, Debug)]
pub struct Deed<'a> {
    /// `exchange`, `order`, `rumour` or `news`.
    pub kind: &'a str,
    pub name: &'a str,
    pub of: &'a str,
    pub to: &'a str,
}

/// All that AIML can reach outside itself.
pub trait Host {
    /// `<bot>`. Its name is in lower case, and `of` is whom or what it is asked of.
    fn property(&self, name: &str, of: &str) -> Option<String>;

    /// Whether some words, in capitals, are in a set that the host keeps.
    fn is_member(&self, _set: &str, _words: &str) -> bool {
        false
    }

    /// A `when` attribute, which is always as the author wrote it.
    fn holds(&self, _conditions: &str, _of: &str) -> bool {
        false
    }

    /// `<do>`. It gives whatever is to be said.
    fn act(&mut self, _deed: Deed) -> String {
        String::new()
    }

    /// In seconds since 1970.
    fn now(&self) -> Option<i64> {
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    /// Why it was cut short, if it was.
    pub fault: Option<String>,
}

/// What one bot speaks from.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    /// They match as one set of files would, and of two equal matches the earlier layer's wins.
    pub layers: &'a [&'a Brain],
    pub substitutions: &'a Substitutions,
    pub seed: Stream,
}

pub(crate) struct Turn<'a> {
    pub voice: Voice<'a>,
    pub host: &'a mut dyn Host,
    pub conversation: &'a mut Conversation,
    /// The last sentence of the last reply.
    pub that: &'a str,
    /// What ends a sentence.
    pub stops: &'a str,
    pub draws: Stream,
    pub budget: u32,
    pub fault: Option<String>,
    pub depth: usize,
    pub nesting: usize,
    pub preserves: bool,
}

/// One category's own: what its wildcards took of the input, `that` and the topic, and its variables.
#[derive(Default)]
pub(crate) struct Frame<'a> {
    pub stars: Vec<(usize, &'a str)>,
    pub variables: BTreeMap<String, String>,
    /// The layers whose properties and defaults it goes by.
    pub settings: &'a [&'a Brain],
}

/// The host's word on a property, or else that of some layers' files.
pub(crate) fn property(host: &dyn Host, layers: &[&Brain], name: &str, of: &str) -> Option<String> {
    host.property(name, of).or_else(|| layers.iter().find_map(|brain| brain.properties.get(name).cloned()))
}

struct Layer<'a> {
    voice: Voice<'a>,
    host: &'a dyn Host,
    brain: &'a Brain,
}

impl Judge for Layer<'_> {
    fn contains(&self, Class { name, is_property }: &Class, words: &str) -> bool {
        let Self { voice, host, .. } = self;
        match is_property {
            true => property(*host, voice.layers, name, "").is_some_and(|own| simplified(&own) == words),
            false => {
                voice.layers.iter().any(|own| own.sets.get(&**name).is_some_and(|set| set.contains(words)))
                    || (&**name == "number" && words.bytes().all(|byte| byte.is_ascii_digit()))
                    || host.is_member(name, words)
            }
        }
    }

    fn allows(&self, when: u32) -> bool {
        self.brain.tree.element(when as usize).literal().is_some_and(|own| self.host.holds(own, ""))
    }
}

impl Voice<'_> {
    /// Input past the limit is cut off.
    pub fn reply(self, conversation: &mut Conversation, host: &mut dyn Host, input: &str) -> Reply {
        let (cut, input) =
            (input.len() > LONGEST_INPUT, composed(input[..input.floor_char_boundary(LONGEST_INPUT)].into()));
        conversation.hear(&input);
        let Reply { text, fault } = self.answer(conversation, host, &input, true);
        Conversation::remember(&mut conversation.responses, &text);
        Reply { text, fault: fault.or(cut.then(|| format!("only the first {LONGEST_INPUT} bytes of that were heard"))) }
    }

    /// A part of the reply to a line that has been heard. Only what `is_typed` joins the history of inputs.
    pub fn answer(self, conversation: &mut Conversation, host: &mut dyn Host, input: &str, is_typed: bool) -> Reply {
        let mut said = String::new();
        let (fault, preserves) = self.with_turn(conversation, host, input, |turn, sentences| {
            for (written, normalised) in sentences {
                if is_typed {
                    Conversation::remember(&mut turn.conversation.inputs, written);
                }
                turn.respond(&normalised, &mut said);
                said.push(' ');
            }
            (turn.fault.take(), turn.preserves)
        });
        let mut text = String::with_capacity(said.len());
        match fault {
            Some(_) => {}
            None if preserves => text += said.trim(),
            None => push_collapsed(said.trim(), &mut text),
        }
        Reply { text, fault }
    }

    /// Whether every sentence goes to a category of some layer that does not stand alone, if only by way of `<sr/>`.
    pub fn is_foreseen(self, conversation: &mut Conversation, host: &mut dyn Host, input: &str) -> bool {
        if conversation.learned.is_empty() && self.layers.iter().all(|brain| brain.stands_alone) {
            return false;
        }
        self.with_turn(conversation, host, &composed(input.into()), |turn, sentences| {
            sentences.into_iter().all(|(_, sentence)| turn.is_foreseen(&sentence))
        })
    }

    /// `work` is given each sentence as it was written, and as it is matched.
    fn with_turn<T>(
        self,
        conversation: &mut Conversation,
        host: &mut dyn Host,
        input: &str,
        work: impl FnOnce(&mut Turn, Vec<(&str, String)>) -> T,
    ) -> T {
        let learned = (!conversation.learned.is_empty())
            .then(|| Brain::of([("learned.aiml", conversation.learned.concat().as_bytes())]));
        let layers: Cow<[&Brain]> =
            learned.as_ref().map_or(self.layers.into(), |own| [&[own], self.layers].concat().into());
        let (normal, is_filed) = self.substitutions.table("normal", self.layers);
        let stops = property(host, self.layers, "sentence-splitters", "").unwrap_or_else(|| USUAL_STOPS.to_owned());
        // A bot's own table may take the points out of "Dr." and ".com", so it is applied before they end a sentence.
        let early = |text: &str| if is_filed { normal.apply(text) } else { text.to_owned() };
        let late = |text: &str| if is_filed { text.to_owned() } else { normal.apply(text) };
        let that = conversation
            .responses
            .front()
            .and_then(|last| sentences(&early(last), &stops).last().map(late))
            .unwrap_or_default();
        let (voice, draws) = (Voice { layers: &layers, ..self }, self.seed.with(conversation.turns));
        let mut turn = Turn {
            voice,
            host,
            conversation,
            that: &that,
            stops: &stops,
            draws,
            budget: BUDGET,
            fault: None,
            depth: 0,
            nesting: 0,
            preserves: false,
        };
        let input = early(input);
        let is_wordless = sentences(&input, &stops).next().is_none();
        let all = sentences(&input, &stops).chain(is_wordless.then_some(""));
        work(&mut turn, all.map(|sentence| (sentence, late(sentence))).collect())
    }
}

impl<'a> Turn<'a> {
    pub fn fail(&mut self, message: impl FnOnce() -> String) {
        self.fault.get_or_insert_with(message);
        self.budget = 0;
    }

    pub fn spend(&mut self, cost: u32) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        (self.budget == 0)
            .then(|| self.fail(|| "this reply goes on without end, in a `<loop>` or in `<srai>`s".to_owned()))
            .is_none()
    }

    /// `<srai>`.
    pub fn reduce(&mut self, sentence: &str, onto: &mut String) {
        if self.depth == DEEPEST_SRAI || sentence.len() > 2 * LONGEST_INPUT {
            return self.fail(|| format!("`<srai>` goes round without end, at \"{:.60}\"", sentence.trim()));
        }
        self.respond(&self.voice.substitutions.table("normal", self.voice.layers).0.apply(sentence), onto);
    }

    pub fn predicate(&self, name: &str, settings: &[&Brain]) -> Option<String> {
        let usual = || settings.iter().find_map(|brain| brain.predicate_defaults.get(&name.to_lowercase()));
        self.conversation.predicate(name).map(str::to_owned).or_else(|| usual().cloned())
    }

    fn best_match(&self, parts: &[Words; 3]) -> Option<(&'a Brain, Match)> {
        let matches = self.voice.layers.iter().filter_map(|&brain| {
            Some((brain, brain.graph.search(parts.each_ref(), &Layer { voice: self.voice, host: self.host, brain })?))
        });
        matches.min_by(|a, b| a.1.rank.cmp(&b.1.rank))
    }

    fn is_foreseen(&self, sentence: &str) -> bool {
        let (topic, mut input) = (self.predicate("topic", self.voice.layers).unwrap_or_default(), sentence);
        for _ in 0..DEEPEST_SRAI {
            let parts =
                [input, self.that, &topic].map(|own| Words::of(&own[..own.floor_char_boundary(2 * LONGEST_INPUT)]));
            let Some((brain, found)) = self.best_match(&parts) else { break };
            let passes_on = brain.tree.element(found.template as usize).content().any(|own| own.tag() == Tag::Sr);
            match found.stars.into_iter().next() {
                Some((_, words)) if brain.stands_alone && passes_on => input = parts[0].as_written(words),
                _ => return !brain.stands_alone,
            }
        }
        false
    }

    /// Adds the reply to one sentence, which has been normalised.
    fn respond(&mut self, input: &str, onto: &mut String) {
        let topic = self.predicate("topic", self.voice.layers).unwrap_or_default();
        let parts = [input, self.that, &topic].map(|own| Words::of(&own[..own.floor_char_boundary(2 * LONGEST_INPUT)]));
        if !self.spend(SEARCH_COST + parts[0].len() as u32) {
            return;
        }
        let Some((brain, found)) = self.best_match(&parts) else { return };
        // A category that asks nothing of `that` or the topic has a wildcard for the whole of it.
        let unasked =
            [1, 2].map(|part| found.stars.iter().all(|own| own.0 != part).then(|| (part, 0..parts[part].len())));
        let stars = found.stars.into_iter().chain(unasked.into_iter().flatten());
        let stars = stars.map(|(part, words)| (part, parts[part].as_written(words))).collect();
        let start = onto.len();
        self.depth += 1;
        let settings = if brain.stands_alone { &[] } else { self.voice.layers };
        self.content(
            brain.tree.element(found.template as usize),
            &mut Frame { stars, settings, ..Frame::default() },
            onto,
        );
        self.depth -= 1;
        onto.truncate(start + onto[start..].trim_end().len());
        onto.drain(start..onto.len() - onto[start..].trim_start().len());
    }
}
