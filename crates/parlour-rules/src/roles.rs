//! The roles of a rule, and who fills them.

use std::ops::{Index, IndexMut};

use parlour_core::{CharacterId, set_bits};
use parlour_model::limits;

/// A rule's own roles come first. The rest are for the roles inside counts.
pub(crate) const ROLE_SLOTS: usize = limits::ROLES + limits::NESTING + 2;

pub type Role = u8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Roles(u16);

impl Roles {
    pub fn first(count: usize) -> Self {
        (0..count as Role).collect()
    }

    pub fn has(self, role: Role) -> bool {
        self.0 >> role & 1 == 1
    }

    pub fn with(self, role: Role) -> Self {
        Self(self.0 | 1 << role)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn within(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = Role> {
        set_bits(u64::from(self.0)).map(|role| role as Role)
    }
}

impl FromIterator<Role> for Roles {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        roles.into_iter().fold(Self::default(), Self::with)
    }
}

/// Who fills each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binding([CharacterId; ROLE_SLOTS]);

impl Binding {
    pub const EMPTY: Self = Self([CharacterId::NOBODY; ROLE_SLOTS]);

    /// Fills the first roles.
    pub fn of(people: impl IntoIterator<Item = CharacterId>) -> Self {
        let mut binding = Self::EMPTY;
        binding.0.iter_mut().zip(people).for_each(|(slot, person)| *slot = person);
        binding
    }

    /// The first in order of the bindings that begin with someone. [`Binding::of`] them alone is the last.
    pub(crate) fn lowest_of(first: CharacterId) -> Self {
        Self::of(std::iter::once(first).chain(std::iter::repeat(CharacterId(0))))
    }

    pub fn get(&self, role: Role) -> Option<CharacterId> {
        Some(self[role]).filter(|person| person.is_named())
    }

    /// Whoever and whatever is in a rule's own roles, up to the first that is unfilled.
    pub fn people(&self) -> impl Iterator<Item = CharacterId> {
        self.0.into_iter().take(limits::ROLES).take_while(|person| person.is_named())
    }

    /// The same, with each one replaced.
    #[must_use]
    pub fn map(self, replace: impl Fn(CharacterId) -> CharacterId) -> Self {
        Self(self.0.map(replace))
    }

    pub fn person(&self, term: Term) -> CharacterId {
        match term {
            Term::Role(role) => self[role],
            Term::Fixed(person) => person,
        }
    }

    pub(crate) fn extends(&self, partial: &Self) -> bool {
        self.0.iter().zip(partial.0).all(|(mine, theirs)| !theirs.is_named() || *mine == theirs)
    }
}

impl Index<Role> for Binding {
    type Output = CharacterId;
    fn index(&self, role: Role) -> &CharacterId {
        &self.0[usize::from(role)]
    }
}

impl IndexMut<Role> for Binding {
    fn index_mut(&mut self, role: Role) -> &mut CharacterId {
        &mut self.0[usize::from(role)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Role(Role),
    Fixed(CharacterId),
}

impl Term {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Role(role) => Some(role),
            Self::Fixed(_) => None,
        }
    }
}
