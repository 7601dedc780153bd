use serde::{Deserialize, Serialize};

/// A part of the engine that a world takes on by using it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    Personality,
    Emotion,
    Relations,
    Opinions,
    Life,
    Learning,
    Knowledge,
}

impl Layer {
    pub const ALL: [Self; 7] = [
        Self::Personality,
        Self::Emotion,
        Self::Relations,
        Self::Opinions,
        Self::Life,
        Self::Learning,
        Self::Knowledge,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Personality => "personality",
            Self::Emotion => "emotion",
            Self::Relations => "relations",
            Self::Opinions => "opinions",
            Self::Life => "life",
            Self::Learning => "learning",
            Self::Knowledge => "knowledge",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers(u8);

impl Layers {
    pub fn has(self, layer: Layer) -> bool {
        self.0 >> layer as u8 & 1 == 1
    }

    pub fn add(&mut self, layer: Layer) {
        self.0 |= 1 << layer as u8;
    }
}
