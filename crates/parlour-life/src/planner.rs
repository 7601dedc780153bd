//! Finds the quickest series of actions that makes some facts so. Each fact is one bit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// States that one search may reach.
const MOST_STATES: usize = 2000;

/// Facts that are to hold, and facts that are not to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Literals {
    pub on: u128,
    pub off: u128,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Operator {
    pub needs: Literals,
    pub makes: Literals,
    pub cost: u64,
}

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impasse {
    /// Nothing brings this fact about.
    Lacks(usize),
    /// Each part could be had, but no order of actions gives them all within the search.
    Tangled,
}

impl Literals {
    pub fn set(&mut self, fact: usize, holds: bool) {
        let bit = 1 << fact;
        (self.on, self.off) = if holds { (self.on | bit, self.off & !bit) } else { (self.on & !bit, self.off | bit) };
    }

    pub fn hold_in(self, state: u128) -> bool {
        state & self.on == self.on && state & self.off == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.on & other.on != 0 || self.off & other.off != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self { on: self.on | other.on, off: self.off | other.off }
    }

    fn without(self, other: Self) -> Self {
        Self { on: self.on & !other.on, off: self.off & !other.off }
    }

    pub fn facts(self) -> impl Iterator<Item = usize> {
        (0..128).filter(move |fact| (self.on | self.off) >> fact & 1 == 1)
    }
}

/// The places of the operators that could help toward a goal.
pub fn relevant(operators: &[Operator], goal: Literals) -> Vec<usize> {
    let (mut wanted, mut found) = (goal, Vec::new());
    while let Some(at) = (0..operators.len()).find(|at| !found.contains(at) && operators[*at].makes.meets(wanted)) {
        wanted = wanted.with(operators[at].needs);
        found.push(at);
    }
    found.sort_unstable();
    found
}

/// The places of the operators to apply, in order. Of equally quick plans, the one with earlier operators is found.
pub fn plan(operators: &[Operator], start: u128, goal: Literals) -> Result<Vec<usize>, Impasse> {
    let mut best = FxHashMap::from_iter([(start, (0, None::<(u128, usize)>))]);
    let (mut open, mut order) = (BinaryHeap::from([Reverse((0_u64, 0_usize, start))]), 0);
    while let Some(Reverse((cost, _, state))) = open.pop().filter(|_| best.len() <= MOST_STATES) {
        if goal.hold_in(state) {
            let mut steps: Vec<_> =
                std::iter::successors(best[&state].1, |(before, _)| best[before].1).map(|step| step.1).collect();
            steps.reverse();
            return Ok(steps);
        }
        for (at, operator) in operators.iter().enumerate().filter(|own| own.1.needs.hold_in(state)) {
            let (next, further) = (state & !operator.makes.off | operator.makes.on, cost + operator.cost);
            if best.get(&next).is_none_or(|known| further < known.0) {
                order += 1;
                best.insert(next, (further, Some((state, at))));
                open.push(Reverse((further, order, next)));
            }
        }
    }
    Err(impasse(operators, start, goal))
}

/// Follows what cannot be had, even if nothing were ever undone, down to the first thing that it lacks.
fn impasse(operators: &[Operator], start: u128, goal: Literals) -> Impasse {
    let mut had = Literals { on: start, off: !start };
    let is_had = |had, needs: Literals| needs.without(had) == Literals::default();
    while let Some(helpful) = operators.iter().find(|own| is_had(had, own.needs) && !is_had(had, own.makes)) {
        had = had.with(helpful.makes);
    }
    let mut lacking = goal.without(had);
    for _ in operators {
        lacking = operators.iter().find(|own| own.makes.meets(lacking)).map_or(lacking, |own| own.needs.without(had));
    }
    lacking.facts().next().map_or(Impasse::Tangled, Impasse::Lacks)
}
