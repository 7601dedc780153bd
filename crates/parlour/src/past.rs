//! Questions about the past, which must say so where it is forgotten.

use parlour_core::{Key, Viewpoint};
use parlour_model::{Condition, Span, limits};
use serde_json::json;

use crate::{Error, World};

impl World {
    /// Such as "step 40", or "day 2, 06:30".
    pub(crate) fn moment_text(&self, step: i64) -> String {
        self.time_at(step).map_or(self.phrase("why.step", &[&step]), |time| {
            self.phrase("why.moment", &[&self.day_number(time.day), &time])
        })
    }

    /// A step that the game gives for something that has happened.
    pub(crate) fn find_past_step(&self, step: i64) -> Result<i64, Error> {
        if step > self.now() {
            return Err(Error::Request(format!("step {step} has not come yet: it is step {} now", self.now())));
        } else if step < -i64::from(limits::STEPS_BEFORE_THE_START) {
            return Err(Error::Request(format!(
                "nothing can be dated more than {} steps before the start",
                limits::STEPS_BEFORE_THE_START
            )));
        }
        Ok(step)
    }

    pub(crate) fn forgotten(&self, key: Key, remembered_from: i64) -> Error {
        let (fact, moment) = (self.fact_text(key), self.moment_text(remembered_from));
        Error::Request(format!(
            "that is forgotten: the past of `{fact}` is remembered in full only from {moment}; a world keeps more with \
             `remember N recent events`, and always keeps what its rules and goals test"
        ))
    }

    /// Refuses conditions whose answer depends on something that is forgotten.
    pub(crate) fn require_remembered(&self, conditions: &[Condition], span: Span) -> Result<(), Error> {
        match self.checked(self.simulation.forgetting().doubt(self.view(), conditions, span))? {
            Some((key, remembered_from)) => Err(self.forgotten(key, remembered_from)),
            None => Ok(()),
        }
    }

    /// The step from which all of a fact's changes are remembered with their events, if that is not the beginning.
    pub(crate) fn remembered_from(&self, key: Key) -> Option<i64> {
        let entries = self.view().facts().cell(key).map_or(&[][..], |cell| cell.entries());
        let is_lost = |id| self.view().chronicle().get(id).is_none();
        let last_lost = entries.iter().rfind(|entry| entry.cause.event().is_some_and(is_lost));
        self.simulation
            .forgetting()
            .gap_in(self.view(), key)
            .map(|gap| *gap.end())
            .max(last_lost.map(|entry| entry.step))
    }

    /// For the inspector: each remembered value of a fact, and the steps for which its values are forgotten.
    #[doc(hidden)]
    pub fn fact_history(&self, fact: &str) -> Result<serde_json::Value, Error> {
        let (key, facts) = (self.find_fact(fact)?, self.view().facts());
        let mut values = Vec::new();
        for entry in facts.cell(key).into_iter().flat_map(|cell| cell.entries()) {
            let event = entry.cause.event().and_then(|id| self.view().chronicle().get(id));
            values.push(json!({
                "step": entry.step,
                "value": self.value(key.kind, entry.value),
                "event": event.map(|event| event.id.0),
                "text": event.map(|event| parlour_sim::text::text_of(self.view(), event)),
            }));
        }
        Ok(json!({
            "fact": self.fact_text(key),
            "is_label": facts.kind(key.kind).momentary,
            "usually": self.value(key.kind, facts.kind(key.kind).usually),
            "value": self.standing_value(key),
            "values": values,
            "forgotten": self.simulation.forgetting().gap_in(self.view(), key).map(|gap| [*gap.start(), *gap.end()]),
        }))
    }
}
