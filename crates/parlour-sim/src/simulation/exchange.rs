//! What each layer does as an exchange is played.

use parlour_core::{CharacterId, Key};
use parlour_model::{Operation, Problem, Way, narration};

use super::{Simulation, commit};
use crate::commit::{Commit, Occasion};
use crate::decision::Plan;
use crate::layers::{knowledge, norms, relations};
use crate::record::{Decision, Gist, Happening};

impl Simulation {
    /// Someone in a town has looked for an exchange, and may have found one.
    pub(super) fn talk(&mut self, person: CharacterId, plan: Option<Plan>) -> Result<(), Problem> {
        let (view, partner) = (self.shared.view(&self.program), plan.as_ref().map(|plan| plan.made.target));
        self.life.put_off_talk(view, person, partner, self.schedule.lateness(view, person));
        plan.map_or(Ok(()), |plan| self.propose(&plan, true))
    }

    /// The stages of an exchange, in order. With `is_players`, its answer is a player's own.
    pub(super) fn play(&mut self, plan: &Plan, chosen: bool, is_players: bool) -> Result<(), Problem> {
        let (mut decision, evidence) = self.view().read(|reader| self.decider().explain_plan(reader, plan))?;
        if is_players {
            decision.response = super::replies::players_choice(self.view(), plan.accepted);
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
}
