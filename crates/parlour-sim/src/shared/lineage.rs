//! Who was born when and to whom. It outlasts their facts, so that kinship and family trees can go back through the dead.

use std::sync::Arc;

use parlour_core::{CharacterId, Step};

use crate::digest::{mix, people, sum};
use crate::view::View;

#[derive(Clone, Debug, Default)]
pub struct Biography {
    /// Their surname, or with none the name of their first forebear.
    pub family: Arc<str>,
    pub born: Step,
    pub(crate) next_birthday: Step,
    /// It is for their age that they are off stage.
    pub(crate) is_too_young: bool,
    pub end: Option<End>,
    pub parents: Vec<CharacterId>,
    pub children: Vec<CharacterId>,
    /// Those who are said to be so, with no parent in common to show it.
    pub(crate) siblings: Vec<CharacterId>,
    /// Each with when they married.
    pub spouses: Vec<(CharacterId, Step)>,
}

/// How someone's time in a world ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub step: Step,
    pub age: i64,
    /// Otherwise they left.
    pub is_death: bool,
}

/// By person. It is empty in a world without `lives`.
#[derive(Clone, Debug, Default)]
pub struct Lineage(Vec<Option<Biography>>);

impl Lineage {
    pub fn of(&self, person: CharacterId) -> Option<&Biography> {
        self.0.get(person.index())?.as_ref()
    }

    pub(crate) fn of_mut(&mut self, person: CharacterId) -> Option<&mut Biography> {
        self.0.get_mut(person.index())?.as_mut()
    }

    pub(crate) fn insert(&mut self, person: CharacterId, biography: Biography) {
        if self.0.len() <= person.index() {
            self.0.resize(person.index() + 1, None);
        }
        self.0[person.index()] = Some(biography);
    }

    pub fn all(&self) -> impl Iterator<Item = (CharacterId, &Biography)> {
        (0..).map(CharacterId).zip(&self.0).filter_map(|(person, biography)| Some((person, biography.as_ref()?)))
    }

    /// Says whether that is news.
    pub(crate) fn add_parent(&mut self, parent: CharacterId, child: CharacterId) -> bool {
        let is_new = self.of(parent).is_some() && self.of(child).is_some_and(|own| !own.parents.contains(&parent));
        if is_new {
            if let Some(own) = self.of_mut(child) {
                own.parents.push(parent);
            }
            if let Some(own) = self.of_mut(parent) {
                own.children.push(child);
            }
        }
        is_new
    }

    /// A marriage that cannot have been.
    pub(crate) fn annul(&mut self, one: CharacterId, other: CharacterId) {
        for (person, spouse) in [(one, other), (other, one)] {
            if let Some(own) = self.of_mut(person) {
                own.spouses.retain(|own| own.0 != spouse);
            }
        }
    }

    fn gather(&self, people: &[CharacterId], list: fn(&Biography) -> &[CharacterId]) -> Vec<CharacterId> {
        let mut found = Vec::from_iter(people.iter().filter_map(|&person| self.of(person)).flat_map(list).copied());
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(crate) fn parents(&self, people: &[CharacterId]) -> Vec<CharacterId> {
        self.gather(people, |own| &own.parents)
    }

    pub(crate) fn children(&self, people: &[CharacterId]) -> Vec<CharacterId> {
        self.gather(people, |own| &own.children)
    }

    /// Half-brothers and half-sisters too.
    pub fn siblings(&self, people: &[CharacterId]) -> Vec<CharacterId> {
        let mut siblings = self.children(&self.parents(people));
        siblings.extend(self.gather(people, |own| &own.siblings));
        siblings.retain(|sibling| !people.contains(sibling));
        siblings
    }

    /// It is 0 while it is empty.
    pub(crate) fn hash(&self, view: View) -> u64 {
        sum(self.all().map(|(person, own)| {
            let ties =
                own.parents.iter().chain(&own.siblings).copied().chain(own.spouses.iter().map(|spouse| spouse.0));
            let end = own.end.map_or(0, |end| mix([end.step as u64, end.age as u64, end.is_death.into()]));
            mix([people(view, [person].into_iter().chain(ties)), own.born as u64, own.next_birthday as u64, end])
        }))
    }
}
