//! Whole lives: ages, kin, births, households and legacies.

use serde::{Deserialize, Serialize};

use crate::{Moment, Name, Reach, Sort, Span, Who};

pub const AGE: &str = "age";
pub const SIBLINGS: &str = "siblings";
pub const GRANDPARENT: &str = "grandparent";
pub const AUNT_OR_UNCLE: &str = "aunt_or_uncle";
pub const COUSINS: &str = "cousins";
pub const KIN: &str = "kin";
pub const MARRIED: &str = "married";
pub const HOUSEMATES: &str = "housemates";
pub const GRUDGE: &str = "grudge";

/// The facts that lives go by, each with whether it is a score, and whom it is about. Everyone knows them.
pub const FACTS_OF_LIVES: [(&str, bool, Reach); 10] = [
    (AGE, true, Reach::Personal),
    (crate::PARENT, false, Reach::Directed),
    (SIBLINGS, false, Reach::Mutual),
    (GRANDPARENT, false, Reach::Directed),
    (AUNT_OR_UNCLE, false, Reach::Directed),
    (COUSINS, false, Reach::Mutual),
    (KIN, false, Reach::Mutual),
    (MARRIED, false, Reach::Mutual),
    (HOUSEMATES, false, Reach::Mutual),
    (GRUDGE, false, Reach::Directed),
];

/// The words that can follow `inherits`, besides the names of facts.
pub const THINGS: &str = "things";
pub const SECRETS: &str = "secrets";

/// What a `lives` block says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lives {
    pub span: Span,
    pub days_a_year: u32,
    pub first_year: u32,
    /// The age at which people come of age.
    pub adulthood: u32,
    /// The age until which they are off stage.
    pub infancy: u32,
    /// How many days of each year a history plays.
    pub days_played: u32,
    /// Traits and personal scores in which a child may take after a parent.
    pub hereditary: Vec<Name>,
    /// What the author has fixed. Each one's `turns_ago` is counted back from the end of the history.
    pub fixed: Vec<Moment>,
}

impl Lives {
    pub fn new(span: Span) -> Self {
        Self {
            span,
            days_a_year: crate::DAYS_A_YEAR,
            first_year: 1800,
            adulthood: 18,
            infancy: 4,
            days_played: 12,
            hereditary: Vec::new(),
            fixed: Vec::new(),
        }
    }
}

/// A line of a scene that turns someone's life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage {
    pub turning: Turning,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Turning {
    /// Someone new is drawn from one of the templates. With parents they are born, and otherwise they arrive.
    Arrival { role: Name, parents: Vec<Who>, templates: Vec<Name> },
    /// With no host, they set up a household of their own.
    Move { mover: Who, host: Option<Who> },
    /// Of facts, categories, [`THINGS`] and [`SECRETS`].
    Legacy { heir: Who, estate: Vec<Name>, from: Who },
}

impl Passage {
    /// The role of whoever it brings into the world.
    pub fn newcomer(&self) -> Option<&Name> {
        if let Turning::Arrival { role, .. } = &self.turning { Some(role) } else { None }
    }
}

impl Sort {
    pub fn is_flag(self) -> bool {
        !matches!(self, Self::Score | Self::Label)
    }
}
