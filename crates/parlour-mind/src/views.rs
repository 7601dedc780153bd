//! A view of a subject, and how reading and discussing an item bear on the views around it.

/// Reading and support make nobody surer than this, and being contradicted makes nobody less sure than that.
pub(crate) const SUREST: f64 = 0.2;
const LEAST_SURE: f64 = 0.8;
/// The share of bias, beside the attitude to the topic, in a first view of an item.
const BIAS_SHARE: f64 = 0.25;
/// How far a reading from a source in perfect regard moves uncertainty.
const READING_WEIGHT: f64 = 0.25;
/// The least say that one item has in the view of its topic, however much else has been read.
const LEAST_SAY: f64 = 0.2;
/// The say that one item has in the regard for its source.
const REGARD_SAY: f64 = 0.3;
/// From this regard on, a source is worth taking, and from its opposite down it is dropped.
pub const WORTH_TAKING: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// What is thought, from -1 to 1.
    pub attitude: f64,
    /// What is said.
    pub opinion: f64,
    /// From 0 to 1.
    pub uncertainty: f64,
}

pub(crate) fn toward(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// From 1 for the same position to -1 for two that are half the scale apart, or more.
pub fn agreement(one: f64, other: f64) -> f64 {
    1.0 - 2.0 * (one - other).abs().min(1.0)
}

impl View {
    /// To the three decimals that facts have.
    pub fn rounded(self) -> Self {
        let round = |value: f64| (value * 1000.0).round() / 1000.0 + 0.0;
        Self { attitude: round(self.attitude), opinion: round(self.opinion), uncertainty: round(self.uncertainty) }
    }

    /// What someone with this view of a topic expects to think of an item on it. They keep up any pretence.
    pub fn prejudice(self, bias: f64) -> Self {
        let attitude = toward(self.attitude, bias, BIAS_SHARE);
        Self { attitude, opinion: (attitude + self.opinion - self.attitude).clamp(-1.0, 1.0), ..self }
    }

    /// After reading a rating from a source that is held in some regard, from -1 to 1.
    pub fn after_reading(self, rating: f64, regard: f64) -> Self {
        let (credit, agreement) = ((1.0 + regard) / 2.0, agreement(self.attitude, rating));
        let settles_at = if agreement > 0.0 { self.uncertainty.min(SUREST) } else { self.uncertainty.max(LEAST_SURE) };
        Self {
            attitude: toward(self.attitude, rating, self.uncertainty * credit),
            opinion: toward(self.opinion, rating, self.uncertainty * credit),
            uncertainty: toward(self.uncertainty, settles_at, READING_WEIGHT * credit * agreement.abs()),
        }
    }

    /// This view of a topic, realigned by a view of one item, for someone who had read so many before.
    pub fn realigned(self, item: Self, knowledge: f64) -> Self {
        let say = (1.0 / (2.0 + knowledge)).max(LEAST_SAY);
        Self {
            attitude: toward(self.attitude, item.attitude, say),
            opinion: toward(self.opinion, item.opinion, say),
            uncertainty: toward(self.uncertainty, item.uncertainty, say),
        }
    }
}

/// The regard for a source, once someone has come to an attitude to an item that it rated.
pub fn regard_after(regard: f64, rating: f64, attitude: f64) -> f64 {
    toward(regard, agreement(rating, attitude), REGARD_SAY)
}

/// The standard deviation of some attitudes: 0 when all agree, and 1 when half are at each end.
pub fn polarisation(attitudes: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let count = attitudes.len().max(1) as f64;
    let mean = attitudes.clone().sum::<f64>() / count;
    (attitudes.map(|own| (own - mean) * (own - mean)).sum::<f64>() / count).sqrt()
}
