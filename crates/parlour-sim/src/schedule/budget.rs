//! A host's cap on the work of a step. Those whose turns do not fit wait in a queue, and then have one longer turn.

use std::collections::VecDeque;

use parlour_core::{ByPerson, CharacterId, EventId};

use super::shifts::Slot;
use crate::view::View;

/// What each sort of work counts for. `docs/pace.md` lists them for hosts.
pub(crate) mod cost {
    pub const TURN: u32 = 1;
    pub const GLANCE: u32 = 4;
    /// For each person whom someone weighs their exchanges with.
    pub const PARTNER: u32 = 30;
    pub const PATH: u32 = 30;
    pub const EVENT: u32 = 10;
    pub const WITNESS: u32 = 3;
}

/// The work of the events from one on.
pub(crate) fn work_of_events(view: View, first: EventId) -> u32 {
    let each =
        view.chronicle().from(first).map(|event| cost::EVENT + cost::WITNESS * event.detail.witnesses.len() as u32);
    each.fold(0, u32::saturating_add)
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    people: VecDeque<CharacterId>,
    /// The steps that each is owed, and whether they are to look about. Nobody who is owed none is in the queue.
    owed: ByPerson<(u32, bool)>,
}

impl Queue {
    /// Someone who is waiting already keeps their place, and has one longer turn.
    pub fn join(&mut self, slot: Slot) {
        let (span, glances) = self.owed.entry(slot.person);
        if *span == 0 {
            self.people.push_back(slot.person);
        }
        (*span, *glances) = (span.saturating_add(slot.span), *glances || slot.glances);
    }

    /// The first who is wanted. `passed` counts those at the front who are known not to be.
    pub fn next(&mut self, passed: &mut usize, is_wanted: impl Fn(CharacterId) -> bool) -> Option<Slot> {
        while !is_wanted(*self.people.get(*passed)?) {
            *passed += 1;
        }
        let person = self.people.remove(*passed)?;
        let (span, glances) = std::mem::take(self.owed.entry(person));
        Some(Slot { person, span, glances })
    }

    pub fn depart(&mut self, leaver: CharacterId) {
        if self.owed.remove(leaver).is_some_and(|(span, _)| span > 0) {
            self.people.retain(|&person| person != leaver);
        }
    }

    pub fn waiting(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.people.iter().map(|&person| Slot { person, span: self.owed[person].0, glances: self.owed[person].1 })
    }
}
