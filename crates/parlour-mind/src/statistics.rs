//! The paired t-test.

/// Student's t and its two-sided p, for two pairs or more. Differences that are all equal have a p of 0, or of 1 if they are 0.
pub fn paired_t_test(a: &[f64], b: &[f64]) -> (f64, f64) {
    let (count, differences) = (a.len().min(b.len()), || a.iter().zip(b).map(|(a, b)| a - b));
    let mean = differences().sum::<f64>() / count as f64;
    let variance = differences().map(|own| (own - mean) * (own - mean)).sum::<f64>() / (count as f64 - 1.0);
    match mean / (variance / count as f64).sqrt() {
        t if t.is_nan() => (0.0, 1.0),
        t if t.is_infinite() => (t, 0.0),
        t => (t, tails(t, count - 1)),
    }
}

/// The finite series for a whole number of degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4). Carried on
/// without end it sums to 1, so a small p is taken from the rest of it, and keeps its precision.
fn tails(t: f64, freedom: usize) -> f64 {
    let (angle, is_odd) = (libm::atan(t.abs() / (freedom as f64).sqrt()), freedom % 2 == 1);
    let (sine, cosine) = (libm::sin(angle), libm::cos(angle));
    let first = if is_odd { (1.0, cosine) } else { (0.0, 1.0) };
    let terms = std::iter::successors(Some(first), |(power, term)| {
        Some((power + 2.0, term * cosine * cosine * (power + 1.0) / (power + 2.0)))
    });
    let (mut terms, scale) = (terms.map(|own| own.1), if is_odd { std::f64::consts::FRAC_2_PI } else { 1.0 });
    let p = 1.0 - scale * (if is_odd { angle } else { 0.0 } + sine * terms.by_ref().take(freedom / 2).sum::<f64>());
    if p > 1e-3 {
        return p;
    }
    let largest = terms.next().unwrap_or(0.0);
    scale * sine * (largest + terms.take_while(|&term| term > largest * 1e-18).sum::<f64>())
}
