//! Somatic markers, after Sandercock. The formulas are ours.

use parlour_core::Stream;

pub const RATE: f64 = 0.1;
/// Soft goals move little in one plan, so a change is magnified.
const GAIN: f64 = 10.0;
const LEAST_MARGIN: f64 = 0.01;

/// Each with its weight in a draw. None is ruled out, so that a habit can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bucket {
    Good = 16,
    Neutral = 3,
    Bad = 1,
}

/// A marker is good or bad if it is half a deviation from the mean of them all.
pub fn buckets(markers: &[f64]) -> impl Iterator<Item = Bucket> + Clone {
    let mean = markers.iter().sum::<f64>() / markers.len() as f64;
    let variance = markers.iter().map(|own| (own - mean) * (own - mean)).sum::<f64>() / markers.len() as f64;
    let margin = (variance.sqrt() / 2.0).max(LEAST_MARGIN);
    markers.iter().map(move |own| match own - mean {
        above if above > margin => Bucket::Good,
        below if below < -margin => Bucket::Bad,
        _ => Bucket::Neutral,
    })
}

/// The place of the option that is drawn, with its bucket.
pub fn draw(markers: &[f64], stream: Stream) -> Option<(usize, Bucket)> {
    let buckets = buckets(markers);
    let (drawn, mut passed) = (stream.below(buckets.clone().map(|own| own as usize).sum::<usize>().max(1)), 0);
    buckets.enumerate().find(|&(_, own)| {
        passed += own as usize;
        drawn < passed
    })
}

/// From the weighted mean of how well the soft goals are met, before and after.
pub fn reward(before: f64, after: f64) -> f64 {
    (GAIN * (after - before)).clamp(-1.0, 1.0)
}

pub fn updated(marker: f64, reward: f64) -> f64 {
    marker + RATE * (reward - marker)
}
