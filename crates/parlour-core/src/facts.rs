use std::sync::Arc;

use parlour_model::{Number, Truth};

use crate::snug::{insert_snugly, trim};
use crate::{Cause, Cell, CharacterId, Fade, KindId, Step, Surroundings};

/// What a fact holds. Scores and flags share one ordered form, so that one test serves both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub Number);

impl Value {
    pub const TRUE: Self = Self(Number::whole(1));
    pub const FALSE: Self = Self(Number::ZERO);
    pub const UNSET: Self = Self(Number::from_thousandths(i64::MIN));
}

impl From<Truth> for Value {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::True => Self::TRUE,
            Truth::False => Self::FALSE,
            Truth::Unset => Self::UNSET,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: KindId,
    pub first: CharacterId,
    pub second: CharacterId,
}

impl Key {
    pub fn personal(kind: KindId, person: CharacterId) -> Self {
        Self { kind, first: person, second: CharacterId::NOBODY }
    }
}

/// One write to a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub step: Step,
    pub value: Value,
    pub cause: Cause,
    pub fade: Option<Fade>,
}

/// What the store must know of a kind of fact.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub usually: Value,
    /// Holds only in the step when it is written, as a label does.
    pub momentary: bool,
    /// Its entries may have a [`Fade`].
    pub fades: bool,
}

/// The facts as someone takes them to be. Rules read through this alone.
pub trait Viewpoint {
    fn now(&self) -> Step;
    /// The step at which history begins.
    fn beginning(&self) -> Step;
    /// Those who have left for good are counted, since they keep their numbers.
    fn cast_size(&self) -> usize;
    fn is_present(&self, person: CharacterId) -> bool;
    fn kind(&self, kind: KindId) -> Kind;
    fn cell(&self, key: Key) -> Option<&Cell>;
    /// The second people of the written facts of a kind whose first person is given, in order.
    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)];
    /// The first people of the written facts of a kind whose second person is given, in order.
    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)];
    /// Everyone who is or was first in some written fact of a kind, in order.
    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)];
    fn surroundings(&self) -> &Surroundings;

    /// People who may have facts of a kind though those three lists leave them out.
    fn unlisted(&self, _: KindId) -> Vec<CharacterId> {
        Vec::new()
    }

    fn value(&self, key: Key) -> Value {
        let kind = self.kind(key.kind);
        match self.cell(key).and_then(|cell| cell.entries().last()) {
            Some(last) if !kind.momentary || last.step == self.now() => last.at(self.now()),
            _ => kind.usually,
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Person {
    /// A bit for each kind that they have, or for every 256th. Most lookups find nothing, and end here.
    kinds: [u64; 4],
    /// Sorted, and kept apart from `cells` so that a search touches little memory.
    outgoing: Vec<(KindId, CharacterId)>,
    cells: Vec<Cell>,
    incoming: Vec<(KindId, CharacterId)>,
    gone: bool,
}

impl Person {
    fn trim(&mut self) {
        trim(&mut self.cells);
        trim(&mut self.outgoing);
        trim(&mut self.incoming);
    }

    fn note(&mut self, kind: KindId) {
        self.kinds[kind.index() / 64 % 4] |= 1 << (kind.0 % 64);
    }

    #[inline]
    fn may_have(&self, kind: KindId) -> bool {
        self.kinds[kind.index() / 64 % 4] >> (kind.0 % 64) & 1 == 1
    }
}

/// The truth. Only facts that have been written take room, so a city costs what its ties cost.
#[derive(Clone, Debug)]
pub struct Facts {
    kinds: Arc<[Kind]>,
    people: Vec<Person>,
    departed: usize,
    holders: Vec<Vec<(KindId, CharacterId)>>,
    beginning: Step,
    now: Step,
    /// A footstep is no event, and has no history.
    pub surroundings: Surroundings,
}

impl Facts {
    pub fn new(kinds: Arc<[Kind]>, cast_size: usize, beginning: Step) -> Self {
        let holders = vec![Vec::new(); kinds.len()];
        Self {
            kinds,
            people: vec![Person::default(); cast_size],
            departed: 0,
            holders,
            beginning,
            now: beginning,
            surroundings: Surroundings::default(),
        }
    }

    pub fn advance_to(&mut self, step: Step) {
        debug_assert!(step >= self.now);
        self.now = step;
    }

    /// Adds an entry that is no earlier than the fact's last.
    pub fn append(&mut self, key: Key, entry: Entry) {
        let person = &mut self.people[key.first.index()];
        match person.outgoing.binary_search(&(key.kind, key.second)) {
            Ok(at) => person.cells[at].push(entry),
            Err(at) => {
                insert_snugly(&mut person.outgoing, at, (key.kind, key.second));
                insert_snugly(&mut person.cells, at, Cell::new(entry));
                person.note(key.kind);
                let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| person.outgoing.get(at));
                if !beside.any(|tie| tie.0 == key.kind) {
                    insert_sorted(&mut self.holders[key.kind.index()], (key.kind, key.first));
                }
                if key.second.is_person() {
                    insert_sorted(&mut self.people[key.second.index()].incoming, (key.kind, key.first));
                }
            }
        }
    }

    /// Notes when a written fact is to end.
    pub fn set_expiry(&mut self, key: Key, expires: Option<Step>) {
        let person = &mut self.people[key.first.index()];
        if let Ok(at) = person.outgoing.binary_search(&(key.kind, key.second)) {
            person.cells[at].set_expiry(expires);
        }
    }

    /// Adds a whole fact, unless it is there already. [`Facts::index`] must follow, before anything is read.
    pub fn set_down(&mut self, key: Key, cell: Cell) -> bool {
        let (person, tie) = (&mut self.people[key.first.index()], (key.kind, key.second));
        // A save is in order.
        let is_next = person.outgoing.last().is_none_or(|last| *last < tie);
        let Err(at) = (if is_next { Err(person.outgoing.len()) } else { person.outgoing.binary_search(&tie) }) else {
            return false;
        };
        person.outgoing.insert(at, tie);
        person.cells.insert(at, cell);
        person.note(key.kind);
        // Most people have about as many facts as the one before.
        if let Some([before, own]) = self.people[..=key.first.index()].last_chunk_mut().filter(|_| at == 0) {
            before.trim();
            own.outgoing.reserve_exact(before.cells.len());
            own.cells.reserve_exact(before.cells.len());
        }
        true
    }

    /// Files every fact under its kind and its second person, all at once.
    pub fn index(&mut self) {
        let mut counts = vec![0; self.people.len()];
        let ties = self.people.iter().flat_map(|own| &own.outgoing);
        ties.filter(|tie| tie.1.is_person()).for_each(|tie| counts[tie.1.index()] += 1);
        let mut incoming: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        for (person, first) in self.people.iter().zip((0..).map(CharacterId)) {
            for same in person.outgoing.chunk_by(|a, b| a.0 == b.0) {
                self.holders[same[0].0.index()].push((same[0].0, first));
                same.iter()
                    .filter(|tie| tie.1.is_person())
                    .for_each(|tie| incoming[tie.1.index()].push((tie.0, first)));
            }
        }
        self.holders.iter_mut().for_each(trim);
        for (person, mut incoming) in self.people.iter_mut().zip(incoming) {
            incoming.sort_unstable();
            person.incoming = incoming;
            person.trim();
        }
    }

    pub fn add_person(&mut self) {
        self.people.push(Person::default());
    }

    /// How many have not left.
    pub fn present_count(&self) -> usize {
        self.people.len() - self.departed
    }

    /// For someone who has no facts.
    pub fn mark_gone(&mut self, person: CharacterId) {
        self.people[person.index()].gone = true;
        self.departed += 1;
    }

    /// Erases someone's facts, and others' facts toward them unless the kind `stays`. Their number is never used again.
    pub fn remove_person(&mut self, leaver: CharacterId, stays: impl Fn(KindId) -> bool) {
        let mut incoming = std::mem::take(&mut self.people[leaver.index()]).incoming;
        incoming.retain(|tie| stays(tie.0));
        self.people[leaver.index()].incoming = incoming;
        self.mark_gone(leaver);
        let is_kept = |tie: &(KindId, CharacterId)| tie.1 != leaver || stays(tie.0);
        for person in &mut self.people {
            let mut ties = person.outgoing.iter();
            person.cells.retain(|_| ties.next().is_some_and(is_kept));
            person.outgoing.retain(is_kept);
            person.incoming.retain(|tie| tie.1 != leaver);
        }
        self.holders.iter_mut().for_each(|holders| holders.retain(|holder| holder.1 != leaver));
    }

    /// Lets each of someone's facts be thinned. If `keeps` says no, it is as if it had never been written.
    pub fn revise(&mut self, first: CharacterId, mut keeps: impl FnMut(Key, &mut Cell) -> bool) {
        let (person, mut dropped) = (&mut self.people[first.index()], Vec::new());
        let mut ties = person.outgoing.iter();
        person.cells.retain_mut(|cell| {
            let gone = ties.next().filter(|&&(kind, second)| !keeps(Key { kind, first, second }, cell));
            dropped.extend(gone.copied());
            gone.is_none()
        });
        if dropped.is_empty() {
            return;
        }
        person.outgoing.retain(|tie| dropped.binary_search(tie).is_err());
        person.trim();
        person.kinds = Default::default();
        (0..person.outgoing.len()).for_each(|at| person.note(person.outgoing[at].0));
        for (kind, second) in dropped.into_iter().filter(|tie| tie.1.is_person()) {
            let incoming = &mut self.people[second.index()].incoming;
            incoming.binary_search(&(kind, first)).into_iter().for_each(|at| _ = incoming.remove(at));
        }
    }

    /// Every written fact, by first person.
    pub fn cells(&self) -> impl Iterator<Item = (Key, &Cell)> {
        (0..self.people.len() as u32).flat_map(|first| self.cells_of(CharacterId(first)))
    }

    pub fn cells_of(&self, first: CharacterId) -> impl Iterator<Item = (Key, &Cell)> {
        let person = &self.people[first.index()];
        person.outgoing.iter().map(move |&(kind, second)| Key { kind, first, second }).zip(&person.cells)
    }

    /// Everyone who shares a written fact with `person`, in order.
    pub fn acquaintances(&self, person: CharacterId) -> Vec<CharacterId> {
        let Person { outgoing, incoming, .. } = &self.people[person.index()];
        let mut others: Vec<_> = outgoing.iter().chain(incoming).map(|tie| tie.1).collect();
        others.retain(|other| other.is_person() && *other != person);
        others.sort_unstable();
        others.dedup();
        others
    }
}

fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(at) = list.binary_search(&item) {
        insert_snugly(list, at, item);
    }
}

pub(crate) fn people_of_kind(ties: &[(KindId, CharacterId)], kind: KindId) -> &[(KindId, CharacterId)] {
    let rest = &ties[ties.partition_point(|tie| tie.0 < kind)..];
    &rest[..rest.partition_point(|tie| *tie < (kind, CharacterId::FROM_ANYONE))]
}

impl Viewpoint for Facts {
    #[inline]
    fn surroundings(&self) -> &Surroundings {
        &self.surroundings
    }

    #[inline]
    fn now(&self) -> Step {
        self.now
    }

    #[inline]
    fn beginning(&self) -> Step {
        self.beginning
    }

    #[inline]
    fn cast_size(&self) -> usize {
        self.people.len()
    }

    #[inline]
    fn is_present(&self, person: CharacterId) -> bool {
        !self.people[person.index()].gone
    }

    #[inline]
    fn kind(&self, kind: KindId) -> Kind {
        self.kinds[kind.index()]
    }

    #[inline]
    fn cell(&self, key: Key) -> Option<&Cell> {
        let person = Some(&self.people[key.first.index()]).filter(|own| own.may_have(key.kind))?;
        // One comparison of packed keys compiles without branches, where a comparison of tuples does not.
        let pack = |kind: KindId, second: CharacterId| u64::from(kind.0) << 32 | u64::from(second.0);
        let found = person.outgoing.binary_search_by_key(&pack(key.kind, key.second), |tie| pack(tie.0, tie.1));
        found.ok().map(|at| &person.cells[at])
    }

    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)] {
        let person = &self.people[first.index()];
        if person.may_have(kind) { people_of_kind(&person.outgoing, kind) } else { &[] }
    }

    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)] {
        people_of_kind(&self.people[second.index()].incoming, kind)
    }

    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)] {
        &self.holders[kind.index()]
    }
}
