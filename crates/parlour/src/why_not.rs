//! Why something is not happening.

use parlour_model::{Condition, Number, Span};
use parlour_rules::{Binding, Evidence};
use parlour_sim::life::{Hindrance, Undertaking};
use parlour_sim::{Obstacle, Presence, Reason};

use crate::{Error, Verdict, WhyNot, World};

/// What an answer rests on, for an account to go on from.
#[derive(Default)]
pub(crate) struct Behind {
    pub reasons: Vec<Reason>,
    pub facts: Vec<Evidence>,
}

impl World {
    /// Why `actor` does not now do an exchange or an action to `target`, or pursue a goal: the condition that fails, or
    /// what outweighs it. For something done alone, the target is the actor.
    pub fn why_not(&self, name: &str, actor: &str, target: &str) -> Result<WhyNot, Error> {
        self.why_not_with(name, actor, target, &mut Behind::default())
    }

    pub(crate) fn why_not_with(
        &self,
        name: &str,
        actor: &str,
        target: &str,
        behind: &mut Behind,
    ) -> Result<WhyNot, Error> {
        let model = &self.simulation.program().model;
        let goal = model.life.aims.iter().position(|own| own.name.text == name).map(Undertaking::Goal);
        let action = model.life.actions.iter().position(|own| own.name.text == name).map(Undertaking::Action);
        match goal.or(action).filter(|_| model.exchanges.iter().all(|own| own.name.text != name)) {
            Some(what) => self.why_not_undertaken(what, actor, target, behind),
            None => self.why_not_exchange(name, actor, target, behind),
        }
    }

    fn blank_answer(&self, span: Span) -> WhyNot {
        WhyNot {
            verdict: Verdict::Impossible,
            text: String::new(),
            source: self.source(span),
            facts: Vec::new(),
            desire: None,
            repeat_cost: 0.0,
            accepted: None,
            response: None,
            instead: None,
        }
    }

    fn failed(
        &self,
        what: &str,
        condition: &Condition,
        roles: &[String],
        obstacle: Obstacle,
        behind: &mut Behind,
    ) -> WhyNot {
        let needed = self.condition_text(condition, self.roles(roles, &obstacle.binding));
        let (text, facts) = (format!("{what} is not possible: it needs `{needed}`"), self.grounds(&obstacle.evidence));
        behind.facts = obstacle.evidence;
        WhyNot { text, facts, ..self.blank_answer(condition.span) }
    }

    fn why_not_undertaken(
        &self,
        what: Undertaking,
        actor: &str,
        target: &str,
        behind: &mut Behind,
    ) -> Result<WhyNot, Error> {
        let model = &self.simulation.program().model;
        let (name, roles, conditions) = match what {
            Undertaking::Goal(at) => {
                (&model.life.aims[at].name, &model.life.aims[at].roles, &model.life.aims[at].gate.conditions)
            }
            Undertaking::Action(at) => {
                (&model.life.actions[at].name, &model.life.actions[at].roles, &model.life.actions[at].conditions)
            }
        };
        let ids: Vec<_> = std::iter::once(actor).chain((target != actor).then_some(target)).collect();
        if ids.len() > roles.len() {
            return Err(Error::Request(format!("`{}` is something that a character does alone", name.text)));
        }
        let people = Binding::of(ids.iter().map(|id| self.find_character(id)).collect::<Result<Vec<_>, _>>()?);
        let (it, mut answer) = (format!("{}({})", name.text, ids.join(", ")), self.blank_answer(name.span));
        (answer.verdict, answer.text) = match self.checked(self.simulation.hindrance(what, people))? {
            Hindrance::Condition(found, roles) => {
                return Ok(self.failed(&it, &conditions[found.condition], &roles, found, behind));
            }
            Hindrance::UnderWay => (Verdict::Wanted, format!("{it} is under way")),
            Hindrance::Nothing => (Verdict::Wanted, format!("nothing stands in the way of {it}")),
            Hindrance::Norm(at) => {
                (Verdict::Barred, format!("{it} is forbidden by \"{}\"", model.institution.norms[at].name.text))
            }
            Hindrance::Uncalled => {
                (Verdict::Unwanted, format!("{it} is possible, but no plan or order calls for it now"))
            }
            Hindrance::Resting(until) => {
                let time = self.time_at(until).map(|time| format!("day {}, {time}", time.day)).unwrap_or_default();
                (Verdict::Barred, format!("{it} was tried lately, and must wait until {time}"))
            }
            Hindrance::Busy(goal) => {
                let rival = goal.map_or("an order", |at| &model.life.aims[at].name.text);
                (Verdict::Outweighed, format!("{actor} is busy with {rival}, which {it} cannot interrupt"))
            }
            Hindrance::Unwanted(reasons) => {
                (answer.desire, behind.reasons) = (Some(self.weighing(&reasons)), reasons);
                (Verdict::Unwanted, format!("{actor} does not want {it}: it comes to less than 0"))
            }
        };
        Ok(answer)
    }

    fn why_not_exchange(
        &self,
        exchange: &str,
        actor: &str,
        target: &str,
        behind: &mut Behind,
    ) -> Result<WhyNot, Error> {
        let (made, simulation) = (self.find_move(exchange, actor, target)?, &self.simulation);
        let (compiled, text) = (&simulation.program().exchanges[made.exchange], self.move_text(made));
        let mut answer = self.blank_answer(compiled.root.pattern.span);
        if let Some(absent) =
            [made.actor, made.target].into_iter().find(|&who| simulation.standing(who).presence != Presence::Onstage)
        {
            return Ok(WhyNot {
                verdict: Verdict::Barred,
                text: format!("{} is off stage", self.id_of(absent)),
                ..answer
            });
        }
        if simulation.lacks_topic(made) {
            return Ok(WhyNot {
                text: format!("{text} is not possible: {actor} knows nothing to bring up with {target}"),
                ..answer
            });
        }
        let decision = match self.checked(simulation.assess(made))? {
            Ok(decision) => decision,
            Err(obstacle) => {
                let condition =
                    &simulation.program().model.exchanges[compiled.source].root.conditions[obstacle.condition];
                return Ok(self.failed(&text, condition, &compiled.root.roles, obstacle, behind));
            }
        };
        let wish: Number = decision.desire.iter().map(|reason| reason.weight).sum();
        let preferred = self.checked(simulation.preference(made.actor, simulation.company(made.actor)))?;
        let has_outcome = self.checked(simulation.plan(made))?.is_some();
        (answer.verdict, answer.text) = match preferred {
            _ if !has_outcome => {
                let response = if decision.accepted { "accepted" } else { "rejected" };
                (Verdict::NoOutcome, format!("{text} would be {response}, and no `{response}` outcome fits"))
            }
            _ if let Some(norm) = simulation.norm_against(made) => {
                (Verdict::Barred, format!("{text} is forbidden by \"{norm}\""))
            }
            _ if !simulation.company(made.actor).contains(&made.target) => {
                (Verdict::Barred, format!("{text} must wait: {target} is not at hand, or not free to talk"))
            }
            _ if simulation.is_vetoed(made) => (Verdict::Barred, format!("{text} is vetoed for this turn")),
            Some(plan) if plan.made == made => (Verdict::Wanted, format!("{text} is what {actor} most wants to do")),
            Some(plan) if wish > Number::ZERO => {
                answer.instead =
                    self.checked(simulation.assess(plan.made))?.ok().map(|rival| self.weighing(&rival.desire));
                let (own, rival) = (wish - decision.repeat_cost, self.move_text(plan.made));
                let but = if own == plan.score() { "the draw falls to" } else { "prefers" };
                (Verdict::Outweighed, format!("{actor} gives {text} {own:+}, but {but} {rival} at {:+}", plan.score()))
            }
            _ => (
                Verdict::Unwanted,
                format!("{actor} does not want {text}: it comes to {wish}, and would need to be above 0"),
            ),
        };
        behind.reasons = if answer.verdict == Verdict::Unwanted { decision.desire.clone() } else { Vec::new() };
        Ok(WhyNot {
            desire: Some(self.weighing(&decision.desire)),
            repeat_cost: decision.repeat_cost.to_f64(),
            accepted: Some(decision.accepted),
            response: Some(self.weighing(&decision.response)),
            ..answer
        })
    }
}
