//! An experiment: a grid of settings, and what to measure in each run.

use crate::{Condition, Fact, Layer, Name};

#[derive(Clone, Debug)]
pub struct Sweep {
    pub title: Option<String>,
    /// A sample's name, or a path from the sweep's own folder.
    pub world: Option<Name>,
    pub seeds: Seeds,
    /// What holds in every run, unless a level says otherwise.
    pub settings: Vec<Setting>,
    pub axes: Vec<Axis>,
}

/// The part of a sweep that can be read only against a world, whose clock and cast may differ from run to run.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    pub steps: u32,
    pub measures: Vec<Gauge>,
    /// How many of the last scenes to keep, and whom they are about.
    pub transcript: Option<(u32, Option<Name>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeds {
    /// So many runs of each cell of the grid, no two with the same seed.
    Own(u32),
    /// Every cell is run on each of these, both included.
    Shared(u32, u32),
}

impl Seeds {
    pub fn count(self) -> u32 {
        match self {
            Self::Own(count) => count,
            Self::Shared(first, last) => (last - first).saturating_add(1),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Setting {
    Parameter(Name, String),
    Without(Layer),
    Cast(u32),
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: Name,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub label: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct Gauge {
    pub name: Name,
    pub quantity: Quantity,
    /// What it is divided by.
    pub per: Option<Quantity>,
}

#[derive(Clone, Debug)]
pub enum Quantity {
    /// At the end of the run.
    Final(Census),
    /// At the end, less at the start.
    Change(Census),
    /// The events of this name from some step on, perhaps only those that were accepted or rejected.
    Times {
        /// Needed where things of several sorts have the name.
        sort: Option<Counted>,
        name: Name,
        accepted: Option<bool>,
        from: u32,
    },
    /// The first step at which some conditions hold.
    Until(Vec<Condition>),
    /// The ordered pairs who have had an exchange.
    Meetings,
    Individuality,
    Achievement,
}

/// A number about everyone who fits some conditions at one moment.
#[derive(Clone, Debug)]
pub struct Census {
    pub statistic: Statistic,
    /// All but counts and shares have one.
    pub score: Option<Fact>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Count,
    Share,
    Mean,
    /// The standard deviation.
    Spread,
    Lowest,
    Highest,
    Total,
    /// The mean distance of each value from where it started.
    Movement,
}

/// A sort of thing whose events can be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Exchange,
    Trigger,
    Action,
    Goal,
    Plan,
    Label,
    Norm,
    Story,
}

impl Counted {
    pub const ALL: [(&str, Self); 8] = [
        ("exchange", Self::Exchange),
        ("trigger", Self::Trigger),
        ("action", Self::Action),
        ("goal", Self::Goal),
        ("plan", Self::Plan),
        ("label", Self::Label),
        ("norm", Self::Norm),
        ("story", Self::Story),
    ];
}
