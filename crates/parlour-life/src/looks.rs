//! Breeding a look, what a look makes of a stranger, and how interest comes and goes.

use parlour_core::Stream;

const MUTATION: f64 = 0.15;
/// The share of its cycle for which an interest rises.
const RISE: f64 = 0.15;

fn share(stream: Stream) -> f64 {
    stream.below(1001) as f64 / 1000.0
}

/// One feature of a child: one parent's, the other's or something between, and then a little different.
pub fn bred(parents: [f64; 2], stream: Stream) -> f64 {
    let blend = [0.0, 1.0, share(stream.with(1))][stream.below(3)];
    (parents[0] + (parents[1] - parents[0]) * blend + MUTATION * (2.0 * share(stream.with(2)) - 1.0)).clamp(0.0, 1.0)
}

/// What one feature adds to a first liking.
pub fn impression(mine: f64, theirs: f64, impresses: f64, likeness: f64) -> f64 {
    impresses * (2.0 * theirs - 1.0) + likeness * (1.0 - 4.0 * (mine - theirs).abs().min(0.5))
}

/// From 0 to 1, at some second of play. Each pair of a watcher and a sight has its own `stream`, and so its own rhythm.
pub fn interest(seconds: f64, stream: Stream) -> f64 {
    let phase = (seconds / (4.0 + 4.0 * share(stream)) + share(stream.with(1))).fract();
    if phase < RISE { phase / RISE } else { (1.0 - phase) / (1.0 - RISE) }
}
