//! Runs one plan of a join. This is the engine's innermost loop.

use super::compile::{Join, Level, Plan, Program};
use super::set_bits;
use crate::condition::ROLE_SLOTS;
use crate::search::Overrun;

/// Words and bits that one run may visit, before its rule is held to have exploded.
const BUDGET: i64 = 200_000_000;

pub(super) type People = [usize; ROLE_SLOTS];

pub(super) struct Runner<'a> {
    program: &'a Program,
    bits: &'a [u64],
    join: &'a Join,
    people: People,
    budget: i64,
}

impl<'a> Runner<'a> {
    #[inline]
    pub fn new(program: &'a Program, bits: &'a [u64], join: &'a Join) -> Self {
        Self { program, bits, join, people: [0; ROLE_SLOTS], budget: BUDGET }
    }

    /// Calls `emit` with the holder and target of matches, and how many there were.
    #[inline]
    pub fn run(mut self, plan: Plan, given: [usize; 2], mut emit: impl FnMut(&People, i64)) -> Result<(), Overrun> {
        let levels = &self.program.levels[plan.start as usize..][..usize::from(plan.length)];
        let given = &given[..usize::from(plan.given)];
        for (level, &person) in levels.iter().zip(given) {
            if self.allowed(level, person / 64) >> (person % 64) & 1 == 0 {
                return Ok(());
            }
            self.people[usize::from(level.role) % ROLE_SLOTS] = person;
        }
        if given.len() == levels.len() {
            emit(&self.people, 1);
        } else if self.program.words == 1 {
            let free = given.iter().fold(u64::MAX >> (64 - self.program.cast), |free, person| free & !(1 << person));
            self.fill_small(&levels[given.len()..], free, &mut emit);
        } else {
            self.fill(levels, given.len(), &mut emit);
        }
        if self.budget < 0 { Err(Overrun(self.join.span)) } else { Ok(()) }
    }

    /// One word of the people whom a level's conditions allow.
    #[inline(always)]
    fn allowed(&self, level: &Level, word: usize) -> u64 {
        self.program.masks[level.start as usize..][..usize::from(level.length)].iter().fold(u64::MAX, |all, mask| {
            let row = mask.base as usize + usize::from(mask.stride) * self.people[usize::from(mask.by) % ROLE_SLOTS];
            all & (self.bits[row + word] ^ i64::from(mask.flip) as u64)
        })
    }

    /// Hands over the people who can fill the last role: one by one for a principal, as a count for a bystander.
    #[inline(always)]
    fn finish(&mut self, level: &Level, word: usize, found: u64, emit: &mut impl FnMut(&People, i64)) {
        if level.role <= u8::from(self.join.has_target) {
            for bit in set_bits(found) {
                self.people[usize::from(level.role) % ROLE_SLOTS] = word * 64 + bit;
                emit(&self.people, 1);
            }
        } else if found != 0 {
            emit(&self.people, i64::from(found.count_ones()));
        }
    }

    /// For a cast that fits one word, where the people not yet in a role are one word too.
    fn fill_small(&mut self, levels: &[Level], free: u64, emit: &mut impl FnMut(&People, i64)) {
        let found = self.allowed(&levels[0], 0) & free;
        let role = usize::from(levels[0].role) % ROLE_SLOTS;
        match levels {
            [last] => self.finish(last, 0, found, emit),
            [_, last] => {
                self.budget -= 4 * self.program.cast as i64;
                for person in set_bits(found) {
                    self.people[role] = person;
                    self.finish(last, 0, self.allowed(last, 0) & free & !(1 << person), emit);
                }
            }
            _ => {
                self.budget -= 4;
                for person in set_bits(found) {
                    if self.budget < 0 {
                        return;
                    }
                    self.people[role] = person;
                    self.fill_small(&levels[1..], free & !(1 << person), emit);
                }
            }
        }
    }

    fn fill(&mut self, levels: &[Level], depth: usize, emit: &mut impl FnMut(&People, i64)) {
        let level = &levels[depth];
        self.budget -= 2 * self.program.words as i64;
        for word in 0..self.program.words {
            let mut found = self.allowed(level, word);
            if found == 0 {
                continue;
            }
            found &= u64::MAX >> ((word + 1) * 64).saturating_sub(self.program.cast);
            for taken in levels[..depth].iter().map(|earlier| self.people[usize::from(earlier.role) % ROLE_SLOTS]) {
                found &= !(u64::from(taken / 64 == word) << (taken % 64));
            }
            if depth + 1 == levels.len() {
                if level.role <= u8::from(self.join.has_target) {
                    self.budget -= i64::from(found.count_ones());
                }
                self.finish(level, word, found, emit);
                continue;
            }
            for bit in set_bits(found) {
                if self.budget < 0 {
                    return;
                }
                self.people[usize::from(level.role) % ROLE_SLOTS] = word * 64 + bit;
                self.fill(levels, depth + 1, emit);
            }
        }
    }
}
