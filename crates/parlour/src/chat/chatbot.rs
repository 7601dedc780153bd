//! A plain set of AIML files, with no world behind it.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::Stream;
use parlour_talk::{Brain, Conversation, Host, Substitutions, Voice};
use serde::{Deserialize, Serialize};

use super::repertoire::problem_at;
use crate::{Bundle, Error, Options, Problem, Severity};

/// What a [`Chatbot`] says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// Empty if nothing matches.
    pub reply: String,
    /// Why it was cut short, as by an `<srai>` that goes round without end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default)]
struct Properties {
    values: BTreeMap<String, String>,
    time: Option<i64>,
}

impl Host for Properties {
    fn property(&self, name: &str, _: &str) -> Option<String> {
        self.values.get(name).cloned()
    }

    fn now(&self) -> Option<i64> {
        self.time
    }
}

/// One conversation with some AIML. A clone is another, which shares the files.
#[derive(Clone, Debug)]
pub struct Chatbot {
    brain: Arc<Brain>,
    substitutions: Arc<Substitutions>,
    properties: Properties,
    conversation: Conversation,
    seed: u64,
    restarts: u64,
}

impl Chatbot {
    /// Reads a bundle's AIML, sets, maps, properties, predicate defaults and substitutions in the order of their names, each as far as it can be read.
    pub fn load(bundle: &Bundle) -> Self {
        let (substitutions, properties, conversation) = Default::default();
        Self {
            brain: Arc::new(Brain::of(bundle.files())),
            substitutions,
            properties,
            conversation,
            seed: Options::DEFAULT_SEED,
            restarts: 0,
        }
    }

    /// What was amiss in the files.
    pub fn problems(&self) -> Vec<Problem> {
        self.brain.warnings.iter().map(|own| problem_at(&own.site, Severity::Warning, own.message.clone())).collect()
    }

    /// How many categories it has.
    pub fn categories(&self) -> usize {
        self.brain.size()
    }

    /// Decides `<random>`.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Sets what `<bot name="…"/>` gives. `<id/>` is the property `listener`.
    pub fn set_property(&mut self, name: &str, value: &str) {
        self.properties.values.insert(name.to_lowercase(), value.to_owned());
    }

    /// Sets what `<get name="…"/>` gives, in this conversation.
    pub fn set_predicate(&mut self, name: &str, value: &str) {
        self.conversation.set_predicate(name, value);
    }

    /// Sets the time for `<date>`, in seconds since 1970. The library has no clock of its own.
    pub fn set_time(&mut self, seconds: i64) {
        self.properties.time = Some(seconds);
    }

    /// Replaces those of the tables `normal`, `denormal`, `person`, `person2` and `gender` that a JSON object has.
    pub fn set_substitutions(&mut self, json: &str) -> Result<(), Error> {
        self.substitutions = Arc::new(Substitutions::clone(&self.substitutions).with(json).map_err(Error::Request)?);
        Ok(())
    }

    /// Begins a new conversation.
    pub fn restart(&mut self) {
        (self.conversation, self.restarts) = (Conversation::default(), self.restarts + 1);
    }

    /// Answers each sentence of a line.
    pub fn reply(&mut self, input: &str) -> Reply {
        let seed = Stream::new(self.seed, "chat").with(self.restarts);
        let voice = Voice { layers: &[&self.brain], substitutions: &self.substitutions, seed };
        let own = voice.reply(&mut self.conversation, &mut self.properties, input);
        Reply { reply: own.text, problem: own.fault }
    }
}
