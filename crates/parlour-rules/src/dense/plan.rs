//! Plans joins as flat runs of rows to AND.
//!
//! A turn runs a few thousand tiny joins, so its time goes on fetching their plans and mispredicting their loops.
//! Plans that run one after another are therefore laid out one after another, with those of one shape together.

use std::ops::Range;

use super::compile::{Join, Literal, Output, Relation};
use super::gate::Gate;
use super::lists::Test;
use crate::roles::{Role, Roles};

/// An order in which to fill a join's roles: a run of [`Plans::levels`], of which the first few are given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub start: u32,
    pub length: u8,
    pub given: u8,
    /// The role of the target: 1, or for a join with none the holder's, 0.
    pub target: Role,
    pub join: u32,
}

/// The people who can fill `role` are the AND of a run of [`Plans::masks`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub start: u32,
    pub length: u16,
    pub role: Role,
}

/// The row at `base + stride * (the person in role by)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mask {
    pub base: u32,
    pub stride: u16,
    pub by: Role,
    /// -1 to negate the row, and otherwise 0.
    pub flip: i8,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Sink {
    /// A run of [`Plans::weights`].
    Weights {
        start: u32,
        length: u32,
        /// The weights go to a margin, by the one person of the plan.
        is_margin: bool,
    },
    Count {
        relation: u32,
    },
}

/// A plan, and where its matches go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub plan: Plan,
    pub sink: Sink,
    /// For the matches through one bit: they begin when the bit is cleared, and not when it is set.
    pub negated: bool,
}

/// A rule, with the plan that tries it for one pair. A rule left to the outward evaluator has none.
pub(super) type Trial = (u32, Option<Plan>);

#[derive(Debug, Default)]
pub(super) struct Plans {
    pub levels: Vec<Level>,
    pub masks: Vec<Mask>,
    /// Where a table's totals start, and what a match adds to them.
    pub weights: Vec<(usize, i64)>,
    /// The most that one table's weights come to, whatever their signs.
    pub heaviest: u64,
    /// Every join in full. A count's comes before any that reads it.
    /// Each has its literals again, as a run of `tests`.
    pub whole: Vec<(Task, Range<u32>)>,
    pub tests: Vec<Test>,
    /// By relation: the matches that pass through one of its bits.
    pub through: Vec<(Vec<Gate>, Vec<Task>)>,
    /// By table.
    pub for_pair: Vec<(Vec<Gate>, Vec<Trial>)>,
}

pub(super) struct Planner<'a> {
    pub relations: &'a [Relation],
    pub joins: &'a [Join],
    pub cast: usize,
    pub tables: usize,
    pub plans: Plans,
}

impl Planner<'_> {
    /// `rules` gives each rule's table and join.
    pub fn finish(mut self, rules: &[(usize, Option<usize>)]) -> Plans {
        let (joins, mut uses, mut by_table) =
            (self.joins, vec![Vec::new(); self.relations.len()], vec![Vec::new(); self.tables]);
        let shapes: Vec<_> = joins.iter().map(shape).collect();
        let mut order: Vec<_> = (0..joins.len()).collect();
        // Joins over the same ties have loops of the same lengths.
        let ties = |join: &Join| {
            join.literals.iter().filter(|own| own.roles[0] != own.roles[1]).map(|own| own.relation).collect::<Vec<_>>()
        };
        order.sort_by_cached_key(|&join| {
            shapes[join].as_ref().map(|own| (own.0, joins[join].literals.len(), ties(&joins[join]), own))
        });
        for (at, join) in order.into_iter().map(|at| (at, &joins[at])) {
            let task = self.task(at, &join.literals, &[], false);
            let first = self.plans.tests.len() as u32;
            self.plans.tests.extend(Test::of(join, self.relations, self.cast.div_ceil(64)));
            self.plans.whole.push((task, first..self.plans.tests.len() as u32));
            join.literals.iter().enumerate().for_each(|(nth, literal)| uses[literal.relation].push((at, nth)));
        }
        let mut sums = vec![0_u64; self.tables];
        for join in joins {
            if let Output::Weights(weights) = &join.output {
                weights
                    .iter()
                    .for_each(|&(table, weight)| sums[table] = sums[table].saturating_add(weight.unsigned_abs()));
            }
        }
        self.plans.heaviest = sums.into_iter().max().unwrap_or(0);
        for mut uses in uses {
            uses.sort_by_key(|&(join, nth)| joins[join].literals[nth].roles);
            let through = |(join, nth): (usize, usize)| {
                let mut others = joins[join].literals.clone();
                let Literal { roles, negated, .. } = others.remove(nth);
                let given = &roles[..1 + usize::from(roles[0] != roles[1])];
                (self.gate(&others, given), self.task(join, &others, given, negated))
            };
            let tasks = uses.into_iter().map(through).unzip();
            self.plans.through.push(tasks);
        }
        rules.iter().zip(0..).for_each(|(&(table, join), rule)| by_table[table].push((rule, join)));
        for mut rules in by_table {
            rules.sort_by_key(|(_, join)| join.map(|join| &shapes[join]));
            let mut for_pair = |join: usize| {
                let (own, given) = (&joins[join], &[0, 1][..joins[join].principals]);
                (self.gate(&own.literals, given), self.plan(join, (own.roles, own.principals), &own.literals, given))
            };
            let trial = |(rule, join): (u32, Option<usize>)| {
                let (gate, plan) = join.map(&mut for_pair).unzip();
                (gate.unwrap_or_default(), (rule, plan))
            };
            let plans = rules.into_iter().map(trial).unzip();
            self.plans.for_pair.push(plans);
        }
        self.plans
    }

    fn gate(&self, literals: &[Literal], given: &[Role]) -> Gate {
        Gate::new(literals, given, self.relations, self.cast.div_ceil(64))
    }

    fn task(&mut self, join: usize, literals: &[Literal], given: &[Role], negated: bool) -> Task {
        let (own, cast, tables) = (&self.joins[join], self.cast, self.tables);
        let sink = match &own.output {
            Output::Count(relation) => Sink::Count { relation: *relation as u32 },
            Output::Weights(weights) => {
                let place = |table: usize| {
                    own.margin()
                        .map_or(table * cast * cast, |role| (tables * cast + 2 * table + usize::from(role)) * cast)
                };
                let start = self.plans.weights.len() as u32;
                self.plans.weights.extend(weights.iter().map(|&(table, weight)| (place(table), weight)));
                Sink::Weights { start, length: weights.len() as u32, is_margin: own.margin().is_some() }
            }
        };
        let plan = if own.margin().is_some() {
            let literals: Vec<_> = literals.iter().map(|&literal| Literal { roles: [0; 2], ..literal }).collect();
            self.plan(join, (1, 1), &literals, &[0][..given.len()])
        } else {
            self.plan(join, (own.roles, own.principals), literals, given)
        };
        Task { plan, sink, negated }
    }

    fn plan(&mut self, join: usize, (roles, principals): (usize, usize), literals: &[Literal], given: &[Role]) -> Plan {
        let plans = &mut self.plans;
        let (start, mut filled) = (plans.levels.len() as u32, Roles::default());
        for depth in 0..roles {
            let role = given.get(depth).copied().unwrap_or_else(|| next_role(literals, roles, principals, filled));
            let start = plans.masks.len();
            for literal in literals {
                let Some(side) = literal.roles.iter().position(|&own| own == role) else { continue };
                let (relation, other) = (&self.relations[literal.relation], literal.roles[1 - side]);
                let row = |base: usize| Mask { base: base as u32, stride: 0, by: 0, flip: -i8::from(literal.negated) };
                if !relation.binary {
                    plans.masks.push(row(relation.rows[0]));
                } else if filled.has(other) {
                    plans.masks.push(Mask {
                        stride: self.cast.div_ceil(64) as u16,
                        by: other,
                        ..row(relation.rows[1 - side])
                    });
                } else if !literal.negated && !given.contains(&role) {
                    plans.masks.push(row(relation.occupied[side]));
                }
            }
            // A row that must hold is the likeliest to be empty.
            plans.masks[start..].sort_by_key(|own| (own.flip != 0, own.stride == 0));
            plans.levels.push(Level { start: start as u32, length: (plans.masks.len() - start) as u16, role });
            filled = filled.with(role);
        }
        Plan { start, length: roles as u8, given: given.len() as u8, target: principals as Role - 1, join: join as u32 }
    }
}

/// What decides the lengths of a join's loops. Counts have none, so they sort first and keep their order.
fn shape(join: &Join) -> Option<(usize, Vec<[Role; 2]>, usize)> {
    let Output::Weights(weights) = &join.output else { return None };
    let mut ties: Vec<_> = join.literals.iter().map(|Literal { roles: [a, b], .. }| [*a.min(b), *a.max(b)]).collect();
    ties.sort_unstable();
    Some((join.roles, ties, weights.len()))
}

/// Prefers a role that narrow ties lead to. A bystander who leads nowhere comes last, where a popcount will do.
fn next_role(literals: &[Literal], roles: usize, principals: usize, filled: Roles) -> Role {
    let appeal = |&role: &Role| {
        let ties = literals.iter().filter(|literal| literal.roles.contains(&role) && literal.roles != [role; 2]);
        let (back, onward): (Vec<&Literal>, Vec<_>) = ties.partition(|tie| tie.roles.iter().any(|&r| filled.has(r)));
        let dead_end = usize::from(role) >= principals && onward.is_empty();
        (!dead_end, back.iter().filter(|tie| tie.narrow).count(), std::cmp::Reverse(role))
    };
    Roles::first(roles).without(filled).iter().max_by_key(appeal).unwrap_or(0)
}
