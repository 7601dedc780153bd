//! The short answer to "why".

use parlour_core::{Key, Viewpoint};
use parlour_sim::groups;
use serde::{Deserialize, Serialize};

use crate::why_not::Behind;
use crate::{Error, Move, World};

/// Something to be explained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// An event, by its id.
    Event(u64),
    /// Any fact: `trust(Tom, Mara)`, `Tom feels anger`, `attitude of Tom on bridge` or `Tom has a habit of joke`.
    Fact(String),
    /// An exchange, an action or a goal that is not happening.
    Not(Move),
}

/// A chain of chief causes, as a paragraph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Account {
    /// The paragraph.
    pub text: String,
    /// Its first sentence.
    #[serde(default)]
    pub gist: String,
    /// The events that it goes through, in its own order.
    pub events: Vec<u64>,
}

fn account(own: parlour_sim::text::Account) -> Account {
    Account { text: own.text, gist: own.gist, events: own.events.into_iter().map(|id| id.0.into()).collect() }
}

impl World {
    /// The chief cause of something, the chief cause of that, and so on. [`World::why`] has all the causes.
    pub fn explain(&self, question: &Question) -> Result<Account, Error> {
        self.searching(|| self.trace(question))
    }

    fn trace(&self, question: &Question) -> Result<Account, Error> {
        let simulation = &self.simulation;
        Ok(account(match question {
            Question::Event(id) => simulation.historian().account_of(self.find_event(*id)?, None),
            Question::Fact(fact) if let Some(account) = self.trace_standing(self.find_fact(fact)?) => account,
            Question::Fact(fact) => {
                let key = self.find_fact(fact)?;
                self.require_known(key)?;
                let was_dropped = || simulation.historian().was_ever_changed(key);
                let phrase =
                    match (simulation.view().facts().cell(key), simulation.forgetting().gap_in(simulation.view(), key))
                    {
                        (Some(_), _) => "why.value",
                        (None, None) if was_dropped() => "why.value_dropped",
                        (None, None) => "why.value_never_set",
                        (None, Some(_)) => "why.value_forgotten",
                    };
                simulation
                    .historian()
                    .account_of_fact(&self.phrase(phrase, &[&self.fact_text(key), &self.standing_value(key)]), key)
            }
            Question::Not(Move { exchange, actor, target }) => {
                let mut behind = Behind::default();
                let mut text = self.why_not_with(exchange, actor, target, &mut behind)?.text;
                // A sentence would give the name of an exchange a capital.
                if let Some(end) = text.find(')').filter(|_| text.starts_with(&format!("{exchange}("))) {
                    text = format!("`{}`{}", &text[..=end], &text[end + 1..]);
                }
                simulation.historian().account_from(&text, &behind.reasons, false, &behind.facts)
            }
        }))
    }

    /// A standing with a group goes back to whichever member feels most strongly the same way.
    fn trace_standing(&self, key: Key) -> Option<parlour_sim::text::Account> {
        let (view, likings) = (self.view(), groups::likings_behind(self.view(), key)?);
        let is_low = groups::standing(view, key.first, key.second).0 < 0.0;
        let strength =
            |liking: &Key| if is_low { -view.facts().value(*liking).0 } else { view.facts().value(*liking).0 };
        let chief = likings.iter().copied().max_by_key(strength)?;
        let lead = self.phrase(
            "why.standing",
            &[&self.fact_text(key), &self.standing_value(key), &self.fact_text(chief), &self.standing_value(chief)],
        );
        Some(self.simulation.historian().account_of_fact(&lead, chief))
    }

    /// A character's own account of an event, which keeps to what they know and would admit.
    pub fn account(&self, character: &str, event: u64) -> Result<Account, Error> {
        let (event, speaker) = (self.find_event(event)?, self.find_living(character)?);
        self.searching(|| Ok(account(self.simulation.historian().account_of(event, Some(speaker)))))
    }
}
