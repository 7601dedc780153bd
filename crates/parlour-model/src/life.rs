//! Time, places, objects, actions and goals.

use serde::{Deserialize, Serialize};

use crate::{Branch, Condition, Fact, Link, Name, Number, Operation, Scene, Span, Text};

pub const MINUTES_A_DAY: u32 = 24 * 60;

pub const DAYS_A_YEAR: u32 = 365;

/// How steps stand to the time of play and to the world's own day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Clock {
    pub steps_a_day: u32,
    pub steps_a_second: Number,
    /// The minute of the day at step 0.
    pub start: u32,
    pub days_a_year: u32,
}

impl Clock {
    /// At least one step.
    pub fn minutes(self, minutes: f64) -> u32 {
        ((minutes * f64::from(self.steps_a_day) / f64::from(MINUTES_A_DAY)).round() as u32).max(1)
    }

    pub fn steps_a_year(self) -> i64 {
        i64::from(self.steps_a_day) * i64::from(self.days_a_year)
    }

    /// Seconds of play, as at least one step.
    pub fn seconds(self, seconds: f64) -> u32 {
        ((seconds * self.steps_a_second.to_f64()).round() as u32).max(1)
    }

    /// The first step that is at a time of day, or past it.
    pub fn step_at(self, day: u32, minute: u32) -> i64 {
        let length = i128::from(MINUTES_A_DAY);
        let minutes = (i128::from(day) - 1) * length + i128::from(minute) - i128::from(self.start);
        -(-minutes * i128::from(self.steps_a_day)).div_euclid(length) as i64
    }

    /// The day, counted from 1, and the minute within it.
    pub fn time(self, step: i64) -> (i64, u32) {
        let day = i128::from(MINUTES_A_DAY);
        let minute = i128::from(self.start) + (i128::from(step) * day).div_euclid(self.steps_a_day.into());
        (minute.div_euclid(day) as i64 + 1, minute.rem_euclid(day) as u32)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Life {
    pub map: Option<Map>,
    pub places: Vec<PlaceKind>,
    pub objects: Vec<ObjectKind>,
    pub actions: Vec<Action>,
    pub goals: Vec<Goal>,
    pub lessons: Vec<Lesson>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tile {
    Ground,
    Wall,
    Water,
}

/// One place on a map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patch {
    pub kind: Name,
    /// Never empty, and in order. A cell is its row times the width, plus its column.
    pub cells: Vec<u32>,
    /// The smallest place that lies all round it, by its number on the map. Their cells are not shared.
    pub within: Option<usize>,
    /// Where it is drawn.
    pub span: Span,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Map {
    pub width: u32,
    pub tiles: Vec<Tile>,
    pub patches: Vec<Patch>,
    /// How many people each copy of it is for.
    pub repeats: Option<u32>,

    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tenant {
    Household,
    Each(Name),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaceKind {
    pub name: Name,
    pub called: Text,
    pub tenant: Option<Tenant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectKind {
    pub name: Name,
    pub called: Text,
    pub uses: Option<u32>,
    /// How many lie at each place of a kind at the start.
    pub stocks: Vec<(u32, Name)>,
    /// The traits of those who start with one, and whether they wear it.
    pub issued: Vec<(Name, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Uses,
    UsesUp,
    Makes(u32),
    PicksUp,
    Drops,
    Stows,
    Wears,
    TakesOff,
    Gets,
    Gives,
}

/// What an action does with an object.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handling {
    pub verb: Verb,
    pub object: Name,
    /// It lies at the action's place, and is not carried.
    pub there: bool,
}

/// Parts of the body, as bits.
pub mod parts {
    pub const LEGS: u8 = 1;
    pub const HANDS: u8 = 2;
    pub const VOICE: u8 = 4;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    pub name: Name,
    pub called: Text,
    pub roles: Vec<Name>,
    pub conditions: Vec<Condition>,
    pub place: Option<Name>,
    pub steps: u32,
    /// It takes a quarter more or less.
    pub varies: bool,
    pub until: Vec<Condition>,
    pub handlings: Vec<Handling>,
    pub parts: u8,
    pub asleep: bool,
    pub gesture: Option<Name>,
    pub scene: Scene,
}

impl Action {
    /// What it does to the facts of whoever does it, and whether each goes up. Of a score set part way, that depends.
    pub fn results(&self) -> impl Iterator<Item = (Option<Link>, &Name, Option<bool>)> {
        let handled = self.handlings.iter().filter_map(|own| {
            let (link, up) = match own.verb {
                Verb::Makes(_) if !own.there => (Link::Carries, true),
                Verb::PicksUp | Verb::Gets => (Link::Carries, true),
                Verb::UsesUp if !own.there => (Link::Carries, false),
                Verb::Drops | Verb::Gives => (Link::Carries, false),
                Verb::Wears | Verb::TakesOff => (Link::Wears, own.verb == Verb::Wears),
                _ => return None,
            };
            Some((Some(link), &own.object, Some(up)))
        });
        let own = self
            .scene
            .effects
            .iter()
            .filter(|effect| effect.fact.link.is_none() && effect.fact.is_only_about(&self.roles[0]));
        handled.chain(own.map(|effect| {
            let up = match effect.operation {
                // A sum is taken to go the way of its first score.
                _ if let Some((_, factor)) = effect.terms.first() => Some(*factor > Number::ZERO),
                Operation::Add(amount) => Some(amount > Number::ZERO),
                Operation::Set(value) => (value == Number::ZERO).then_some(false),
                operation => Some(operation != Operation::End),
            };
            (None, &effect.fact.name, up)
        }))
    }
}

impl Fact {
    pub fn is_only_about(&self, role: &Name) -> bool {
        matches!(&self.people[..], [who] if who.role().is_some_and(|own| own.text == role.text))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Destination {
    Place(Name),
    /// The goal's second role.
    Other,
    Someone,
    Away,
    Anywhere,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PlanStep {
    Go {
        to: Destination,
        runs: bool,
    },
    Wait(u32),
    /// An action, and whether it is done to the goal's second role.
    Do(Name, bool),
    Pursue(Name),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Its name, its conditions and what weighs for it.
    pub gate: Branch,
    pub steps: Vec<(PlanStep, Span)>,
}

impl Plan {
    /// Its goal's roles, and then those that its own conditions bring in. Its steps are toward the second.
    pub fn roles(&self, of_goal: &[Name]) -> Vec<Name> {
        let mut roles = of_goal.iter().collect();
        crate::add_roles(&mut roles, crate::roles_in(&self.gate.conditions));
        roles.into_iter().cloned().collect()
    }
}

/// What the planner can be asked for: that a fact hold or a score go up, or the opposite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wish {
    pub fact: Fact,
    pub up: bool,
    pub span: Span,
}

/// A character's own goal, as against a [`crate::StoryGoal`] of the story.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub name: Name,
    pub called: Text,
    pub roles: Vec<Name>,
    /// Its conditions and what weighs for it.
    pub gate: Branch,
    pub priority: u32,
    pub rest: u32,
    pub resumes: bool,
    pub give_up: Vec<Condition>,
    pub alongside: bool,
    /// Only a norm, a plan or an order raises it.
    pub is_passive: bool,
    pub summary: Option<Text>,
    pub plans: Vec<Plan>,
    pub wishes: Vec<Wish>,
}

pub const USUAL_PRIORITY: u32 = 2;
pub const HIGHEST_PRIORITY: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sense {
    Sight,
    Hearing,
    Nearness,
}

/// The stock facts of the layer.
pub const SPEED: &str = "speed";
pub const BULKY: &str = "bulky";

/// A way to do a task that someone has demonstrated. It can `pursue` another task that is taught to the same role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub role: Name,
    pub task: Name,
    /// A scene and its state.
    pub context: Option<[Name; 2]>,
    pub times: u32,
    pub steps: Vec<(PlanStep, Span)>,
}
