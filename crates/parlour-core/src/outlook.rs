//! The facts as one person takes them to be.

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::{Cell, CharacterId, Facts, Key, Kind, KindId, Particulars, Picture, Roster, Step, Surroundings, Viewpoint};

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
    /// Someone in disguise, and the guise that is all that `me` knows of them.
    masked: [CharacterId; 2],
    news: Option<(&'a Key, &'a Particulars)>,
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
        let (facing, masked) = (CharacterId::NOBODY, [CharacterId::NOBODY; 2]);
        Self { facts, lens: Some(Lens { privity, picture, believers, me, facing, masked, news: None }) }
    }

    /// Whatever is asked of someone is answered of their guise, but for what is there to be seen.
    pub fn masking(self, wearer: CharacterId, guise: CharacterId) -> Self {
        Self { lens: self.lens.map(|lens| Lens { masked: [wearer, guise], ..lens }), ..self }
    }

    pub fn with_news(self, about: &'a Key, particulars: &'a Particulars) -> Self {
        Self { lens: self.lens.map(|lens| Lens { news: Some((about, particulars)), ..lens }), ..self }
    }

    /// Whom someone is taken for, in facts of a kind.
    #[inline]
    fn seeming(&self, kind: KindId, person: CharacterId) -> CharacterId {
        match &self.lens {
            Some(Lens { masked: [wearer, guise], .. }) if person == *wearer && !self.facts.kind(kind).is_bodily => {
                *guise
            }
            _ => person,
        }
    }

    /// The truth, unless this is it.
    pub fn hidden_truth(&self) -> Option<&'a Facts> {
        self.lens.map(|_| self.facts)
    }

    /// Face to face, a disguise hides nothing that is so of its wearer.
    pub fn facing(self, facing: CharacterId) -> Self {
        let masked = [CharacterId::NOBODY; 2];
        Self {
            lens: self.lens.map(|lens| if facing == lens.me { lens } else { Lens { facing, masked, ..lens } }),
            ..self
        }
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
            || (first == self.facing && (second == self.me || second == CharacterId::NOBODY || second.is_entity()))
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
        let key = self.as_read(key);
        match self.lens_for(key.kind) {
            Some(lens) if !lens.is_privy(key) => lens.picture().cell(key),
            _ => self.facts.cell(key),
        }
    }

    fn cell_beside(&self, other: Key, key: Key) -> Option<&Cell> {
        match self.lens_for(other.kind) {
            Some(lens) if !lens.is_privy(self.as_read(other)) => lens.picture().cell(self.as_read(key)),
            _ => self.facts.cell(self.as_read(key)),
        }
    }

    #[inline]
    fn as_read(&self, key: Key) -> Key {
        match &self.lens {
            // One's own deeds are on record under the real name, and would otherwise be done again and again.
            Some(lens) if lens.masked[0].is_person() && !(key.first == lens.me && self.kind(key.kind).momentary) => {
                Key { first: self.seeming(key.kind, key.first), second: self.seeming(key.kind, key.second), ..key }
            }
            _ => key,
        }
    }

    fn taken_for(&self, person: CharacterId) -> CharacterId {
        self.lens.filter(|lens| lens.masked[0] == person).map_or(person, |lens| lens.masked[1])
    }

    fn news(&self) -> Option<(Key, Particulars)> {
        self.lens?.news.map(|(about, particulars)| (*about, *particulars))
    }

    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)] {
        let first = self.seeming(kind, first);
        match self.lens_for(kind) {
            Some(lens) if first != lens.me => lens.picture().ties_from(kind, first),
            _ => self.facts.ties_from(kind, first),
        }
    }

    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)] {
        let second = self.seeming(kind, second);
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
    fn unlisted(&self, kind: KindId) -> SmallVec<[CharacterId; 8]> {
        let Some(lens) = self.lens_for(kind) else { return SmallVec::new() };
        let partners = if lens.is_shared_with(kind, lens.me) { self.facts.ties_from(kind, lens.me) } else { &[] };
        let others = partners.iter().map(|tie| tie.1).filter(|&own| own != lens.facing && own != lens.me);
        let open = [lens.me, lens.facing].into_iter().filter(|own| own.is_person());
        let mut unlisted = SmallVec::new();
        for person in open.clone().chain(others) {
            unlisted.push(person);
        }
        if self.kind(kind).leads_to_entities {
            unlisted.extend(open.flat_map(|person| self.facts.ties_from(kind, person)).map(|tie| tie.1));
            unlisted.sort_unstable();
            unlisted.dedup();
        }
        unlisted
    }
}
