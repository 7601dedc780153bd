//! What a personality does. Each effect is a weighted sum of its dimensions.

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::Number;

/// How far a personality can stretch or shrink a half-life, as a power of two.
const LONGEST_STRETCH: f64 = 3.0;

/// Dimensions, each with its weight.
#[derive(Clone, Debug, Default)]
pub struct Blend(Vec<(KindId, Number)>);

impl Blend {
    pub fn add(&mut self, dimension: KindId, weight: Number) {
        match self.0.iter_mut().find(|own| own.0 == dimension) {
            Some(own) => own.1 += weight,
            None => self.0.push((dimension, weight)),
        }
    }

    /// The facts that it reads.
    pub fn keys(&self, person: CharacterId) -> impl Iterator<Item = Key> {
        self.0.iter().map(move |&(kind, _)| Key::personal(kind, person))
    }

    /// The sum is of integers, so the order of the dimensions cannot matter.
    pub fn of(&self, facts: &impl Viewpoint, person: CharacterId) -> f64 {
        let term = |(key, own): (Key, &(KindId, Number))| facts.value(key).0.thousandths() * own.1.thousandths();
        self.keys(person).zip(&self.0).map(term).fold(0, i64::saturating_add) as f64 / 1e6
    }
}

pub fn scaled_intensity(intensity: f64, strengthening: f64) -> f64 {
    (intensity * (1.0 + strengthening)).clamp(0.0, 1.0)
}

pub fn scaled_half_life(turns: u32, prolonging: f64) -> f64 {
    f64::from(turns) * libm::exp2(prolonging.clamp(-LONGEST_STRETCH, LONGEST_STRETCH))
}
