//! What keeps a scheme from being taken up, or a gathering from being held.

use parlour_core::{CharacterId, EventId, Step};
use parlour_model::{Number, Problem};
use parlour_rules::Binding;

use super::casting::grounds;
use super::gatherings::{Hour, companies, hour, occasions, part_name};
use super::schemes::{best_opening, rested};
use super::{Plots, Thread};
use crate::decision::{Obstacle, obstacle};
use crate::layers::life::Life;
use crate::program::scripts::Task;
use crate::record::Reason;
use crate::view::View;

#[derive(Clone, Debug)]
pub enum Snag {
    /// The place among the threads of this very one, or of another scheme of theirs.
    UnderWay(usize),
    Spent,
    /// Of a scheme: until when.
    Resting(Option<Step>),
    Condition(Obstacle),
    /// What weighs against it, and for it.
    Unwilling(Vec<Reason>),
    Player,
    /// Of a scheme: they have not had their chance, or its chance has not come off.
    NotYet,
    /// With how many people are there.
    Uncast {
        role: String,
        present: usize,
    },
}

/// What a scheme is waiting for, when that is no exchange.
#[derive(Clone, Copy, Debug)]
pub enum Delay {
    Privacy(CharacterId),
    Time,
    /// The conditions of the step in hand, or someone who meets them.
    Conditions,
    /// Its steps are done, and it has a `succeeds when`.
    Success,
}

impl Thread {
    pub fn delay(&self, view: View) -> Option<Delay> {
        let Some(stage) = self.stages(view).get(self.stage) else { return self.plan.map(|_| Delay::Success) };
        Some(match (&stage.task, self.errand) {
            _ if !self.script(view).is_scheme() || self.answer.is_some() => return None,
            (_, Some(errand)) => Delay::Privacy(errand.target),
            (Task::Wait, _) => Delay::Time,
            _ => Delay::Conditions,
        })
    }
}

impl Plots {
    /// When a gathering was last held or called off.
    pub fn last_held(&self, script: usize) -> Option<EventId> {
        self.calls.get(&script)?.last.map(|(_, event)| event)
    }

    /// `people` are a scheme's. `None` if a gathering lacks nothing but its hour.
    pub fn snag(&self, view: View, life: &Life, at: usize, people: Binding) -> Result<Option<Snag>, Problem> {
        view.read(|_| self.first_snag(view, life, at, people))
    }

    fn first_snag(&self, view: View, life: &Life, at: usize, people: Binding) -> Option<Snag> {
        let (script, me) = (&view.program.drama.scripts[at], people[0]);
        let is_in_the_way = |thread: &Thread| match script.is_scheme() {
            true => thread.script(view).is_scheme() && thread.binding[0] == me,
            false => thread.script == at,
        };
        let conditions = view.program.model.drama.scripts[script.source].gate.conditions.len();
        if let Some(thread) = self.threads.iter().position(is_in_the_way) {
            return Some(Snag::UnderWay(thread));
        } else if view.course().is_spent(&view.program.scenes[script.opening]) {
            return Some(Snag::Spent);
        } else if let Some(obstacle) =
            obstacle(&view.reader(&view.outlook(me)), &script.gate.pattern, conditions, people)
        {
            return Some(Snag::Condition(obstacle));
        } else if script.is_scheme() {
            return Some(match best_opening(view, script, people) {
                _ if view.is_player(me) => Snag::Player,
                _ if let Some(until) = rested(view, script, me).filter(|&until| until > view.now()) => {
                    Snag::Resting(Some(until))
                }
                Some(best) if best.weight < Number::ZERO => {
                    Snag::Unwilling(grounds(view, me, &script.gate, &best.binding).0)
                }
                _ => Snag::NotYet,
            });
        }
        let (occasions, present) = (occasions(view, script), companies(view, life, script).first().map_or(0, Vec::len));
        match self.cast(view, life, script, &occasions) {
            _ if self.is_resting(view, at) => Some(Snag::Resting(None)),
            _ if occasions.is_empty() => Some(if script.gate.chance.is_some() { Snag::NotYet } else { Snag::Spent }),
            Err(part) => Some(Snag::Uncast { role: part_name(script, part).to_owned(), present }),
            Ok(_) => (hour(view, script) == Hour::Come).then_some(Snag::NotYet),
        }
    }
}
