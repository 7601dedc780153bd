//! Habits: how people judge their own doings by their soft goals, and choose by what they have learned.

mod choose;
mod judge;

use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId};
use parlour_model::{Name, Temperament};

use crate::simulation::Simulation;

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

impl Context {
    pub fn goals_met(self, temperament: &Temperament) -> impl Iterator<Item = &str> {
        temperament.goals.iter().enumerate().filter(move |own| self.met >> own.0 & 1 == 1).map(|own| &*own.1.name.text)
    }

    /// `None` if the temperament lacks one of them.
    pub(crate) fn of<'a>(
        temperament: usize,
        written: &Temperament,
        met: impl IntoIterator<Item = &'a str>,
    ) -> Option<Self> {
        let bit = |name| written.goals.iter().position(|own| own.name.text == name).map(|at| 1 << at);
        Some(Self { temperament, met: met.into_iter().try_fold(0, |met, name| Some(met | bit(name)?))? })
    }
}

impl Simulation {
    pub fn learner(&self, person: CharacterId) -> Option<&Learner> {
        self.learners.get(person.index())
    }

    pub fn way_name(&self, way: usize) -> &Name {
        &self.program.learning.ways[way].1
    }

    /// Gives whoever is new their first context, and the markers that they were raised with.
    pub(crate) fn enrol(&mut self) {
        let program = std::sync::Arc::clone(&self.program);
        if program.learning.temperaments.is_empty() {
            return;
        }
        self.learners.resize_with(self.standings.len(), Learner::default);
        let is_new: Vec<_> = self.learners.iter().map(|own| own.context.is_none() && own.markers.is_empty()).collect();
        self.cast()
            .filter(|own| is_new[own.index()])
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|person| self.take_stock(person));
        for raised in &program.model.learning.raised {
            let found = || {
                let person = program.vocabulary.character(&raised.who).ok().filter(|own| is_new[own.index()])?;
                let at = self.learner(person)?.context?.temperament;
                let context =
                    Context::of(at, &program.model.learning.temperaments[at], raised.met.iter().map(|own| &*own.text))?;
                Some((person, context, program.learning.ways.iter().position(|own| own.1.text == raised.way.text)?))
            };
            let Some((person, context, way)) = found() else { continue };
            self.learners[person.index()]
                .markers
                .insert((context, way), Marker { value: raised.marker.thousandths() as i16, ..Marker::default() });
            self.give(self.change_of_habit(person, way).map(|(key, operation)| (key, operation, raised.way.span)));
        }
    }

    pub(crate) fn habits_digest(&self) -> u64 {
        let markers = self
            .learners
            .iter()
            .zip(0..)
            .flat_map(|(own, person)| own.markers.iter().map(move |marker| (CharacterId(person), marker)));
        let mixed = markers.map(|(person, ((context, way), marker))| {
            self.mix_people(
                parlour_core::Stream::new(marker.value as u64, &self.way_name(*way).text).with(context.met.into()),
                [person],
            )
            .draw()
        });
        mixed.fold(0, u64::wrapping_add)
    }
}
