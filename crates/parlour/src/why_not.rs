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
        let (mut text, facts) = (self.phrase("why_not.needs", &[&what, &needed]), self.grounds(&obstacle.evidence));
        if obstacle.is_unknown {
            text += &self.phrase("why_not.unknown", &[&self.id_of(obstacle.binding[0])]);
        }
        behind.facts = obstacle.evidence;
        WhyNot { text, facts, ..self.blank_answer(condition.span) }
    }

    /// A condition may fail only because someone is asleep, so that is said too.
    fn with_sleeper(&self, mut answer: WhyNot, people: Binding) -> WhyNot {
        if let Some(sleeper) = people.people().find(|&person| self.view().is_asleep(person)) {
            answer.text += &self.phrase("why_not.and_asleep", &[&self.id_of(sleeper)]);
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
            return Ok(WhyNot { verdict: Verdict::Barred, text: self.phrase("why_not.dead", &[&actor]), ..answer });
        }
        (answer.verdict, answer.text) = match self
            .checked(self.actor(&self.id_of(people[0]))?.hindrance(what, people.get(1)))?
        {
            Hindrance::Condition(found, roles) => {
                let failed = self.failed(&it, &conditions[found.condition], &roles, found, behind);
                return Ok(self.with_sleeper(failed, people));
            }
            Hindrance::UnderWay => (Verdict::Wanted, self.phrase("why_not.under_way", &[&it])),
            Hindrance::Asleep => (Verdict::Barred, self.phrase("why_not.sleeping", &[&it, &actor])),
            Hindrance::Nothing => (Verdict::Wanted, self.phrase("why_not.nothing", &[&it])),
            Hindrance::Norm(at) => {
                (Verdict::Barred, self.phrase("why_not.forbidden", &[&it, &(model.institution.norms[at].name.text)]))
            }
            Hindrance::Uncalled => (Verdict::Unwanted, self.phrase("why_not.uncalled", &[&it])),
            Hindrance::Resting(until) => {
                (Verdict::Barred, self.phrase("why_not.resting", &[&it, &self.moment_text(until)]))
            }
            Hindrance::Busy(goal) => {
                let rival = goal
                    .map_or_else(|| self.phrase("why_not.an_order", &[]), |at| model.life.goals[at].name.text.clone());
                (Verdict::Outweighed, self.phrase("why_not.busy", &[&actor, &rival, &it]))
            }
            Hindrance::Unwanted(reasons) => {
                (answer.desire, behind.reasons) = (Some(self.weighing(&reasons)), reasons);
                (Verdict::Unwanted, self.phrase("why_not.unwanted", &[&actor, &it]))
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
            return Ok(WhyNot { verdict: Verdict::Barred, text: self.phrase("why_not.ended", &[]), ..answer });
        }
        let hurdle = match self.checked(simulation.decider().hurdle(made))? {
            Some(Hurdle::Offstage(absent)) => {
                return Ok(WhyNot {
                    verdict: Verdict::Barred,
                    text: self.phrase(
                        if self.view().is_dead(absent) { "why_not.dead" } else { "why_not.offstage" },
                        &[&self.id_of(absent)],
                    ),
                    ..answer
                });
            }
            Some(Hurdle::OnlyABark) => {
                return Ok(WhyNot { verdict: Verdict::Barred, text: self.phrase("why_not.bark", &[&text]), ..answer });
            }
            Some(Hurdle::OnlyAStep) => {
                let text = self.phrase("why_not.step", &[&text]);
                return Ok(WhyNot { verdict: Verdict::Barred, text, ..answer });
            }
            Some(Hurdle::NoTopic) => {
                return Ok(WhyNot { text: self.phrase("why_not.no_topic", &[&text, &actor, &target]), ..answer });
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
            Some(_) if wish > Number::ZERO => {
                (Verdict::Barred, self.phrase("why_not.wants_but", &[&actor, &text, &cause]))
            }
            Some(_) => (Verdict::Barred, self.phrase("why_not.waits_unwanted", &[&text, &cause, &actor, &wish])),
            None => (Verdict::Barred, self.phrase("why_not.waits", &[&text, &cause])),
        };
        (answer.verdict, answer.text) = match (hurdle, &decision) {
            (Some(Hurdle::NoOutcome { accepted }), _) => (
                Verdict::NoOutcome,
                self.phrase(if accepted { "why_not.no_acceptance" } else { "why_not.no_rejection" }, &[&text]),
            ),
            (Some(Hurdle::Forbidden(norm)), _) => (Verdict::Barred, self.phrase("why_not.forbidden", &[&text, &norm])),
            (Some(Hurdle::Asleep(sleeper)), _) => waiting(self.phrase("why_not.asleep", &[&self.id_of(sleeper)])),
            (Some(Hurdle::Apart), _) => waiting(self.phrase("why_not.apart", &[&target])),
            (Some(Hurdle::Occupied(person, by)), _) => waiting(self.occupation_text(person, by)),
            (None, Some(decision)) => self.weighed_against_the_rest(made, wish, decision, &mut answer)?,
            _ => (Verdict::Barred, self.phrase("why_not.vetoed", &[&text])),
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
        Ok(rival.map(|rival| self.phrase("why_not.forestalled", &[&rival])).unwrap_or_default())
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
            let mut text = self.phrase("why_not.too_little", &[&actor, &text, &wish]);
            if simulation.view().has_beliefs()
                && let Some(reason) = self.checked(simulation.decider().unknown_reason(made, &decision.desire))?
            {
                let title = reason.title(simulation.view());
                text += &self.phrase("why_not.unknown_reason", &[&title, &reason.weight, &actor]);
            }
            return Ok((Verdict::Unwanted, text));
        };
        if plan.made == made {
            let talks_at = simulation.program().town.as_ref().map(|_| simulation.life().resident(made.actor).talks_at);
            let but = match talks_at.filter(|&step| step > self.now()) {
                _ if simulation.view().roster().standing(made.actor).player => self.phrase("why_not.player", &[]),
                Some(step) => {
                    let when = self.phrase("why_not.next_look", &[&self.moment_text(step)]);
                    when + &self.forestalling(made, step)?
                }
                None => String::new(),
            };
            return Ok((Verdict::Wanted, self.phrase("why_not.most_wanted", &[&text, &actor, &but])));
        }
        answer.instead =
            self.checked(simulation.decider().assess(plan.made))?.ok().map(|rival| self.weighing(&rival.desire));
        let (cost, rival, mut theirs) =
            (decision.repeat_cost, self.move_text(plan.made), self.checked(simulation.decider().wish_for(plan.made))?);
        // With the intent first, repeating only picks whom.
        let costs = !simulation.program().model.settings.intent_first || plan.made.target != made.target;
        let own = if costs { wish - cost } else { wish };
        theirs = if costs { theirs - plan.repeat_cost } else { theirs };
        let phrase = if own >= theirs { "why_not.loses_the_draw" } else { "why_not.outweighed" };
        let repeating = match own == wish {
            true => String::new(),
            false => format!(" {}", self.phrase("why_not.repeating", &[&format!("{:+}", wish), &cost])),
        };
        Ok((
            Verdict::Outweighed,
            self.phrase(phrase, &[&actor, &text, &format!("{own:+}{repeating}"), &rival, &format!("{theirs:+}")]),
        ))
    }

    pub(crate) fn occupation_text(&self, person: CharacterId, occupation: Occupation) -> String {
        let (life, who) = (&self.simulation.program().model.life, self.id_of(person));
        let why = match occupation {
            Occupation::Gathering => self.phrase("why_not.at_a_gathering", &[]),
            Occupation::Bulk => self.phrase("why_not.bulky", &[]),
            Occupation::Conversation(with) => self.phrase("why_not.in_conversation", &[&self.id_of(with)]),
            Occupation::Goal(Some(at)) => self.phrase("why_not.with_a_goal", &[&(life.goals[at].name.text)]),
            Occupation::Goal(None) => self.phrase("why_not.under_orders", &[]),
            Occupation::Action(at) => self.phrase("why_not.silent_action", &[&(life.actions[at].name.text)]),
            Occupation::Crowd => self.phrase("why_not.crowded", &[]),
        };
        self.phrase("why_not.not_free", &[&who, &why])
    }
}
