//! How people judge their own doings by their soft goals, and choose by what they have learned.

mod choose;
mod judge;

use std::collections::BTreeMap;

use parlour_core::{ByPerson, CharacterId, EventId, Stream};
use parlour_model::Temperament;

pub(crate) use self::choose::Pull;
pub use self::judge::{achievements, begin_episode};
use crate::commit::Given;
use crate::digest::{mix, number, sum};
use crate::view::View;

/// A temperament, and a bit for each of its soft goals that is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Context {
    pub temperament: usize,
    pub met: u16,
}

/// Values are in thousandths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    pub value: i16,
    pub times: u32,
    /// The experiences that have the largest shares in it, with those shares.
    pub shaped_by: Vec<(EventId, i16)>,
}

#[derive(Clone, Debug, Default)]
pub struct Learner {
    /// As they last took stock, which exchanges are chosen by.
    pub context: Option<Context>,
    /// By context and by way. One that was never tried has none.
    pub markers: BTreeMap<(Context, usize), Marker>,
}

/// What is kept from a choice until it is judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    pub context: Context,
    /// How well the soft goals were met, in millionths.
    pub before: u32,
    pub ways: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Learning {
    learners: ByPerson<Learner>,
    /// The hash of a game covers the markers of those who have left, so their part of it is kept in place of them.
    departed_hash: u64,
}

impl Context {
    pub fn goals_met(self, temperament: &Temperament) -> impl Iterator<Item = &str> {
        let met = temperament.goals.iter().enumerate().filter(move |(at, _)| self.met >> at & 1 == 1);
        met.map(|(_, goal)| &*goal.name.text)
    }

    /// `None` if the temperament lacks one of them.
    pub(crate) fn of<'a>(
        temperament: usize,
        written: &Temperament,
        met: impl IntoIterator<Item = &'a str>,
    ) -> Option<Self> {
        let bit = |name| written.goals.iter().position(|goal| goal.name.text == name).map(|at| 1 << at);
        Some(Self { temperament, met: met.into_iter().try_fold(0, |met, name| Some(met | bit(name)?))? })
    }
}

impl Learning {
    pub(crate) fn resume(learners: ByPerson<Learner>, departed_hash: u64) -> Self {
        Self { learners, departed_hash }
    }

    /// It is blank for someone who has no temperament.
    pub fn learner(&self, person: CharacterId) -> &Learner {
        &self.learners[person]
    }

    pub(crate) fn departed_hash(&self) -> u64 {
        self.departed_hash
    }

    /// Gives those of some people who have learned nothing a first context, and the markers that they were raised with.
    /// The people are in order.
    pub(crate) fn arrive(&mut self, view: View, people: &[CharacterId]) -> Vec<Given> {
        let (program, mut habits) = (view.program, Vec::new());
        if program.learning.temperaments.is_empty() {
            return habits;
        }
        let is_new =
            |&person: &CharacterId| self.learners[person].context.is_none() && self.learners[person].markers.is_empty();
        let newcomers: Vec<_> = people.iter().copied().filter(is_new).collect();
        for &person in &newcomers {
            self.take_stock(view, person);
        }
        for raised in &program.model.learning.raised {
            let find = || {
                let person = program.vocabulary.character(&raised.who).ok()?;
                newcomers.binary_search(&person).ok()?;
                let at = self.learners[person].context?.temperament;
                let met = raised.met.iter().map(|goal| &*goal.text);
                let context = Context::of(at, &program.model.learning.temperaments[at], met)?;
                Some((person, context, program.learning.way_named(&raised.way.text)?))
            };
            let Some((person, context, way)) = find() else { continue };
            let marker = Marker { value: raised.marker.thousandths() as i16, ..Marker::default() };
            self.learners.entry(person).markers.insert((context, way), marker);
            habits.extend(
                self.change_of_habit(view, person, way).map(|(key, operation)| (key, operation, raised.way.span)),
            );
        }
        habits
    }

    pub(crate) fn depart(&mut self, view: View, leaver: CharacterId) {
        self.departed_hash = self.departed_hash.wrapping_add(self.hash_of(view, leaver));
        self.learners.remove(leaver);
    }

    fn hash_of(&self, view: View, person: CharacterId) -> u64 {
        sum(self.learners[person].markers.iter().map(|(&(context, way), marker)| {
            let stream = Stream::new(marker.value as u64, view.program.way_name(way)).with(context.met.into());
            view.mix_people(stream, [person]).draw()
        }))
    }

    /// Its part of the hash of a game.
    pub(crate) fn hash(&self, view: View) -> u64 {
        sum(view.cast().map(|person| self.hash_of(view, person))).wrapping_add(self.departed_hash)
    }

    /// Of someone's markers in full, and of their context.
    pub(crate) fn digest(&self, person: CharacterId) -> [u64; 2] {
        let Learner { context, markers } = &self.learners[person];
        let markers = markers.iter().map(|(&(Context { temperament, met }, way), marker)| {
            let shares = marker.shaped_by.iter().flat_map(|&(id, share)| [id.0.into(), share as u64]);
            mix([temperament as u64, met.into(), way as u64, marker.value as u64, marker.times.into(), mix(shares)])
        });
        [mix(markers), number(context.map(|context| context.met))]
    }
}
