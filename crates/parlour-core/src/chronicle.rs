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

/// The id is beside it, so that a search fetches no event.
type Listed<D> = (EventId, Arc<Event<D>>);

/// Forgetting an event moves at most so many others.
const PAGE: usize = 512;

/// The events that are remembered, in order. An event is never altered, so copies of a world share them.
#[derive(Debug)]
pub struct Chronicle<D> {
    /// None is empty.
    pages: Vec<Page<D>>,
    next: EventId,
    digest: Stream,
}

#[derive(Debug)]
struct Page<D> {
    /// No event of its is before this, and every event of an earlier page is.
    first: EventId,
    events: Vec<Listed<D>>,
}

impl<D> Default for Chronicle<D> {
    fn default() -> Self {
        Self::resume(Vec::new(), EventId(1), Stream::default())
    }
}

impl<D> Clone for Chronicle<D> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.iter().map(|page| Page { events: page.events.clone(), ..*page }).collect(), ..*self }
    }
}

impl<D> Chronicle<D> {
    /// The events must be in order, and all before `next`.
    pub fn resume(events: Vec<Arc<Event<D>>>, next: EventId, digest: Stream) -> Self {
        let mut this = Self { pages: Vec::new(), next, digest };
        for event in events {
            this.push(event);
        }
        this
    }

    fn push(&mut self, event: Arc<Event<D>>) {
        match self.pages.last_mut().filter(|page| page.events.len() < PAGE) {
            Some(page) => page.events.push((event.id, event)),
            None => self.pages.push(Page { first: event.id, events: vec![(event.id, event)] }),
        }
    }

    pub fn next_id(&self) -> EventId {
        self.next
    }

    /// `fingerprint` stands for the event in the digest, and must leave out its wording.
    pub fn record(&mut self, event: Event<D>, fingerprint: u64) {
        debug_assert_eq!(event.id, self.next);
        self.digest = self.digest.with(event.step as u64).with(fingerprint);
        self.next.0 += 1;
        self.push(Arc::new(event));
    }

    /// The page that an event would be on, and how many come before it there.
    fn find(&self, id: EventId) -> (usize, usize) {
        let page = self.pages.partition_point(|page| page.first <= id).saturating_sub(1);
        (page, self.pages.get(page).map_or(0, |page| page.events.partition_point(|listed| listed.0 < id)))
    }

    /// `None` for an event that is forgotten, or has yet to happen.
    pub fn get(&self, id: EventId) -> Option<&Event<D>> {
        let (page, at) = self.find(id);
        self.pages.get(page)?.events.get(at).filter(|listed| listed.0 == id).map(|listed| &*listed.1)
    }

    /// The remembered events from `first` on.
    pub fn from(&self, first: EventId) -> impl DoubleEndedIterator<Item = &Event<D>> {
        let (page, at) = self.find(first);
        let (on_page, later) =
            self.pages[page..].split_first().map_or((&[][..], &[][..]), |(page, later)| (&page.events[at..], later));
        on_page.iter().chain(later.iter().flat_map(|page| &page.events)).map(|listed| &*listed.1)
    }

    /// How many of the remembered events came before one.
    pub fn count_before(&self, id: EventId) -> usize {
        let (page, at) = self.find(id);
        self.pages[..page].iter().map(|page| page.events.len()).sum::<usize>() + at
    }

    /// How many of the remembered events are `first` or later.
    pub fn count_from(&self, first: EventId) -> usize {
        self.count_before(self.next) - self.count_before(first)
    }

    /// Each of the remembered events at some places is kept, dropped, or replaced by a fainter one.
    pub fn revise(&mut self, places: Range<usize>, mut revise: impl FnMut(&Arc<Event<D>>) -> Option<Arc<Event<D>>>) {
        let mut passed = 0;
        for Page { events, .. } in &mut self.pages {
            let [start, end] = [places.start, places.end].map(|place| place.saturating_sub(passed).min(events.len()));
            passed += events.len();
            if start < end {
                let is_dropped = |listed: &mut Listed<D>| revise(&listed.1).map(|kept| listed.1 = kept).is_none();
                events.extract_if(start..end, is_dropped).for_each(drop);
            }
        }
        self.pages.retain(|page| !page.events.is_empty());
        self.pages.dedup_by(|later, earlier| {
            let fits = earlier.events.len() + later.events.len() <= PAGE;
            if fits {
                earlier.events.append(&mut later.events);
            }
            fits
        });
    }

    pub fn digest(&self) -> u64 {
        self.digest.draw()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_one_list() {
        let (mut chronicle, mut list) = (Chronicle::default(), Vec::new());
        for round in 0..200 {
            let draw = Stream::new(1, "chronicle").with(round);
            for _ in 0..draw.below(200) {
                let (id, causes, changes) = (chronicle.next_id(), Vec::new(), Vec::new());
                chronicle.record(Event { id, step: 0, actor: None, target: None, causes, changes, detail: () }, 0);
                list.push(id);
            }
            let (start, stays) = (draw.with(1).below(list.len()), |id: EventId| draw.with(id.0.into()).below(4) > 0);
            let places = start..start + draw.with(2).below((list.len() - start).min(600));
            chronicle.revise(places.clone(), |event| stays(event.id).then(|| Arc::clone(event)));
            list.extract_if(places, |id| !stays(*id)).for_each(drop);
            let asked = EventId(draw.with(3).below(chronicle.next_id().index() + 2) as u32);
            let before = list.partition_point(|&id| id < asked);
            assert_eq!((chronicle.count_before(asked), chronicle.count_from(asked)), (before, list.len() - before));
            assert_eq!(chronicle.get(asked).is_some(), list.contains(&asked));
            assert!(chronicle.from(asked).map(|event| &event.id).eq(&list[before..]));
        }
    }
}
