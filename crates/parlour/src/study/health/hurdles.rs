//! How near each exchange or goal that is never played comes to it, by the same steps as "why not".

use std::collections::BTreeMap;

use parlour_core::CharacterId;
use parlour_model::{Number, Problem};
use parlour_rules::Binding;
use parlour_sim::life::{Hindrance, Undertaking};
use parlour_sim::{Hurdle, Move, Simulation};

use crate::World;

/// At each look, so many people are asked about so many partners whom they know to fit, and as many who are at hand.
const ACTORS: usize = 6;
const PARTNERS: usize = 4;
/// Pairs who want an exchange from afar, and whose meetings are watched for.
const PAIRS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Uncalled,
    NoTopic,
    NoOutcome {
        accepted: bool,
    },
    Forbidden(String),
    Unwanted(Number),
    /// This and `Occupied` have an example in words.
    Asleep(String),
    Apart,
    Occupied(String),
    Outweighed,
}

#[derive(Debug, Default)]
struct Approach {
    furthest: Option<Stage>,
    /// By the ids of an actor and a target: whether they have been near each other since.
    apart: BTreeMap<[String; 2], bool>,
}

/// By the id of the exchange or the goal.
#[derive(Debug, Default)]
pub(super) struct Approaches(BTreeMap<String, Approach>);

pub(super) fn in_rotation(people: &[CharacterId], count: usize, look: usize) -> impl Iterator<Item = CharacterId> {
    (0..count.min(people.len())).map(move |at| people[(look * count + at) % people.len()])
}

fn partners(
    simulation: &Simulation,
    exchange: usize,
    actor: CharacterId,
    look: usize,
) -> Result<Vec<CharacterId>, Problem> {
    let (compiled, mut fitting) = (&simulation.program().exchanges[exchange], Vec::new());
    if !compiled.directed {
        return Ok(vec![actor]);
    }
    simulation
        .view()
        .each_known(actor, &compiled.root.pattern, &Binding::of([actor]), |found| fitting.push(found[1]))?;
    fitting.dedup();
    let mut at_hand = simulation.decider().company(actor);
    at_hand.retain(|person| fitting.contains(person));
    Ok(in_rotation(&fitting, PARTNERS, look).chain(in_rotation(&at_hand, PARTNERS, look)).collect())
}

impl Approaches {
    pub fn look(&mut self, world: &World, look: usize, is_played: impl Fn(&str) -> bool) -> Result<(), Problem> {
        let (simulation, program) = (&world.simulation, world.simulation.program());
        let cast: Vec<_> = simulation.view().cast().collect();
        for (exchange, compiled) in program.exchanges.iter().enumerate() {
            let written = &program.model.exchanges[compiled.source];
            let approach = self.0.entry(written.root.id.clone()).or_default();
            if is_played(&written.name.text) || approach.furthest == Some(Stage::Outweighed) {
                approach.apart.clear();
                continue;
            }
            for actor in in_rotation(&cast, ACTORS, look) {
                for target in partners(simulation, exchange, actor, look)? {
                    approach.try_out(world, Move { exchange, actor, target })?;
                }
            }
        }
        for (goal, written) in program.model.life.goals.iter().enumerate() {
            let approach = self.0.entry(written.gate.id.clone()).or_default();
            for actor in in_rotation(&cast, ACTORS, look) {
                if approach.furthest != Some(Stage::Outweighed) {
                    approach.try_goal(world, goal, actor)?;
                }
            }
        }
        Ok(())
    }

    /// At every step, since a meeting may be brief.
    pub fn watch_for_meetings(&mut self, world: &World) {
        for (pair, have_met) in
            self.0.values_mut().flat_map(|approach| &mut approach.apart).filter(|(_, have_met)| !**have_met)
        {
            if let [Some(actor), Some(target)] = pair.each_ref().map(|id| world.ever_in_cast(id)) {
                *have_met = world.simulation.decider().can_meet(actor, target);
            }
        }
    }

    pub fn add(&mut self, other: Self) {
        for (id, Approach { furthest, apart }) in other.0 {
            let own = self.0.entry(id).or_default();
            own.furthest = own.furthest.take().max(furthest);
            for (pair, have_met) in apart {
                *own.apart.entry(pair).or_default() |= have_met;
            }
        }
    }

    /// `None` if nobody was ever found for whom it is possible.
    pub fn cause(&self, id: &str) -> Option<String> {
        let Approach { furthest, apart } = self.0.get(id)?;
        Some(match furthest.as_ref()? {
            Stage::Uncalled => "it is only a step, and no scheme, gathering or promise comes to it".to_owned(),
            Stage::NoTopic => "nobody knows anything to bring up with those whom it fits".to_owned(),
            Stage::NoOutcome { accepted } => {
                let response = if *accepted { "accepted" } else { "rejected" };
                format!("it would be {response}, and no `{response}` outcome fits")
            }
            Stage::Forbidden(norm) => format!("it is forbidden by \"{norm}\""),
            Stage::Unwanted(most) => {
                format!("it is possible, but nobody wants it: it comes to {most} at best, and would need to be above 0")
            }
            Stage::Asleep(words) | Stage::Occupied(words) => words.clone(),
            Stage::Outweighed => "it is possible, but nobody wants it most".to_owned(),
            Stage::Apart => match apart.iter().min_by_key(|(_, have_met)| **have_met)? {
                ([actor, target], true) => format!("{actor} wants it with {target}, but only while they are apart"),
                ([actor, target], false) if apart.contains_key(&[target.clone(), actor.clone()]) => {
                    format!("{actor} and {target} want it, but never come near each other")
                }
                ([actor, target], false) => {
                    format!("{actor} wants it with {target}, but they never come near each other")
                }
            },
        })
    }
}

impl Approach {
    fn try_goal(&mut self, world: &World, goal: usize, actor: CharacterId) -> Result<(), Problem> {
        let simulation = &world.simulation;
        let (who, goals) = (world.id_of(actor), &simulation.program().model.life.goals);
        let Some(actor) = simulation.actor(actor) else { return Ok(()) };
        let stage = match actor.hindrance(Undertaking::Goal(goal), None)? {
            Hindrance::Condition(..) | Hindrance::Norm(_) | Hindrance::Uncalled => return Ok(()),
            Hindrance::Unwanted(reasons) => {
                Stage::Unwanted(reasons.iter().fold(Number::ZERO, |sum, reason| sum + reason.weight))
            }
            Hindrance::Asleep => Stage::Asleep(format!("it is open to {who}, but only while {who} is asleep")),
            Hindrance::Busy(rival) => {
                let rival = rival.map_or("an order", |at| &goals[at].name.text);
                Stage::Occupied(format!(
                    "it is open to {who}, but only while {who} is busy with {rival}, which it cannot interrupt"
                ))
            }
            Hindrance::UnderWay | Hindrance::Resting(_) | Hindrance::Nothing => Stage::Outweighed,
        };
        self.furthest = self.furthest.take().max(Some(stage));
        Ok(())
    }

    fn try_out(&mut self, world: &World, made: Move) -> Result<(), Problem> {
        let simulation = &world.simulation;
        let wanting = |words: String| format!("{} wants it, but only while {words}", world.id_of(made.actor));
        let stage = match simulation.decider().hurdle(made)? {
            Some(Hurdle::Offstage(_) | Hurdle::OnlyABark | Hurdle::Condition(_)) => return Ok(()),
            Some(Hurdle::OnlyAStep) => Stage::Uncalled,
            Some(Hurdle::NoTopic) => Stage::NoTopic,
            Some(Hurdle::NoOutcome { accepted }) => Stage::NoOutcome { accepted },
            Some(Hurdle::Forbidden(norm)) => Stage::Forbidden(norm),
            hurdle => match (simulation.decider().wish_for(made)?, hurdle) {
                (wish, _) if wish <= Number::ZERO => Stage::Unwanted(wish),
                (_, Some(Hurdle::Asleep(sleeper))) => {
                    Stage::Asleep(wanting(format!("{} is asleep", world.id_of(sleeper))))
                }
                (_, Some(Hurdle::Occupied(person, by))) => Stage::Occupied(wanting(world.occupation_text(person, by))),
                (_, Some(Hurdle::Apart)) => Stage::Apart,
                _ => Stage::Outweighed,
            },
        };
        if stage == Stage::Apart && self.apart.len() < PAIRS {
            self.apart.entry([made.actor, made.target].map(|person| world.id_of(person))).or_default();
        }
        self.furthest = self.furthest.take().max(Some(stage));
        Ok(())
    }
}
