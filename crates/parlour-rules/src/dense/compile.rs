//! Finds the distinct conditions and joins among the rules, and plans each join.

use parlour_model::{Comparison, Span};
use rustc_hash::FxHashMap;

use crate::condition::{Cond, Query, ROLE_SLOTS, Role, Roles};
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
    pub uses: Vec<Use>,
    /// A rule that reads it, to blame if it explodes.
    pub span: Span,
}

/// How to find the matches of a join that pass through one bit of a relation.
#[derive(Debug)]
pub(super) struct Use {
    pub join: usize,
    pub plan: Plan,
    pub negated: bool,
}

#[derive(Debug)]
pub(super) enum Output {
    /// Tables and weights, for all the rules that have these conditions.
    Weights(Vec<(usize, i64)>),
    Count(usize),
}

/// Its role 0 is the holder, and its role 1 the target if it has one.
#[derive(Debug)]
pub(super) struct Join {
    pub has_target: bool,
    pub output: Output,
    pub whole: Plan,
    pub for_pair: Plan,
    pub span: Span,
}

/// An order in which to fill a join's roles: a run of [`Program::levels`], of which the first few are given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub start: u32,
    pub length: u8,
    pub given: u8,
}

/// The people who can fill `role` are the AND of a run of [`Program::masks`].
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Literal {
    relation: usize,
    /// The same role twice, for a relation over one person.
    roles: [Role; 2],
    negated: bool,
    /// Likely to hold for few people.
    narrow: bool,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub cast: usize,
    pub words: usize,
    pub tables: usize,
    pub bit_words: usize,
    pub count_cells: usize,
    pub relations: Vec<Relation>,
    pub joins: Vec<Join>,
    pub levels: Vec<Level>,
    pub masks: Vec<Mask>,
    /// `None` for a rule that is left to the outward evaluator.
    pub join_of_rule: Vec<Option<usize>>,
}

impl Program {
    /// `None` if the rows and counts would take more than `room` words.
    pub fn new(rules: &[Rule], tables: usize, cast: usize, room: usize) -> Option<Self> {
        let program = Self { cast, words: cast.div_ceil(64), tables, ..Self::default() };
        let mut builder = Builder { program, relations: FxHashMap::default(), joins: FxHashMap::default() };
        for rule in rules {
            let join = builder.rule(rule);
            builder.program.join_of_rule.push(join);
            if builder.program.bit_words + builder.program.count_cells > room {
                return None;
            }
        }
        Some(builder.program)
    }
}

struct Builder {
    program: Program,
    relations: FxHashMap<Cond, usize>,
    joins: FxHashMap<(Vec<Literal>, usize, bool), usize>,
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
    condition.roles().len() <= 2 && !condition.has_sequence()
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
        let others = query.roles.without(pair);
        let counted_once = (rule.once && !others.is_empty()).then(|| {
            let (own, shared): (Vec<_>, Vec<_>) = query.parts().cloned().partition(|part| part.roles().within(pair));
            Query::new(own.into_iter().chain([Cond::exists(others, pair, shared)]), pair)
        });
        let (literals, roles) = self.literals(counted_once.as_ref().unwrap_or(query), principals, rule.pattern.span)?;
        let has_target = rule.target.is_some();
        let key = (literals, roles, has_target);
        let join = self.joins.get(&key).copied().unwrap_or_else(|| {
            let join = self.join(&key.0, roles, has_target, Output::Weights(Vec::new()), rule.pattern.span);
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
        program.relations.push(Relation { source, binary, rows, occupied, uses: Vec::new(), span });
        if let Some((_, _, (literals, roles))) = counting {
            program.count_cells += program.cast.pow(people as u32);
            self.join(&literals, roles, binary, Output::Count(relation), span);
        }
        self.relations.insert(condition, relation);
        relation
    }

    fn join(&mut self, literals: &[Literal], roles: usize, has_target: bool, output: Output, span: Span) -> usize {
        let join = self.program.joins.len();
        let principals = &[0, 1][..1 + usize::from(has_target)];
        let whole = self.plan(literals, roles, principals.len(), &[]);
        let for_pair = self.plan(literals, roles, principals.len(), principals);
        for (at, literal) in literals.iter().enumerate() {
            let others = [&literals[..at], &literals[at + 1..]].concat();
            let given = &literal.roles[..1 + usize::from(literal.roles[0] != literal.roles[1])];
            let plan = self.plan(&others, roles, principals.len(), given);
            self.program.relations[literal.relation].uses.push(Use { join, plan, negated: literal.negated });
        }
        self.program.joins.push(Join { has_target, output, whole, for_pair, span });
        join
    }

    fn plan(&mut self, literals: &[Literal], roles: usize, principals: usize, given: &[Role]) -> Plan {
        let plan = Plan { start: self.program.levels.len() as u32, length: roles as u8, given: given.len() as u8 };
        let mut filled = Roles::default();
        for depth in 0..roles {
            let role = given.get(depth).copied().unwrap_or_else(|| next_role(literals, roles, principals, filled));
            let start = self.program.masks.len();
            for literal in literals {
                let Some(side) = literal.roles.iter().position(|&own| own == role) else { continue };
                let (relation, other) = (&self.program.relations[literal.relation], literal.roles[1 - side]);
                let flip = -i8::from(literal.negated);
                let row = |base: usize| Mask { base: base as u32, stride: 0, by: 0, flip };
                if !relation.binary {
                    self.program.masks.push(row(relation.rows[0]));
                } else if filled.has(other) {
                    let stride = self.program.words as u16;
                    self.program.masks.push(Mask { stride, by: other, ..row(relation.rows[1 - side]) });
                } else if !literal.negated {
                    self.program.masks.push(row(relation.occupied[side]));
                }
            }
            let length = (self.program.masks.len() - start) as u16;
            self.program.levels.push(Level { start: start as u32, length, role });
            filled = filled.with(role);
        }
        plan
    }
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
