//! Keeps a long game from growing. Outside a crowded town or a city, forgetting changes no decision and no line.

mod city;
mod facts;
mod important;
mod lasting;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parlour_core::{CharacterId, EventId, FactChange, Key, KindId, Step, Viewpoint};
use parlour_model::{Condition, Domain, Link, Problem, Sort, Span};
use parlour_rules::{Binding, Loss, Losses, Memory, Pattern};

use self::important::Kept;
use crate::layers::exchanges::repeat_window;
use crate::layers::life::Life;
use crate::layers::plots::Plots;
use crate::layers::stories::Stories;
use crate::program::Program;
use crate::record::{Decision, Discussion, Event, Feeling, Gist, Happening, Record, Twist};
use crate::shared::Shared;
use crate::text::text_of;
use crate::view::View;

/// The most people that a town can have and not be crowded.
const CROWD: usize = 128;
/// A pass over the facts waits for one event for every so many of them.
const FACTS_TO_AN_EVENT: u32 = 8;
const FACTS_TO_AN_EVENT_IN_A_CROWD: u32 = 64;
/// How many causes back a scheme's motive is kept, and how many events at each remove.
const MOTIVE_DEPTH: usize = 4;
const MOTIVE_BREADTH: usize = 8;

#[derive(Clone)]
pub struct Forgetting {
    /// What the rules can still test. It is the program's, with what the size of the cast adds.
    memory: Arc<Memory>,
    /// The id of the event before which there is no need to forget again. In a city, those before it have been gone through.
    due: u32,
    losses: Losses,
    kept: Kept,
}

/// Those who may still need something that would otherwise be forgotten.
#[derive(Clone, Copy)]
pub(crate) struct Keepers<'a> {
    pub stories: &'a Stories,
    pub life: &'a Life,
    pub plots: &'a Plots,
    /// The order in which a city goes through its people.
    pub order: &'a [CharacterId],
}

impl Keepers<'_> {
    /// The events of the stories, plots and promises that are under way.
    fn unfinished(self, view: View) -> Vec<EventId> {
        let mut events: Vec<_> =
            self.stories.storylines(view).iter().flat_map(|storyline| &storyline.events).copied().collect();
        for thread in self.plots.threads() {
            events.extend(&thread.events);
            // With these, `why` can reach the hurt behind a scheme for as long as it lasts.
            let mut behind = thread.events[..1].to_vec();
            for _ in 0..MOTIVE_DEPTH {
                behind = behind
                    .iter()
                    .filter_map(|&id| view.event(id))
                    .flat_map(|event| &event.causes)
                    .copied()
                    .take(MOTIVE_BREADTH)
                    .collect();
                events.extend(&behind);
            }
        }
        events.extend(view.course().pledges().map(|pledge| pledge.event));
        events
    }
}

impl Forgetting {
    pub(crate) fn new(view: View, due: u32) -> Self {
        let mut this = Self {
            memory: Arc::new(view.program.memory.clone()),
            due,
            losses: Losses::default(),
            kept: Kept::default(),
        };
        this.allow_for_cast(view);
        this
    }

    /// The cost of repeating an exchange looks back over its label for some rounds, and a larger cast has longer ones.
    pub(crate) fn allow_for_cast(&mut self, view: View) {
        let window = repeat_window(&view.program.model.settings, view.roster().everyone().len());
        for exchange in &view.program.exchanges {
            Arc::make_mut(&mut self.memory).note_window(exchange.label, window);
        }
    }

    /// Someone has become important, or has ceased to be.
    pub(crate) fn review_importance(&mut self) {
        self.kept = Kept::default();
    }

    pub(crate) fn due(&self) -> u32 {
        self.due
    }

    pub(crate) fn losses(&self) -> &Losses {
        &self.losses
    }

    pub(crate) fn note_loss(&mut self, kind: KindId, loss: Loss) {
        self.losses.note(kind, loss);
    }

    /// A save of release 0.1 does not say what it has forgotten, so it may be all that could have been.
    pub(crate) fn assume_losses(&mut self, view: View) {
        let is_thorough = view.is_city();
        let floor = match view.chronicle().from(first_recent(view)).next() {
            _ if !is_thorough && self.due == 0 => return,
            Some(event) if !is_thorough => event.step,
            _ => view.now(),
        };
        for (kind, _) in view.program.vocabulary.kinds() {
            let until = self.memory.horizon(kind, view.now()).map(|horizon| horizon.min(floor) - 1);
            if let Some(until) = until.filter(|&until| until >= view.facts().beginning()) {
                self.losses.note(kind, Loss { until, is_thorough });
            }
        }
    }

    /// The steps for which a fact's history may be incomplete.
    pub fn gap_in(&self, view: View, key: Key) -> Option<RangeInclusive<Step>> {
        self.losses.gap(view.facts(), key)
    }

    /// A fact whose forgotten past could change whether some conditions hold, and the step from which it is remembered.
    pub fn doubt(&self, view: View, conditions: &[Condition], span: Span) -> Result<Option<(Key, Step)>, Problem> {
        if self.losses.0.is_empty() {
            return Ok(None);
        }
        let (pattern, _) = view.scope().pattern(conditions, span)?;
        Ok(self.doubt_of(view, &pattern, view.first_match(&pattern, &Binding::EMPTY)?))
    }

    /// The same for a pattern, given how it was `found` to hold.
    pub fn doubt_of(&self, view: View, pattern: &Pattern, found: Option<Binding>) -> Option<(Key, Step)> {
        if self.losses.0.is_empty() { None } else { self.losses.doubt(&self.memory, view.facts(), pattern, found) }
    }

    /// Forgets, if enough has happened since the last time to be worth a pass over the facts.
    pub(crate) fn forget(&mut self, program: &Program, shared: &mut Shared, keepers: Keepers) {
        let view = View::new(program, shared);
        self.kept.catch_up(view);
        let is_due = view.next_event().0 >= self.due && first_recent(view).0 > 1;
        match &program.town {
            Some(town) if view.is_city() => self.forget_a_little(program, town, shared, keepers),
            Some(town) if is_crowded(view) => {
                // It goes by the clock, so that how many events are remembered cannot change the story.
                self.forget_some_facts(program, town, shared, keepers.order);
                if is_due {
                    self.fade_events(program, shared, keepers, FACTS_TO_AN_EVENT_IN_A_CROWD);
                }
            }
            _ if is_due => {
                self.thin_facts(program, shared);
                self.fade_events(program, shared, keepers, FACTS_TO_AN_EVENT);
            }
            _ => {}
        }
    }

    /// Drops what no rule can test from the history of every fact.
    fn thin_facts(&mut self, program: &Program, shared: &mut Shared) {
        let view = View::new(program, shared);
        let (now, day_ago) = (view.now(), important::a_day_ago(view));
        let floor = view.chronicle().from(first_recent(view)).next().map_or(now, |event| event.step);
        for person in Vec::from_iter(view.cast()) {
            let floor = if shared.important.contains(&person) { floor.min(day_ago) } else { floor };
            shared.store.facts.revise(person, |key, cell| {
                cell.thin(|entries| {
                    if let Some(until) = self.memory.thin(key.kind, entries, now, floor) {
                        self.losses.note(key.kind, Loss { until, is_thorough: false });
                    }
                });
                true
            });
        }
    }

    /// Keeps each old event whole, in outline or not at all, and says when to do so again.
    fn fade_events(&mut self, program: &Program, shared: &mut Shared, keepers: Keepers, facts_to_an_event: u32) {
        let view = View::new(program, shared);
        let first_recent = first_recent(view);
        let (needed, memorable) = (self.needed_in_outline(view), memorable(view, keepers, first_recent));
        let respite = (program.model.settings.recent_events / 8).max(view.facts().count() as u32 / facts_to_an_event);
        self.due = view.next_event().0.saturating_add(respite);
        let old = 0..view.chronicle().count_before(first_recent);
        revise(program, shared, old, |view, event| {
            match memorable.contains(&event.id) || self.kept.has(view, event.id) {
                true => Some(Arc::clone(event)),
                false if event.detail.faded => needed.contains(&event.id).then(|| Arc::clone(event)),
                false => needed.contains(&event.id).then(|| Arc::new(faded(view, event))),
            }
        });
    }

    /// The events that facts and beliefs go back to.
    fn needed_in_outline(&self, view: View) -> BTreeSet<EventId> {
        let (mut needed, is_crowded, vocabulary) = (BTreeSet::new(), is_crowded(view), &view.program.vocabulary);
        // A crowd has a great many of these, and what a liking is made of is tallied apart.
        let is_slight = |kind: KindId| {
            let info = vocabulary.kind(kind);
            (info.link.is_some() && info.declared.sort == Sort::Score)
                || info.fades()
                || info.link.is_some_and(Link::is_of_life)
                || vocabulary.relations.is_some_and(|relations| relations.contains(&kind))
        };
        for (key, cell) in view.facts().cells().filter(|(key, _)| !is_crowded || !is_slight(key.kind)) {
            // A label matters only if a line can retell it. A state keeps the event that gave it its value.
            let kept =
                if self.memory.is_retold(key.kind) { cell.entries().len() } else { usize::from(!view.is_label(key)) };
            needed.extend(cell.entries().iter().rev().take(kept).filter_map(|entry| entry.cause.event()));
        }
        needed.extend(view.knowledge().all().flat_map(|(_, held)| [held.belief.event, held.belief.deed]).flatten());
        needed
    }
}

/// Whether a town forgets facts as a city does.
fn is_crowded(view: View) -> bool {
    view.program.town.is_some() && view.program.model.is_current() && view.cast().len() > CROWD
}

fn first_recent(view: View) -> EventId {
    EventId(view.next_event().0.saturating_sub(view.program.model.settings.recent_events))
}

/// Keeps, drops or replaces the events at some places in the chronicle. Meanwhile the view has none.
fn revise(
    program: &Program,
    shared: &mut Shared,
    places: std::ops::Range<usize>,
    revise: impl Fn(View, &Arc<Event>) -> Option<Arc<Event>>,
) {
    let mut chronicle = std::mem::take(&mut shared.chronicle);
    chronicle.revise(places, |event| revise(View::new(program, shared), event));
    shared.chronicle = chronicle;
}

/// The old events that stay whole.
fn memorable(view: View, keepers: Keepers, first_recent: EventId) -> BTreeSet<EventId> {
    let old = view.chronicle().from(EventId(0)).take_while(|event| event.id < first_recent);
    let mut ranked: Vec<_> =
        old.filter(|event| !event.detail.faded).map(|event| (importance(view.program, event), event.id)).collect();
    ranked.sort_unstable();
    let most = view.program.model.settings.memorable_events as usize;
    let mut memorable: BTreeSet<_> = ranked.iter().rev().take(most).map(|(_, id)| *id).collect();
    // A rumour's path can be asked for as long as it is going round, and a story needs its beginning.
    memorable.extend(view.knowledge().all().filter_map(|(_, held)| held.belief.source.and(held.belief.event)));
    memorable.extend(keepers.unfinished(view));
    memorable.append(&mut lasting::lasting(view));
    memorable
}

/// Backstory first, and then how much an event changed: a lasting fact most, and a score by its share of the range.
fn importance(program: &Program, event: &Event) -> Step {
    let weigh = |change: &FactChange| {
        let kind = program.vocabulary.kind(change.key.kind);
        match (kind.declared.sort, kind.declared.domain) {
            // Feelings pass, and views move a little all the time.
            _ if kind.fades() || kind.is_of_opinions() || kind.link.is_some_and(Link::is_of_life) => 0,
            (_, Domain::Score { low, high, .. }) => {
                (change.after.0 - change.before.0).abs().thousandths().saturating_mul(100)
                    / (high - low).thousandths().max(1)
            }
            (Sort::Status, _) => 10,
            _ => 100,
        }
    };
    match event.detail.happening {
        Happening::Backstory => Step::MAX,
        _ => event.changes.iter().map(weigh).fold(0, Step::saturating_add),
    }
}

/// What happened, without how or why.
fn faded(view: View, event: &Event) -> Event {
    let record = &event.detail;
    let happening = match &record.happening {
        &Happening::Exchange(Decision { chosen, accepted, .. }) => {
            Happening::Exchange(Decision { chosen, accepted, ..Decision::default() })
        }
        &Happening::Goal(Decision { chosen, .. }) => Happening::Goal(Decision { chosen, ..Decision::default() }),
        Happening::Emotion(Feeling { triggered, expressed, .. }) => Happening::Emotion(Feeling {
            triggered: triggered.clone(),
            expressed: expressed.clone(),
            ..Feeling::default()
        }),
        Happening::Discussion(Discussion { people, start, .. }) => {
            Happening::Discussion(Discussion { people: people.clone(), start: start.clone(), rounds: Vec::new() })
        }
        Happening::Plot(twist) => Twist { reasons: Vec::new(), ..**twist }.into(),
        other => other.clone(),
    };
    let detail = Record {
        happening,
        credit: record.credit.clone(),
        // It may be kept for long, and would be worded again for every save.
        gist: Gist::Sentence(text_of(view, event).into()),
        lines: Vec::new(),
        labels: record.labels.clone(),
        witnesses: record.witnesses.clone(),
        unusual: record.unusual.clone(),
        evidence: Vec::new(),
        faded: true,
        ..*record
    };
    Event { causes: Vec::new(), changes: event.changes.clone(), detail, ..*event }
}
