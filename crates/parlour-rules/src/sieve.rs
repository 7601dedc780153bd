//! Adds up several tables at once, from one person toward each of a few others, as that person sees things.
//!
//! Rules share most of their conditions. Each is tested once for a pair, and once in all if it is about the holder alone.

use parlour_core::{CharacterId, Viewpoint};
use parlour_model::{Number, Span};
use rustc_hash::FxHashMap;

use crate::condition::Cond;
use crate::roles::{Binding, Role, Roles};
use crate::scores::Rule;
use crate::search::Reader;

#[derive(Debug)]
struct Test {
    condition: Cond,
    holder: Role,
    target: Role,
    span: Span,
}

/// A test by its place, and the answer that it must give.
type Demand = (u32, bool);

/// All the rules that make the same demands.
#[derive(Debug, Default)]
struct Clause {
    is_directed: bool,
    of_holder: Vec<Demand>,
    of_pair: Vec<Demand>,
    /// Each with its table.
    weights: Vec<(usize, Number)>,
    /// Those that have further roles to fill, by their places.
    searched: Vec<usize>,
}

/// The rules of some tables, arranged by their conditions.
#[derive(Debug)]
pub struct Sieve {
    tests: Vec<Test>,
    clauses: Vec<Clause>,
    tables: usize,
}

/// What is left of a sieve once its holder is known.
pub struct Sifted<'a> {
    sieve: &'a Sieve,
    holder: CharacterId,
    open: Vec<&'a Clause>,
    /// By test.
    answers: Vec<Option<bool>>,
    totals: Vec<Number>,
}

impl Sieve {
    /// `is_wanted` goes by table.
    pub fn new(rules: &[Rule], is_wanted: &[bool]) -> Self {
        let mut this = Self { tests: Vec::new(), clauses: Vec::new(), tables: is_wanted.len() };
        let (mut tests, mut clauses) = (FxHashMap::default(), FxHashMap::default());
        for (at, rule) in rules.iter().enumerate().filter(|(_, rule)| is_wanted[rule.table]) {
            let (holder, target, query) = (rule.holder, rule.target.unwrap_or(rule.holder), &rule.pattern.query);
            let (pair, mut clause) = (Roles::from_iter([holder, target]), Clause::default());
            for (condition, needs) in query.conditions.iter().filter(|(_, needs)| needs.within(pair)) {
                let (condition, answer) =
                    if let Cond::Not(inner) = condition { (&**inner, false) } else { (condition, true) };
                let test = *tests.entry((condition, holder, target)).or_insert_with(|| {
                    this.tests.push(Test { condition: condition.clone(), holder, target, span: rule.pattern.span });
                    this.tests.len() as u32 - 1
                });
                // A search waits for the conditions before it, since it may be long.
                let is_of_holder = needs.within(Roles::from_iter([holder])) && condition.is_plain();
                if is_of_holder { &mut clause.of_holder } else { &mut clause.of_pair }.push((test, answer));
            }
            clause.is_directed = rule.target.is_some();
            let demands = (clause.is_directed, clause.of_holder.clone(), clause.of_pair.clone());
            let place = *clauses.entry(demands).or_insert_with(|| {
                this.clauses.push(clause);
                this.clauses.len() - 1
            });
            if query.roles.within(pair) {
                this.clauses[place].weights.push((rule.table, rule.weight));
            } else {
                this.clauses[place].searched.push(at);
            }
        }
        this
    }

    pub fn sift<V: Viewpoint>(&self, reader: &Reader<V>, holder: CharacterId) -> Sifted<'_> {
        let (mut answers, mut open) = (vec![None; self.tests.len()], Vec::with_capacity(self.clauses.len()));
        for clause in &self.clauses {
            if self.meets(reader, &clause.of_holder, (holder, holder), &mut answers) {
                open.push(clause);
            }
        }
        Sifted { sieve: self, holder, open, answers, totals: vec![Number::ZERO; self.tables] }
    }

    #[inline]
    fn meets<V: Viewpoint>(
        &self,
        reader: &Reader<V>,
        demands: &[Demand],
        (from, to): (CharacterId, CharacterId),
        answers: &mut [Option<bool>],
    ) -> bool {
        demands.iter().all(|&(at, wanted)| {
            let ask = || {
                let (test, mut binding) = (&self.tests[at as usize], Binding::EMPTY);
                (binding[test.holder], binding[test.target]) = (from, to);
                reader.begin(test.span);
                reader.holds(&test.condition, &binding)
            };
            *answers[at as usize].get_or_insert_with(ask) == wanted
        })
    }
}

impl Sifted<'_> {
    /// By table. The `rules` are those that the sieve was made from.
    pub fn totals<V: Viewpoint>(&mut self, reader: &Reader<V>, rules: &[Rule], target: CharacterId) -> &[Number] {
        let pair = (self.holder, target);
        self.answers.fill(None);
        self.totals.fill(Number::ZERO);
        for clause in self.open.iter().filter(|clause| clause.is_directed == (target != self.holder)) {
            if !self.sieve.meets(reader, &clause.of_pair, pair, &mut self.answers) {
                continue;
            }
            for &(table, weight) in &clause.weights {
                self.totals[table] += weight;
            }
            for rule in clause.searched.iter().map(|&at| &rules[at]) {
                rule.matches(reader, pair, |_| self.totals[rule.table] += rule.weight);
            }
        }
        &self.totals
    }
}
