//! Why someone is not pursuing a goal, or doing an action.

use parlour_core::{CharacterId, Outlook, Step};
use parlour_model::{Number, Problem};
use parlour_rules::{Binding, Reader};

use super::{Actor, Intention, foremost};
use crate::decision::{Obstacle, node_terms, obstacle};
use crate::layers::norms::forbidden;
use crate::record::Reason;

/// A goal or an action, by its place in the model.
#[derive(Clone, Copy)]
pub enum Undertaking {
    Goal(usize),
    Action(usize),
}

pub enum Hindrance {
    UnderWay,
    Asleep,
    /// With the names of its roles.
    Condition(Obstacle, Vec<String>),
    /// By its place among the norms.
    Norm(usize),
    /// Nothing raises it but a plan or an order.
    Uncalled,
    Resting(Step),
    /// With a goal, or with none, an order.
    Busy(Option<usize>),
    Unwanted(Vec<Reason>),
    Nothing,
}

impl<'a> Actor<'a> {
    fn first_intention(self) -> Option<&'a Intention> {
        let intentions = &self.resident().intentions;
        foremost(intentions).map(|at| &intentions[at])
    }

    pub fn hindrance(self, what: Undertaking, other: Option<CharacterId>) -> Result<Hindrance, Problem> {
        let (view, goals, is_asleep) = (self.view, &self.view.program.model.life.goals, self.view.is_asleep(self.me));
        let (showing, goal) = match what {
            Undertaking::Goal(at) => (self.town.goals[at].pursuing, Some(at)),
            Undertaking::Action(at) => (self.town.actions[at].doing, None),
        };
        let first = self.first_intention();
        if view.has(showing, self.me) {
            let puts_aside = |rival: &&Intention| {
                goal.is_some_and(|at| {
                    rival.goal() != goal
                        && (is_asleep || !goals[at].alongside)
                        && self.resident().intentions.iter().any(|intention| intention.goal() == goal)
                })
            };
            return Ok(match first.filter(puts_aside) {
                Some(_) if is_asleep => Hindrance::Asleep,
                Some(rival) => Hindrance::Busy(rival.goal()),
                None => Hindrance::UnderWay,
            });
        }
        let find = |reader: &Reader<Outlook>| self.waking_hindrance(reader, what, self.with(other));
        let found = view.read(|reader| reader.through(&view.outlook(self.me), find))?;
        // Only a goal that outranks their sleep can wake someone.
        let would_wake = goal
            .is_some_and(|at| !goals[at].alongside && first.is_none_or(|first| goals[at].priority > first.priority));
        // What would still be in the way when they woke comes first.
        let is_lasting = matches!(found, Hindrance::Condition(..) | Hindrance::Norm(_) | Hindrance::Unwanted(_));
        Ok(if is_asleep && !would_wake && !is_lasting { Hindrance::Asleep } else { found })
    }

    fn waking_hindrance(self, reader: &Reader<Outlook>, what: Undertaking, people: Binding) -> Hindrance {
        let (view, program, life) = (self.view, self.view.program, &self.view.program.model.life);
        let (pattern, conditions, roles) = match what {
            Undertaking::Goal(at) => {
                let gate = &self.town.goals[at].gate;
                (&gate.pattern, &life.goals[at].gate.conditions, &gate.roles)
            }
            Undertaking::Action(at) => {
                let action = &self.town.actions[at];
                (&action.pattern, &life.actions[at].conditions, &program.scenes[action.scene].credit.roles)
            }
        };
        if let Some(found) = obstacle(reader, pattern, conditions.len(), people) {
            return Hindrance::Condition(found, roles.clone());
        }
        let at = match what {
            Undertaking::Goal(at) if !life.goals[at].is_passive && !view.is_player(self.me) => at,
            Undertaking::Action(at) if let Some(breach) = forbidden(view, self.town.actions[at].label, people) => {
                return Hindrance::Norm(breach.norm(program));
            }
            _ => return Hindrance::Uncalled,
        };
        let (gate, written, (rests_until, _)) = (&self.town.goals[at].gate, &life.goals[at], self.resident().rests[at]);
        if rests_until > view.now() {
            return Hindrance::Resting(rests_until);
        } else if let Some(found) = self.opening_of(reader, gate, [people]).filter(|found| found.weight < Number::ZERO)
        {
            let mut reasons = Vec::new();
            node_terms(&mut reasons, view, reader, gate, &found.binding);
            return Hindrance::Unwanted(reasons);
        }
        let rival = self.first_intention().filter(|rival| rival.priority >= written.priority && !written.alongside);
        rival.map_or(Hindrance::Nothing, |rival| Hindrance::Busy(rival.goal()))
    }
}
