//! Keeps a day's past for those whom the host has marked as important, however much else happens.

use std::collections::BTreeMap;

use parlour_core::{EventId, Step};

use crate::record::Event;
use crate::view::View;

/// How many causes back from an event of theirs are kept with it.
const DEPTH: usize = 4;

/// It follows from the chronicle and from who is important, so a save need not have it.
#[derive(Clone, Default)]
pub(super) struct Kept {
    /// The events before this have been gone through.
    next: u32,
    /// Each with the step of the latest event that it is kept for.
    events: BTreeMap<EventId, Step>,
    /// How many were left when those that are too old were last swept out.
    swept: usize,
}

/// The earliest step that is kept for them.
pub(super) fn a_day_ago(view: View) -> Step {
    view.now() - view.program.town.as_ref().map_or(0, |town| Step::from(town.clock.steps_a_day))
}

impl Kept {
    /// Goes through what has happened since it was last asked to.
    pub fn catch_up(&mut self, view: View) {
        let first = EventId(std::mem::replace(&mut self.next, view.next_event().0));
        if view.important().is_empty() {
            return;
        }
        let is_theirs =
            |event: &&Event| event.actor.iter().chain(&event.target).any(|person| view.important().contains(person));
        for event in view.chronicle().from(first).filter(is_theirs) {
            let mut behind = vec![event];
            for _ in 0..=DEPTH {
                self.events.extend(behind.iter().map(|cause| (cause.id, event.step)));
                let mut causes = Vec::from_iter(behind.iter().flat_map(|cause| &cause.causes));
                causes.sort_unstable();
                causes.dedup();
                behind = causes.into_iter().filter_map(|&id| view.event(id)).collect();
            }
        }
        if self.events.len() > 2 * self.swept {
            self.events.retain(|_, &mut step| step >= a_day_ago(view));
            self.swept = self.events.len();
        }
    }

    pub fn has(&self, view: View, event: EventId) -> bool {
        self.events.get(&event).is_some_and(|&step| step >= a_day_ago(view))
    }
}
