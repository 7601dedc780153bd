//! How a host has asked for its steps to be played and told.

use parlour_core::CharacterId;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, Restorer, require};
use crate::schedule::{Schedule, Slot};
use crate::shared::Shared;
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHost {
    budget: Option<u32>,
    /// Each person, the steps that they are owed, and whether they are to look about.
    waiting: Vec<(u32, u32, bool)>,
    /// A bit for each kind of event that it does not want.
    unwanted: u64,
    important: Vec<u32>,
}

impl SavedHost {
    pub fn of(view: View, schedule: &Schedule) -> Self {
        let waiting = schedule
            .queue()
            .waiting()
            .map(|Slot { person: CharacterId(person), span, glances }| (person, span, glances));
        let important = view.important().iter().map(|person| person.0).collect();
        Self { budget: view.budget(), waiting: waiting.collect(), unwanted: view.unwanted_events(), important }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        for (_, steps, _) in &mut self.waiting {
            conversion.length(steps);
        }
    }
}

impl Restorer<'_> {
    /// It comes before the schedule is drawn up, which goes by the budget.
    pub fn hosts_wishes(&self, shared: &mut Shared) -> Checked<()> {
        let SavedHost { budget, unwanted, .. } = self.snapshot.host;
        (shared.budget, shared.unwanted_events) = (budget, unwanted);
        shared.important =
            self.snapshot.host.important.iter().map(|&person| self.person(person)).collect::<Checked<_>>()?;
        require(budget != Some(0), "its budget allows no work")
    }

    pub fn queue(&self, schedule: &mut Schedule) -> Checked<()> {
        for &(person, span, glances) in self.snapshot.host.waiting.iter().filter(|_| self.program.town.is_some()) {
            let person = self.person(person)?;
            if span > 0 && self.roster.is_present(person) {
                schedule.enqueue(Slot { person, span, glances });
            }
        }
        Ok(())
    }
}
