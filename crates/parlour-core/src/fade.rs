//! Values that decay, or rise. They are worked out when read, so they cost nothing in between.

use std::num::NonZeroU32;

use parlour_model::Number;

use crate::{Entry, Step, Value};

/// After this many half-lives, no gap that a fading value can have still shows in three decimals.
const SPENT: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fade {
    /// In hundredths of a step.
    pub half_life: NonZeroU32,
    /// The value that it tends to, in thousandths.
    pub rest: i16,
    /// It rises in a straight line, and `half_life` is the time that a whole unit takes.
    pub steady: bool,
}

impl Fade {
    pub fn new(half_life: f64, rest: Number) -> Self {
        let half_life = NonZeroU32::new((half_life * 100.0).round() as u32).unwrap_or(NonZeroU32::MIN);
        Self { half_life, rest: rest.thousandths().clamp(-1000, 1000) as i16, steady: false }
    }

    /// A rise from 0 to 1 in so many steps.
    pub fn rising(steps: u32) -> Self {
        Self { steady: true, ..Self::new(steps.into(), Number::ONE) }
    }

    /// The age from which the value is at rest.
    fn lifetime(self) -> Step {
        Step::from(self.half_life.get()) * SPENT / 100 + 1
    }
}

impl Entry {
    /// The value at a step no earlier than the entry's own, if nothing else is written.
    #[inline]
    pub fn at(&self, step: Step) -> Value {
        let Some(fade) = self.fade.filter(|_| step > self.step) else { return self.value };
        let (age, rest) = (step - self.step, i64::from(fade.rest));
        if age >= fade.lifetime() {
            return Value(Number::from_thousandths(rest));
        }
        if fade.steady {
            let risen = age * 100_000 / Step::from(fade.half_life.get());
            return Value(Number::from_thousandths(rest.min(self.value.0.thousandths() + risen)));
        }
        let left = libm::exp2(-100.0 * age as f64 / f64::from(fade.half_life.get()));
        Value(Number::from_thousandths(rest + ((self.value.0.thousandths() - rest) as f64 * left).round() as i64))
    }

    /// The steps at which the value passes an edge of a band, whose ends are inside it.
    pub fn crossings(&self, low: Value, high: Value) -> impl Iterator<Item = Step> {
        let first_change = |side: &dyn Fn(Value) -> bool| {
            let (mut same, mut changed) = (self.step, self.step + self.fade?.lifetime());
            let at_first = side(self.value);
            (side(self.at(changed)) != at_first).then(|| {
                while changed - same > 1 {
                    let middle = same + (changed - same) / 2;
                    *if side(self.at(middle)) == at_first { &mut same } else { &mut changed } = middle;
                }
                changed
            })
        };
        [first_change(&|value| value < low), first_change(&|value| value > high)].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cause;

    fn value(thousandths: i64) -> Value {
        Value(Number::from_thousandths(thousandths))
    }

    #[test]
    fn the_gap_to_rest_halves_each_half_life() {
        let fade = Some(Fade::new(5.0, Number::from_thousandths(-200)));
        let entry = Entry { step: 10, value: value(600), cause: Cause::given(Default::default()), fade };
        assert_eq!([10, 15, 20, 1 << 40].map(|step| entry.at(step)), [600, 200, 0, -200].map(value));
        // It is 0.2 at step 15, and first below 0 at step 21.
        assert_eq!(entry.crossings(value(0), value(200)).collect::<Vec<_>>(), [21, 15]);
        assert_eq!(entry.crossings(value(-500), value(900)).count(), 0);
    }
}
