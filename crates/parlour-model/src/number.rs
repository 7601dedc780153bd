use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::limits;

/// A fixed-point number with three decimals, so that sums are exact in any order and on any target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Number(i64);

/// Why some text is not a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    TooLarge,
    TooPrecise,
}

impl Number {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1000);

    pub const fn whole(value: i64) -> Self {
        Self(value.saturating_mul(1000))
    }

    pub const fn from_thousandths(thousandths: i64) -> Self {
        Self(thousandths)
    }

    pub const fn thousandths(self) -> i64 {
        self.0
    }

    /// The nearest number, or `None` past the limit.
    pub fn nearest(value: f64) -> Option<Self> {
        (value.abs() <= limits::NUMBER as f64).then(|| Self((value * 1000.0).round() as i64))
    }

    /// The nearest number, for a value that is known to be small.
    pub fn rounded(value: f64) -> Self {
        Self::nearest(value).unwrap_or_default()
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn as_whole(self) -> Option<i64> {
        (self.0 % 1000 == 0).then_some(self.0 / 1000)
    }

    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    pub fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count))
    }
}

impl std::str::FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit()) {
            return Err(NumberError::Malformed);
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > 3 {
            return Err(NumberError::TooPrecise);
        }
        match format!("{whole}{fraction:0<3}").parse::<i64>() {
            Ok(size) if size <= limits::NUMBER * 1000 => Ok(Self(if text.starts_with('-') { -size } else { size })),
            _ => Err(NumberError::TooLarge),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.unsigned_abs();
        let digits = format!("{}.{:03}", size / 1000, size % 1000);
        f.pad_integral(self.0 >= 0, "", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Add for Number {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Number {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Number {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Number {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_decimals_exactly() {
        for (text, thousandths, written) in [
            ("0", 0, "0"),
            ("+100", 100_000, "100"),
            ("-0.05", -50, "-0.05"),
            (".5", 500, "0.5"),
            ("2.5000", 2500, "2.5"),
        ] {
            let number: Number = text.parse().unwrap();
            assert_eq!((number.thousandths(), number.to_string().as_str()), (thousandths, written));
        }
        assert_eq!(format!("{:+}", Number::whole(3)), "+3");
    }

    #[test]
    fn refuses_what_it_cannot_hold() {
        assert_eq!("0.0001".parse::<Number>(), Err(NumberError::TooPrecise));
        assert_eq!("1000000001".parse::<Number>(), Err(NumberError::TooLarge));
        assert_eq!("99999999999999999999999".parse::<Number>(), Err(NumberError::TooLarge));
        assert_eq!("1.2.3".parse::<Number>(), Err(NumberError::Malformed));
        assert_eq!(Number::nearest(f64::NAN), None);
    }
}
