//! How an exchange is played, from its proposal to its last reply. A character answers at once, and a player is waited for.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key};
use parlour_model::{Number, Operation, Problem, ReplyForm, Sense, Way, narration};
use parlour_rules::Binding;

use super::{Simulation, commit};
use crate::commit::{Commit, Occasion};
use crate::decision::{Plan, Reply};
use crate::layers::prompts::{Matter, Prompt};
use crate::layers::{knowledge, norms, relations};
use crate::record::{Credit, Decision, Gist, Happening, Reason};
use crate::space;
use crate::text::screens::phrase_in_words;
use crate::view::View;

type Pair = (CharacterId, CharacterId);

/// One thing that a player can answer.
#[derive(Clone, Debug)]
pub enum Answer {
    Consent(Box<Plan>),
    Reply(Reply),
}

/// What stands in for a character's own reasons, which had no part in it.
fn players_choice(view: View, is_in_favour: bool) -> Vec<Reason> {
    let credit =
        Credit { id: "player".to_owned(), name: phrase_in_words(view, narration::PLAYERS_CHOICE), ..Credit::default() };
    let weight = if is_in_favour { Number::ONE } else { -Number::ONE };
    vec![Reason { rule: Arc::new(credit), binding: Binding::EMPTY, matches: 1, weight, evidence: Vec::new() }]
}

fn can_take_part(view: View, person: CharacterId) -> bool {
    view.is_onstage(person) && !view.is_asleep(person)
}

impl Simulation {
    /// Whether a player is asked if they accept an exchange, or their character's rules answer for them.
    pub fn set_answering(&mut self, person: CharacterId, answers: bool) {
        if answers {
            self.prompts.answering.insert(person);
        } else {
            self.prompts.answering.remove(&person);
        }
    }

    /// Plays an exchange, unless it has to be put to a player first.
    pub(super) fn propose(&mut self, plan: &Plan, is_chosen: bool) -> Result<(), Problem> {
        let (view, made) = (self.view(), plan.made);
        if is_chosen && (self.prompts.involves(made.target) || self.prompts.involves(made.actor)) {
            return Ok(());
        } else if !self.prompts.answering.contains(&made.target)
            || !view.is_player(made.target)
            || self.decider().either_way(made)?.is_none()
        {
            return self.play(plan, is_chosen, false);
        }
        self.ask_player(Prompt::new(
            view,
            (made.target, made.actor),
            Matter::Consent { exchange: made.exchange, is_chosen },
            None,
        ))
    }

    /// Someone in a town has looked for an exchange, and may have found one.
    pub(super) fn talk(&mut self, person: CharacterId, plan: Option<Plan>) -> Result<(), Problem> {
        let (view, partner) = (self.shared.view(&self.program), plan.as_ref().map(|plan| plan.made.target));
        self.life.put_off_talk(view, person, partner, self.schedule.lateness(view, person));
        plan.map_or(Ok(()), |plan| self.propose(&plan, true))
    }

    /// The stages of an exchange, in order. With `is_players`, its answer is a player's own.
    fn play(&mut self, plan: &Plan, chosen: bool, is_players: bool) -> Result<(), Problem> {
        let (mut decision, evidence) = self.view().read(|reader| self.decider().explain_plan(reader, plan))?;
        if is_players {
            decision.response = players_choice(self.view(), plan.accepted);
        }
        let (made, principals, mut commit) = (plan.made, plan.made.binding(), commit!(self));
        let (program, (actor, target)) = (commit.program, made.pair());
        let exchange = &program.exchanges[made.exchange];
        self.exchanges.note_played(plan, commit.view().now());
        let breach = norms::forbidden(commit.view(), exchange.label, principals);
        for (me, other) in [(actor, target), (target, actor)] {
            commit.give(relations::size_up(commit.view(), me, other));
        }

        let view = commit.view();
        let topic = knowledge::topic(view, made).map(|topic| *topic.belief);
        let ways = [(actor, Way::Exchange(exchange.source)), (target, Way::Answer(exchange.source, plan.accepted))];
        let episodes = ways.map(|(person, way)| (person, self.learning.episode_of(view, person, way)));
        let pulls = [self.learning.pull_to_begin(view, made), self.learning.pull_to_answer(view, made)];
        let phrase = match (principals.get(1), plan.accepted) {
            (None, _) => narration::ALONE,
            (_, true) => narration::ACCEPTED,
            (_, false) => narration::REJECTED,
        };
        let event = commit.happen(Occasion {
            scene: Some(program.outcomes[plan.outcome].scene),
            writes: vec![(Key { kind: exchange.label, first: principals[0], second: principals[1] }, Operation::START)],
            principals,
            evidence,
            company: self.plots.company_for(view, made),
            causes: pulls.into_iter().flatten().flat_map(|pull| pull.lessons()).collect(),
            ..Occasion::new(
                Happening::Exchange(Decision { chosen, ..decision }),
                plan.binding,
                Gist::naming(phrase, exchange.label),
            )
        });

        knowledge::take_each_other_in(&mut commit, actor, target, event);
        let is_alive = |commit: &Commit, person| !commit.view().is_dead(person);
        if let Some(topic) = topic.filter(|_| is_alive(&commit, actor) && is_alive(&commit, target)) {
            knowledge::bring_up(&mut commit, plan, topic, event);
        }
        self.life.converse(&mut commit, event);
        self.plots.note(&mut commit, made, plan.accepted, event);
        if let Some(breach) = breach {
            commit.happen(breach.occasion(program, Some(event)));
        }
        for (person, episode) in episodes {
            if let Some(episode) = episode.filter(|_| is_alive(&commit, person)) {
                commit.record_all(self.learning.judge(commit.view(), person, episode, event));
            }
            self.learning.take_stock(commit.view(), person);
        }
        self.go_on(plan.outcome, (actor, target), event)
    }

    /// A new question cuts short any that they had been asked.
    fn ask_player(&mut self, prompt: Prompt) -> Result<(), Problem> {
        while let Some(earlier) = self.prompts.take(prompt.asked) {
            self.let_pass(earlier, ReplyForm::Silence)?;
        }
        if self.program.town.is_some() {
            self.life.stop_moving(&self.program.model.life, prompt.asker);
        }
        self.prompts.open.push(prompt);
        Ok(())
    }

    /// Has whoever is to reply to an outcome do so, and so on until the scene is over or a player must be asked.
    fn go_on(&mut self, outcome: usize, (actor, target): Pair, event: EventId) -> Result<(), Problem> {
        let (view, Some(replies)) = (self.view(), &self.program.outcomes[outcome].replies) else { return Ok(()) };
        let Some(binding) = view.event(event).map(|event| event.detail.binding) else { return Ok(()) };
        let me = binding.person(replies.who);
        let (pair, patience) = ((me, if me == actor { target } else { actor }), replies.patience);
        if !me.is_person() || !can_take_part(view, pair.0) || !can_take_part(view, pair.1) {
            return Ok(());
        }
        self.plots.await_reply(me, event);
        let view = self.view();
        if view.is_player(me) {
            return self.ask_player(Prompt::new(view, pair, Matter::Reply { outcome, binding, event }, patience));
        }
        self.commit().refresh()?;
        let best = self.decider().best_reply(self.decider().replies(outcome, binding, pair)?);
        best.map_or(Ok(()), |reply| self.reply(reply, pair, event, false))
    }

    fn reply(
        &mut self,
        Reply { outcome, binding, reasons, evidence, .. }: Reply,
        (me, other): Pair,
        cause: EventId,
        is_players: bool,
    ) -> Result<(), Problem> {
        let mut commit = commit!(self);
        let (view, played) = (commit.view(), &commit.program.outcomes[outcome]);
        let phrase = match played.form {
            Some(ReplyForm::Words) => narration::REPLIED,
            Some(ReplyForm::Leaving) => narration::WALKED_OFF,
            _ => narration::SAID_NOTHING,
        };
        let gist = Gist::handed(phrase, [me, other].map(|person| view.roster().name(person)));
        let desire = if is_players { players_choice(view, true) } else { reasons };
        let decision = Decision { chosen: true, desire, accepted: played.accepted, ..Decision::default() };
        self.exchanges.note_reply(outcome, view.now());
        let event = commit.happen(Occasion {
            scene: Some(played.scene),
            principals: Binding::of(std::iter::once(me).chain((other != me).then_some(other))),
            evidence,
            causes: vec![cause],
            company: self.plots.company_after(view, cause),
            ..Occasion::new(Happening::Exchange(decision), binding, gist)
        });
        self.life.converse(&mut commit, event);
        self.plots.note_reply(commit.view(), (me, played), cause, event);
        self.go_on(outcome, (me, other), event)
    }

    /// What a player can answer as things now stand.
    pub fn answers(&self, prompt: &Prompt) -> Result<Vec<Answer>, Problem> {
        Ok(match prompt.matter {
            _ if !can_take_part(self.view(), prompt.asked) || !can_take_part(self.view(), prompt.asker) => Vec::new(),
            Matter::Consent { exchange, .. } => {
                let plans = self.decider().either_way(prompt.made(exchange))?;
                plans.into_iter().flatten().map(|plan| Answer::Consent(Box::new(plan))).collect()
            }
            Matter::Reply { outcome, binding, .. } => self
                .decider()
                .replies(outcome, binding, (prompt.asked, prompt.asker))?
                .into_iter()
                .map(Answer::Reply)
                .collect(),
        })
    }

    /// Gives one of a player's [`Simulation::answers`]. It takes no turn.
    pub fn answer(&mut self, asked: CharacterId, answer: Answer) -> Result<(), Problem> {
        if let Some(prompt) = self.prompts.take(asked) {
            self.give(prompt, answer, true)?;
        }
        if self.program.drama.is_used {
            self.go_on_after_answer()?;
        }
        self.commit().finish()
    }

    fn give(&mut self, prompt: Prompt, answer: Answer, is_players: bool) -> Result<(), Problem> {
        match (answer, prompt.matter) {
            (Answer::Consent(plan), Matter::Consent { is_chosen, .. }) => self.play(&plan, is_chosen, is_players),
            (Answer::Reply(reply), Matter::Reply { event, .. }) => {
                self.reply(reply, (prompt.asked, prompt.asker), event, is_players)
            }
            _ => Ok(()),
        }
    }

    /// Takes a player's silence, or their walking off, for an answer. To a plain question, either is a refusal.
    fn let_pass(&mut self, prompt: Prompt, form: ReplyForm) -> Result<(), Problem> {
        self.commit().refresh()?;
        let fit = |answer: &Answer| match answer {
            Answer::Consent(plan) => (!plan.accepted).then_some(0),
            Answer::Reply(reply) => {
                let own = self.program.outcomes[reply.outcome].form?;
                [form, ReplyForm::Silence, ReplyForm::PlayersSilence].iter().position(|&fitting| fitting == own)
            }
        };
        let fitting = self.answers(&prompt)?.into_iter().filter_map(|answer| Some((fit(&answer)?, answer)));
        match fitting.min_by_key(|&(place, _)| place) {
            Some((_, answer)) => self.give(prompt, answer, true),
            None => Ok(()),
        }
    }

    /// Someone who has been handed back by their player answers for themself.
    fn answer_by_rules(&mut self, prompt: Prompt) -> Result<(), Problem> {
        self.commit().refresh()?;
        let (decider, pair) = (self.decider(), (prompt.asked, prompt.asker));
        let answer = match prompt.matter {
            _ if self.answers(&prompt)?.is_empty() => None,
            Matter::Consent { exchange, .. } => {
                decider.plan(prompt.made(exchange))?.map(|plan| Answer::Consent(Box::new(plan)))
            }
            Matter::Reply { outcome, binding, .. } => {
                decider.best_reply(decider.replies(outcome, binding, pair)?).map(Answer::Reply)
            }
        };
        answer.map_or(Ok(()), |answer| self.give(prompt, answer, false))
    }

    /// As a step begins, settles the questions that can wait no longer. `mover` is doing something else in it.
    pub(super) fn stop_waiting(&mut self, mover: Option<CharacterId>) -> Result<(), Problem> {
        for asked in self.prompts.open.iter().map(|prompt| prompt.asked).collect::<Vec<_>>() {
            let (view, Some(&prompt)) = (self.view(), self.prompts.open.iter().find(|own| own.asked == asked)) else {
                continue;
            };
            let has_left = self.program.town.is_some()
                && asked != prompt.asker
                && !space::senses(view, prompt.asker, Sense::Nearness, asked);
            let is_over = view.now() >= prompt.until
                || mover == Some(asked)
                || !can_take_part(view, asked)
                || !can_take_part(view, prompt.asker);
            if !view.is_player(asked) {
                self.prompts.take(asked);
                self.answer_by_rules(prompt)?;
            } else if has_left || is_over {
                self.prompts.take(asked);
                self.let_pass(prompt, if has_left { ReplyForm::Leaving } else { ReplyForm::Silence })?;
            }
        }
        Ok(())
    }
}
