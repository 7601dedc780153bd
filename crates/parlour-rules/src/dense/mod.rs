//! The dense evaluator: every total for every pair, from rows of bits.
//!
//! Each distinct condition over one or two people is a *relation*, held as bits. A rule is a *join* of relations.
//! When one bit flips, only the matches that pass through that bit are counted again. A count such as "at least
//! three friends" is a join too, whose totals set the bits of a relation for other joins to read.
//! A rule about just one of a pair adds to that person's *margin*, which counts toward every pair that they are in.

mod compile;
mod gate;
mod join;
mod lists;
mod packed;
mod plan;

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::{CharacterId, Entry, Facts, Key, Viewpoint};
use parlour_model::{Number, limits};

use self::compile::{Program, Relation, Source};
use self::gate::Gate;
use self::join::{Found, Runner};
use self::lists::Lists;
use self::packed::Packed;
use self::plan::{Sink, Task};
use crate::condition::Cond;
use crate::overruns::Overrun;
use crate::roles::{Binding, Term};
use crate::scores::Rule;
use crate::search::Reader;
use crate::watch::{Watcher, Watches};

/// Rows and totals grow with the square of the cast. Past this many bytes, rules run outward.
const MEMORY_LIMIT: usize = 512 << 20;
/// Each turn, they save a search for each rule and each person whom the actor could turn to. One is worth this many bytes.
const WORTH_OF_A_SEARCH: usize = 8 << 10;

/// Adds an amount to the totals that the set bits pick out, which lie `step` apart.
#[inline(always)]
fn add_to_each(totals: &mut [i64], step: usize, bits: u64, amount: i64) {
    if bits == u64::MAX && step == 1 {
        totals[..64].iter_mut().for_each(|total| *total += amount);
    } else {
        for bit in parlour_core::set_bits(bits) {
            totals[bit * step] += amount;
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Dense {
    program: Arc<Program>,
    bits: Vec<u64>,
    counts: Vec<i64>,
    /// By table, then holder, then target. After those come each table's margins, of holders and of targets.
    totals: Vec<i64>,
    watcher: Watcher,
    /// A join that was cut short has left the totals wrong for good.
    broken: Option<Overrun>,
}

/// One bit of a relation. For a relation over one person, both people are that person.
type Bit = (usize, usize, usize);

impl Dense {
    /// `None` if they would not repay their memory.
    pub fn new(rules: &[Rule], tables: usize, facts: &Facts) -> Result<Option<Self>, Overrun> {
        let cast = facts.roster.cast().len();
        // In a larger cast someone turns to a few acquaintances and strangers, so nearly every total would go unread.
        if cast == 0 || cast > limits::ROOM {
            return Ok(None);
        }
        let worth = (WORTH_OF_A_SEARCH * cast).saturating_mul(rules.len()).min(MEMORY_LIMIT);
        let room = (worth / 8).checked_sub((cast * cast).saturating_mul(tables));
        let Some(mut program) = room.and_then(|room| Program::new(rules, tables, cast, room)) else { return Ok(None) };
        program.present = vec![0; program.words];
        program.people = facts.roster.cast().to_vec();
        program.places = vec![u16::MAX; facts.roster.everyone().len()];
        for (place, &person) in facts.roster.cast().iter().enumerate() {
            program.present[place / 64] |= 1 << (place % 64);
            program.places[person.index()] = place as u16;
        }
        let mut watches = Watches::default();
        for (at, relation) in program.relations.iter().enumerate() {
            if let Source::Tested(condition) = &relation.source {
                watches.add(facts, at, condition, condition.roles());
            }
        }
        let mut this = Self {
            bits: vec![0; program.bit_words],
            counts: vec![0; program.count_cells],
            totals: vec![0; cast * (cast + 2) * tables],
            watcher: Watcher::new(watches, facts),
            program: Arc::new(program),
            broken: None,
        };
        this.fill(facts)?;
        this.rescore()?;
        Ok(Some(this))
    }

    /// The rules of a table that are left to the outward evaluator.
    pub fn uncovered(&self, table: usize) -> Vec<usize> {
        self.program.plans.for_pair[table]
            .1
            .iter()
            .filter(|rule| rule.1.is_none())
            .map(|rule| rule.0 as usize)
            .collect()
    }

    #[inline]
    pub fn total(&self, table: usize, (from, to): (CharacterId, CharacterId)) -> Number {
        let program @ Program { cast, margins, .. } = &*self.program;
        let (Some(from), Some(to)) = (program.place_of(from), program.place_of(to)) else { return Number::ZERO };
        let margins = &self.totals[margins + 2 * table * cast..];
        let shared = if from == to { 0 } else { margins[from] + margins[cast + to] };
        Number::from_thousandths(self.totals[(table * cast + from) * cast + to] + shared)
    }

    /// The rules of a table that may have a match for the pair, in order.
    pub fn candidates(&self, table: usize, (from, to): (CharacterId, CharacterId)) -> Vec<usize> {
        let (Some(from), Some(to)) = (self.program.place_of(from), self.program.place_of(to)) else {
            return Vec::new();
        };
        let mut candidates = Vec::with_capacity(64);
        let (gates, trials) = &self.program.plans.for_pair[table];
        let open = |(block, gates)| Gate::open(gates, &self.bits, [from, to]).map(move |at| 64 * block + at);
        for (rule, plan) in gates.chunks(64).enumerate().flat_map(open).map(|at: usize| trials[at]) {
            let mut found = false;
            let run = |plan| Runner::new(&self.program, &self.bits, plan).run([from, to], |_| found = true);
            if plan.map(run) != Some(Ok(())) || found {
                candidates.push(rule as usize);
            }
        }
        candidates.sort_unstable();
        candidates
    }

    /// Sets the bits of every relation that is tested against the facts.
    fn fill(&mut self, facts: &Facts) -> Result<(), Overrun> {
        let (program, reader) = (Arc::clone(&self.program), Reader::new(facts));
        for (at, relation) in program.relations.iter().enumerate() {
            let Source::Tested(condition) = &relation.source else { continue };
            let mut test = |first: usize, second: usize| {
                if relation.test(&reader, &program, first, second) {
                    self.set((at, first, second), true);
                }
            };
            match condition {
                Cond::Atom(atom) if atom.sparse && relation.binary && atom.slot.first == Term::Role(0) => {
                    for &(kind, first) in facts.holders(atom.slot.kind) {
                        let others = facts.ties_from(kind, first).iter().filter(|tie| tie.1 != first);
                        for &(_, second) in others {
                            if let Some((first, second)) = program.place_of(first).zip(program.place_of(second)) {
                                test(first, second);
                            }
                        }
                    }
                }
                _ => relation.each_bit(&program, &Binding::EMPTY, test),
            }
        }
        reader.finish()
    }

    pub fn rescore(&mut self) -> Result<(), Overrun> {
        rescore(self)
    }

    #[inline(always)]
    fn join_all(&mut self) -> Result<(), Overrun> {
        let (program, mut lists, mut packed) = (Arc::clone(&self.program), None, None);
        let is_small = Packed::suits(&program);
        self.counts.fill(0);
        self.totals.fill(0);
        for (task, tests) in &program.plans.whole {
            // The counts come first, so by now every relation has its bits.
            if let Sink::Weights { start, length, is_margin: false } = task.sink {
                let tests = &program.plans.tests[tests.start as usize..tests.end as usize];
                let weights = &program.plans.weights[start as usize..][..length as usize];
                if is_small && packed.is_none() {
                    packed = Some(Packed::new(&program, &self.bits));
                } else if !is_small && lists.is_none() {
                    lists = Some(Lists::new(&program, &self.bits));
                }
                if let Some(packed) = &mut packed
                    && packed.add(task.plan, tests, weights)
                {
                    continue;
                } else if let Some(lists) = &mut lists
                    && let Some(cells) = lists.cells(program.cast, &self.bits, task.plan, tests)
                {
                    for &(table, weight) in weights {
                        let totals = &mut self.totals[table..];
                        cells.iter().for_each(|&cell| totals[cell as usize] += weight);
                    }
                    continue;
                }
            }
            self.add(task, [0; 2], 1, &mut |_| {})?;
            if let Sink::Count { relation } = task.sink {
                program.relations[relation as usize].each_bit(&program, &Binding::EMPTY, |first, second| {
                    let bit = (relation as usize, first, second);
                    self.set(bit, self.count_passes(bit));
                });
            }
        }
        if let Some(packed) = packed {
            packed.add_to(&mut self.totals);
        }
        Ok(())
    }

    pub fn written(&mut self, key: Key, entry: &Entry) {
        self.watcher.written(key, entry);
    }

    pub fn refresh(&mut self, facts: &Facts) -> Result<(), Overrun> {
        if self.broken.is_none() {
            self.broken = catch_up(self, facts).err();
        }
        self.broken.map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn catch_up(&mut self, facts: &Facts) -> Result<(), Overrun> {
        let (program, reader) = (Arc::clone(&self.program), Reader::new(facts));
        let mut doubtful: Vec<Bit> = Vec::new();
        self.watcher.drain(facts.now(), |relation, involved| {
            program.relations[relation].each_bit(&program, involved, |a, b| doubtful.push((relation, a, b)));
        });
        while let Some(bit @ (at, first, second)) = doubtful.pop() {
            let relation = &program.relations[at];
            let holds = match relation.source {
                Source::Tested(_) => relation.test(&reader, &program, first, second),
                Source::Counted { .. } => self.count_passes(bit),
            };
            if holds != self.get(bit) {
                let (gates, tasks) = &program.plans.through[at];
                for (block, gates) in gates.chunks(64).enumerate() {
                    for open in Gate::open(gates, &self.bits, [first, second]) {
                        let task = &tasks[64 * block + open];
                        let sign = if holds == task.negated { -1 } else { 1 };
                        self.add(task, [first, second], sign, &mut |bit| doubtful.push(bit))?;
                    }
                }
                self.set(bit, holds);
            }
        }
        reader.finish()
    }

    /// Adds a task's matches to its sink, or with a `sign` of -1 takes them away.
    #[inline(always)]
    fn add(
        &mut self,
        task: &Task,
        given: [usize; 2],
        sign: i64,
        recounted: &mut impl FnMut(Bit),
    ) -> Result<(), Overrun> {
        let (program, cast) = (&*self.program, self.program.cast);
        let runner = Runner::new(program, &self.bits, task.plan);
        match task.sink {
            Sink::Weights { start, length, is_margin } => {
                let weights = &program.plans.weights[start as usize..][..length as usize];
                runner.run(
                    given,
                    #[inline(always)]
                    |found: Found| {
                        let (first, step) = found.cells(if is_margin { 0 } else { cast });
                        for &(table, weight) in weights {
                            add_to_each(
                                &mut self.totals[table + first..],
                                step,
                                found.bits,
                                weight * found.matches * sign,
                            );
                        }
                    },
                )
            }
            Sink::Count { relation } => runner.run(given, |found: Found| {
                for (first, second) in found.pairs() {
                    self.counts[program.relations[relation as usize].count_cell(cast, first, second)] +=
                        found.matches * sign;
                    recounted((relation as usize, first, second));
                }
            }),
        }
    }

    fn count_passes(&self, (at, first, second): Bit) -> bool {
        let relation = &self.program.relations[at];
        matches!(relation.source, Source::Counted { comparison, count, .. }
            if comparison.holds(self.counts[relation.count_cell(self.program.cast, first, second)], i64::from(count)))
    }

    fn get(&self, (at, first, second): Bit) -> bool {
        let relation = &self.program.relations[at];
        let row = relation.rows[0] + if relation.binary { first * self.program.words } else { 0 };
        self.bits[row + second / 64] >> (second % 64) & 1 == 1
    }

    fn set(&mut self, (at, first, second): Bit, value: bool) {
        fn put(row: &mut [u64], bit: usize, value: bool) {
            row[bit / 64] = row[bit / 64] & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
        }
        let (relation, words) = (&self.program.relations[at], self.program.words);
        if !relation.binary {
            return put(&mut self.bits[relation.rows[0]..], first, value);
        }
        for (side, (from, to)) in [(first, second), (second, first)].into_iter().enumerate() {
            let row = &mut self.bits[relation.rows[side] + from * words..][..words];
            put(row, to, value);
            let occupied = value || row.iter().any(|&word| word != 0);
            put(&mut self.bits[relation.occupied[side]..], from, occupied);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn rescore(dense: &mut Dense) -> Result<(), Overrun> {
    dense.join_all()
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn catch_up(dense: &mut Dense, facts: &Facts) -> Result<(), Overrun> {
    dense.catch_up(facts)
}

impl Relation {
    fn test(&self, reader: &Reader<Facts>, program: &Program, first: usize, second: usize) -> bool {
        reader.begin(self.span);
        let binding = Binding::of([first, second].map(|place| program.people[place]));
        matches!(&self.source, Source::Tested(condition) if reader.holds(condition, &binding))
    }

    /// Visits the bits that agree with a partly filled binding.
    fn each_bit(&self, program: &Program, involved: &Binding, mut visit: impl FnMut(usize, usize)) {
        let choices = |role| match involved.get(role).map(|person| program.place_of(person)) {
            None => 0..program.cast,
            Some(Some(place)) => place..place + 1,
            Some(None) => 0..0,
        };
        for first in choices(0) {
            if self.binary {
                choices(1).filter(|&second| second != first).for_each(|second| visit(first, second));
            } else {
                visit(first, first);
            }
        }
    }

    fn count_cell(&self, cast: usize, first: usize, second: usize) -> usize {
        let base = if let Source::Counted { cells, .. } = self.source { cells } else { 0 };
        base + if self.binary { first * cast + second } else { first }
    }
}
