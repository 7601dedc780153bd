use crate::{
    Category, Character, Consideration, Exchange, FactKind, Goal, Moment, Number, Phrase, Pronouns, Scenario, Text,
    Theory, Thing, Trigger,
};

/// Everything that an author wrote.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub title: Option<Text>,
    pub about: Option<Text>,
    /// The language of the text, such as `fr`, which decides plural forms. English if absent.
    pub language: Option<String>,
    pub settings: Settings,
    pub facts: Vec<FactKind>,
    pub categories: Vec<Category>,
    pub things: Vec<Thing>,
    pub pronouns: Vec<Pronouns>,
    pub phrases: Vec<Phrase>,
    pub characters: Vec<Character>,
    pub backstory: Vec<Moment>,
    pub considerations: Vec<Consideration>,
    pub theories: Vec<Theory>,
    pub exchanges: Vec<Exchange>,
    pub triggers: Vec<Trigger>,
    pub goals: Vec<Goal>,
    pub scenarios: Vec<Scenario>,
}

impl World {
    /// Considerations, triggers and the exchanges' own rules.
    pub fn rule_count(&self) -> usize {
        let in_theories: usize = self.theories.iter().map(|theory| theory.considerations.len()).sum();
        let in_exchange = |exchange: &Exchange| {
            exchange.responses.len() + exchange.root.descendants().iter().map(|b| b.leanings.len()).sum::<usize>()
        };
        let in_exchanges: usize = self.exchanges.iter().map(in_exchange).sum();
        self.considerations.len() + in_theories + in_exchanges + self.triggers.len()
    }
}

/// How a world runs. The defaults suit worlds written for Parlour; importers choose others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub triggers_cascade: bool,
    /// All matches are found before any fires.
    pub triggers_together: bool,
    pub intent_first: bool,
    /// An outcome with no stated salience gets none for its conditions.
    pub salience_stated: bool,
    /// An exchange with no rejected outcome is dropped when it would be refused. Otherwise it cannot be refused.
    pub refusal_needs_outcome: bool,
    pub stale_turns: u32,
    pub repeat_cost: Number,
    pub accept_from: Number,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            triggers_cascade: true,
            triggers_together: false,
            intent_first: false,
            salience_stated: false,
            refusal_needs_outcome: false,
            stale_turns: 100,
            repeat_cost: Number::whole(3),
            accept_from: Number::ZERO,
        }
    }
}
