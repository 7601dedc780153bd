//! How a winner is picked, whatever the options are.

use std::collections::BinaryHeap;

use parlour_core::Outlook;
use parlour_model::Number;
use parlour_rules::{Binding, Pattern, Reader};

use crate::view::View;

/// The highest priority wins, then the highest score, then the highest draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// Only goals differ in this.
    pub priority: u32,
    pub score: Number,
    pub draw: u64,
}

impl Rank {
    pub fn of(score: Number, draw: u64) -> Self {
        Self { priority: 0, score, draw }
    }
}

/// Of two that rank the same, the one that was offered later wins.
pub(crate) struct Candidates<T>(Vec<(Rank, T)>);

impl<T: Copy> Candidates<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn offer(&mut self, rank: Rank, option: T) {
        self.0.push((rank, option));
    }

    pub fn best(self) -> Option<(Rank, T)> {
        self.0.into_iter().max_by_key(|&(rank, _)| rank)
    }

    /// For options that are costly to verify, so that only the first few need be.
    pub fn best_first(self) -> impl Iterator<Item = (Rank, T)> {
        let mut heap: BinaryHeap<_> = self.0.iter().enumerate().map(|(at, &(rank, _))| (rank, at)).collect();
        std::iter::from_fn(move || heap.pop().map(|(_, at)| self.0[at]))
    }
}

/// One way of filling an option's roles, and the weight gathered on the way down to it.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    pub binding: Binding,
    pub weight: Number,
}

impl From<Binding> for Filling {
    fn from(binding: Binding) -> Self {
        Self { binding, weight: Number::ZERO }
    }
}

/// Every way of going on from some fillings to meet a pattern. `terms` adds to the weight of each.
pub(crate) fn fillings(
    reader: &Reader<Outlook>,
    pattern: &Pattern,
    parents: impl IntoIterator<Item = Filling>,
    terms: impl Fn(&mut Number, &Binding),
) -> Vec<Filling> {
    let mut fillings = Vec::new();
    for parent in parents {
        reader.each(pattern, &parent.binding, |&binding| fillings.push(Filling { binding, ..parent }));
    }
    for Filling { binding, weight } in &mut fillings {
        terms(weight, binding);
    }
    fillings
}

pub(crate) fn best_filling(view: View, fillings: &[Filling]) -> Option<Filling> {
    if fillings.len() < 2 {
        return fillings.first().copied();
    }
    let (ties, mut candidates) = (view.stream("casting"), Candidates::new());
    for filling in fillings {
        candidates.offer(Rank::of(filling.weight, view.mix_people(ties, filling.binding.people()).draw()), filling);
    }
    candidates.best().map(|(_, &filling)| filling)
}
