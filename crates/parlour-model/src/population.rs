//! People who are generated, and not written one by one.

use serde::{Deserialize, Serialize};

use crate::{Fact, Name, Number, Phrase, Span, Text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NameList {
    pub name: Name,
    pub names: Vec<Name>,
}

/// A fact that may come out differently for each person. In a tie, its people are the names of templates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    pub fact: Fact,
    /// In percent.
    pub chance: Number,
    /// For a score.
    pub range: Option<(Number, Number)>,
    /// The score's whole range is so short that a draw between whole numbers need not be whole. The checker sets it.
    pub fine: bool,
    pub span: Span,
}

/// A kind of person.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Archetype {
    pub name: Name,
    /// Lists of given names, each with the pronouns that go with it. One list is drawn for each person.
    pub naming: Vec<(Name, Option<Name>)>,
    /// For someone who has no household or parent to be named after.
    pub surnames: Option<Name>,
    pub about: Option<Text>,
    pub locutions: Vec<Phrase>,
    pub ancestors: Vec<Name>,
    pub draws: Vec<Draw>,
}

/// How many people of one template a household has, or what share of them join groups of some kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quota {
    pub archetype: Name,
    pub count: (u32, u32),
    pub chance: Number,
}

/// A household is made with its members. A group is formed from people who already exist.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Circle {
    pub name: Name,
    /// The fewest and the most members of a group. A household has none.
    pub group_size: Option<(u32, u32)>,
    pub surnames: Option<Name>,
    pub quotas: Vec<Quota>,
    pub draws: Vec<Draw>,
    pub ties: Vec<Draw>,
}

/// In a tie, this stands for a member of any template.
pub const ANY_MEMBER: &str = "member";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Population {
    pub name_lists: Vec<NameList>,
    pub archetypes: Vec<Archetype>,
    pub circles: Vec<Circle>,
    /// How many of each template or household to make.
    pub orders: Vec<(u32, Name)>,
}
