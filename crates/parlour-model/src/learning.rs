//! Soft goals, and what is learned by them.

use serde::{Deserialize, Serialize};

use crate::{Condition, Fact, Name, Number, World};

/// Each is one bit of a context.
pub const MOST_SOFT_GOALS: usize = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learning {
    pub temperaments: Vec<Temperament>,
    pub raised: Vec<Raised>,
}

/// A personality template. Its conditions and its measures are about `x`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Temperament {
    pub name: Name,
    pub conditions: Vec<Condition>,
    pub goals: Vec<SoftGoal>,
    /// Goals and exchanges, each with whether it is the answer that is learned.
    pub learns: Vec<(Name, bool)>,
    /// What a habit adds to the option that it draws.
    pub weight: Number,
    /// A control for experiments.
    pub rewards_at_random: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoftGoal {
    pub name: Name,
    pub weight: Number,
    pub measure: Measure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Measure {
    /// A score, and whether it is wanted high.
    Score(Fact, bool),
    Holds(Vec<Condition>),
    /// How near the nearest is who fits a role.
    Nearness(Name, Vec<Condition>),
}

/// A marker that someone starts with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Raised {
    pub who: Name,
    pub way: Name,
    pub marker: Number,
    /// The soft goals that are met in its context.
    pub met: Vec<Name>,
}

/// One option that can become a habit, by its places among the world's goals, plans and exchanges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    Plan(usize, usize),
    Exchange(usize),
    Answer(usize, bool),
}

impl World {
    /// The options that a temperament learns among, with their names.
    pub fn ways_of(&self, temperament: &Temperament) -> Vec<(Way, Name)> {
        let (learns, mut ways) = (
            |name: &Name, answer| temperament.learns.iter().any(|own| (&own.0.text, own.1) == (&name.text, answer)),
            Vec::new(),
        );
        for (at, goal) in self.life.goals.iter().enumerate().filter(|own| learns(&own.1.name, false)) {
            ways.extend(goal.plans.iter().enumerate().filter_map(|(plan, own)| {
                Some((Way::Plan(at, plan), Name::new(own.gate.name.as_ref()?, own.gate.span)))
            }));
        }
        for (at, name) in self.exchanges.iter().map(|own| &own.name).enumerate() {
            ways.extend(learns(name, false).then(|| (Way::Exchange(at), name.clone())));
            let answers = [(true, "accepting"), (false, "refusing")].into_iter().filter(|_| learns(name, true));
            ways.extend(answers.map(|(accepts, verb)| {
                (Way::Answer(at, accepts), Name::new(format!("{verb} {}", name.text), name.span))
            }));
        }
        ways
    }

    /// Those of every temperament, each once.
    pub fn ways(&self) -> Vec<(Way, Name)> {
        let mut ways = Vec::<(Way, Name)>::new();
        for way in self.learning.temperaments.iter().flat_map(|own| self.ways_of(own)) {
            ways.extend((!ways.iter().any(|own| own.0 == way.0)).then_some(way));
        }
        ways
    }
}
