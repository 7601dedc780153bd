//! What there is to have opinions about, and how people come by them.

use serde::{Deserialize, Serialize};

use crate::{Audience, Name, Number, Span, Text, Who};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Opinions {
    pub scales: Vec<Scale>,
    pub topics: Vec<Topic>,
    pub sources: Vec<Source>,
    pub items: Vec<Item>,
    pub habits: Habits,
    pub tuning: Tuning,
}

/// Words for the positions from -1 to 1, evenly spaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scale {
    pub name: Name,
    /// Each as rules name it, and as text shows it.
    pub labels: Vec<(Name, Text)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rating {
    Number(Number),
    /// The checker turns it into a number.
    Label(Name),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Topic {
    pub name: Name,
    pub called: Text,
    /// A world with one scale need not name it.
    pub scale: Option<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: Name,
    pub called: Text,
    pub rating: Option<Rating>,
}

/// What one source says of an item.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub source: Option<Name>,
    pub rating: Option<Rating>,
}

/// An object of discussion: an article, a film, a candidate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub name: Name,
    pub called: Text,
    pub topic: Name,
    pub reviews: Vec<Review>,
}

/// How people come by their views, apart from discussing them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Habits {
    /// The fact that says its first person is a parent of its second.
    pub parents: Option<Name>,
    /// With none, people read only when a scene says so.
    pub reading_turns: Option<u32>,
    pub subscriptions: u32,
    /// People choose their sources to suit their views, and not at random.
    pub partisan: bool,
    /// The half-life of the gap between a voiced opinion and the attitude behind it.
    pub candour_turns: u32,
    pub grouping_turns: u32,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            parents: None,
            reading_turns: Some(20),
            subscriptions: 2,
            partisan: true,
            candour_turns: 50,
            grouping_turns: 20,
        }
    }
}

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $published:literal, $default:literal;)+) => {
        /// The parameters of a discussion, each from 0 to 1.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct Tuning { $($(#[$doc])* pub $name: f64),+ }

        impl Tuning {
            pub const PUBLISHED: Self = Self { $($name: $published),+ };
            pub const DEFAULT: Self = Self { $($name: $default),+ };
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            pub fn parameter(&mut self, name: &str) -> Option<&mut f64> {
                match name { $(stringify!($name) => Some(&mut self.$name),)+ _ => None }
            }
        }
    };
}

tuning! {
    /// The goodness of variance fit at which clustering stops.
    fit: 0.9, 0.9;
    /// Clusters whose means are closer than this are one.
    merging: 0.0, 0.25;
    /// A cluster with more than this share of the people is a consensus, however many others there are.
    majority: 1.0, 0.5;
    /// From a half up, pressure comes from the largest cluster, and not from one's own.
    crowding: 0.0, 1.0;
    /// Above this uncertainty, people follow the largest cluster.
    following: 0.8, 0.8;
    /// How much complying adds to uncertainty.
    doubt: 0.25, 0.25;
    /// How far an attitude goes toward its cluster when there is no consensus.
    drift: 1.0, 0.5;
    /// How far certainty holds that drift back.
    steadiness: 0.0, 1.0;
    /// How far what is then voiced stays with the attitude.
    candour: 0.0, 0.5;
    /// How much support takes from uncertainty, and being outnumbered adds to it.
    reassurance: 0.0, 0.1;
    /// How far one person can move another.
    sway: 0.0, 0.5;
}

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Reading or discussing, as part of a scene. With no subject, it is the news.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pursuit {
    pub subject: Option<Name>,
    pub manner: Manner,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Manner {
    Read(Who),
    /// The scene's first two roles take part, with at most `most` of the `others`.
    Discuss {
        rounds: u32,
        others: Option<Audience>,
        most: u32,
    },
}

/// How two people stand on a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Accord {
    Agrees,
    Disagrees,
    /// They are in one opinion group.
    Sides,
}

impl Accord {
    pub const ALL: [Self; 3] = [Self::Agrees, Self::Disagrees, Self::Sides];

    pub fn verb(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Disagrees => "disagrees",
            Self::Sides => "sides",
        }
    }
}

impl Rating {
    pub fn number(&self) -> Option<Number> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// The place of the label that is nearest a value, on a scale of so many.
pub fn nearest_label(value: f64, labels: usize) -> usize {
    let middle = (labels - 1) as f64 / 2.0;
    // A value midway between two labels takes the one further out, on either side alike.
    let outward = (middle + value.abs().min(1.0) * middle).round() as usize;
    if value < 0.0 { labels - 1 - outward } else { outward }
}

impl Scale {
    pub fn position(&self, label: usize) -> Number {
        Number::rounded(2.0 * label as f64 / (self.labels.len() - 1) as f64 - 1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SubjectSort {
    Topic,
    Source,
    Item,
}

impl Opinions {
    /// Topics, sources and items share one set of names.
    pub fn subjects(&self) -> impl Iterator<Item = (&Name, SubjectSort)> {
        let topics = self.topics.iter().map(|own| (&own.name, SubjectSort::Topic));
        let sources = self.sources.iter().map(|own| (&own.name, SubjectSort::Source));
        topics.chain(sources).chain(self.items.iter().map(|own| (&own.name, SubjectSort::Item)))
    }

    pub fn scale_of(&self, topic: &Topic) -> Option<usize> {
        match &topic.scale {
            Some(name) => self.scales.iter().position(|scale| scale.name.text == name.text),
            None => (self.scales.len() == 1).then_some(0),
        }
    }
}

/// The stock facts of the layer.
pub const GENERAL_BIAS: &str = "bias";
pub const THRESHOLDS: [&str; 2] = ["compliance_threshold", "acceptance_threshold"];
/// The keys of a tag that follows how strongly a view is meant.
pub const CONVICTIONS: [&str; 3] = ["weak", "firm", "strong"];
