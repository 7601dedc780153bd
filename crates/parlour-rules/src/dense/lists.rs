//! Runs a whole join of two or three roles over lists of the pairs that hold.
//!
//! Most ties are rare, so a walk over rows of bits spends its time on empty words and on branches that it cannot
//! foresee. Here a match is four 16-bit lanes of one word, and each loop is flat.

use super::compile::{Join, Literal, Program, Relation};
use super::plan::Plan;
use parlour_core::set_bits;

/// A join with more matches than this to try is left to the rows of bits, which need no room for them.
const MOST_MATCHES: usize = 1 << 22;
/// Of all relations together.
const MOST_PAIRS: usize = 1 << 24;
/// Neighbours that are copied whether or not there are that many, since a branch would cost more.
const BURST: usize = 4;
/// Conditions that one join may have here.
const MOST_TESTS: usize = 8;

/// One side of a relation, as a run of [`Lists::pairs`] and a run of [`Lists::starts`].
#[derive(Clone, Copy, Default)]
struct Side {
    first: u32,
    count: u32,
    starts: u32,
    widest: u32,
}

/// Of a relation over one person, or one that holds for too many pairs.
const UNLISTED: Side = Side { first: 0, count: u32::MAX, starts: 0, widest: 0 };

#[derive(Default)]
pub(super) struct Lists {
    /// By relation.
    sides: Vec<[Side; 2]>,
    pairs: Vec<[u16; 2]>,
    /// For each person in turn, where their pairs start.
    starts: Vec<u32>,
    tests: [Test; MOST_TESTS],
    matches: Vec<u64>,
    cells: Vec<u32>,
}

/// A literal, as where to find its bit for a match.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Test {
    pub relation: u32,
    base: u32,
    stride: u16,
    /// How far each of its two roles is shifted within a match.
    lanes: [u8; 2],
    pub negated: bool,
}

#[inline(always)]
fn lane(found: u64, shift: u8) -> usize {
    usize::from((found >> shift) as u16)
}

impl Test {
    /// One for each literal, or none if the join is too large for lists.
    pub fn of(join: &Join, relations: &[Relation], words: usize) -> impl Iterator<Item = Self> {
        let fitting = join.literals.iter().filter(|_| join.roles <= 3 && join.literals.len() <= MOST_TESTS);
        fitting.map(move |&Literal { relation, roles, negated, .. }| Self {
            relation: relation as u32,
            base: relations[relation].rows[0] as u32,
            stride: u16::from(relations[relation].binary) * words as u16,
            lanes: roles.map(|role| 16 * role),
            negated,
        })
    }

    #[inline(always)]
    pub fn roles(&self) -> [u8; 2] {
        [self.lanes[0] / 16, self.lanes[1] / 16]
    }

    #[inline(always)]
    fn passes(&self, bits: &[u64], found: u64) -> u64 {
        let (row, column) =
            (self.base as usize + usize::from(self.stride) * lane(found, self.lanes[0]), lane(found, self.lanes[1]));
        (bits[row + column / 64] >> (column % 64) ^ u64::from(self.negated)) & 1
    }
}

impl Lists {
    #[inline(always)]
    pub fn new(program: &Program, bits: &[u64]) -> Self {
        let (mut this, Program { cast, words, present, .. }) = (Self::default(), program);
        for relation in &program.relations {
            let rows = |side: usize| &bits[relation.rows[side]..][..cast * words];
            let count = || rows(0).iter().map(|word| word.count_ones() as usize).sum::<usize>();
            let mut sides =
                (relation.binary && count() <= (cast * cast / 4).max(4 * cast) && this.pairs.len() < MOST_PAIRS)
                    .then_some([Side::default(); 2]);
            for (at, side) in sides.iter_mut().flatten().enumerate() {
                (side.first, side.starts) = (this.pairs.len() as u32, this.starts.len() as u32);
                for (from, row) in rows(at).chunks_exact(*words).enumerate() {
                    let start = this.pairs.len();
                    this.starts.push(start as u32);
                    if (bits[relation.occupied[at] + from / 64] & present[from / 64]) >> (from % 64) & 1 == 1 {
                        for (word, (row, present)) in row.iter().zip(present).enumerate() {
                            set_bits(row & present)
                                .for_each(|bit| this.pairs.push([from as u16, (word * 64 + bit) as u16]));
                        }
                    }
                    side.widest = side.widest.max((this.pairs.len() - start) as u32);
                }
                this.starts.push(this.pairs.len() as u32);
                side.count = this.pairs.len() as u32 - side.first;
            }
            this.sides.push(sides.unwrap_or([UNLISTED; 2]));
        }
        this.pairs.extend([[0; 2]; BURST]);
        this
    }

    /// The place of the rarest literal that must hold, of those that `fits`.
    #[inline(always)]
    fn rarest(&self, tests: &[Test], fits: impl Fn(&Test) -> bool) -> Option<usize> {
        let mut best = u64::MAX;
        for (at, test) in tests.iter().enumerate() {
            let rank = u64::from(self.sides[test.relation as usize][0].count) << 32 | at as u64;
            best = best.min(if !test.negated & fits(test) { rank } else { u64::MAX });
        }
        ((best >> 32) < u64::from(UNLISTED.count)).then_some(best as u32 as usize)
    }

    /// The cell of each match in a square table, or `None` if this join does not suit lists.
    #[inline(always)]
    pub fn cells(&mut self, cast: usize, bits: &[u64], plan: Plan, all: &[Test]) -> Option<&[u32]> {
        let anchor = self.rarest(all, |_| true)?;
        let (scan, [one, other]) = (self.sides[all[anchor].relation as usize][0], all[anchor].lanes);
        let (third, mut link) = (48_u8.wrapping_sub(one + other), None);
        if plan.length == 3 {
            let at = self.rarest(all, |own| (own.lanes[0] == third) | (own.lanes[1] == third))?;
            let side = usize::from(all[at].lanes[0] == third);
            link = Some((at, self.sides[all[at].relation as usize][side], all[at].lanes[side]));
        }
        let room = link.map_or(scan.count as usize, |own| {
            (scan.count as usize).saturating_mul(own.1.widest as usize).saturating_add(BURST)
        });
        if room > self.cells.len() {
            (room <= MOST_MATCHES).then_some(())?;
            self.matches.resize(room, 0);
            self.cells.resize(room, 0);
        }
        let mut count = 0;
        for (at, test) in all.iter().enumerate() {
            self.tests[count % MOST_TESTS] = *test;
            count += usize::from((at != anchor) & link.is_none_or(|own| own.0 != at));
        }
        let (tests, target) = (&self.tests[..count], 16 * plan.target);
        let scanned = self.pairs[scan.first as usize..][..scan.count as usize].iter();
        let scanned = scanned.map(|&[first, second]| u64::from(first) << one | u64::from(second) << other);
        let cell = |found| (lane(found, 0) * cast + lane(found, target)) as u32;
        let Some((_, side, by)) = link else { return Some(sift(scanned, tests, bits, |_| 1, cell, &mut self.cells)) };
        let (starts, mut length) = (&self.starts[side.starts as usize..][..=cast], 0);
        for found in scanned {
            let person = lane(found, by);
            let (mut start, end) = (starts[person] as usize, starts[person + 1] as usize);
            loop {
                for (slot, pair) in self.matches[length..][..BURST].iter_mut().zip(&self.pairs[start..][..BURST]) {
                    *slot = found | u64::from(pair[1]) << third;
                }
                (length, start) = (length + BURST.min(end - start), start + BURST);
                if start >= end {
                    break;
                }
            }
        }
        let apart = |found| u64::from(lane(found, third) != lane(found, one + other - by));
        Some(sift(self.matches[..length].iter().copied(), tests, bits, apart, cell, &mut self.cells))
    }
}

/// Every cell is written, and only those that pass are kept from being written over.
#[inline(always)]
fn sift<'a>(
    matches: impl Iterator<Item = u64>,
    tests: &[Test],
    bits: &[u64],
    apart: impl Fn(u64) -> u64,
    cell: impl Fn(u64) -> u32,
    cells: &'a mut [u32],
) -> &'a [u32] {
    let mut kept = 0;
    let mut keep = |found: u64, passes: u64| {
        cells[kept] = cell(found);
        kept += (passes & apart(found)) as usize;
    };
    // These are `for` loops since a call of `for_each` would be compiled apart, for the plainest processor.
    match tests {
        [] => {
            for found in matches {
                keep(found, 1)
            }
        }
        [test] => {
            for found in matches {
                keep(found, test.passes(bits, found))
            }
        }
        _ => {
            for found in matches {
                keep(found, tests.iter().fold(1, |all, test| all & test.passes(bits, found)))
            }
        }
    }
    &cells[..kept]
}
