//! A history while it is being played, and its calendar.

use parlour_core::{CharacterId, Step};

use super::destiny::Destiny;
use crate::program::LivesRules;
use crate::view::View;

#[derive(Clone, Debug)]
pub(crate) struct Era {
    /// The step at which the year in hand began, and the one at which the history will end.
    pub year_began: Step,
    pub end: Step,
    year: Step,
    played: Step,
    pub(super) destiny: Destiny,
}

impl Era {
    pub(super) fn new(rules: &LivesRules, now: Step, years: u32) -> Self {
        let end = now + Step::from(years) * rules.year;
        Self { year_began: now, end, year: rules.year, played: rules.played, destiny: Destiny::default() }
    }

    /// The few days that are played stand for the whole year.
    pub fn date_of(&self, step: Step) -> Step {
        let passed = i128::from((step - self.year_began).clamp(0, self.played));
        self.year_began + (passed * i128::from(self.year) / i128::from(self.played)) as Step
    }

    /// Whether the year's days are over, so that people only finish what they have begun.
    pub fn is_winding_down(&self, step: Step) -> bool {
        step >= self.year_began + self.played
    }
}

/// Whether a history has yet to have someone born, or come to the town.
#[inline]
pub fn is_awaited(view: View, person: CharacterId) -> bool {
    view.era().is_some_and(|era| era.destiny.awaited.contains(&person))
}
