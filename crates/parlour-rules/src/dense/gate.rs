//! Two bits that must be set if a join is to have any match for some given people.
//!
//! Most of a turn's joins have none. Testing their gates takes no branch, where running their plans takes several.

use super::compile::{Literal, Relation};
use crate::roles::Role;
use parlour_core::set_bits;

/// The bit for one given person, in the row at `base + stride * (the other)`.
#[derive(Clone, Copy, Debug, Default)]
struct Latch {
    base: u32,
    stride: u16,
    /// Which of the two given people has the bit.
    column: u8,
    is_needed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gate([Latch; 2]);

impl Gate {
    pub fn new(literals: &[Literal], given: &[Role], relations: &[Relation], words: usize) -> Self {
        let latch = |literal: &Literal| {
            let relation = &relations[literal.relation];
            let (base, stride, column) = match literal.roles.map(|role| given.iter().position(|&own| own == role)) {
                [Some(_), Some(second)] => (relation.rows[0], usize::from(relation.binary) * words, second),
                [Some(first), None] => (relation.occupied[0], 0, first),
                [None, Some(second)] => (relation.occupied[1], 0, second),
                [None, None] => return None,
            };
            Some(Latch { base: base as u32, stride: stride as u16, column: column as u8, is_needed: true })
        };
        let mut latches: Vec<_> = literals.iter().filter(|own| !own.negated).filter_map(latch).collect();
        // A tie between the two is the least likely to hold.
        latches.sort_by_key(|own| own.stride == 0);
        Self([0, 1].map(|at| latches.get(at).copied().unwrap_or_default()))
    }

    #[inline(always)]
    fn is_open(&self, bits: &[u64], people: [usize; 2]) -> u64 {
        let test = |latch: Latch| {
            let (column, row) = (people[usize::from(latch.column & 1)], people[usize::from(!latch.column & 1)]);
            let word = bits.get(latch.base as usize + usize::from(latch.stride) * row + column / 64);
            word.unwrap_or(&0) >> (column % 64) | u64::from(!latch.is_needed)
        };
        test(self.0[0]) & test(self.0[1]) & 1
    }

    /// The places of those that are open, of up to 64.
    #[inline(always)]
    pub fn open(gates: &[Self], bits: &[u64], people: [usize; 2]) -> impl Iterator<Item = usize> + use<> {
        let mut open = 0;
        for (at, gate) in gates.iter().enumerate() {
            open |= gate.is_open(bits, people) << at;
        }
        set_bits(open)
    }
}
