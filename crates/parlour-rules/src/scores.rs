use std::sync::Arc;

use parlour_core::{CharacterId, Entry, Facts, Key, Step, Viewpoint};
use parlour_model::Number;

use crate::condition::Pattern;
use crate::dense::Dense;
use crate::overruns::Overrun;
use crate::roles::{Binding, Role};
use crate::search::Reader;

/// Adds its weight to one table, at (holder, target), for each match.
#[derive(Clone, Debug)]
pub struct Rule {
    pub pattern: Pattern,
    pub table: usize,
    pub holder: Role,
    /// With none, the total is the holder's toward themselves.
    pub target: Option<Role>,
    pub weight: Number,
    /// Counts at most once for each holder and target.
    pub once: bool,
}

impl Rule {
    /// Visits the matches that count from one person toward another.
    pub fn matches<V: Viewpoint>(
        &self,
        reader: &Reader<V>,
        (from, to): (CharacterId, CharacterId),
        visit: impl FnMut(&Binding),
    ) {
        if self.target.is_some() == (from == to) {
            return;
        }
        let mut given = Binding::EMPTY;
        given[self.holder] = from;
        given[self.target.unwrap_or(self.holder)] = to;
        if self.once {
            reader.first(&self.pattern, &given).iter().for_each(visit);
        } else {
            reader.each(&self.pattern, &given, visit);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Rows of bits if they would repay their memory, and otherwise outward.
    #[default]
    Automatic,
    Outward,
}

/// The total weight of each table's rules, from any character toward any other.
#[derive(Clone, Debug)]
pub struct Scores {
    rules: Arc<[Rule]>,
    /// By table: the rules that rows of bits do not cover. They are searched when their table is read.
    outward: Arc<[Vec<usize>]>,
    dense: Option<Dense>,
    strategy: Strategy,
    /// After a change of cast: the step at which to think of rows of bits again.
    settles_at: Option<Step>,
}

fn by_table(rules: &[Rule], tables: usize) -> Arc<[Vec<usize>]> {
    let mut places = vec![Vec::new(); tables];
    for (at, rule) in rules.iter().enumerate() {
        places[rule.table].push(at);
    }
    places.into()
}

impl Scores {
    pub fn new(rules: Arc<[Rule]>, tables: usize, facts: &Facts, strategy: Strategy) -> Result<Self, Overrun> {
        let dense = if strategy == Strategy::Automatic { Dense::new(&rules, tables, facts)? } else { None };
        let outward = match &dense {
            Some(dense) => (0..tables).map(|table| dense.uncovered(table)).collect(),
            None => by_table(&rules, tables),
        };
        Ok(Self { rules, outward, dense, strategy, settles_at: None })
    }

    /// Someone has come or gone. Rules run outward until the cast has stood still for about as long as it takes rows of
    /// bits to repay their making, so that a crowd can arrive one by one.
    pub fn recast(&mut self, facts: &Facts) {
        if self.dense.take().is_some() {
            self.outward = by_table(&self.rules, self.outward.len());
        }
        if self.strategy == Strategy::Automatic {
            self.settles_at = Some(facts.now() + 4 + facts.roster.cast().len() as Step / 8);
        }
    }

    pub fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    /// Every write must be reported here, and [`Scores::refresh`] called before the next reading.
    pub fn written(&mut self, key: Key, entry: &Entry) {
        self.dense.iter_mut().for_each(|dense| dense.written(key, entry));
    }

    /// Redoes what writes and the clock have touched.
    pub fn refresh(&mut self, facts: &Facts) -> Result<(), Overrun> {
        if self.settles_at.is_some_and(|step| step <= facts.now()) {
            *self = Self::new(Arc::clone(&self.rules), self.outward.len(), facts, self.strategy)?;
        }
        self.dense.as_mut().map_or(Ok(()), |dense| dense.refresh(facts))
    }

    /// Redoes every join and total, keeping only the rows of single conditions. For benchmarks.
    pub fn rescore(&mut self) -> Result<(), Overrun> {
        self.dense.as_mut().map_or(Ok(()), Dense::rescore)
    }

    /// The tables that have rules which are evaluated only when read.
    pub fn lazy_tables(&self) -> impl Iterator<Item = usize> {
        self.outward.iter().enumerate().filter(|(_, rules)| !rules.is_empty()).map(|(table, _)| table)
    }

    #[inline]
    pub fn total<V: Viewpoint>(&self, reader: &Reader<V>, table: usize, pair: (CharacterId, CharacterId)) -> Number {
        let mut total = self.dense.as_ref().map_or(Number::ZERO, |dense| dense.total(table, pair));
        for rule in self.outward[table].iter().map(|&at| &self.rules[at]) {
            rule.matches(reader, pair, |_| total += rule.weight);
        }
        total
    }

    /// Visits each match behind a total, with the number of its rule.
    pub fn explain<V: Viewpoint>(
        &self,
        reader: &Reader<V>,
        table: usize,
        pair: (CharacterId, CharacterId),
        mut visit: impl FnMut(usize, &Binding),
    ) {
        let search = |at: usize| self.rules[at].matches(reader, pair, |binding| visit(at, binding));
        match &self.dense {
            Some(dense) => dense.candidates(table, pair).into_iter().for_each(search),
            None => self.outward[table].iter().copied().for_each(search),
        }
    }
}
