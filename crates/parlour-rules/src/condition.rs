//! Conditions with their names resolved.

use parlour_core::{CharacterId, Key, KindId, Value};
use parlour_model::{Change, Clock, Comparison, Nature, Number, Sense, Span, Window};

use crate::roles::{Binding, ROLE_SLOTS, Role, Roles, Term};

/// A condition on nobody in particular.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum When {
    Ever,
    /// From one minute of the day up to another.
    Between(Clock, u32, u32),
    Day(Clock, Comparison, u32),
    /// By the years since the first.
    Year(Clock, Comparison, i64),
    /// At this place in a week of so many days.
    Weekday(Clock, u32, u32),
    Marked(u64),
}

/// A fact whose people may be roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub kind: KindId,
    pub first: Term,
    pub second: Term,
}

impl Slot {
    pub fn key(&self, binding: &Binding) -> Key {
        Key { kind: self.kind, first: binding.person(self.first), second: binding.person(self.second) }
    }

    fn roles(&self) -> impl Iterator<Item = Role> + use<> {
        self.first.role().into_iter().chain(self.second.role())
    }

    fn rename(&mut self, rename: &mut impl FnMut(Role) -> Role) {
        for term in [&mut self.first, &mut self.second] {
            if let Term::Role(role) = term {
                *role = rename(*role);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Check {
    /// A value between these two, inclusive.
    Between(Value, Value),
    Changed(Change),
}

/// One test of one fact's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub slot: Slot,
    pub check: Check,
    pub window: Window,
    pub times: u32,
    /// It fails for a fact that was never written, so the written facts list everyone it can hold for.
    pub sparse: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cond {
    Atom(Atom),
    Not(Box<Cond>),
    /// The first against the second with a margin added.
    Compare(Slot, Comparison, Slot, Number),
    Is(Term, Term),
    Senses(Term, Sense, Term, Option<u32>),
    Time(When),
    Plays(Term),
    /// That many of the parts hold. It serves for "or", for "and" and for "never".
    AtLeast(u32, Vec<Cond>),
    Count(Comparison, u32, Subquery),
    Average(Slot, Comparison, Number, Subquery),
    Sequence {
        latest: bool,
        stages: Vec<Vec<Atom>>,
    },
    /// Labels that are all on one event. The first's window and count hold for all.
    Together(Vec<Atom>),
    /// The part at an entity's place among its like. The last serves for any that was made.
    ByEntity(Term, Vec<Cond>),
    /// It is one of these declared things, by their places, or was made like one.
    Like(Term, Vec<usize>),
    /// What is about to be told is of a kind. Each term is matched with its first, its second or a particular, from 2.
    News(KindId, Vec<(usize, Term)>),
}

/// The nature of each role.
pub(crate) type Natures = [Nature; ROLE_SLOTS];

/// Conditions to be met by filling `roles` with different people.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    /// Each with the roles that it needs filled.
    pub conditions: Vec<(Cond, Roles)>,
    pub roles: Roles,
    pub natures: Natures,
    /// Every role is a person's, and none is taken from the news.
    pub is_plain: bool,
}

/// A query inside a condition. It fills its `inner` roles, and is handed the rest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subquery {
    pub query: Query,
    pub inner: Roles,
}

/// The conditions of one rule, and where the rule was written.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) query: Query,
    pub span: Span,
}

impl Query {
    pub fn new(conditions: impl IntoIterator<Item = Cond>, roles: Roles) -> Self {
        let with_needs = |condition: Cond| {
            let needs = condition.roles();
            (condition, needs)
        };
        let conditions: Vec<_> = conditions.into_iter().map(with_needs).collect();
        Self {
            roles: conditions.iter().fold(roles, |all, (_, needs)| all.union(*needs)),
            natures: Natures::default(),
            is_plain: !conditions.iter().any(|(condition, _)| matches!(condition, Cond::News(..))),
            conditions,
        }
    }

    pub fn of_natures(self, natures: Natures) -> Self {
        let is_plain = self.is_plain && self.roles.iter().all(|role| natures[usize::from(role)] == Nature::Person);
        Self { natures, is_plain, ..self }
    }

    pub fn nature(&self, role: Role) -> Nature {
        self.natures[usize::from(role)]
    }

    pub fn parts(&self) -> impl Iterator<Item = &Cond> {
        self.conditions.iter().map(|(condition, _)| condition)
    }
}

impl Subquery {
    pub fn outer(&self) -> Roles {
        self.query.roles.without(self.inner)
    }

    fn rename(&mut self, rename: &mut impl FnMut(Role) -> Role) {
        for (condition, needs) in &mut self.query.conditions {
            condition.rename(rename);
            *needs = needs.iter().map(&mut *rename).collect();
        }
        self.query.roles = self.query.roles.iter().map(&mut *rename).collect();
        self.inner = self.inner.iter().map(rename).collect();
    }
}

impl Cond {
    pub fn all(mut parts: Vec<Cond>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::AtLeast(parts.len() as u32, parts) }
    }

    pub fn any(mut parts: Vec<Cond>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::AtLeast(1, parts) }
    }

    /// The part of a [`Cond::ByEntity`] that is about an entity.
    pub fn part_for(entity: CharacterId, parts: &[Cond]) -> Option<&Cond> {
        parts.get(entity.place_among_its_like()?).or(parts.last())
    }

    /// Marks a condition that time alone can change in too many ways to watch for.
    pub fn restless(self) -> Self {
        Self::all(vec![self, Self::Time(When::Ever)])
    }

    /// Holds if the `inner` roles can be filled, with people other than those in `apart`.
    pub fn exists(inner: Roles, apart: Roles, parts: Vec<Cond>) -> Self {
        Self::Count(Comparison::AtLeast, 1, Subquery { query: Query::new(parts, inner.union(apart)), inner })
    }

    /// The roles that must be filled before it can be tested.
    pub fn roles(&self) -> Roles {
        match self {
            Self::Atom(atom) => atom.slot.roles().collect(),
            Self::Not(inner) => inner.roles(),
            Self::Compare(left, _, right, _) => left.roles().chain(right.roles()).collect(),
            Self::Time(_) => Roles::default(),
            Self::Plays(who) => who.role().into_iter().collect(),
            Self::Is(left, right) | Self::Senses(left, _, right, _) => {
                left.role().into_iter().chain(right.role()).collect()
            }
            Self::AtLeast(_, parts) => parts.iter().fold(Roles::default(), |all, part| all.union(part.roles())),
            Self::Count(_, _, group) | Self::Average(_, _, _, group) => group.outer(),
            Self::Sequence { stages, .. } => stages.iter().flatten().flat_map(|atom| atom.slot.roles()).collect(),
            Self::Together(atoms) => atoms.iter().flat_map(|atom| atom.slot.roles()).collect(),
            Self::ByEntity(term, parts) => {
                parts.iter().fold(term.role().into_iter().collect(), |all, part| all.union(part.roles()))
            }
            Self::Like(term, _) => term.role().into_iter().collect(),
            Self::News(_, terms) => terms.iter().filter_map(|(_, term)| term.role()).collect(),
        }
    }

    /// Calls `visit` on this condition and on every one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Cond)) {
        visit(self);
        match self {
            Self::Not(inner) => inner.walk(visit),
            Self::AtLeast(_, parts) | Self::ByEntity(_, parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Count(_, _, group) | Self::Average(_, _, _, group) => {
                group.query.parts().for_each(|part| part.walk(visit));
            }
            Self::Atom(_)
            | Self::Compare(..)
            | Self::Is(..)
            | Self::Senses(..)
            | Self::Time(_)
            | Self::Plays(_)
            | Self::Sequence { .. }
            | Self::Together(_)
            | Self::Like(..)
            | Self::News(..) => {}
        }
    }

    /// Whether it can change with no write that could be watched for, and so must be tested afresh.
    pub fn is_restless(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found |= matches!(part, Self::Sequence { .. } | Self::Senses(..) | Self::Time(_) | Self::Plays(_))
        });
        found
    }

    /// Whether it takes no search to test, and is the same whatever the news is.
    #[inline]
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Not(inner) => inner.is_plain(),
            Self::AtLeast(_, parts) | Self::ByEntity(_, parts) => parts.iter().all(Self::is_plain),
            Self::Count(..) | Self::Average(..) | Self::News(..) => false,
            _ => true,
        }
    }

    /// Whether it goes by anything but people.
    pub fn needs_entities(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| match part {
            Self::Together(_) | Self::ByEntity(..) | Self::Like(..) | Self::News(..) => found = true,
            Self::Count(_, _, group) | Self::Average(_, _, _, group) => found |= !group.query.is_plain,
            _ => {}
        });
        found
    }

    /// Whether it can change for some people as another comes or goes, who shares no fact with them. Whom people
    /// sense can, since the host may have moved them as well.
    pub fn heeds_strangers(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| match part {
            Self::Senses(..) => found = true,
            Self::Count(_, _, group) | Self::Average(_, _, _, group) => {
                let narrowed = group.query.parts().flat_map(Cond::leads).flat_map(|atom| atom.slot.roles());
                found |= !group.inner.within(narrowed.collect());
            }
            _ => {}
        });
        found
    }

    /// Atoms that must hold if this does, and whose written facts so list the people worth trying.
    pub fn leads(&self) -> impl Iterator<Item = &Atom> {
        let (own, staged): (&[Atom], &[Vec<Atom>]) = match self {
            Self::Atom(atom) => (std::slice::from_ref(atom), &[]),
            Self::Together(atoms) => (atoms, &[]),
            Self::Sequence { stages, .. } => (&[], stages),
            _ => (&[], &[]),
        };
        own.iter().chain(staged.iter().flatten()).filter(|atom| atom.sparse)
    }

    /// Renames every role, in order of appearance.
    pub fn rename(&mut self, rename: &mut impl FnMut(Role) -> Role) {
        match self {
            Self::Atom(atom) => atom.slot.rename(rename),
            Self::Not(inner) => inner.rename(rename),
            Self::Compare(left, _, right, _) => [left, right].into_iter().for_each(|slot| slot.rename(rename)),
            // Rows of bits, which alone rename roles, leave out whatever is restless or needs entities.
            Self::Time(_)
            | Self::Plays(_)
            | Self::Together(_)
            | Self::ByEntity(..)
            | Self::Like(..)
            | Self::News(..) => {}
            Self::Is(left, right) | Self::Senses(left, _, right, _) => {
                for term in [left, right] {
                    *term = term.role().map_or(*term, |role| Term::Role(rename(role)));
                }
            }
            Self::AtLeast(_, parts) => parts.iter_mut().for_each(|part| part.rename(rename)),
            Self::Count(_, _, group) => group.rename(rename),
            Self::Average(score, _, _, group) => {
                score.rename(rename);
                group.rename(rename);
            }
            Self::Sequence { stages, .. } => stages.iter_mut().flatten().for_each(|atom| atom.slot.rename(rename)),
        }
    }
}

impl Pattern {
    pub fn role_count(&self) -> usize {
        self.query.roles.len()
    }

    /// Only the first `count` conditions, for finding the one at which a search fails. The first `given` roles stay.
    pub fn prefix(&self, count: usize, given: usize) -> Self {
        let query =
            Query::new(self.query.parts().take(count).cloned(), Roles::first(given)).of_natures(self.query.natures);
        Self { query, span: self.span }
    }

    /// One of its conditions, with the roles that `given` fills and any more that it needs.
    pub fn only(&self, condition: usize, given: &Binding) -> Self {
        let filled = self.query.roles.iter().filter(|&role| given.get(role).is_some()).collect();
        let query = Query::new(self.query.parts().nth(condition).cloned(), filled).of_natures(self.query.natures);
        Self { query, span: self.span }
    }

    /// Whether each of its roles that is filled is filled by something of the right nature.
    pub fn admits(&self, binding: &Binding) -> bool {
        self.query.roles.iter().all(|role| binding.get(role).is_none_or(|filler| filler.is_a(self.query.nature(role))))
    }

    /// How many of its roles come before the first that is not a person's.
    pub fn person_count(&self) -> usize {
        self.query.roles.iter().take_while(|&role| self.query.nature(role) == Nature::Person).count()
    }

    /// The kinds whose order of writing it tests.
    pub fn sequenced_kinds(&self) -> Vec<KindId> {
        let mut kinds = Vec::new();
        for condition in self.query.parts() {
            condition.walk(&mut |part| {
                if let Cond::Sequence { stages, .. } = part {
                    kinds.extend(stages.iter().flatten().map(|atom| atom.slot.kind));
                }
            });
        }
        kinds
    }

    /// The kinds of fact that whoever fills a role must have been given, whoever fills the others.
    pub fn required_of(&self, role: Role) -> impl Iterator<Item = KindId> {
        let leads = self.query.parts().flat_map(Cond::leads);
        leads.filter(move |atom| atom.slot.first == Term::Role(role)).map(|atom| atom.slot.kind)
    }

    /// How many roles, beyond the `given` ones, no fact narrows down, so that everyone must be tried in them.
    pub fn loose_roles(&self, given: impl IntoIterator<Item = Role>) -> usize {
        let narrowed = self.query.parts().flat_map(Cond::leads).flat_map(|atom| atom.slot.roles());
        let told =
            self.query.parts().filter(|part| matches!(part, Cond::News(..))).flat_map(|part| part.roles().iter());
        let loose = self.query.roles.without(narrowed.chain(told).chain(given).collect());
        loose.iter().filter(|&role| self.query.nature(role) == Nature::Person).count()
    }
}
