//! Runs one plan of a join. This is the engine's innermost loop.

use super::compile::Program;
use super::plan::{Level, Plan};
use crate::overruns::Overrun;
use crate::roles::{ROLE_SLOTS, Role};
use parlour_core::set_bits;

/// Words and bits that one run may visit, before its rule is held to have exploded.
const BUDGET: i64 = 200_000_000;

/// Matches for up to 64 pairs: `pair`, and those reached by moving on from it by `along` for each set bit.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pair: [usize; 2],
    along: [usize; 2],
    pub bits: u64,
    pub matches: i64,
}

impl Found {
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize)> {
        set_bits(self.bits).map(move |bit| (self.pair[0] + bit * self.along[0], self.pair[1] + bit * self.along[1]))
    }

    /// In a square table: the first pair's cell, and the distance from one bit's cell to the next's.
    #[inline(always)]
    pub fn cells(self, cast: usize) -> (usize, usize) {
        (self.pair[0] * cast + self.pair[1], self.along[0] * cast + self.along[1])
    }
}

pub(super) struct Runner<'a> {
    program: &'a Program,
    bits: &'a [u64],
    plan: Plan,
    people: [u16; ROLE_SLOTS],
    budget: i64,
}

impl<'a> Runner<'a> {
    #[inline(always)]
    pub fn new(program: &'a Program, bits: &'a [u64], plan: Plan) -> Self {
        Self { program, bits, plan, people: [0; ROLE_SLOTS], budget: BUDGET }
    }

    #[inline(always)]
    pub fn run(mut self, given: [usize; 2], mut emit: impl FnMut(Found)) -> Result<(), Overrun> {
        let levels = &self.program.plans.levels[self.plan.start as usize..][..usize::from(self.plan.length)];
        let given = &given[..usize::from(self.plan.given)];
        let (mut fits, mut taken) = (1, 0);
        for (level, &person) in levels.iter().zip(given) {
            fits &= (self.allowed(level, person / 64) & self.everyone(person / 64)) >> (person % 64);
            taken |= 1 << (person % 64);
            self.cast(level.role, person);
        }
        if fits == 0 {
            return Ok(());
        }
        match (&levels[given.len()..], self.program.words) {
            ([], _) => emit(self.found(1)),
            ([last], 1) => self.finish(last, 0, self.allowed(last, 0) & self.everyone(0) & !taken, &mut emit),
            (open, 1) => self.fill_small(open, self.everyone(0) & !taken, &mut emit),
            ([last], _) => self.fill_last(last, given, &mut emit),
            _ => self.fill(levels, given.len(), &mut emit),
        }
        if self.budget < 0 { Err(Overrun(self.program.joins[self.plan.join as usize].span)) } else { Ok(()) }
    }

    #[inline(always)]
    fn person(&self, role: Role) -> usize {
        usize::from(self.people[usize::from(role) % ROLE_SLOTS])
    }

    #[inline(always)]
    fn cast(&mut self, role: Role, person: usize) {
        self.people[usize::from(role) % ROLE_SLOTS] = person as u16;
    }

    #[inline(always)]
    fn everyone(&self, word: usize) -> u64 {
        self.program.present[word]
    }

    /// One word of the people whom a level's conditions allow.
    #[inline(always)]
    fn allowed(&self, level: &Level, word: usize) -> u64 {
        self.program.plans.masks[level.start as usize..][..usize::from(level.length)].iter().fold(
            u64::MAX,
            |all, mask| {
                let row = mask.base as usize + usize::from(mask.stride) * self.person(mask.by);
                all & (self.bits[row + word] ^ i64::from(mask.flip) as u64)
            },
        )
    }

    #[inline(always)]
    fn found(&self, matches: i64) -> Found {
        Found { pair: [self.person(0), self.person(self.plan.target)], along: [0; 2], bits: 1, matches }
    }

    /// Hands over the people who can fill the last role: as bits for a principal, and as a count for a bystander.
    #[inline(always)]
    fn finish(&mut self, level: &Level, word: usize, bits: u64, emit: &mut impl FnMut(Found)) {
        if bits == 0 {
            return;
        }
        if level.role > self.plan.target {
            return emit(self.found(i64::from(bits.count_ones())));
        }
        self.cast(level.role, word * 64);
        emit(Found { along: [0, self.plan.target].map(|role| usize::from(role == level.role)), bits, ..self.found(1) });
    }

    /// For a cast that fits one word, where the people not yet in a role are one word too. Two levels or more are open.
    fn fill_small(&mut self, levels: &[Level], free: u64, emit: &mut impl FnMut(Found)) {
        self.budget -= 4 * self.program.cast as i64;
        for person in set_bits(self.allowed(&levels[0], 0) & free) {
            self.cast(levels[0].role, person);
            match &levels[1..] {
                [last] => self.finish(last, 0, self.allowed(last, 0) & free & !(1 << person), emit),
                _ if self.budget < 0 => return,
                rest => self.fill_small(rest, free & !(1 << person), emit),
            }
        }
    }

    /// The commonest case after a change: one role is open, and the first row that it needs is empty or nearly so.
    #[inline(always)]
    fn fill_last(&mut self, level: &Level, given: &[usize], emit: &mut impl FnMut(Found)) {
        let (program, all) = (self.program, self.bits);
        let (first, flip) = match program.plans.masks[level.start as usize..][..usize::from(level.length)].first() {
            Some(mask) => (
                &all[mask.base as usize + usize::from(mask.stride) * self.person(mask.by)..][..program.words],
                i64::from(mask.flip) as u64,
            ),
            None => (&program.present[..], 0),
        };
        // The largest cast has 16 words in a row.
        let occupied = first.iter().enumerate().fold(0, |all, (at, &word)| all | u64::from(word != flip) << at);
        for word in set_bits(occupied) {
            let taken = given.iter().fold(0, |all, person| all | u64::from(person / 64 == word) << (person % 64));
            self.finish(level, word, self.allowed(level, word) & self.everyone(word) & !taken, emit);
        }
    }

    fn fill(&mut self, levels: &[Level], depth: usize, emit: &mut impl FnMut(Found)) {
        let level = &levels[depth];
        self.budget -= 2 * self.program.words as i64;
        for word in 0..self.program.words {
            let mut bits = self.allowed(level, word);
            if bits == 0 {
                continue;
            }
            bits &= self.everyone(word);
            for taken in levels[..depth].iter().map(|earlier| self.person(earlier.role)) {
                bits &= !(u64::from(taken / 64 == word) << (taken % 64));
            }
            if depth + 1 == levels.len() {
                self.budget -= if level.role > self.plan.target { 0 } else { 8 };
                self.finish(level, word, bits, emit);
                continue;
            }
            for bit in set_bits(bits) {
                if self.budget < 0 {
                    return;
                }
                self.cast(level.role, word * 64 + bit);
                self.fill(levels, depth + 1, emit);
            }
        }
    }
}
