use serde::{Deserialize, Serialize};

use crate::{Name, Number, Particular, Phrase, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sort {
    Trait,
    Status,
    Relationship,
    Score,
    /// A mark on an event, true only in the turn when it happens.
    Label,
}

/// Whom a fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reach {
    Personal,
    Directed,
    Mutual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Truth {
    True,
    False,
    /// Neither true nor false.
    Unset,
}

/// The values that a fact may take, and the one it has until it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Domain {
    Flag { usually: Truth, lasts: Option<u32> },
    Score { usually: Number, low: Number, high: Number },
}

/// A kind of fact.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FactKind {
    pub name: Name,
    pub called: Text,
    pub sort: Sort,
    pub reach: Reach,
    pub domain: Domain,
    /// For a label: how an event that the host raises is told, without a target and with one.
    pub summaries: [Option<Text>; 2],
    /// For a need: the steps that it takes to rise from 0 to 1.
    pub fills: Option<u32>,
    /// For a label.
    pub particulars: Vec<Particular>,
    /// It never holds of a child, or between close kin.
    pub is_courting: bool,
}

impl Sort {
    pub fn usual_reach(self) -> Reach {
        match self {
            Self::Trait | Self::Status => Reach::Personal,
            Self::Score | Self::Label => Reach::Directed,
            Self::Relationship => Reach::Mutual,
        }
    }
}

impl FactKind {
    /// A score up to 1, usually 0, from -1 if `signed` and otherwise from 0.
    pub fn unit_score(name: Name, reach: Reach, signed: bool) -> Self {
        let low = if signed { -Number::ONE } else { Number::ZERO };
        Self {
            domain: Domain::Score { usually: Number::ZERO, low, high: Number::ONE },
            ..Self::new(name, Sort::Score, reach)
        }
    }

    pub fn new(name: Name, sort: Sort, reach: Reach) -> Self {
        let domain = match sort {
            Sort::Score => Domain::Score { usually: Number::ZERO, low: Number::ZERO, high: Number::whole(100) },
            _ => Domain::Flag { usually: Truth::False, lasts: None },
        };
        let (called, summaries) = (Text::naming(&name), [None, None]);
        Self { called, name, sort, reach, domain, summaries, fills: None, particulars: Vec::new(), is_courting: false }
    }
}

/// A name that stands for any of several traits, statuses, relationships or labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Category {
    pub name: Name,
    pub members: Vec<Name>,
}

/// How a character stands to a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Link {
    Likes,
    Dislikes,
    Wants,
    Has,
    /// To a label and not a thing: the first person saw the second do it.
    Saw,
    /// To an emotion, with whoever caused it as a second person if any, or to a mood.
    Feels,
    /// To an emotion.
    Shows,
    /// To a confidential fact: the first person has been told it of the second.
    Knows,
    /// To a topic or an item, or to a source, of which it is how well they think.
    Attitude,
    Opinion,
    Uncertainty,
    /// These three are to a topic.
    Bias,
    Knowledge,
    Group,
    /// To a source.
    Subscribes,
    /// To an item.
    Heard,
    /// To a kind of place, an action, a goal and a scene. The last is the place of its state, from 1.
    At,
    Doing,
    Pursuing,
    In,
    /// To a kind of object: how many.
    Carries,
    Wears,
    /// To a plan, an exchange or an answer.
    Habit,
    /// To a thing, which stays theirs whoever has it.
    Owns,
    /// To a group.
    Belongs,
    /// To a guise.
    Disguised,
}

impl Link {
    /// The links to things.
    pub const ALL: [Self; 4] = [Self::Likes, Self::Dislikes, Self::Wants, Self::Has];
    /// Those, with the one that edition 0.2 adds.
    pub const TO_THINGS: [Self; 5] = [Self::Likes, Self::Dislikes, Self::Wants, Self::Has, Self::Owns];
    /// The links that are written as in `attitude of x on bridge`.
    pub const VIEWS: [Self; 6] =
        [Self::Attitude, Self::Opinion, Self::Uncertainty, Self::Bias, Self::Knowledge, Self::Group];

    pub fn name(self) -> &'static str {
        match self {
            Self::Likes => "likes",
            Self::Dislikes => "dislikes",
            Self::Wants => "wants",
            Self::Has => "has",
            Self::Saw => "saw",
            Self::Feels => "feels",
            Self::Shows => "shows",
            Self::Knows => "knows",
            Self::Attitude => "attitude",
            Self::Opinion => "opinion",
            Self::Uncertainty => "uncertainty",
            Self::Bias => "bias",
            Self::Knowledge => "knowledge",
            Self::Group => "group",
            Self::Subscribes => "subscribes",
            Self::Heard => "heard",
            Self::At => "at",
            Self::Doing => "doing",
            Self::Pursuing => "pursuing",
            Self::In => "in",
            Self::Carries => "carries",
            Self::Wears => "wears",
            Self::Habit => "habit",
            Self::Owns => "owns",
            Self::Belongs => "belongs",
            Self::Disguised => "disguised",
        }
    }

    pub fn is_emotional(self) -> bool {
        matches!(self, Self::Feels | Self::Shows)
    }

    pub fn is_of_opinions(self) -> bool {
        Self::VIEWS.contains(&self) || matches!(self, Self::Subscribes | Self::Heard)
    }

    /// The links that are written as in `x is at river`.
    pub const STANDINGS: [Self; 4] = [Self::At, Self::Doing, Self::Pursuing, Self::In];

    pub fn is_of_life(self) -> bool {
        Self::STANDINGS.contains(&self) || matches!(self, Self::Carries | Self::Wears)
    }

    pub fn fades(self) -> bool {
        self.is_emotional() || self == Self::Opinion
    }

    /// The kind of fact that a link of the opinions or the life layer makes with a name.
    pub fn view_of(self, subject: Name) -> FactKind {
        let score = |usually, high| Domain::Score {
            usually: Number::whole(usually),
            low: Number::ZERO,
            high: Number::whole(high),
        };
        let unit = FactKind::unit_score(subject.clone(), Reach::Personal, true);
        match self {
            Self::Subscribes | Self::Heard | Self::At | Self::Doing | Self::Pursuing | Self::Wears | Self::Habit => {
                FactKind::new(subject, Sort::Status, Reach::Personal)
            }
            Self::Uncertainty => FactKind { domain: score(1, 1), ..unit },
            Self::Knowledge | Self::Group | Self::In | Self::Carries => {
                FactKind { domain: score(0, 1_000_000), ..unit }
            }
            _ => unit,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|link| link.name() == name)
    }
}

/// An item of the culture, and what the culture thinks of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thing {
    pub name: Name,
    pub called: Text,
    pub qualities: Vec<Name>,
}

/// The five words for a person, in the order of [`crate::Case`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pronouns {
    pub name: Name,
    pub words: Vec<Text>,
    /// Takes verbs as "they" does.
    pub plural: bool,
    pub built_in: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Character {
    pub name: Name,
    pub called: Text,
    pub about: Option<Text>,
    pub pronouns: Option<Name>,
    pub traits: Vec<Name>,
    pub personality: Vec<(Name, Number)>,
    pub things: Vec<(Link, Name)>,
    pub locutions: Vec<Phrase>,

    pub looks: Vec<(Name, Number)>,
    /// Someone else of their household.
    pub lives_with: Option<Name>,
}

impl Character {
    pub fn new(name: Name) -> Self {
        Self {
            called: Text::naming(&name),
            name,
            about: None,
            pronouns: None,
            traits: Vec::new(),
            personality: Vec::new(),
            things: Vec::new(),
            locutions: Vec::new(),

            looks: Vec::new(),
            lives_with: None,
        }
    }
}
