//! Finds the authors' stories among events as they arrive.

use std::sync::Arc;

use parlour_core::{EventId, Key, Step, Value};
use parlour_model::{Change, Operation, narration};
use parlour_rules::{Binding, Term};

use crate::act::Occasion;
use crate::program::Cue;
use crate::record::{Event, Happening};
use crate::simulation::Simulation;

/// Past this many unfinished stories of one kind, the oldest of the least advanced is let go.
const MOST_THREADS: usize = 200;

/// A story that has begun.
#[derive(Clone, Debug, PartialEq)]
pub struct Storyline {
    /// Its place among the model's stories.
    pub story: usize,
    pub binding: Binding,
    /// One for each stage so far.
    pub events: Vec<EventId>,
    pub since: Step,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sieve {
    pub storylines: Vec<Storyline>,
    /// Complete, and waiting for the event that completed them to run its course.
    finished: Vec<Storyline>,
}

type Mark = (Key, Option<Change>);

impl Cue {
    /// The people so far with whomever the mark brings in, if it is what is waited for.
    fn meets(self, (key, change): Mark, mut binding: Binding) -> Option<Binding> {
        (key.kind == self.slot.kind && change == self.change).then_some(())?;
        for (term, person) in [(self.slot.first, key.first), (self.slot.second, key.second)] {
            match term {
                Term::Role(role) if binding.get(role).is_none() && person.is_person() => binding[role] = person,
                Term::Role(_) if !person.is_person() => return None,
                _ if binding.person(term) == person => {}
                _ => return None,
            }
        }
        Some(binding)
    }
}

impl Simulation {
    /// The stories that have begun, and can still be finished.
    pub fn storylines(&self) -> Vec<&Storyline> {
        self.sieve.storylines.iter().filter(|own| self.is_alive(own)).collect()
    }

    pub fn roles_of(&self, story: usize) -> &[String] {
        &self.program.scenes[self.program.plots[story].scene].credit.roles
    }

    fn is_alive(&self, storyline: &Storyline) -> bool {
        self.program.model.stories[storyline.story]
            .within
            .is_none_or(|turns| self.now() - storyline.since <= Step::from(turns))
    }

    fn marks_of(&self, event: &Event, writes: &[(Key, Operation)]) -> Vec<Mark> {
        let (vocabulary, mut marks) = (&self.program.vocabulary, Vec::new());
        let cues =
            || self.program.plots.iter().flat_map(|plot| plot.stages.iter().map(|own| &own.0).chain(&plot.spoilers));
        let mut mark = |key, change| {
            vocabulary
                .filings(key, |key| marks.extend(cues().any(|cue| cue.slot.kind == key.kind).then_some((key, change))));
        };
        writes.iter().filter(|own| vocabulary.kind(own.0.kind).is_label()).for_each(|own| mark(own.0, None));
        for own in &event.changes {
            let change = match vocabulary.kind(own.key.kind).declared.sort {
                parlour_model::Sort::Score if own.after > own.before => Change::Rose,
                parlour_model::Sort::Score => Change::Fell,
                _ if own.after == Value::TRUE => Change::Started,
                _ if own.before == Value::TRUE => Change::Ended,
                _ => continue,
            };
            mark(own.key, Some(change));
        }
        marks
    }

    pub(crate) fn sift(&mut self, event: &Event, writes: &[(Key, Operation)]) {
        let marks = if self.program.plots.is_empty() { return } else { self.marks_of(event, writes) };
        if marks.is_empty() {
            return;
        }
        let (program, mut storylines) = (Arc::clone(&self.program), std::mem::take(&mut self.sieve.storylines));
        storylines.retain(|own| {
            let spoils = |cue: &Cue| marks.iter().any(|&mark| cue.meets(mark, own.binding) == Some(own.binding));
            self.is_alive(own) && !program.plots[own.story].spoilers.iter().any(spoils)
        });
        let unbegun = (0..program.plots.len()).map(|story| Storyline {
            story,
            binding: Binding::EMPTY,
            events: Vec::new(),
            since: self.now(),
        });
        let (reader, mut advanced) = (self.reader(self.facts()), Vec::new());
        let mut advance = |storyline: &Storyline| {
            let (cue, pattern) = program.plots[storyline.story].stages.get(storyline.events.len())?;
            let binding = marks.iter().find_map(|&mark| reader.first(pattern, &cue.meets(mark, storyline.binding)?))?;
            advanced.push(Storyline { binding, events: [&storyline.events[..], &[event.id]].concat(), ..*storyline });
            Some(binding)
        };
        // One that takes in someone new stays open too, for it may go further with someone else.
        storylines.retain(|own| advance(own) != Some(own.binding));
        unbegun.for_each(|own| _ = advance(&own));
        let is_same = |one: &Storyline, other: &Storyline| one.story == other.story && one.events[0] == other.events[0];
        let mut finished = Vec::<Storyline>::new();
        for new in advanced.into_iter().rev() {
            if new.events.len() < program.plots[new.story].stages.len() {
                let is_twin = |own: &Storyline| {
                    (own.story, own.binding, own.events.len()) == (new.story, new.binding, new.events.len())
                };
                storylines.retain(|own| !is_twin(own));
                let fellows = || storylines.iter().enumerate().filter(|own| own.1.story == new.story);
                let least =
                    fellows().min_by_key(|own| own.1.events.len()).filter(|_| fellows().count() >= MOST_THREADS);
                least.map(|own| own.0).map(|at| storylines.remove(at));
                storylines.push(new);
            } else if !finished.iter().any(|own| own.story == new.story) {
                finished.push(new);
            }
        }
        storylines.retain(|own| !finished.iter().any(|done| is_same(own, done)));
        self.sieve.storylines = storylines;
        self.sieve.finished.extend(finished.into_iter().rev());
    }

    pub(crate) fn tell_stories(&mut self) {
        for Storyline { story, binding, events, .. } in std::mem::take(&mut self.sieve.finished) {
            let program = Arc::clone(&self.program);
            let written = &program.model.stories[story];
            let occasion =
                Occasion::new(Happening::Story(written.interest), binding, (narration::TRIGGER, &written.name.text));
            self.record(Occasion { scene: Some(program.plots[story].scene), causes: events, ..occasion });
        }
    }
}
