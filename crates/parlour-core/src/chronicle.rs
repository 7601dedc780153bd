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

/// Every event in order. Events never change, so copies of a world share them.
#[derive(Debug)]
pub struct Chronicle<D> {
    events: Vec<Arc<Event<D>>>,
    digest: Stream,
}

impl<D> Default for Chronicle<D> {
    fn default() -> Self {
        Self { events: Vec::new(), digest: Stream::default() }
    }
}

impl<D> Clone for Chronicle<D> {
    fn clone(&self) -> Self {
        Self { events: self.events.clone(), digest: self.digest }
    }
}

impl<D> Chronicle<D> {
    pub fn next_id(&self) -> EventId {
        EventId(self.events.len() as u32 + 1)
    }

    /// `fingerprint` stands for the event in the digest, and must leave out its wording.
    pub fn record(&mut self, event: Event<D>, fingerprint: u64) {
        debug_assert_eq!(event.id, self.next_id());
        self.digest = self.digest.with(event.step as u64).with(fingerprint);
        self.events.push(Arc::new(event));
    }

    pub fn get(&self, id: EventId) -> Option<&Event<D>> {
        self.events.get(id.index().checked_sub(1)?).map(Arc::as_ref)
    }

    /// The event `first` and all after it.
    pub fn from(&self, first: EventId) -> impl DoubleEndedIterator<Item = &Event<D>> {
        self.events.get(first.index().saturating_sub(1)..).unwrap_or_default().iter().map(Arc::as_ref)
    }

    pub fn digest(&self) -> u64 {
        self.digest.draw()
    }
}
