//! Finds the distinct conditions and joins among the rules.

use parlour_core::CharacterId;
use parlour_model::{Comparison, Span};
use rustc_hash::FxHashMap;

use super::plan::{Planner, Plans};
use crate::condition::{Cond, Query};
use crate::roles::{ROLE_SLOTS, Role, Roles};
use crate::scores::Rule;

#[derive(Debug)]
pub(super) enum Source {
    /// Each bit is read from the facts. The condition's people are roles 0 and 1.
    Tested(Cond),
    /// Each bit compares a join's count, kept from `cells` on.
    Counted { comparison: Comparison, count: u32, cells: usize },
}

#[derive(Debug)]
pub(super) struct Relation {
    pub source: Source,
    pub binary: bool,
    /// Where its rows start, by first person and by second. A relation over one person is a single row.
    pub rows: [usize; 2],
    /// For each side, the row that says which of its rows are not empty.
    pub occupied: [usize; 2],
    /// A rule that reads it, to blame if it explodes.
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Output {
    /// Tables and weights, for all the rules that have these conditions.
    Weights(Vec<(usize, i64)>),
    Count(usize),
}

/// Its first roles are its one or two `principals`: the holder, and then the target.
#[derive(Debug)]
pub(super) struct Join {
    pub literals: Vec<Literal>,
    pub roles: usize,
    pub principals: usize,
    pub output: Output,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    pub relation: usize,
    /// The same role twice, for a relation over one person.
    pub roles: [Role; 2],
    pub negated: bool,
    /// Likely to hold for few people.
    pub narrow: bool,
}

impl Join {
    /// Of a join that weighs pairs by the conditions of just one of the two: which.
    pub fn margin(&self) -> Option<Role> {
        let is_of_pairs = self.roles == 2 && self.principals == 2 && matches!(self.output, Output::Weights(_));
        [0, 1].into_iter().find(|&role| is_of_pairs && self.literals.iter().all(|own| own.roles == [role; 2]))
    }
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub cast: usize,
    pub words: usize,
    /// Where the margins start among the totals.
    pub margins: usize,
    /// A row with a bit for everyone.
    pub present: Vec<u64>,
    /// Those who have not left. Rows and bits go by places in this.
    pub people: Vec<CharacterId>,
    /// By id. Someone who has left has a place past the end.
    pub places: Vec<u16>,
    pub bit_words: usize,
    pub count_cells: usize,
    pub relations: Vec<Relation>,
    pub joins: Vec<Join>,
    pub plans: Plans,
}

impl Program {
    #[inline]
    pub fn place_of(&self, person: CharacterId) -> Option<usize> {
        self.places.get(person.index()).map(|&place| usize::from(place)).filter(|&place| place < self.cast)
    }

    /// `None` if the rows and counts would take more than `room` words.
    pub fn new(rules: &[Rule], tables: usize, cast: usize, room: usize) -> Option<Self> {
        let program = Self { cast, words: cast.div_ceil(64), margins: tables * cast * cast, ..Self::default() };
        let mut builder = Builder { program, relations: FxHashMap::default(), joins: FxHashMap::default() };
        let mut placed = Vec::new();
        for rule in rules {
            placed.push((rule.table, builder.rule(rule)));
            if builder.program.bit_words + builder.program.count_cells > room {
                return None;
            }
        }
        let Self { relations, joins, .. } = &builder.program;
        let plans = Planner { relations, joins, cast, tables, plans: Plans::default() }.finish(&placed);
        Some(Self { plans, ..builder.program })
    }
}

struct Builder {
    program: Program,
    relations: FxHashMap<Cond, usize>,
    joins: FxHashMap<(Vec<Literal>, usize, usize), usize>,
}

/// Numbers roles from 0 in the order in which they are first asked for.
struct Numbering(Vec<Role>);

impl Numbering {
    fn of(&mut self, role: Role) -> Role {
        self.0.iter().position(|&known| known == role).unwrap_or_else(|| {
            self.0.push(role);
            self.0.len() - 1
        }) as Role
    }
}

/// Whether a condition can be a relation: it is about two people at most, and time moves it in ways we watch for.
fn fits_rows(condition: &Cond) -> bool {
    condition.roles().len() <= 2 && !condition.is_restless() && !condition.needs_entities()
}

fn flatten<'a>(conditions: impl Iterator<Item = &'a Cond>, into: &mut Vec<&'a Cond>) {
    for condition in conditions {
        match condition {
            Cond::AtLeast(count, parts) if *count as usize == parts.len() => flatten(parts.iter(), into),
            other => into.push(other),
        }
    }
}

impl Builder {
    fn rule(&mut self, rule: &Rule) -> Option<usize> {
        let principals: Vec<Role> = std::iter::once(rule.holder).chain(rule.target).collect();
        let (query, pair) = (&rule.pattern.query, principals.iter().copied().collect::<Roles>());
        if !query.is_plain {
            return None;
        }
        let others = query.roles.without(pair);
        let counted_once = (rule.once && !others.is_empty()).then(|| {
            let (own, shared): (Vec<_>, Vec<_>) = query.parts().cloned().partition(|part| part.roles().within(pair));
            Query::new(own.into_iter().chain([Cond::exists(others, pair, shared)]), pair)
        });
        let (literals, roles) = self.literals(counted_once.as_ref().unwrap_or(query), principals, rule.pattern.span)?;
        let key = (literals, roles, pair.len());
        let join = self.joins.get(&key).copied().unwrap_or_else(|| {
            let (literals, output) = (key.0.clone(), Output::Weights(Vec::new()));
            let join = self.join(Join { literals, roles, principals: pair.len(), output, span: rule.pattern.span });
            self.joins.insert(key, join);
            join
        });
        if let Output::Weights(weights) = &mut self.program.joins[join].output {
            match weights.iter_mut().find(|(table, _)| *table == rule.table) {
                Some((_, weight)) => *weight += rule.weight.thousandths(),
                None => weights.push((rule.table, rule.weight.thousandths())),
            }
        }
        Some(join)
    }

    /// A query's conditions over roles numbered with the `principals` first, and the number of its roles.
    fn literals(&mut self, query: &Query, principals: Vec<Role>, span: Span) -> Option<(Vec<Literal>, usize)> {
        let mut parts = Vec::new();
        flatten(query.parts(), &mut parts);
        if !parts.iter().all(|part| fits_rows(part)) {
            return None;
        }
        let mut numbering = Numbering(principals);
        let mut literals: Vec<_> = parts.into_iter().map(|part| self.literal(part, &mut numbering, span)).collect();
        literals.sort_unstable();
        literals.dedup();
        // A flip is counted one literal at a time, which would go wrong if two literals read the same bit.
        let contradicts = |pair: &[Literal]| (pair[0].relation, pair[0].roles) == (pair[1].relation, pair[1].roles);
        (!literals.windows(2).any(contradicts)).then_some((literals, query.roles.len()))
    }

    fn literal(&mut self, mut condition: &Cond, numbering: &mut Numbering, span: Span) -> Literal {
        let mut negated = false;
        while let Cond::Not(inner) = condition {
            (condition, negated) = (inner, !negated);
        }
        // Renumber so that the same condition about other roles is the same relation.
        let (outer, mut canonical) = (condition.roles(), condition.clone());
        let (mut people, mut counted) = (Numbering(Vec::new()), Numbering(Vec::new()));
        canonical.rename(&mut |role| if outer.has(role) { people.of(role) } else { 2 + counted.of(role) });
        debug_assert!(counted.0.len() + 2 <= ROLE_SLOTS);
        let roles = [people.0.first(), people.0.last()].map(|role| role.map_or(0, |&role| numbering.of(role)));
        let narrow = negated != !matches!(&canonical, Cond::Atom(atom) if !atom.sparse);
        let relation = self.relations.get(&canonical).copied().unwrap_or_else(|| self.relation(canonical, span));
        Literal { relation, roles, negated, narrow }
    }

    fn relation(&mut self, condition: Cond, span: Span) -> usize {
        let people = condition.roles().len();
        let counting = match &condition {
            Cond::Count(comparison, count, group) if people > 0 => {
                let literals = self.literals(&group.query, (0..people as Role).collect(), span);
                literals.map(|literals| (*comparison, *count, literals))
            }
            _ => None,
        };
        let program = &mut self.program;
        let (binary, base, square) = (people == 2, program.bit_words, program.cast * program.words);
        program.bit_words += if binary { 2 * (square + program.words) } else { program.words };
        let source = match counting {
            Some((comparison, count, _)) => Source::Counted { comparison, count, cells: program.count_cells },
            None => Source::Tested(condition.clone()),
        };
        let (rows, occupied) = ([base, base + square], [base + 2 * square, base + 2 * square + program.words]);
        let relation = program.relations.len();
        program.relations.push(Relation { source, binary, rows, occupied, span });
        if let Some((_, _, (literals, roles))) = counting {
            program.count_cells += program.cast.pow(people as u32);
            self.join(Join { literals, roles, principals: people, output: Output::Count(relation), span });
        }
        self.relations.insert(condition, relation);
        relation
    }

    fn join(&mut self, join: Join) -> usize {
        self.program.joins.push(join);
        self.program.joins.len() - 1
    }
}
