//! A player who tries to win a story goal, by looking one move ahead or by doing as the character would.

use parlour_core::{CharacterId, Stream};
use parlour_model::{Branch, Fact, Need, StoryGoal, Who};
use parlour_sim::{Move, Simulation};

use super::scenario::Hearing;
use crate::{Error, World};

/// Moves that are tried out on each turn. Those that bear on the goal directly come first.
const TRIED: usize = 16;
/// A response this far below acceptance is half way there.
const HALF_WAY: f64 = 8.0;

fn facts_of(need: &Need) -> Vec<&Fact> {
    let mut facts = Vec::new();
    need.conditions.iter().for_each(|own| own.collect_facts(&mut facts));
    facts
}

/// From 0 to 1: how near a move is to being possible, and then to being accepted.
fn nearness(simulation: &Simulation, made: Move) -> f64 {
    match simulation.decider().assess(made) {
        Ok(Ok(decision)) if decision.accepted => 1.0,
        Ok(Ok(decision)) => {
            let short = decision.response.iter().map(|own| own.weight.to_f64()).sum::<f64>().abs();
            0.4 + 0.5 * HALF_WAY / (HALF_WAY + short)
        }
        Ok(Err(obstacle)) => 0.4 - 0.4 / (obstacle.condition + 1) as f64,
        Err(_) => 0.0,
    }
}

/// From 0 to 2 for each need, which has the moves that could bring it about.
fn progress(simulation: &Simulation, needs: &[(&Need, Vec<Move>)]) -> f64 {
    let each = |(need, moves): &(&Need, Vec<Move>)| match simulation.view().test(&need.conditions, need.text.span) {
        Ok(None) => 2.0,
        _ => moves.iter().map(|&made| nearness(simulation, made)).fold(0.0, f64::max),
    };
    needs.iter().map(each).sum()
}

impl World {
    /// The player's moves that can change a fact which a need tests, toward those whom it names, or else anyone.
    fn moves_toward(&self, need: &Need, player: CharacterId) -> Vec<Move> {
        let (program, facts) = (self.simulation.program(), facts_of(need));
        let named = facts.iter().flat_map(|own| &own.people).filter_map(|who| match who {
            Who::Character(name) => self.ever_in_cast(&name.text).filter(|&found| found != player),
            _ => None,
        });
        let mut targets: Vec<_> = named.collect();
        targets = if targets.is_empty() {
            self.simulation.decider().company(player)
        } else {
            [targets, vec![player]].concat()
        };
        let mut moves = Vec::new();
        for (exchange, compiled) in program.exchanges.iter().enumerate() {
            let outcomes =
                program.model.exchanges[compiled.source].root.descendants().into_iter().filter_map(Branch::outcome);
            let mut written = outcomes.flat_map(|own| &own.scene.effects).map(|own| &own.fact.name.text);
            if written.any(|name| facts.iter().any(|own| own.name.text == *name)) {
                let fitting = targets.iter().filter(|&&target| compiled.directed != (target == player));
                moves.extend(fitting.map(|&target| Move { exchange, actor: player, target }));
            }
        }
        moves
    }

    fn best_move(&self, goal: &StoryGoal, player: CharacterId) -> Result<Option<Move>, Error> {
        let simulation = &self.simulation;
        let needs: Vec<_> = goal.needs.iter().map(|need| (need, self.moves_toward(need, player))).collect();
        let is_unmet = |need: &Need| !matches!(simulation.view().test(&need.conditions, need.text.span), Ok(None));
        let direct: Vec<_> = needs.iter().filter(|own| is_unmet(own.0)).flat_map(|own| &own.1).collect();
        let draws = Stream::new(simulation.view().seed(), "player").with(self.now() as u64);
        let mut plans =
            self.checked(simulation.decider().options(player, simulation.decider().company(player), false))?;
        plans.sort_by_cached_key(|own| {
            let is_aimed = direct.iter().any(|made| made.target == own.made.target);
            let draw = draws.with(own.made.exchange as u64).with(own.made.target.0.into()).draw();
            (!(own.accepted && direct.contains(&&own.made)), if is_aimed { draw / 4 } else { draw })
        });
        let mut best = None;
        for plan in plans.iter().take(TRIED) {
            let mut trial = simulation.clone();
            self.checked(trial.perform(Some(plan)))?;
            let found = progress(&trial, &needs);
            best = best.filter(|&(so_far, _)| so_far >= found).or(Some((found, plan.made)));
        }
        Ok(best.map(|own| own.1))
    }

    /// Gives the response that their own rules weigh most, and the first of equals.
    fn answer_in_character(&mut self, player: &str, hearing: &mut Hearing) -> Result<(), Error> {
        while let Some(prompt) = self.prompts()?.into_iter().find(|prompt| prompt.character == player) {
            let responses = prompt.responses.iter().rev();
            let Some(best) = responses.max_by(|one, other| one.desire.total.total_cmp(&other.desire.total)) else {
                break;
            };
            let events = self.answer(player, &best.id)?;
            hearing.hear(self, events);
        }
        Ok(())
    }

    /// Stops once the goal is won. In turns, its player has every other one; in real time, they do as they like.
    pub(super) fn play_to_win(
        &mut self,
        name: &str,
        turns: u32,
        is_in_character: bool,
        hearing: &mut Hearing,
    ) -> Result<(), Error> {
        let goals = &self.simulation.program().model.story_goals;
        let Some(goal) = goals.iter().find(|own| own.name.text == name).cloned() else { return Ok(()) };
        let player = goal.player.as_ref().filter(|_| self.time().is_none()).map(|own| &*own.text);
        player.iter().try_for_each(|player| self.set_player(player, true))?;
        for turn in 0..turns {
            if self.goals()?.iter().any(|own| own.id == name && (own.won || own.lost)) || self.ending().is_some() {
                break;
            }
            let mover = player.filter(|_| turn % 2 == 0).map(|id| self.find_character(id)).transpose()?;
            let made = match mover.filter(|&player| self.view().is_onstage(player)) {
                Some(player) if is_in_character => {
                    let decider = self.simulation.decider();
                    self.checked(decider.preference(player, decider.company(player)))?.map(|plan| plan.made)
                }
                Some(player) => self.best_move(&goal, player)?,
                None => None,
            };
            match made {
                Some(Move { exchange, actor, target }) => {
                    let exchange = self.simulation.program().exchange_name(exchange).to_owned();
                    let events = self.perform(&exchange, &self.id_of(actor), &self.id_of(target))?;
                    hearing.hear(self, events);
                }
                None => self.heard_step(hearing)?,
            }
            if let Some(player) = player.filter(|_| is_in_character) {
                self.answer_in_character(player, hearing)?;
            }
        }
        Ok(())
    }
}
