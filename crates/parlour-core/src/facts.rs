use std::sync::Arc;

use parlour_model::{Number, Truth};

use crate::snug::{insert_snugly, trim};
use crate::{ByPerson, Cause, Cell, CharacterId, Fade, KindId, Particulars, Roster, Step, Surroundings};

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
    /// It is so of whoever is there to be seen, whatever guise they are in.
    pub is_bodily: bool,
    /// Its second is a particular, or a thing that was made.
    pub leads_to_entities: bool,
}

/// The facts as someone takes them to be. Rules read through this alone.
pub trait Viewpoint {
    fn now(&self) -> Step;
    /// The step at which history begins.
    fn beginning(&self) -> Step;
    fn roster(&self) -> &Roster;
    fn kind(&self, kind: KindId) -> Kind;
    fn cell(&self, key: Key) -> Option<&Cell>;
    /// The second people of the written facts of a kind whose first person is given, in order.
    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)];
    /// The first people of the written facts of a kind whose second person is given, in order.
    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)];
    /// Everyone who is or was first in some written fact of a kind, in order. Some who have left may be among them.
    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)];
    /// How many of those count toward the length of the list, which decides the order of a search.
    fn holder_count(&self, kind: KindId) -> usize;
    fn surroundings(&self) -> &Surroundings;

    /// A fact, from the same source of knowledge as another.
    fn cell_beside(&self, _: Key, key: Key) -> Option<&Cell> {
        self.cell(key)
    }

    /// The fact that is read when one is asked for.
    #[inline]
    fn as_read(&self, key: Key) -> Key {
        key
    }

    /// Someone, or the guise that hides them.
    #[inline]
    fn taken_for(&self, person: CharacterId) -> CharacterId {
        person
    }

    /// What is about to be told.
    fn news(&self) -> Option<(Key, Particulars)> {
        None
    }

    /// People who may have facts of a kind though those three lists leave them out.
    fn unlisted(&self, _: KindId) -> Vec<CharacterId> {
        Vec::new()
    }

    #[inline]
    fn is_present(&self, person: CharacterId) -> bool {
        self.roster().is_present(person)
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
struct Row {
    /// A bit for each kind that they have, or for every 256th. Most lookups find nothing, and end here.
    kinds: [u64; 4],
    /// Sorted, and kept apart from `cells` so that a search touches little memory.
    outgoing: Vec<(KindId, CharacterId)>,
    cells: Vec<Cell>,
    incoming: Vec<(KindId, CharacterId)>,
    /// Kinds of which some fact of theirs is forgotten. They are still among its holders.
    once_held: Box<[KindId]>,
}

impl Row {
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

    /// The kinds of some ties with those in `once_held`, each once.
    fn kinds_with(&self, ties: &[(KindId, CharacterId)]) -> Vec<KindId> {
        let mut kinds: Vec<_> = ties.iter().map(|&(kind, _)| kind).chain(self.once_held.iter().copied()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }
}

#[derive(Clone, Debug, Default)]
struct Holders {
    people: Vec<(KindId, CharacterId)>,
    /// How many of them have left. They are swept out together, so that leaving a city costs what leaving a room does.
    gone: usize,
}

/// The truth. Only facts that have been written take room, so a city costs what its ties cost.
#[derive(Clone, Debug)]
pub struct Facts {
    kinds: Arc<[Kind]>,
    /// Someone who has left keeps a row only while another's facts name them.
    people: ByPerson<Row>,
    holders: Vec<Holders>,
    beginning: Step,
    now: Step,
    pub roster: Roster,
    /// A footstep is no event, and has no history.
    pub surroundings: Surroundings,
}

impl Facts {
    pub fn new(kinds: Arc<[Kind]>, roster: Roster, beginning: Step) -> Self {
        let (holders, mut people) = (vec![Holders::default(); kinds.len()], ByPerson::default());
        for &person in roster.cast() {
            people.entry(person);
        }
        Self { kinds, people, holders, beginning, now: beginning, roster, surroundings: Surroundings::default() }
    }

    pub fn advance_to(&mut self, step: Step) {
        debug_assert!(step >= self.now);
        self.now = step;
    }

    /// Makes history begin no later than a step.
    pub fn reach_back_to(&mut self, step: Step) {
        self.beginning = self.beginning.min(step);
    }

    /// Adds an entry after all that are no later than it. Only a label's may be earlier than the last.
    pub fn append(&mut self, key: Key, entry: Entry) {
        let row = self.people.entry(key.first);
        match row.outgoing.binary_search(&(key.kind, key.second)) {
            Ok(at) => {
                let cell = &mut row.cells[at];
                let later = cell.entries().iter().rev().take_while(|other| other.step > entry.step).count();
                cell.insert(cell.entries().len() - later, entry);
            }
            Err(at) => {
                insert_snugly(&mut row.outgoing, at, (key.kind, key.second));
                insert_snugly(&mut row.cells, at, Cell::new(entry));
                row.note(key.kind);
                let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| row.outgoing.get(at));
                if !beside.any(|tie| tie.0 == key.kind) {
                    insert_sorted(&mut self.holders[key.kind.index()].people, (key.kind, key.first));
                }
                if key.second.is_named() {
                    insert_sorted(&mut self.people.entry(key.second).incoming, (key.kind, key.first));
                }
            }
        }
    }

    /// Notes when a written fact is to end.
    pub fn set_expiry(&mut self, key: Key, expires: Option<Step>) {
        if let Some(row) = self.people.get_mut(key.first)
            && let Ok(at) = row.outgoing.binary_search(&(key.kind, key.second))
        {
            row.cells[at].set_expiry(expires);
        }
    }

    /// Adds a whole fact, unless it is there already. [`Facts::index`] must follow, before anything is read.
    pub fn set_down(&mut self, key: Key, cell: Cell) -> bool {
        // Most people have about as many facts as the one before.
        if self.people[key.first].cells.is_empty()
            && let Some(before) =
                self.people.get_mut(CharacterId(key.first.0.wrapping_sub(1))).filter(|_| key.first.is_person())
        {
            before.trim();
            let (count, row) = (before.cells.len(), self.people.entry(key.first));
            row.outgoing.reserve_exact(count);
            row.cells.reserve_exact(count);
        }
        let (row, tie) = (self.people.entry(key.first), (key.kind, key.second));
        let Err(at) = place_in(&row.outgoing, &tie) else { return false };
        row.outgoing.insert(at, tie);
        row.cells.insert(at, cell);
        row.note(key.kind);
        true
    }

    /// Files every fact under its kind and its second person, all at once.
    pub fn index(&mut self) {
        let mut counts = vec![0; self.roster.everyone().len()];
        for (_, row) in self.people.iter() {
            for (_, second) in row.outgoing.iter().filter(|(_, second)| second.is_person()) {
                counts[second.index()] += 1;
            }
        }
        let mut incoming: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        let mut to_entities = Vec::new();
        for (first, row) in self.people.iter() {
            for same in row.outgoing.chunk_by(|a, b| a.0 == b.0) {
                self.holders[same[0].0.index()].people.push((same[0].0, first));
                for &(kind, second) in same.iter().filter(|(_, second)| second.is_person()) {
                    incoming[second.index()].push((kind, first));
                }
                let entities = same.iter().filter(|(_, second)| second.is_entity());
                to_entities.extend(entities.map(|&(kind, second)| (second, (kind, first))));
            }
        }
        for holders in &mut self.holders {
            trim(&mut holders.people);
        }
        to_entities.sort_unstable();
        for (entity, tie) in to_entities {
            self.people.entry(entity).incoming.push(tie);
        }
        for (person, mut incoming) in self.roster.everyone().zip(incoming) {
            if self.roster.is_present(person) || !incoming.is_empty() {
                incoming.sort_unstable();
                let row = self.people.entry(person);
                row.incoming = incoming;
                row.trim();
            }
        }
    }

    /// Takes someone out of the cast. It erases their facts, and others' facts toward them unless the kind `stays`.
    /// It returns every fact that named them.
    pub fn remove_person(&mut self, leaver: CharacterId, stays: impl Fn(KindId) -> bool) -> Vec<Key> {
        self.roster.remove(leaver);
        let (row, mut named) = (self.people.remove(leaver).unwrap_or_default(), Vec::new());
        for &(kind, second) in &row.outgoing {
            named.push(Key { kind, first: leaver, second });
            self.unlink(Key { kind, first: leaver, second });
        }
        for &(kind, first) in row.incoming.iter().filter(|&&(_, first)| first != leaver) {
            named.push(Key { kind, first, second: leaver });
            if stays(kind) {
                self.people.entry(leaver).incoming.push((kind, first));
            } else if let Some(theirs) = self.people.get_mut(first)
                && let Ok(at) = theirs.outgoing.binary_search(&(kind, leaver))
            {
                theirs.outgoing.remove(at);
                theirs.cells.remove(at);
                if people_of_kind(&theirs.outgoing, kind).is_empty() {
                    theirs.once_held = theirs.kinds_with(&[(kind, leaver)]).into();
                }
            }
        }
        for kind in row.kinds_with(&row.outgoing) {
            let holders = &mut self.holders[kind.index()];
            holders.gone += 1;
            if 8 * holders.gone > holders.people.len() {
                holders.people.retain(|&(_, person)| self.roster.is_present(person));
                holders.gone = 0;
                trim(&mut holders.people);
            }
        }
        named
    }

    /// Takes a fact off its second person's list.
    fn unlink(&mut self, key: Key) {
        let Some(row) = self.people.get_mut(key.second) else { return };
        if let Ok(at) = row.incoming.binary_search(&(key.kind, key.first)) {
            row.incoming.remove(at);
        }
        if row.incoming.is_empty() && !self.roster.is_present(key.second) {
            self.people.remove(key.second);
        }
    }

    /// Lets each of someone's facts be thinned. If `keeps` says no, it is as if it had never been written.
    pub fn revise(&mut self, first: CharacterId, mut keeps: impl FnMut(Key, &mut Cell) -> bool) {
        let Some(row) = self.people.get_mut(first) else { return };
        let (mut ties, mut dropped) = (row.outgoing.iter(), Vec::new());
        row.cells.retain_mut(|cell| {
            let gone = ties.next().filter(|&&(kind, second)| !keeps(Key { kind, first, second }, cell));
            dropped.extend(gone.copied());
            gone.is_none()
        });
        if dropped.is_empty() {
            return;
        }
        row.outgoing.retain(|tie| dropped.binary_search(tie).is_err());
        row.trim();
        row.once_held = row.kinds_with(&dropped).into();
        row.kinds = Default::default();
        for at in 0..row.outgoing.len() {
            row.note(row.outgoing[at].0);
        }
        for (kind, second) in dropped {
            self.unlink(Key { kind, first, second });
        }
    }

    /// Every written fact, by first person.
    pub fn cells(&self) -> impl Iterator<Item = (Key, &Cell)> {
        let entities =
            parlour_model::Nature::OF_ENTITIES.into_iter().flat_map(|nature| self.roster.present_entities(nature));
        self.roster.cast().iter().copied().chain(entities).flat_map(|first| self.cells_of(first))
    }

    pub fn cells_of(&self, first: CharacterId) -> impl Iterator<Item = (Key, &Cell)> {
        let row = &self.people[first];
        row.outgoing.iter().map(move |&(kind, second)| Key { kind, first, second }).zip(&row.cells)
    }

    /// Everyone who shares a written fact with `person`, in order.
    pub fn acquaintances(&self, person: CharacterId) -> Vec<CharacterId> {
        let Row { outgoing, incoming, .. } = &self.people[person];
        let mut others: Vec<_> = outgoing.iter().chain(incoming).map(|tie| tie.1).collect();
        others.retain(|other| other.is_person() && *other != person);
        others.sort_unstable();
        others.dedup();
        others
    }
}

/// A binary search that first tries the end, where a newcomer and the next line of a save belong.
fn place_in<T: Ord>(list: &[T], item: &T) -> Result<usize, usize> {
    if list.last().is_none_or(|last| last < item) { Err(list.len()) } else { list.binary_search(item) }
}

fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(at) = place_in(list, &item) {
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
    fn roster(&self) -> &Roster {
        &self.roster
    }

    #[inline]
    fn kind(&self, kind: KindId) -> Kind {
        self.kinds[kind.index()]
    }

    #[inline(always)]
    fn cell(&self, key: Key) -> Option<&Cell> {
        let person = Some(&self.people[key.first]).filter(|own| own.may_have(key.kind))?;
        // One comparison of packed keys compiles without branches, where a comparison of tuples does not.
        let pack = |kind: KindId, second: CharacterId| u64::from(kind.0) << 32 | u64::from(second.0);
        let found = person.outgoing.binary_search_by_key(&pack(key.kind, key.second), |tie| pack(tie.0, tie.1));
        found.ok().map(|at| &person.cells[at])
    }

    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)] {
        let person = &self.people[first];
        if person.may_have(kind) { people_of_kind(&person.outgoing, kind) } else { &[] }
    }

    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)] {
        people_of_kind(&self.people[second].incoming, kind)
    }

    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)] {
        &self.holders[kind.index()].people
    }

    fn holder_count(&self, kind: KindId) -> usize {
        let holders = &self.holders[kind.index()];
        holders.people.len() - holders.gone
    }
}
