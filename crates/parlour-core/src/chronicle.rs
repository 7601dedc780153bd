use std::ops::Range;
use std::sync::Arc;

use crate::{CharacterId, EventId, Key, Step, Stream, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FactChange {
    pub key: Key,
    pub before: Value,
    pub after: Value,
}

/// Something that happened. `D` is what the layer behind it recorded.
#[derive(Debug)]
pub struct Event<D> {
    pub id: EventId,
    pub step: Step,
    pub actor: Option<CharacterId>,
    pub target: Option<CharacterId>,
    pub causes: Vec<EventId>,
    pub changes: Vec<FactChange>,
    pub detail: D,
}

/// The events that are remembered, in order. An event is never altered, so copies of a world share them.
#[derive(Debug)]
pub struct Chronicle<D> {
    /// The ids are beside them, so that a search fetches no event.
    events: Vec<(EventId, Arc<Event<D>>)>,
    next: EventId,
    digest: Stream,
}

impl<D> Default for Chronicle<D> {
    fn default() -> Self {
        Self::resume(Vec::new(), EventId(1), Stream::default())
    }
}

impl<D> Clone for Chronicle<D> {
    fn clone(&self) -> Self {
        Self { events: self.events.clone(), ..*self }
    }
}

impl<D> Chronicle<D> {
    /// The events must be in order, and all before `next`.
    pub fn resume(events: Vec<Arc<Event<D>>>, next: EventId, digest: Stream) -> Self {
        Self { events: events.into_iter().map(|event| (event.id, event)).collect(), next, digest }
    }

    pub fn next_id(&self) -> EventId {
        self.next
    }

    /// `fingerprint` stands for the event in the digest, and must leave out its wording.
    pub fn record(&mut self, event: Event<D>, fingerprint: u64) {
        debug_assert_eq!(event.id, self.next);
        self.digest = self.digest.with(event.step as u64).with(fingerprint);
        self.next.0 += 1;
        self.events.push((event.id, Arc::new(event)));
    }

    /// `None` for an event that is forgotten, or has yet to happen.
    pub fn get(&self, id: EventId) -> Option<&Event<D>> {
        self.from(id).next().filter(|event| event.id == id)
    }

    /// The remembered events from `first` on.
    pub fn from(&self, first: EventId) -> impl DoubleEndedIterator<Item = &Event<D>> + ExactSizeIterator {
        self.events[self.count_before(first)..].iter().map(|own| own.1.as_ref())
    }

    /// How many of the remembered events came before one.
    pub fn count_before(&self, id: EventId) -> usize {
        self.events.partition_point(|own| own.0 < id)
    }

    /// Each of the remembered events at some places is kept, dropped, or replaced by a fainter one.
    pub fn revise(&mut self, places: Range<usize>, mut revise: impl FnMut(&Arc<Event<D>>) -> Option<Arc<Event<D>>>) {
        let is_dropped = |own: &mut (EventId, Arc<Event<D>>)| revise(&own.1).map(|kept| own.1 = kept).is_none();
        self.events.extract_if(places, is_dropped).for_each(drop);
    }

    pub fn digest(&self) -> u64 {
        self.digest.draw()
    }
}
