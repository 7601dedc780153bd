//! Jenks's natural breaks: the fewest runs of sorted values that explain enough of their variance.
//!
//! The best breaks for k classes are built from those for k - 1 (Fisher, 1958). The best place for the last break never
//! moves left as the values grow in number, so each k takes n log n steps.

use std::ops::Range;

/// A fit that is exactly the one asked for must not be lost to rounding.
const TOLERANCE: f64 = 1e-9;

/// Keeps its memory from one clustering to the next.
#[derive(Clone, Debug, Default)]
pub struct Clusters {
    /// The places of the values, from the lowest value up.
    order: Vec<usize>,
    /// Running sums of the sorted values, less their mean, and of the squares of those.
    sums: Vec<(f64, f64)>,
    mean: f64,
    /// For each k and each n: the least sum of squares of the first n values in k classes, and where the last starts.
    best: Vec<(f64, usize)>,
    classes: Vec<Range<usize>>,
}

/// Some values that belong together.
#[derive(Clone, Copy, Debug)]
pub struct Cluster<'a> {
    /// Their places among the values that were given.
    pub members: &'a [usize],
    pub mean: f64,
    pub variance: f64,
}

impl Clusters {
    /// Clusters `count` values, and returns the goodness of variance fit. If they are all equal, it is 1.
    pub fn find(&mut self, count: usize, value: impl Fn(usize) -> f64, fit: f64) -> f64 {
        self.sort(count, &value);
        self.classes.clear();
        let (total, width) = (self.squares(0..count), count + 1);
        self.best.clear();
        for end in 0..width {
            self.best.push((self.squares(0..end), 0));
        }
        let is_even = count == 0 || value(self.order[0]) == value(self.order[count - 1]);
        let mut reached = f64::from(u8::from(is_even));
        while reached < fit - TOLERANCE && self.best.len() < count * width {
            let row = self.best.len();
            self.best.resize(row + width, (0.0, 0));
            self.fill(row, row / width + 1..width, row / width..count);
            reached = 1.0 - self.best[row + count].0 / total;
        }
        let mut end = count;
        for row in self.best.chunks(width).rev().filter(|_| count > 0) {
            self.classes.push(row[end].1..end);
            end = row[end].1;
        }
        self.classes.reverse();
        reached
    }

    /// Joins neighbours whose means are less than `gap` apart, the closest first.
    pub fn merge(&mut self, gap: f64) {
        loop {
            let gaps = (1..self.classes.len()).map(|at| (self.get(at).mean - self.get(at - 1).mean, at));
            let Some((_, at)) = gaps.filter(|own| own.0 < gap - TOLERANCE).min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return;
            };
            self.classes[at - 1].end = self.classes.remove(at).end;
        }
    }

    pub fn get(&self, at: usize) -> Cluster<'_> {
        let class = self.classes[at].clone();
        let (size, sum) = (class.len() as f64, self.sums[class.end].0 - self.sums[class.start].0);
        Cluster {
            members: &self.order[class.clone()],
            mean: self.mean + sum / size,
            variance: self.squares(class) / size,
        }
    }

    /// From the lowest up.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cluster<'_>> {
        (0..self.classes.len()).map(|at| self.get(at))
    }

    fn sort(&mut self, count: usize, value: &impl Fn(usize) -> f64) {
        self.order.clear();
        self.order.extend(0..count);
        self.order.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)).then(a.cmp(&b)));
        self.mean = self.order.iter().map(|&at| value(at)).sum::<f64>() / count.max(1) as f64;
        self.sums.clear();
        self.sums.push((0.0, 0.0));
        for (at, &place) in self.order.iter().enumerate() {
            let (offset, (sum, squares)) = (value(place) - self.mean, self.sums[at]);
            self.sums.push((sum + offset, squares + offset * offset));
        }
    }

    /// The sum of the squared distances of a run of values from their own mean.
    fn squares(&self, run: Range<usize>) -> f64 {
        let (first, last) = (self.sums[run.start], self.sums[run.end]);
        let sum = last.0 - first.0;
        (last.1 - first.1 - sum * sum / run.len().max(1) as f64).max(0.0)
    }

    /// Fills some `ends` of a row of `best`, whose last classes are known to start among `starts`.
    fn fill(&mut self, row: usize, ends: Range<usize>, starts: Range<usize>) {
        if ends.is_empty() {
            return;
        }
        let (end, above) = (ends.start + ends.len() / 2, row - self.sums.len());
        let options = (starts.start..starts.end.min(end))
            .map(|start| (self.best[above + start].0 + self.squares(start..end), start));
        let best = options.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, starts.start));
        self.best[row + end] = best;
        self.fill(row, ends.start..end, starts.start..best.1 + 1);
        self.fill(row, end + 1..ends.end, best.1..starts.end);
    }
}
