//! Why something is not happening.

use parlour_core::CharacterId;
use parlour_model::{Condition, Number, Span};
use parlour_rules::{Binding, Evidence};
use parlour_sim::life::{Hindrance, Occupation, Undertaking};
use parlour_sim::{Decision, Hurdle, Move, Obstacle, Reason};

use crate::{Error, Verdict, WhyNot, World};

/// What an answer rests on, for an account to go on from.
#[derive(Default)]
pub(crate) struct Behind {
    pub reasons: Vec<Reason>,
    pub facts: Vec<Evidence>,
}

pub(crate) fn no_outcome(what: &str, accepted: bool) -> String {
    let response = if accepted { "accepted" } else { "rejected" };
    format!("{what} would be {response}, and no `{response}` outcome fits")
}

impl World {
    /// Why `actor` does not now do an exchange or an action to `target`, or pursue a goal: the condition that fails, or
    /// what outweighs it. For something done alone, the target is the actor. It also takes a scheme, or a gathering, whose
    /// people are left empty.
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
        if let Some(script) = model.drama.scripts.iter().position(|own| own.name.text == name) {
            return self.why_not_plot(script, [actor, target], behind);
        } else if actor.is_empty() {
            let gatherings = model.drama.scripts.iter().filter(|own| !own.is_scheme()).map(|own| &*own.name.text);
            return Err(
                match gatherings.clone().next().filter(|_| model.exchanges.iter().all(|own| own.name.text != name)) {
                    Some(_) => Error::unknown("gathering", name, gatherings),
                    None => Error::Request("say who would do it, as in `insult(Mara, Tom)`".to_owned()),
                },
            );
        }
        let goal = model.life.goals.iter().position(|own| own.name.text == name).map(Undertaking::Goal);
        let action = model.life.actions.iter().position(|own| own.name.text == name).map(Undertaking::Action);
        match goal.or(action).filter(|_| model.exchanges.iter().all(|own| own.name.text != name)) {
            Some(what) => self.why_not_undertaken(what, actor, target, behind),
            None => self.why_not_exchange(name, actor, target, behind),
        }
    }

    pub(crate) fn blank_answer(&self, span: Span) -> WhyNot {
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

    pub(crate) fn failed(
        &self,
        what: &str,
        condition: &Condition,
        roles: &[String],
        obstacle: Obstacle,
        behind: &mut Behind,
    ) -> WhyNot {
        let needed = self.condition_text(condition, self.roles(roles, &obstacle.binding));
        let (mut text, facts) =
            (format!("{what} is not possible: it needs `{needed}`"), self.grounds(&obstacle.evidence));
        if obstacle.is_unknown {
            text += &format!(", which is true, but {} does not know it", self.id_of(obstacle.binding[0]));
        }
        behind.facts = obstacle.evidence;
        WhyNot { text, facts, ..self.blank_answer(condition.span) }
    }

    /// A condition may fail only because someone is asleep, so that is said too.
    fn with_sleeper(&self, mut answer: WhyNot, people: Binding) -> WhyNot {
        if let Some(sleeper) = people.people().find(|&person| self.view().is_asleep(person)) {
            answer.text += &format!("; and {} is asleep", self.id_of(sleeper));
        }
        answer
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
                (&model.life.goals[at].name, &model.life.goals[at].roles, &model.life.goals[at].gate.conditions)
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
        if self.view().is_dead(people[0]) {
            return Ok(WhyNot { verdict: Verdict::Barred, text: format!("{actor} is dead"), ..answer });
        }
        (answer.verdict, answer.text) =
            match self.checked(self.actor(&self.id_of(people[0]))?.hindrance(what, people.get(1)))? {
                Hindrance::Condition(found, roles) => {
                    let failed = self.failed(&it, &conditions[found.condition], &roles, found, behind);
                    return Ok(self.with_sleeper(failed, people));
                }
                Hindrance::UnderWay => (Verdict::Wanted, format!("{it} is under way")),
                Hindrance::Asleep => (Verdict::Barred, format!("{it} must wait: {actor} is asleep")),
                Hindrance::Nothing => (Verdict::Wanted, format!("nothing stands in the way of {it}")),
                Hindrance::Norm(at) => {
                    (Verdict::Barred, format!("{it} is forbidden by \"{}\"", model.institution.norms[at].name.text))
                }
                Hindrance::Uncalled => {
                    (Verdict::Unwanted, format!("{it} is possible, but no plan or order calls for it now"))
                }
                Hindrance::Resting(until) => {
                    (Verdict::Barred, format!("{it} was tried lately, and must wait until {}", self.moment_text(until)))
                }
                Hindrance::Busy(goal) => {
                    let rival = goal.map_or("an order", |at| &model.life.goals[at].name.text);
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
        if self.ending().is_some() {
            return Ok(WhyNot { verdict: Verdict::Barred, text: "the story has ended".to_owned(), ..answer });
        }
        let hurdle = match self.checked(simulation.decider().hurdle(made))? {
            Some(Hurdle::Offstage(absent)) => {
                return Ok(WhyNot {
                    verdict: Verdict::Barred,
                    text: format!(
                        "{} is {}",
                        self.id_of(absent),
                        if self.view().is_dead(absent) { "dead" } else { "off stage" }
                    ),
                    ..answer
                });
            }
            Some(Hurdle::OnlyABark) => {
                return Ok(WhyNot {
                    verdict: Verdict::Barred,
                    text: format!("{text} is only a bark, which nobody chooses"),
                    ..answer
                });
            }
            Some(Hurdle::OnlyAStep) => {
                let text = format!("{text} is only a step, and no scheme, gathering or promise calls for it now");
                return Ok(WhyNot { verdict: Verdict::Barred, text, ..answer });
            }
            Some(Hurdle::NoTopic) => {
                return Ok(WhyNot {
                    text: format!("{text} is not possible: {actor} knows nothing to bring up with {target}"),
                    ..answer
                });
            }
            Some(Hurdle::Condition(obstacle)) => {
                let condition =
                    &simulation.program().model.exchanges[compiled.source].root.conditions[obstacle.condition];
                let failed = self.failed(&text, condition, &compiled.root.roles, obstacle, behind);
                return Ok(self.with_sleeper(failed, made.binding()));
            }
            hurdle => hurdle,
        };
        let (decision, wish) =
            (self.checked(simulation.decider().assess(made))?.ok(), self.checked(simulation.decider().wish_for(made))?);
        let waiting = |cause: String| match &decision {
            Some(_) if wish > Number::ZERO => (Verdict::Barred, format!("{actor} wants {text}, but {cause}")),
            Some(_) => {
                (Verdict::Barred, format!("{text} must wait: {cause}; nor does {actor} want it, as it comes to {wish}"))
            }
            None => (Verdict::Barred, format!("{text} must wait: {cause}")),
        };
        (answer.verdict, answer.text) = match (hurdle, &decision) {
            (Some(Hurdle::NoOutcome { accepted }), _) => (Verdict::NoOutcome, no_outcome(&text, accepted)),
            (Some(Hurdle::Forbidden(norm)), _) => (Verdict::Barred, format!("{text} is forbidden by \"{norm}\"")),
            (Some(Hurdle::Asleep(sleeper)), _) => waiting(format!("{} is asleep", self.id_of(sleeper))),
            (Some(Hurdle::Apart), _) => waiting(format!("{target} is not at hand: they are not near each other")),
            (Some(Hurdle::Occupied(person, by)), _) => waiting(self.occupation_text(person, by)),
            (None, Some(decision)) => self.weighed_against_the_rest(made, wish, decision, &mut answer)?,
            _ => (Verdict::Barred, format!("{text} is vetoed for this turn")),
        };
        let Some(decision) = decision else { return Ok(answer) };
        behind.reasons = if answer.verdict == Verdict::Unwanted { decision.desire.clone() } else { Vec::new() };
        Ok(WhyNot {
            desire: Some(self.weighing(&decision.desire)),
            repeat_cost: decision.repeat_cost.to_f64(),
            accepted: Some(decision.accepted),
            response: Some(self.weighing(&decision.response)),
            ..answer
        })
    }

    /// An exchange takes up the turn of both its people, so a partner who is due no later can get in first.
    fn forestalling(&self, Move { actor, target, .. }: Move, due: parlour_core::Step) -> Result<String, Error> {
        let simulation = &self.simulation;
        if actor == target
            || simulation.view().roster().standing(target).player
            || simulation.life().resident(target).talks_at > due
        {
            return Ok(String::new());
        }
        let theirs = self.checked(simulation.decider().preference(target, simulation.decider().company(target)))?;
        let rival = theirs.filter(|plan| plan.made.target == actor).map(|plan| self.move_text(plan.made));
        Ok(rival.map(|rival| format!(", unless {rival} comes first, which would put it off again")).unwrap_or_default())
    }

    /// The verdict on a move that is open to its actor.
    fn weighed_against_the_rest(
        &self,
        made: Move,
        wish: Number,
        decision: &Decision,
        answer: &mut WhyNot,
    ) -> Result<(Verdict, String), Error> {
        let (simulation, text, actor) = (&self.simulation, self.move_text(made), self.id_of(made.actor));
        let preferred =
            self.checked(simulation.decider().preference(made.actor, simulation.decider().company(made.actor)))?;
        let Some(plan) = preferred.filter(|_| wish > Number::ZERO) else {
            let mut text = format!("{actor} does not want {text}: it comes to {wish}, and would need to be above 0");
            if simulation.view().has_beliefs()
                && let Some(reason) = self.checked(simulation.decider().unknown_reason(made, &decision.desire))?
            {
                let title =
                    reason.title(|person, mention| parlour_sim::text::name_as(simulation.view(), person, mention));
                text +=
                    &format!("; \"{title}\" would add {}, and is true, but {actor} does not know it", reason.weight);
            }
            return Ok((Verdict::Unwanted, text));
        };
        if plan.made == made {
            let talks_at = simulation.program().town.as_ref().map(|_| simulation.life().resident(made.actor).talks_at);
            let but = match talks_at.filter(|&step| step > self.now()) {
                _ if simulation.view().roster().standing(made.actor).player => {
                    ", but a player's character acts only when told to".to_owned()
                }
                Some(step) => {
                    let when = format!(", when they next look for an exchange, at {}", self.moment_text(step));
                    when + &self.forestalling(made, step)?
                }
                None => String::new(),
            };
            return Ok((Verdict::Wanted, format!("{text} is what {actor} most wants to do{but}")));
        }
        answer.instead =
            self.checked(simulation.decider().assess(plan.made))?.ok().map(|rival| self.weighing(&rival.desire));
        let (cost, rival, mut theirs) =
            (decision.repeat_cost, self.move_text(plan.made), self.checked(simulation.decider().wish_for(plan.made))?);
        // With the intent first, repeating only picks whom.
        let costs = !simulation.program().model.settings.intent_first || plan.made.target != made.target;
        let own = if costs { wish - cost } else { wish };
        theirs = if costs { theirs - plan.repeat_cost } else { theirs };
        let but = if own >= theirs { "the draw falls to" } else { "prefers" };
        let repeating = match own == wish {
            true => String::new(),
            false => format!(" ({wish:+}, less {cost} for repeating what was done lately)"),
        };
        Ok((Verdict::Outweighed, format!("{actor} gives {text} {own:+}{repeating}, but {but} {rival} at {theirs:+}")))
    }

    pub(crate) fn occupation_text(&self, person: CharacterId, occupation: Occupation) -> String {
        let (life, who) = (&self.simulation.program().model.life, self.id_of(person));
        let why = match occupation {
            Occupation::Gathering => "being at a gathering".to_owned(),
            Occupation::Bulk => "being `bulky`".to_owned(),
            Occupation::Conversation(with) => format!("being in conversation with {}", self.id_of(with)),
            Occupation::Goal(Some(at)) => {
                format!("being busy with `{}`, whose priority is above the usual", life.goals[at].name.text)
            }
            Occupation::Goal(None) => "being under orders".to_owned(),
            Occupation::Action(at) => format!("since `{}` is silent", life.actions[at].name.text),
            Occupation::Crowd => "being taken up with others who stand nearer".to_owned(),
        };
        format!("{who} is not free to talk, {why}")
    }
}
