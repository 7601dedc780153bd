//! Tests and intervals, for studies of what characters do.

/// The normal deviate with 2.5% above it.
const Z_95: f64 = 1.959_963_984_540_054;

/// Wilson's (1927) 95% interval for a rate, which keeps its sense at 0 and at 1.
pub fn rate_interval(held: usize, runs: usize) -> (f64, f64) {
    let (hits, count, square) = (held as f64, runs.max(1) as f64, Z_95 * Z_95);
    let (middle, reach) = (hits + square / 2.0, Z_95 * (hits * (count - hits) / count + square / 4.0).sqrt());
    let end = |side: f64| (middle + side * reach) / (count + square);
    (if held == 0 { 0.0 } else { end(-1.0) }, if held == runs { 1.0 } else { end(1.0) })
}

/// Of two values or more: their standard deviation, and half the width of Student's 95% interval for their mean.
pub fn deviation_and_margin(values: &[f64]) -> Option<(f64, f64)> {
    let (count, freedom) = (values.len() as f64, values.len().checked_sub(1).filter(|&own| own > 0)?);
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|own| (own - mean) * (own - mean)).sum::<f64>() / freedom as f64).sqrt();
    let (mut low, mut high) = (Z_95, 13.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        *if tails(middle, freedom) > 0.05 { &mut low } else { &mut high } = middle;
    }
    Some((deviation, high * deviation / count.sqrt()))
}

/// Whether two rows of counts differ at the 5% level, by Pearson's test with Wilson and Hilferty's (1931) approximation.
pub fn counts_differ(columns: &[[f64; 2]]) -> bool {
    let totals = [0, 1].map(|row| columns.iter().map(|own| own[row]).sum::<f64>());
    let (all, used) = (totals[0] + totals[1], columns.iter().filter(|own| own[0] + own[1] > 0.0));
    let gap = |own: &[f64; 2]| own[0] * totals[1] - own[1] * totals[0];
    let square = used.clone().map(|own| gap(own) * gap(own) / (own[0] + own[1])).sum::<f64>() / (totals[0] * totals[1]);
    let freedom = used.count() as f64 - 1.0;
    let variance = 2.0 / (9.0 * freedom);
    all > 0.0 && freedom > 0.0 && libm::cbrt(square / freedom) > 1.0 - variance + 1.645 * variance.sqrt()
}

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

#[cfg(test)]
mod tests {
    use super::*;

    /// Newcombe (1998), table I, method 3.
    #[test]
    fn intervals_for_rates_equal_the_published_ones() {
        for (held, runs, low, high) in
            [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let found = rate_interval(held, runs);
            assert!((found.0 - low).abs() < 5e-5 && (found.1 - high).abs() < 5e-5, "{found:?}");
        }
    }

    /// Student's t is 12.706 for one degree of freedom, and 2.776 for four.
    #[test]
    fn margins_follow_the_table_of_t() {
        assert!((deviation_and_margin(&[0.0, 2.0]).unwrap().1 - 12.706).abs() < 1e-3);
        let (deviation, margin) = deviation_and_margin(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        assert!((deviation - 2.5_f64.sqrt()).abs() < 1e-12 && (margin - 2.776 * 0.5_f64.sqrt()).abs() < 1e-3);
        assert_eq!(deviation_and_margin(&[1.0]), None);
    }

    /// By hand, chi-squared is 4 and 2.56, either side of the critical 3.84.
    #[test]
    fn counts_differ_past_the_critical_value() {
        assert!(counts_differ(&[[30.0, 20.0], [20.0, 30.0]]));
        assert!(!counts_differ(&[[29.0, 21.0], [21.0, 29.0], [0.0, 0.0]]));
    }
}
