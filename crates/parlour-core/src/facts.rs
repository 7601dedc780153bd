use std::sync::{Arc, OnceLock};

use parlour_model::{Number, Truth};
use smallvec::SmallVec;

use crate::row::{Row, Tie, people_of_kind};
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
    fn unlisted(&self, _: KindId) -> SmallVec<[CharacterId; 8]> {
        SmallVec::new()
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
struct Holders {
    /// Without those who have left.
    count: usize,
    /// Nobody asks for most kinds', and a city's are slow to keep in order, so they are listed when first wanted.
    /// Those who leave are swept out together, so that leaving a city costs what leaving a room does.
    people: OnceLock<Vec<Tie>>,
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
        let (holders, mut people) = (kinds.iter().map(|_| Holders::default()).collect(), ByPerson::default());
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
        if let Some(cell) = row.cell_mut((key.kind, key.second)) {
            let later = cell.entries().iter().rev().take_while(|other| other.step > entry.step).count();
            return cell.insert(cell.entries().len() - later, entry);
        } else if !row.is_holder(key.kind) {
            let holders = &mut self.holders[key.kind.index()];
            holders.count += 1;
            if let Some(people) = holders.people.get_mut() {
                insert_sorted(people, (key.kind, key.first));
            }
        }
        row.insert((key.kind, key.second), Cell::new(entry));
        if key.second.is_named() {
            insert_sorted(&mut self.people.entry(key.second).incoming, (key.kind, key.first));
        }
    }

    /// Notes when a written fact is to end.
    pub fn set_expiry(&mut self, key: Key, expires: Option<Step>) {
        if let Some(cell) = self.people.get_mut(key.first).and_then(|row| row.cell_mut((key.kind, key.second))) {
            cell.set_expiry(expires);
        }
    }

    /// Adds a whole fact, unless it is there already. [`Facts::index`] must follow, before anything is read.
    pub fn set_down(&mut self, key: Key, cell: Cell) -> bool {
        // Most people have about as many facts as the one before.
        if self.people[key.first].sizes() == [0; 2]
            && let Some(before) =
                self.people.get_mut(CharacterId(key.first.0.wrapping_sub(1))).filter(|_| key.first.is_person())
        {
            before.trim();
            let sizes = before.sizes();
            self.people.entry(key.first).reserve(sizes);
        }
        self.people.entry(key.first).insert((key.kind, key.second), cell)
    }

    /// Files every fact under its kind and its second person, all at once.
    pub fn index(&mut self) {
        let mut counts = vec![0; self.roster.everyone().len()];
        self.holders.fill_with(Holders::default);
        for (_, row) in self.people.iter() {
            for (_, second) in row.outgoing().iter().filter(|(_, second)| second.is_person()) {
                counts[second.index()] += 1;
            }
            for kind in row.kinds() {
                self.holders[kind.index()].count += 1;
            }
        }
        let mut incoming: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        let mut to_entities = Vec::new();
        for (first, row) in self.people.iter() {
            for &(kind, second) in row.outgoing() {
                if second.is_person() {
                    incoming[second.index()].push((kind, first));
                } else if second.is_entity() {
                    to_entities.push((second, (kind, first)));
                }
            }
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
        for ((kind, second), _) in row.iter() {
            named.push(Key { kind, first: leaver, second });
            self.unlink(Key { kind, first: leaver, second });
        }
        for &(kind, first) in row.incoming.iter().filter(|&&(_, first)| first != leaver) {
            named.push(Key { kind, first, second: leaver });
            if stays(kind) {
                self.people.entry(leaver).incoming.push((kind, first));
            } else if let Some(theirs) = self.people.get_mut(first) {
                theirs.remove((kind, leaver));
            }
        }
        for kind in row.kinds() {
            let Holders { count, people } = &mut self.holders[kind.index()];
            *count -= 1;
            if let Some(people) = people.get_mut().filter(|people| 8 * *count < 7 * people.len()) {
                people.retain(|&(_, person)| self.roster.is_present(person));
                trim(people);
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
        for (kind, second) in row.retain(|(kind, second), cell| keeps(Key { kind, first, second }, cell)) {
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
        self.people[first].iter().map(move |((kind, second), cell)| (Key { kind, first, second }, cell))
    }

    /// How many facts are written.
    pub fn count(&self) -> usize {
        self.people.iter().flat_map(|(_, row)| row.sizes()).sum()
    }

    /// Everyone who shares a written fact with `person`, in order.
    pub fn acquaintances(&self, person: CharacterId) -> Vec<CharacterId> {
        let row = &self.people[person];
        let mut others: Vec<_> = row.outgoing().iter().chain(&row.incoming).map(|tie| tie.1).collect();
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
        self.people[key.first].cell((key.kind, key.second))
    }

    fn ties_from(&self, kind: KindId, first: CharacterId) -> &[(KindId, CharacterId)] {
        self.people[first].ties_of(kind)
    }

    fn ties_to(&self, kind: KindId, second: CharacterId) -> &[(KindId, CharacterId)] {
        people_of_kind(&self.people[second].incoming, kind)
    }

    fn holders(&self, kind: KindId) -> &[(KindId, CharacterId)] {
        let Holders { count, people } = &self.holders[kind.index()];
        people.get_or_init(|| {
            let holders = self.people.iter().filter(|(_, row)| row.is_holder(kind));
            holders.take(*count).map(|(person, _)| (kind, person)).collect()
        })
    }

    fn holder_count(&self, kind: KindId) -> usize {
        self.holders[kind.index()].count
    }
}
