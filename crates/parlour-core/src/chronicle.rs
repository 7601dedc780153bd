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
    events: Vec<Arc<Event<D>>>,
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
    pub fn resume(events: Vec<Event<D>>, next: EventId, digest: Stream) -> Self {
        Self { events: events.into_iter().map(Arc::new).collect(), next, digest }
    }

    pub fn next_id(&self) -> EventId {
        self.next
    }

    /// `fingerprint` stands for the event in the digest, and must leave out its wording.
    pub fn record(&mut self, event: Event<D>, fingerprint: u64) {
        debug_assert_eq!(event.id, self.next);
        self.digest = self.digest.with(event.step as u64).with(fingerprint);
        self.next.0 += 1;
        self.events.push(Arc::new(event));
    }

    /// `None` for an event that is forgotten, or has yet to happen.
    pub fn get(&self, id: EventId) -> Option<&Event<D>> {
        self.from(id).next().filter(|event| event.id == id)
    }

    /// The remembered events from `first` on.
    pub fn from(&self, first: EventId) -> impl DoubleEndedIterator<Item = &Event<D>> + ExactSizeIterator {
        self.events[self.events.partition_point(|event| event.id < first)..].iter().map(Arc::as_ref)
    }

    /// Each event is kept, dropped, or replaced by a fainter one.
    pub fn revise(&mut self, revise: impl FnMut(Arc<Event<D>>) -> Option<Arc<Event<D>>>) {
        self.events = std::mem::take(&mut self.events).into_iter().filter_map(revise).collect();
    }

    pub fn digest(&self) -> u64 {
        self.digest.draw()
    }
}
