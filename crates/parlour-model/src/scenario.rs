use serde::{Deserialize, Serialize};

use crate::{Comparison, Condition, Effect, Layers, Name, Number, PlanStep, Span, Text, Want};

/// Something for a player to bring about. It is won when all its needs hold at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoryGoal {
    pub name: Name,
    pub called: Text,
    pub about: Option<Text>,
    pub player: Option<Name>,
    pub needs: Vec<Need>,
    /// It is lost unless it is won in so many turns from the start.
    pub within: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Need {
    pub text: Text,
    pub conditions: Vec<Condition>,
}

/// A scripted scene with expectations, played from the world's start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scenario {
    pub name: Name,
    /// Layers that it is played without.
    pub without: Layers,
    /// With this it is a claim about many seeds, and a run counts if all its beats hold.
    pub odds: Option<Odds>,
    pub beats: Vec<(Beat, Span)>,
}

/// In how many of some runs a claim holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Odds {
    pub runs: u32,
    /// Percentages, both included. With `None`, one run is enough.
    pub range: Option<(Number, Number)>,
}

/// An exchange between named characters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub exchange: Name,
    pub actor: Name,
    pub target: Option<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Beat {
    Given(Vec<Effect>),
    /// From here on, the character acts only when the test says so.
    Player(Name),
    Play(Move),
    /// Turns in which nobody acts.
    Wait(u32),
    /// So many years.
    History(u32),
    /// Turns in which the characters choose for themselves.
    Run(u32),
    /// The same, until some conditions hold, which they must within so many turns.
    RunUntil(Vec<Condition>, u32),
    /// The same, while some conditions must hold (`true`) or must not at every turn.
    RunKeeping(Vec<Condition>, bool, u32),
    /// A story goal must be won within so many turns. Its player, if it has one, looks for a way.
    Win(Name, u32),
    /// The same, by a player who does what the character would, and so cannot look ahead.
    WinInCharacter(Name, u32),
    /// Someone is ordered to take a step, perhaps toward someone else.
    Order(Name, PlanStep, Option<Name>),
    Expect(Expectation),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expectation {
    Holds(Vec<Condition>),
    /// How the last exchange was answered.
    Accepted(bool),
    Outcome(Name),
    /// The last turn's dialogue or narration has these words.
    Heard(String),
    /// A volition, compared with the want's weight.
    Wants(Want, Comparison),
    /// The move that its actor would most like to make.
    Chooses(Move),
    Won(Name),
}
