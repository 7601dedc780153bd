//! From triggered emotions to felt ones and mood, and from those to what is shown.

use parlour_model::Emotion::{self, *};

use crate::appraisal::Stir;

/// A weaker emotion is not triggered at all.
pub const FAINTEST: f64 = 0.05;
/// How far a mood of full pleasure or displeasure strengthens the emotions that agree with it.
const MOOD_BIAS: f64 = 0.5;
/// The share of an emotion's own pleasure, arousal and dominance that it adds to the mood.
const MOOD_PUSH: f64 = 0.5;

/// A value for each emotion, in the order of [`Emotion::ALL`].
pub type Emotions = [f64; Emotion::ALL.len()];

/// Pleasure, arousal and dominance, from table 2 of Gebhard's ALMA (2005).
fn direction(emotion: Emotion) -> [f64; 3] {
    match emotion {
        Joy => [0.4, 0.2, 0.1],
        Distress | Pity => [-0.4, -0.2, -0.5],
        Hope => [0.2, 0.2, -0.1],
        Fear => [-0.64, 0.6, -0.43],
        Satisfaction => [0.3, -0.2, 0.4],
        FearsConfirmed => [-0.5, -0.3, -0.7],
        Relief => [0.2, -0.3, 0.4],
        Disappointment => [-0.3, 0.1, -0.4],
        HappyFor => [0.4, 0.2, 0.2],
        Gloating => [0.3, -0.3, -0.1],
        Resentment => [-0.2, -0.3, -0.2],
        Pride => [0.4, 0.3, 0.3],
        Shame | Remorse => [-0.3, 0.1, -0.6],
        Admiration => [0.5, 0.3, -0.2],
        Reproach => [-0.3, -0.1, 0.4],
        Gratification => [0.6, 0.5, 0.4],
        Gratitude => [0.4, 0.2, -0.3],
        Anger => [-0.51, 0.59, 0.25],
        Love => [0.3, 0.1, 0.2],
        Hate => [-0.6, 0.6, 0.3],
    }
}

/// Two intensities together. Each takes its share of the room that the other leaves, so the sum stays within 1.
pub fn together(one: f64, other: f64) -> f64 {
    one + other * (1.0 - one)
}

/// What is felt once a triggered emotion is added, in a mood of some pleasure.
pub fn felt(already: f64, stir: &Stir, pleasure: f64) -> f64 {
    let agreement = if stir.emotion.is_pleasant() { pleasure } else { -pleasure };
    together(already, (stir.intensity * (1.0 + MOOD_BIAS * agreement)).min(1.0))
}

/// A push away from zero is weaker the further out the mood already is.
pub fn mood_after(mood: [f64; 3], stirs: &[Stir]) -> [f64; 3] {
    std::array::from_fn(|axis| {
        let push = MOOD_PUSH * stirs.iter().map(|stir| stir.intensity * direction(stir.emotion)[axis]).sum::<f64>();
        let room = if push * mood[axis] > 0.0 { 1.0 - mood[axis].abs() } else { 1.0 };
        (mood[axis] + push * room).clamp(-1.0, 1.0)
    })
}

/// What the display rules that hold do to each emotion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mask {
    pub hidden: Emotions,
    pub faked: Emotions,
}

impl Mask {
    pub fn shown(&self, emotion: Emotion, intensity: f64) -> f64 {
        (intensity * (1.0 - self.hidden[emotion as usize])).max(self.faked[emotion as usize])
    }
}
