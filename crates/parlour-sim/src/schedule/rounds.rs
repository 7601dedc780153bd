//! The order of turns in a world that has no clock.

use parlour_core::{CharacterId, Stream};
use parlour_model::Problem;
use rustc_hash::FxHashSet;

use super::cost;
use crate::decision::{Decider, Plan};
use crate::view::View;

/// Everyone has one turn in each round, in an order drawn afresh for the round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rounds {
    pub round: u64,
    /// The next comes last. Those who have left are passed over, but are listed, since the hash of a game covers this.
    pub waiting: Vec<CharacterId>,
}

impl Rounds {
    fn next(&mut self, view: View) -> Option<CharacterId> {
        if self.waiting.is_empty() {
            self.round = self.round.wrapping_add(1);
            let order = Stream::new(view.seed(), "turn order").with(self.round);
            self.waiting = view.roster().everyone().collect();
            self.waiting.sort_by_cached_key(|&person| view.mix_people(order, [person]).draw());
        }
        self.waiting.pop()
    }

    /// Passes the turn along until someone wants to do something, or the budget is spent.
    pub fn next_plan(&mut self, decider: Decider, budget: Option<u32>) -> Result<Option<Plan>, Problem> {
        let view = decider.view;
        let takes_turns = |person| view.is_onstage(person) && !view.is_player(person);
        let (everyone, mut asked) = (view.cast().filter(|&person| takes_turns(person)).count(), FxHashSet::default());
        let (budget, mut work) = (budget.unwrap_or(u32::MAX), 0);
        while asked.len() < everyone
            && work < budget
            && let Some(actor) = self.next(view)
        {
            if takes_turns(actor) && asked.insert(actor) {
                let company = decider.company(actor);
                work = work.saturating_add(cost::PARTNER * company.len() as u32);
                if let Some(plan) = decider.preference(actor, company)? {
                    return Ok(Some(plan));
                }
            }
        }
        Ok(None)
    }
}
