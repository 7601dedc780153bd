//! Runs a whole join for a cast so small that a relation fits a few vector registers.
//!
//! Conditions are ANDed as whole matrices. Each row that is left is queued, and later added to the totals eight lanes at
//! a time, so that no branch depends on who matched.

use std::ops::Range;

use super::compile::Program;
use super::lists::Test;
use super::plan::Plan;
use parlour_core::set_bits;

const MOST_PEOPLE: usize = 32;
const LANES: usize = 8;
/// It is emptied before a join that might not fit.
const QUEUE: usize = 2 * MOST_PEOPLE * MOST_PEOPLE;
/// The third role.
const BYSTANDER: u8 = 2;

type Matrix = [u32; MOST_PEOPLE];

/// By byte: a lane of ones for each of its set bits.
static SPREAD: [[i32; LANES]; 256] = {
    let (mut table, mut at) = ([[0; LANES]; 256], 0);
    while at < 256 * LANES {
        table[at / LANES][at % LANES] = -(((at / LANES) >> (at % LANES)) as i32 & 1);
        at += 1;
    }
    table
};

#[derive(Clone, Copy, Default)]
struct Addition {
    row: u32,
    people: u32,
    weight: i32,
}

pub(super) struct Packed {
    cast: usize,
    /// Every pair of two different people .
    apart: Matrix,
    /// By relation: with a row for each first person, and for each second.
    matrices: Vec<[Matrix; 2]>,
    /// By relation: how many pairs hold, and their run of `pairs` once some join has needed it.
    lists: Vec<(u32, Option<Range<usize>>)>,
    pairs: Vec<[u8; 2]>,
    queue: Box<[Addition; QUEUE]>,
    queued: usize,
    /// A row for each table and holder, and then one for each table and target.
    sums: Vec<[i32; LANES]>,
    rows: usize,
}

impl Packed {
    pub fn suits(program: &Program) -> bool {
        (1..=MOST_PEOPLE).contains(&program.cast)
            && program.plans.heaviest.saturating_mul(program.cast as u64) <= i32::MAX as u64
    }

    #[inline(always)]
    pub fn new(program: &Program, bits: &[u64]) -> Self {
        let (cast, present, relations) = (program.cast, program.present[0] as u32, program.relations.len());
        let all_if = |people: u32, person: usize| 0_u32.wrapping_sub(people >> person & 1);
        let (mut matrices, mut lists) = (vec![[[0; MOST_PEOPLE]; 2]; relations], Vec::with_capacity(relations));
        for (relation, sides) in program.relations.iter().zip(&mut matrices) {
            if relation.binary {
                for side in [0, 1] {
                    for (person, &word) in bits[relation.rows[side]..][..cast.min(MOST_PEOPLE)].iter().enumerate() {
                        sides[side][person] = word as u32;
                    }
                }
            } else {
                let people = bits[relation.rows[0]] as u32;
                *sides = [std::array::from_fn(|person| all_if(people, person)), [people; MOST_PEOPLE]];
            }
            lists.push((sides[0].iter().map(|row| row.count_ones()).sum(), None));
        }
        let rows = program.margins / cast;
        Self {
            cast,
            apart: std::array::from_fn(|person| all_if(present, person) & present & !(1 << person)),
            matrices,
            lists,
            pairs: Vec::new(),
            queue: Box::new([Addition::default(); QUEUE]),
            queued: 0,
            sums: vec![[0; LANES]; 2 * rows * cast.div_ceil(LANES)],
            rows,
        }
    }

    /// Takes in a join, unless it does not suit.
    #[inline(always)]
    pub fn add(&mut self, plan: Plan, tests: &[Test], weights: &[(usize, i64)]) -> bool {
        if plan.target == 0 || tests.is_empty() {
            return false;
        } else if plan.length == 2 {
            let mut both = self.apart;
            for test in tests {
                self.narrow(&mut both, test, 0);
            }
            for &(table, weight) in weights {
                let (first, mut queued) = (table as u32 / self.cast as u32, self.make_room());
                for (person, &people) in both[..self.cast].iter().enumerate() {
                    let row = first + person as u32;
                    self.queue[queued % QUEUE] = Addition { row, people, weight: weight as i32 };
                    queued += usize::from(people != 0);
                }
                self.queued = queued;
            }
            return true;
        }
        let Some(anchor) = self.rarest_tie_to_bystander(tests) else { return false };
        // The principal at the anchor's end has the row, and the other is in the lanes.
        let end = usize::from(anchor.roles()[0] == BYSTANDER);
        let (one, [mut near, mut far, mut across]) = (anchor.roles()[end], [self.apart; 3]);
        for test in tests {
            let [first, second] = test.roles();
            match [(first == BYSTANDER) | (second == BYSTANDER), (first == one) | (second == one)] {
                [true, true] => self.narrow(&mut near, test, one),
                [true, false] => self.narrow(&mut far, test, BYSTANDER),
                [false, _] => self.narrow(&mut across, test, one),
            }
        }
        let listed = self.list(anchor.relation as usize);
        for &(table, weight) in weights {
            let first = table as u32 / self.cast as u32 + u32::from(one) * self.rows as u32;
            let mut queued = self.make_room();
            for pair in &self.pairs[listed.clone()] {
                let (person, bystander) =
                    (usize::from(pair[end]) % MOST_PEOPLE, usize::from(pair[1 - end]) % MOST_PEOPLE);
                let people = far[bystander] & across[person] & 0_u32.wrapping_sub(near[person] >> bystander & 1);
                self.queue[queued % QUEUE] = Addition { row: first + person as u32, people, weight: weight as i32 };
                queued += usize::from(people != 0);
            }
            self.queued = queued;
        }
        true
    }

    /// ANDs a literal into a matrix that has a row for each who could fill a role.
    #[inline(always)]
    fn narrow(&self, matrix: &mut Matrix, test: &Test, role: u8) {
        let rows = &self.matrices[test.relation as usize][usize::from(test.roles()[0] != role)];
        let (rows, flip) = (*rows, 0_u32.wrapping_sub(test.negated.into()));
        for person in 0..MOST_PEOPLE {
            matrix[person] &= rows[person] ^ flip;
        }
    }

    #[inline(always)]
    fn rarest_tie_to_bystander<'a>(&self, tests: &'a [Test]) -> Option<&'a Test> {
        let mut best = u64::MAX;
        for (at, test) in tests.iter().enumerate() {
            let fits = !test.negated & ((test.roles()[0] == BYSTANDER) != (test.roles()[1] == BYSTANDER));
            let rank = u64::from(self.lists[test.relation as usize].0) << 32 | at as u64;
            best = best.min(if fits { rank } else { u64::MAX });
        }
        tests.get(best as u32 as usize)
    }

    #[inline(always)]
    fn list(&mut self, relation: usize) -> Range<usize> {
        let listed = self.lists[relation].1.get_or_insert_with(|| {
            let start = self.pairs.len();
            for (first, &row) in (0..).zip(&self.matrices[relation][0][..self.cast]) {
                self.pairs.extend(set_bits(row.into()).map(|second| [first, second as u8]));
            }
            start..self.pairs.len()
        });
        listed.clone()
    }

    /// Gives the length of the queue.
    #[inline(always)]
    fn make_room(&mut self) -> usize {
        if self.queued >= QUEUE / 2 {
            self.flush();
        }
        self.queued
    }

    #[inline(always)]
    fn flush(&mut self) {
        let width = self.cast.div_ceil(LANES);
        for &Addition { row, mut people, weight } in &self.queue[..self.queued] {
            for sums in &mut self.sums[row as usize * width..][..width] {
                let (mut own, lanes) = (*sums, SPREAD[people as usize % 256]);
                for lane in 0..LANES {
                    own[lane] += lanes[lane] & weight;
                }
                *sums = own;
                people >>= LANES;
            }
        }
        self.queued = 0;
    }

    #[inline(always)]
    pub fn add_to(mut self, totals: &mut [i64]) {
        self.flush();
        let (cast, width) = (self.cast, self.cast.next_multiple_of(LANES));
        let (by_holder, by_target) = self.sums.as_flattened().split_at(self.rows * width);
        for (row, totals) in totals.chunks_exact_mut(cast).take(self.rows).enumerate() {
            let holder = row % cast;
            for (target, total) in totals.iter_mut().enumerate() {
                *total +=
                    i64::from(by_holder[row * width + target] + by_target[(row - holder + target) * width + holder]);
            }
        }
    }
}
