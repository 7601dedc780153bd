//! How a winner is picked, whatever the options are.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use parlour_core::Outlook;
use parlour_model::Number;
use parlour_rules::{Binding, Pattern, Reader};
use smallvec::SmallVec;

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
pub(crate) struct Candidates<T>(Vec<Offer<T>>);

/// Offers are compared by their ranks, and then by their places in the order of offering.
struct Offer<T> {
    rank: Rank,
    place: u32,
    option: T,
}

impl<T> Ord for Offer<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Two wide numbers compare with fewer branches than four narrow ones.
        let key = |&Self { rank: Rank { priority, score, draw }, place, .. }: &Self| {
            ((i128::from(priority) << 64) + i128::from(score.thousandths()), u128::from(draw) << 32 | u128::from(place))
        };
        key(self).cmp(&key(other))
    }
}

impl<T> PartialOrd for Offer<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Offer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Offer<T> {}

impl<T> Candidates<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub fn offer(&mut self, rank: Rank, option: T) {
        self.0.push(Offer { rank, place: self.0.len() as u32, option });
    }

    pub fn best(self) -> Option<(Rank, T)> {
        self.0.into_iter().max().map(|best| (best.rank, best.option))
    }

    /// For options that are costly to verify, so that only the first few need be.
    pub fn best_first(self) -> impl Iterator<Item = (Rank, T)> {
        let mut heap = BinaryHeap::from(self.0);
        std::iter::from_fn(move || heap.pop().map(|best| (best.rank, best.option)))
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

/// As a rule there is one, or none.
pub(crate) type Fillings = SmallVec<[Filling; 1]>;

/// Every way of going on from some fillings to meet a pattern. `terms` adds to the weight of each.
pub(crate) fn fillings(
    reader: &Reader<Outlook>,
    pattern: &Pattern,
    parents: impl IntoIterator<Item = Filling>,
    terms: impl Fn(&mut Number, &Binding),
) -> Fillings {
    let mut fillings = Fillings::new();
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
