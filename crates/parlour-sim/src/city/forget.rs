//! A city forgets a little in every step. Whose turn it is follows from the clock, so a save need not say.

use std::ops::Range;
use std::sync::Arc;

use parlour_core::{Cause, Cell, CharacterId, EventId, Key, Step, Viewpoint};
use parlour_model::{Link, Operation, Reach, Span};
use parlour_rules::Loss;

use crate::forget::faded;
use crate::program::{Program, Town};
use crate::record::{Event, Happening, Record};
use crate::simulation::Simulation;

/// Seconds of play in which everyone's facts, and all the older events, are gone through once.
const ROUND: f64 = 30.0;
/// Seconds of play in which everyone's picture is put away once. A picture is several times the size of its beliefs.
const TIDYING: f64 = 1.0;
/// What it adds to a tie, in thousandths, to have moved just now. After a day it adds half as much.
const FRESHNESS: i64 = 250;
/// A deed that can be told is on record for this many times as long as the least belief lasts.
const HEARSAY: Step = 4;

/// Whether a fact is as good as never written: a label that no rule can reach, or a passing state that has passed.
fn is_spent(program: &Program, key: Key, cell: &Cell, now: Step) -> bool {
    let (kind, Some(last)) = (program.vocabulary.kind(key.kind), cell.entries().last()) else { return false };
    if !program.memory.is_out_of_reach(key.kind, last, now) || cell.expires().is_some() || kind.is_of_opinions() {
        false
    } else if kind.is_label() {
        program.vocabulary.secret(key.kind).is_none()
            || now - last.step > HEARSAY * program.knowledge.as_ref().map_or(0, |own| own.minor)
    } else {
        let passes = kind.link.is_some_and(|link| link.is_of_life() || link.is_emotional() || link == Link::Knows);
        passes
            && last.at(now) == kind.usually()
            && last.fade.is_none_or(|own| i64::from(own.rest) == kind.usually().0.thousandths())
    }
}

/// A save takes a fact between the author's own characters from the source if it has none, so those always stay.
fn is_authors(program: &Program, key: Key) -> bool {
    [key.first, key.second].iter().all(|own| program.model.characters.get(own.index()).is_none_or(|own| !own.unwritten))
}

impl Simulation {
    pub(crate) fn forget_a_little(&mut self) {
        let program = Arc::clone(&self.program);
        let Some(town) = &program.town else { return };
        for &person in &town.order[self.share_of(town, ROUND, town.order.len())] {
            self.forget_facts(&program, town, person);
        }
        self.minds.put_pictures_away(self.share_of(town, TIDYING, self.standings.len()));
        let first_recent = EventId(self.chronicle.next_id().0.saturating_sub(program.model.settings.recent_events));
        let (seen, old) = (
            self.chronicle.count_before(EventId(self.forget_at).min(first_recent)),
            self.chronicle.count_before(first_recent),
        );
        let (share, mut chronicle) = (self.share_of(town, ROUND, seen), std::mem::take(&mut self.chronicle));
        let mut begun: Vec<_> = self.storylines().iter().flat_map(|own| &own.events).copied().collect();
        begun.sort_unstable();
        [seen..old, share]
            .into_iter()
            .for_each(|places| chronicle.revise(places, |event| self.remains_of(town, event, &begun)));
        (self.chronicle, self.forget_at) = (chronicle, first_recent.0);
    }

    /// This step's part of so many things, which are gone through in so many seconds.
    fn share_of(&self, town: &Town, seconds: f64, count: usize) -> Range<usize> {
        let steps = u64::from(town.clock.seconds(seconds));
        let edge = |step: u64| (count as u64 * step / steps) as usize;
        edge(self.now() as u64 % steps)..edge(self.now() as u64 % steps + 1)
    }

    /// An older event stays whole if someone is still acting on it, and in outline if someone's belief goes back to it.
    fn remains_of(&self, town: &Town, event: &Arc<Event>, begun: &[EventId]) -> Option<Arc<Event>> {
        let is_whole = match event.detail.happening {
            Happening::Backstory => true,
            Happening::Story(_) => self.now() - event.step < town.clock.steps_a_day.into(),
            Happening::Goal(_) => {
                let intentions = event.actor.iter().flat_map(|own| &self.life.people[own.index()].intentions);
                intentions.flat_map(|own| &own.frames).any(|own| own.event == event.id)
            }
            _ => false,
        };
        if is_whole || begun.binary_search(&event.id).is_ok() {
            return Some(Arc::clone(event));
        }
        let outline = || {
            let event = faded(event);
            Arc::new(Event { changes: Vec::new(), detail: Record { witnesses: Vec::new(), ..event.detail }, ..event })
        };
        self.minds.recall(event.id).then(|| if event.detail.faded { Arc::clone(event) } else { outline() })
    }

    fn forget_facts(&mut self, program: &Program, town: &Town, person: CharacterId) {
        let (now, strangers) = (self.now(), self.least_acquaintances(town, person));
        let is_lost = |key: Key| {
            strangers.contains(&key.second) && program.vocabulary.relations.is_some_and(|own| own.contains(&key.kind))
        };
        // Triggers must hear that these have changed.
        for key in self.facts().cells_of(person).map(|own| own.0).filter(|&key| is_lost(key)).collect::<Vec<_>>() {
            let usual = Operation::Set(self.facts().kind(key.kind).usually.0);
            self.store.apply(program, key, usual, Cause::given(Span::NOWHERE));
        }
        let (pinned, losses) = (&self.store.pinned, &mut self.losses);
        self.store.facts.revise(person, |key, cell| {
            let kind = program.vocabulary.kind(key.kind);
            // A personality shifts only so far from where it began.
            let needs_start =
                kind.link.is_none() && kind.declared.reach == Reach::Personal && !kind.is_label() && !kind.fades();
            let mut lose = |until, is_thorough| losses.note(key.kind, Loss { until, is_thorough });
            cell.thin(|entries| match entries.last().copied() {
                Some(last) if !needs_start && program.memory.is_out_of_reach(key.kind, &last, now) => {
                    *entries = vec![last];
                    lose(last.step, true);
                }
                _ => {
                    if let Some(until) = program.memory.thin(key.kind, entries, now, now) {
                        lose(until, false);
                    }
                }
            });
            let goes = (is_lost(key) || is_spent(program, key, cell, now))
                && !is_authors(program, key)
                && !pinned.contains(&key);
            if let Some(last) = cell.entries().last().filter(|_| goes) {
                // A feeling went on fading after it was last written.
                lose(if last.fade.is_some() { now - 1 } else { last.step }, true);
            }
            !goes
        });
    }

    /// Those past the number of people whom someone keeps in mind, the faintest and longest unmet first.
    fn least_acquaintances(&self, town: &Town, me: CharacterId) -> Vec<CharacterId> {
        let (program, facts, day) = (&self.program, self.facts(), i64::from(town.clock.steps_a_day));
        let kinds = || program.vocabulary.relations.into_iter().flatten();
        let mut known: Vec<_> = kinds().flat_map(|kind| facts.ties_from(kind, me)).map(|tie| tie.1).collect();
        known.sort_unstable();
        known.dedup();
        let excess = known.len().saturating_sub(program.model.settings.acquaintances as usize);
        let keys = |second| kinds().map(move |kind| Key { kind, first: me, second });
        known.retain(|&other| {
            excess > 0 && !keys(other).any(|key| is_authors(program, key) || self.store.is_fixed(program, key))
        });
        known.sort_by_cached_key(|&other| {
            let lasts = keys(other).filter_map(|key| facts.cell(key)?.entries().last());
            let (strength, step) =
                lasts.fold((0, 0), |most, own| (own.value.0.abs().thousandths().max(most.0), own.step.max(most.1)));
            (strength + FRESHNESS * day / (day + self.now() - step), program.fingerprints[other.index()])
        });
        known.truncate(excess);
        known
    }
}
