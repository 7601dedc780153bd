//! The facts as one person takes them to be.

use std::sync::OnceLock;

use crate::{Cell, CharacterId, Facts, Key, Kind, KindId, Picture, Roster, Step, Surroundings, Viewpoint};

/// Who knows the truth of a kind of fact without having to learn it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privity {
    Everyone,
    First,
    Both,
}

/// Draws someone's picture from their beliefs, if it is needed and is not at hand.
pub trait Believers {
    fn draw_picture(&self, person: CharacterId) -> Picture;
}

#[derive(Clone, Copy)]
struct Lens<'a> {
    privity: &'a [Privity],
    picture: &'a OnceLock<Box<Picture>>,
    believers: &'a dyn Believers,
    me: CharacterId,
    /// Someone whose own facts, and whose facts toward `me`, are laid open too.
    facing: CharacterId,
}

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    facts: &'a Facts,
    lens: Option<Lens<'a>>,
}

impl<'a> Outlook<'a> {
    pub fn omniscient(facts: &'a Facts) -> Self {
        Self { facts, lens: None }
    }

    /// `privity` is by kind.
    pub fn of(
        me: CharacterId,
        (picture, believers): (&'a OnceLock<Box<Picture>>, &'a dyn Believers),
        privity: &'a [Privity],
        facts: &'a Facts,
    ) -> Self {
        Self { facts, lens: Some(Lens { privity, picture, believers, me, facing: CharacterId::NOBODY }) }
    }

    /// The truth, unless this is it.
    pub fn hidden_truth(&self) -> Option<&'a Facts> {
        self.lens.map(|_| self.facts)
    }

    pub fn facing(self, facing: CharacterId) -> Self {
        Self { lens: self.lens.map(|lens| if facing == lens.me { lens } else { Lens { facing, ..lens } }), ..self }
    }

    /// The lens, unless everyone knows this kind.
    #[inline]
    fn lens_for(&self, kind: KindId) -> Option<&Lens<'a>> {
        self.lens.as_ref().filter(|lens| lens.privity[kind.index()] != Privity::Everyone)
    }
}

impl<'a> Lens<'a> {
    #[inline]
    fn picture(&self) -> &'a Picture {
        self.picture.get_or_init(|| Box::new(self.believers.draw_picture(self.me)))
    }

    fn is_shared_with(&self, kind: KindId, second: CharacterId) -> bool {
        second == self.me && self.privity[kind.index()] == Privity::Both
    }

    fn is_privy(&self, Key { kind, first, second }: Key) -> bool {
        // What anyone did to someone is filed under its target, who may have missed it.
        (first == self.me && second != CharacterId::FROM_ANYONE)
            || (first == self.facing && (second == self.me || second == CharacterId::NOBODY))
            || self.is_shared_with(kind, second)
    }
}

impl Viewpoint for Outlook<'_> {
    #[inline]
    fn now(&self) -> Step {
        self.facts.now()
    }

    #[inline]
    fn beginning(&self) -> Step {
        self.facts.beginning()
    }

    #[inline]
    fn roster(&self) -> &Roster {
        &self.facts.roster
    }

    #[inline]
    fn kind(&self, kind: KindId) -> Kind {
        self.facts.kind(kind)
    }

    #[inline]
    fn surroundings(&self) -> &Surroundings {
        &self.facts.surroundings
    }

    #[inline]
    fn cell(&self, key: Key) -> Option<&Cell> {
        match self.lens_for(key.kind) {
            Some(lens) if !lens.is_privy(key) => lens.picture().cell(key),
            _ => self.facts.cell(key),
        }
    }

    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)] {
        match self.lens_for(kind) {
            Some(lens) if first != lens.me => lens.picture().ties_from(kind, first),
            _ => self.facts.ties_from(kind, first),
        }
    }

    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)] {
        match self.lens_for(kind) {
            Some(lens) if !lens.is_shared_with(kind, second) => lens.picture().ties_to(kind, second),
            _ => self.facts.ties_to(kind, second),
        }
    }

    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)] {
        self.lens_for(kind).map_or_else(|| self.facts.holders(kind), |lens| lens.picture().holders(kind))
    }

    fn holder_count(&self, kind: KindId) -> usize {
        self.lens_for(kind).map_or_else(|| self.facts.holder_count(kind), |lens| lens.picture().holders(kind).len())
    }

    #[inline]
    fn unlisted(&self, kind: KindId) -> Vec<CharacterId> {
        let Some(lens) = self.lens_for(kind) else { return Vec::new() };
        let partners = self.facts.ties_from(kind, lens.me).iter().filter(|_| lens.is_shared_with(kind, lens.me));
        let others = partners.map(|tie| tie.1).filter(|&own| own != lens.facing && own != lens.me);
        [lens.me, lens.facing].into_iter().filter(|own| own.is_person()).chain(others).collect()
    }
}
