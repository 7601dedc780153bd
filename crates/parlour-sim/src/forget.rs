//! Keeps a long game from growing. Forgetting changes no decision and no line.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parlour_core::{EventId, Key, Step, Viewpoint};
use parlour_model::{Condition, Domain, Problem, Sort, Span};
use parlour_rules::{Binding, Loss, Scope};

use crate::record::{Decision, Discussion, Event, Feeling, Happening, Record};
use crate::simulation::Simulation;

impl Simulation {
    /// Forgets, if enough has happened since the last time to be worth a pass over the facts.
    pub(crate) fn forget(&mut self) {
        if self.is_city() {
            return self.forget_a_little();
        }
        let (program, next) = (Arc::clone(&self.program), self.chronicle.next_id().0);
        let settings = &program.model.settings;
        let first_recent = EventId(next.saturating_sub(settings.recent_events));
        if next < self.forget_at || first_recent.0 <= 1 {
            return;
        }
        let now = self.now();
        let floor = self.chronicle.from(first_recent).next().map_or(now, |event| event.step);
        for person in self.cast_ids() {
            self.store.facts.revise(person, |key, cell| {
                cell.thin(|entries| {
                    if let Some(until) = program.memory.thin(key.kind, entries, now, floor) {
                        self.losses.note(key.kind, Loss { until, is_thorough: false });
                    }
                });
                true
            });
        }

        let (mut needed, mut cells) = (BTreeSet::new(), 0);
        for (key, cell) in self.facts().cells() {
            cells += 1;
            // A label matters only if a line can retell it. A state keeps the event that gave it its value.
            let kept = if program.memory.is_retold(key.kind) {
                cell.entries().len()
            } else {
                usize::from(!self.facts().kind(key.kind).momentary)
            };
            needed.extend(cell.entries().iter().rev().take(kept).filter_map(|entry| entry.cause.event()));
        }
        needed.extend(self.minds.all().flat_map(|(_, own)| [own.belief.event, own.belief.deed]).flatten());
        let old = self.chronicle.from(EventId(0)).take_while(|event| event.id < first_recent);
        let mut ranked: Vec<_> =
            old.filter(|event| !event.detail.faded).map(|event| (self.importance(event), event.id)).collect();
        ranked.sort_unstable();
        let mut memorable: BTreeSet<_> =
            ranked.iter().rev().take(settings.memorable_events as usize).map(|(_, id)| *id).collect();
        // A rumour's path can be asked for as long as it is going round, and a story needs its beginning.
        memorable
            .extend(self.minds.all().filter(|own| own.1.belief.source.is_some()).filter_map(|own| own.1.belief.event));
        memorable.extend(self.storylines().iter().flat_map(|own| &own.events));
        self.chronicle.revise(0..self.chronicle.count_before(first_recent), |event| {
            match memorable.contains(&event.id) {
                true => Some(Arc::clone(event)),
                false if event.detail.faded => needed.contains(&event.id).then(|| Arc::clone(event)),
                false => needed.contains(&event.id).then(|| Arc::new(faded(event))),
            }
        });
        self.forget_at = next.saturating_add((settings.recent_events / 8).max(cells / 8));
    }

    /// The steps for which a fact's history may be incomplete.
    pub fn gap_in(&self, key: Key) -> Option<RangeInclusive<Step>> {
        self.losses.gap(self.facts(), key)
    }

    /// A fact whose forgotten past could change whether some conditions hold, and the step from which it is remembered.
    pub fn doubt(&self, conditions: &[Condition], span: Span) -> Result<Option<(Key, Step)>, Problem> {
        if self.losses.0.is_empty() {
            return Ok(None);
        }
        let (pattern, _) = Scope::new(&self.program.vocabulary).pattern(conditions, span)?;
        let found = self.read(|reader| reader.first(&pattern, &Binding::EMPTY))?;
        Ok(self.losses.doubt(&self.program.memory, self.facts(), &pattern, found))
    }

    /// Backstory first, and then how much an event changed: a lasting fact most, and a score by its share of the range.
    fn importance(&self, event: &Event) -> Step {
        let weigh = |change: &parlour_core::FactChange| {
            let kind = &self.program.vocabulary.kind(change.key.kind).declared;
            match (kind.sort, kind.domain) {
                (_, Domain::Score { low, high, .. }) => {
                    (change.after.0 - change.before.0).abs().thousandths().saturating_mul(100)
                        / (high - low).thousandths().max(1)
                }
                (Sort::Status, _) => 10,
                _ => 100,
            }
        };
        // Feelings pass, and views move a little all the time.
        let lasts = |change: &&parlour_core::FactChange| {
            let kind = self.program.vocabulary.kind(change.key.kind);
            !kind.fades() && !kind.is_of_opinions() && !kind.link.is_some_and(parlour_model::Link::is_of_life)
        };
        if matches!(event.detail.happening, Happening::Backstory) {
            Step::MAX
        } else {
            event.changes.iter().filter(lasts).map(weigh).fold(0, Step::saturating_add)
        }
    }
}

/// What happened, without how or why.
pub(crate) fn faded(event: &Event) -> Event {
    let happening = match &event.detail.happening {
        Happening::Exchange(decision) => Happening::Exchange(Decision {
            chosen: decision.chosen,
            accepted: decision.accepted,
            ..Decision::default()
        }),
        Happening::Goal(decision) => Happening::Goal(Decision { chosen: decision.chosen, ..Decision::default() }),
        Happening::Emotion(feeling) => {
            Happening::Emotion(Feeling { appraisals: Vec::new(), displays: Vec::new(), ..feeling.clone() })
        }
        Happening::Discussion(Discussion { people, start, .. }) => {
            Happening::Discussion(Discussion { people: people.clone(), start: start.clone(), rounds: Vec::new() })
        }
        other => other.clone(),
    };
    let detail = Record { happening, lines: Vec::new(), evidence: Vec::new(), faded: true, ..event.detail.clone() };
    Event { causes: Vec::new(), changes: event.changes.clone(), detail, ..*event }
}
