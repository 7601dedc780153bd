//! The names of what can be felt, and of the facets that an action can have.

use serde::{Deserialize, Serialize};

use crate::Number;

macro_rules! emotions {
    ($($variant:ident $name:literal $pleasant:literal),+ $(,)?) => {
        /// The 22 emotions of Ortony, Clore and Collins.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Emotion { $($variant),+ }

        impl Emotion {
            pub const ALL: [Self; 22] = [$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            pub fn is_pleasant(self) -> bool {
                match self { $(Self::$variant => $pleasant),+ }
            }
        }
    };
}

emotions! {
    Joy "joy" true, Distress "distress" false,
    Hope "hope" true, Fear "fear" false,
    Satisfaction "satisfaction" true, FearsConfirmed "fears_confirmed" false,
    Relief "relief" true, Disappointment "disappointment" false,
    HappyFor "happy_for" true, Pity "pity" false,
    Gloating "gloating" true, Resentment "resentment" false,
    Pride "pride" true, Shame "shame" false,
    Admiration "admiration" true, Reproach "reproach" false,
    Gratification "gratification" true, Remorse "remorse" false,
    Gratitude "gratitude" true, Anger "anger" false,
    Love "love" true, Hate "hate" false,
}

impl Emotion {
    /// What a bare `x feels anger` asks for.
    pub const NOTICEABLE: Number = Number::from_thousandths(200);
    /// Names for several emotions at once.
    pub const GROUPS: [&str; 3] = ["pleasant", "unpleasant", "everything"];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|emotion| emotion.name() == name)
    }

    /// Whether a name stands for this emotion, or for a group that has it.
    pub fn answers_to(self, name: &str) -> bool {
        [self.name(), Self::GROUPS[usize::from(!self.is_pleasant())], Self::GROUPS[2]].contains(&name)
    }
}

/// Mehrabian's pleasure, arousal and dominance. The last is renamed, since `dominance` is a relation.
pub const MOOD_AXES: [&str; 3] = ["pleasure", "arousal", "control"];

/// The octants of mood, and whether each axis is at least zero there.
pub const MOODS: [(&str, [bool; 3]); 8] = [
    ("exuberant", [true, true, true]),
    ("dependent", [true, true, false]),
    ("relaxed", [true, false, true]),
    ("docile", [true, false, false]),
    ("hostile", [false, true, true]),
    ("anxious", [false, true, false]),
    ("disdainful", [false, false, true]),
    ("bored", [false, false, false]),
];

/// A mood has a name only when its pleasure is at least this far from zero.
pub const LEAST_MOOD: Number = Number::from_thousandths(100);

pub fn mood_octant(name: &str) -> Option<[bool; 3]> {
    MOODS.iter().find(|mood| mood.0 == name).map(|mood| mood.1)
}

#[rustfmt::skip]
pub const FACETS: [&str; 10] = [
    "temptation", "gregariousness", "assertiveness", "excitement", "familiarity", "straightforwardness", "altruism",
    "compliance", "modesty", "correctness",
];

/// The four variables of a relation, in the order of Ochs, Sabouret and Corruble.
pub const RELATIONS: [&str; 4] = ["liking", "dominance", "familiarity", "solidarity"];
