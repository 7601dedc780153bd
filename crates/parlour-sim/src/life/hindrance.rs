//! Why someone is not pursuing a goal, or doing an action.

use parlour_core::{CharacterId, Step};
use parlour_model::{Number, Problem};
use parlour_rules::Binding;

use super::foremost;
use crate::hurdle::{Obstacle, obstacle};
use crate::record::Reason;
use crate::simulation::Simulation;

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

impl Simulation {
    pub fn hindrance(&self, what: Undertaking, people: Binding) -> Result<Hindrance, Problem> {
        let (me, life): (CharacterId, _) = (people[0], &self.program.model.life);
        let Some((town, own)) = self.program.town.as_ref().zip(self.life.people.get(me.index())) else {
            return Ok(Hindrance::Uncalled);
        };
        let (pattern, conditions, roles, showing) = match what {
            Undertaking::Goal(at) => {
                let goal = &town.goals[at];
                (&goal.gate.pattern, &life.goals[at].gate.conditions, &goal.gate.roles, goal.pursuing)
            }
            Undertaking::Action(at) => {
                let action = &town.actions[at];
                (
                    &action.pattern,
                    &life.actions[at].conditions,
                    &self.program.scenes[action.scene].credit.roles,
                    action.doing,
                )
            }
        };
        if self.has(showing, me) {
            let first = foremost(&own.intentions).map(|first| &own.intentions[first]);
            let is_put_aside = matches!(what, Undertaking::Goal(at) if first.is_some_and(|first| first.goal() != Some(at))
                && (self.is_asleep(me) || !life.goals[at].alongside)
                && own.intentions.iter().any(|intention| intention.goal() == Some(at)));
            return Ok(match first.filter(|_| is_put_aside) {
                Some(_) if self.is_asleep(me) => Hindrance::Asleep,
                Some(rival) => Hindrance::Busy(rival.goal()),
                None => Hindrance::UnderWay,
            });
        }
        // Only a goal that outranks their sleep can wake someone.
        let can_wake = |at: usize| {
            !life.goals[at].alongside
                && foremost(&own.intentions)
                    .is_none_or(|first| life.goals[at].priority > own.intentions[first].priority)
        };
        let sleeps_on = self.is_asleep(me) && !matches!(what, Undertaking::Goal(at) if can_wake(at));
        let found = self.read(|reader| {
            reader.through(&self.outlook(me), |reader| {
                if let Some(found) = obstacle(reader, pattern, conditions.len(), people) {
                    return Hindrance::Condition(found, roles.clone());
                }
                let at = match what {
                    Undertaking::Goal(at) if !life.goals[at].is_passive && !self.standing(me).player => at,
                    Undertaking::Action(at)
                        if let Some((precept, ..)) = self.forbidden(town.actions[at].label, people) =>
                    {
                        return Hindrance::Norm(self.program.precepts[precept].norm);
                    }
                    _ => return Hindrance::Uncalled,
                };
                let (gate, current) =
                    (&town.goals[at].gate, foremost(&own.intentions).map(|first| &own.intentions[first]));
                match self.opening_of(reader, gate, me, std::iter::once(people)) {
                    _ if own.rests[at].0 > self.now() => Hindrance::Resting(own.rests[at].0),
                    Some(found) if found.weight < Number::ZERO => {
                        let mut reasons = Vec::new();
                        self.add_node_reasons(reader, gate, &found.binding, &mut reasons);
                        Hindrance::Unwanted(reasons)
                    }
                    _ => {
                        let rival =
                            current.filter(|own| own.priority >= life.goals[at].priority && !life.goals[at].alongside);
                        rival.map_or(Hindrance::Nothing, |own| Hindrance::Busy(own.goal()))
                    }
                }
            })
        })?;
        // What would still be in the way when they woke comes first.
        let is_lasting = matches!(found, Hindrance::Condition(..) | Hindrance::Norm(_) | Hindrance::Unwanted(_));
        Ok(if sleeps_on && !is_lasting { Hindrance::Asleep } else { found })
    }
}
