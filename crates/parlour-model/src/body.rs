//! Appearance, and the ways in which a body shows an emotion.

use serde::{Deserialize, Serialize};

use crate::{Condition, Name, Number, Span};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bodies {
    pub features: Vec<Feature>,
    pub ancestors: Vec<Ancestor>,
    pub manners: Vec<BodyLanguage>,
    pub taboos: Vec<Taboo>,
}

/// It is a personal score too, from 0 to 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feature {
    pub name: Name,
    pub ends: [Name; 2],
    pub impresses: Number,
    pub likeness: Number,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ancestor {
    pub name: Name,
    pub looks: Vec<(Name, Number)>,
}

pub const CHANNELS: [&str; 3] = ["face", "posture", "gesture"];
pub const USUAL_LOOK: Number = Number::from_thousandths(500);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BodyLanguage {
    pub emotions: Vec<Name>,
    /// In the order of [`CHANNELS`].
    pub choices: [Vec<Name>; 3],
}

/// A consistency constraint: what a channel never does while some conditions hold of `x`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taboo {
    pub channel: usize,
    pub names: Vec<Name>,
    pub conditions: Vec<Condition>,
    pub span: Span,
}
