//! A city forgets a little in every step. Whose turn it is follows from the clock, so a save need not say.

use std::ops::Range;
use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Step, Viewpoint};

use super::{Forgetting, Keepers, faded, first_recent, revise};
use crate::layers::life::Life;
use crate::program::{Program, Town};
use crate::record::{Event, Happening, Record};
use crate::shared::Shared;
use crate::view::View;

/// Seconds of play in which everyone's facts, and all the older events, are gone through once.
const ROUND: f64 = 30.0;
/// Seconds of play in which everyone's picture is put away once. A picture is several times the size of its beliefs.
const TIDYING: f64 = 1.0;
/// One step's part of so many things, which are gone through in so many seconds.
fn share_of(town: &Town, now: Step, seconds: f64, count: usize) -> Range<usize> {
    let steps = u64::from(town.clock.seconds(seconds));
    let edge = |step: u64| (count as u64 * step / steps) as usize;
    edge(now as u64 % steps)..edge(now as u64 % steps + 1)
}

impl Forgetting {
    pub(super) fn forget_some_facts(
        &mut self,
        program: &Program,
        town: &Town,
        shared: &mut Shared,
        order: &[CharacterId],
    ) {
        for &person in &order[share_of(town, shared.store.facts.now(), ROUND, order.len())] {
            self.forget_facts(program, town, shared, person);
        }
    }

    pub(super) fn forget_a_little(&mut self, program: &Program, town: &Town, shared: &mut Shared, keepers: Keepers) {
        let now = shared.store.facts.now();
        self.forget_some_facts(program, town, shared, keepers.order);
        shared.knowledge.put_pictures_away(|count| share_of(town, now, TIDYING, count));

        let view = View::new(program, shared);
        let first_recent = first_recent(view);
        let [seen, old] =
            [EventId(self.due).min(first_recent), first_recent].map(|id| view.chronicle().count_before(id));
        let mut begun = keepers.unfinished(view);
        begun.sort_unstable();
        for places in [seen..old, share_of(town, now, ROUND, seen)] {
            revise(program, shared, places, |view, event| match self.kept.has(view, event.id) {
                true => Some(Arc::clone(event)),
                false => remains_of(view, town, keepers.life, event, &begun),
            });
        }
        self.due = first_recent.0;
    }
}

/// An older event stays whole if someone is still acting on it, and in outline if someone's belief goes back to it.
fn remains_of(view: View, town: &Town, life: &Life, event: &Arc<Event>, begun: &[EventId]) -> Option<Arc<Event>> {
    let is_whole = match event.detail.happening {
        Happening::Backstory => true,
        Happening::Story(_) => view.now() - event.step < town.clock.steps_a_day.into(),
        Happening::Goal(_) => {
            let intentions = event.actor.iter().flat_map(|&actor| &life.resident(actor).intentions);
            intentions.flat_map(|intention| &intention.frames).any(|frame| frame.event == event.id)
        }
        _ => false,
    };
    if is_whole || begun.binary_search(&event.id).is_ok() {
        return Some(Arc::clone(event));
    } else if !view.knowledge().recalls(event.id) || (view.program.model.is_current() && !could_be_told(view, event)) {
        return None;
    } else if event.detail.faded {
        return Some(Arc::clone(event));
    }
    let event = faded(view, event);
    Some(Arc::new(Event { changes: Vec::new(), detail: Record { witnesses: Vec::new(), ..event.detail }, ..event }))
}

/// Whether anyone could come to tell of it, or to ask who told them.
fn could_be_told(view: View, event: &Event) -> bool {
    let (record, is_secret) = (&event.detail, |key: &Key| view.program.vocabulary.secret(key.kind).is_some());
    record.faded
        || record.happening.belief().is_some()
        || record.labels.iter().chain(event.changes.iter().map(|change| &change.key)).any(is_secret)
}
