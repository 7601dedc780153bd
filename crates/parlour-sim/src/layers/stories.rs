//! Finds the authors' stories among events as they arrive.

use parlour_core::{CharacterId, EventId, Key, KindId, Step, Value};
use parlour_model::{Change, Operation, Sort, narration, stable_hash};
use parlour_rules::{Binding, Term};

use crate::commit::Occasion;
use crate::digest::{mix, people};
use crate::program::{Cue, Program};
use crate::record::{Event, Gist, Happening};
use crate::view::View;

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
pub struct Stories {
    begun: Vec<Storyline>,
    /// Complete, and waiting for the event that completed them to run its course.
    finished: Vec<Storyline>,
}

/// A label on an event, or a change that it makes.
type Mark = (Key, Option<Change>);

/// The people so far with whomever the mark brings in, if it is what a cue waits for.
fn meets(cue: Cue, (key, change): Mark, mut binding: Binding) -> Option<Binding> {
    if key.kind != cue.slot.kind || change != cue.change {
        return None;
    }
    for (term, person) in [(cue.slot.first, key.first), (cue.slot.second, key.second)] {
        match term {
            Term::Role(role) if binding.get(role).is_none() && person.is_named() => binding[role] = person,
            Term::Role(_) if !person.is_named() => return None,
            _ if binding.person(term) == person => {}
            _ => return None,
        }
    }
    Some(binding)
}

/// Those of an event's marks that some story waits for.
fn marks_of(program: &Program, event: &Event, writes: &[(Key, Operation)]) -> Vec<Mark> {
    let (vocabulary, mut marks) = (&program.vocabulary, Vec::new());
    let cues = || program.plots.iter().flat_map(|plot| plot.stages.iter().map(|(cue, _)| cue).chain(&plot.spoilers));
    let mut mark = |key, change| {
        vocabulary.filings(key, |key| {
            if cues().any(|cue| cue.slot.kind == key.kind) {
                marks.push((key, change));
            }
        });
    };
    for &(key, _) in writes.iter().filter(|(key, _)| vocabulary.kind(key.kind).is_label()) {
        mark(key, None);
    }
    for changed in &event.changes {
        let change = match vocabulary.kind(changed.key.kind).declared.sort {
            Sort::Score if changed.after > changed.before => Change::Rose,
            Sort::Score => Change::Fell,
            _ if changed.after == Value::TRUE => Change::Started,
            _ if changed.before == Value::TRUE => Change::Ended,
            _ => continue,
        };
        mark(changed.key, Some(change));
    }
    marks
}

impl Storyline {
    fn is_alive(&self, view: View) -> bool {
        view.program.model.stories[self.story].within.is_none_or(|turns| view.now() - self.since <= Step::from(turns))
    }
}

impl Stories {
    pub(crate) fn resume(begun: Vec<Storyline>) -> Self {
        Self { begun, finished: Vec::new() }
    }

    /// The stories that have begun, and can still be finished.
    pub fn storylines(&self, view: View) -> Vec<&Storyline> {
        self.begun.iter().filter(|storyline| storyline.is_alive(view)).collect()
    }

    /// A story that one of some labels, left by one person on another, would take further.
    pub(crate) fn awaiting(
        &self,
        view: View,
        labels: &[KindId],
        (first, second): (CharacterId, CharacterId),
    ) -> Option<usize> {
        let second = if first == second { CharacterId::NOBODY } else { second };
        let is_left = |cue: &Cue| cue.change.is_none() && labels.contains(&cue.slot.kind);
        // This is asked of every move in a lull, and most of them leave no label that a story waits for.
        if !labels.iter().any(|label| view.program.awaited[label.index()]) {
            return None;
        }
        let awaits = |storyline: &&Storyline| {
            let stages = &view.program.plots[storyline.story].stages[storyline.events.len()..];
            let (cue, _) = stages.first().filter(|(cue, _)| is_left(cue))?;
            meets(*cue, (Key { kind: cue.slot.kind, first, second }, None), storyline.binding)
                .filter(|_| storyline.is_alive(view))
        };
        self.begun.iter().find(|storyline| awaits(storyline).is_some()).map(|storyline| storyline.story)
    }

    pub(crate) fn sift(&mut self, view: View, event: &Event, writes: &[(Key, Operation)]) {
        let plots = &view.program.plots;
        let marks = if plots.is_empty() { Vec::new() } else { marks_of(view.program, event, writes) };
        if marks.is_empty() {
            return;
        }
        self.begun.retain(|storyline| {
            let spoils =
                |&cue: &Cue| marks.iter().any(|&mark| meets(cue, mark, storyline.binding) == Some(storyline.binding));
            storyline.is_alive(view) && !plots[storyline.story].spoilers.iter().any(spoils)
        });

        let (reader, mut advanced) = (view.reader(view.facts()), Vec::new());
        let mut advance = |storyline: &Storyline| {
            let (cue, pattern) = plots[storyline.story].stages.get(storyline.events.len())?;
            let binding = marks.iter().find_map(|&mark| {
                let met = meets(*cue, mark, storyline.binding).filter(|met| pattern.admits(met))?;
                reader.first(pattern, &met)
            })?;
            advanced.push(Storyline { binding, events: [&storyline.events[..], &[event.id]].concat(), ..*storyline });
            Some(binding)
        };
        // One that takes in someone new stays open too, for it may go further with someone else.
        self.begun.retain(|storyline| advance(storyline) != Some(storyline.binding));
        for story in 0..plots.len() {
            advance(&Storyline { story, binding: Binding::EMPTY, events: Vec::new(), since: view.now() });
        }

        let mut finished = Vec::<Storyline>::new();
        for new in advanced.into_iter().rev() {
            if new.events.len() < plots[new.story].stages.len() {
                self.keep(new);
            } else if !finished.iter().any(|done| done.story == new.story) {
                finished.push(new);
            }
        }
        for done in finished.into_iter().rev() {
            self.begun.retain(|open| open.story != done.story || open.events[0] != done.events[0]);
            self.finished.push(done);
        }
    }

    /// It takes the place of any that has got as far with the same people.
    fn keep(&mut self, new: Storyline) {
        self.begun
            .retain(|old| (old.story, old.binding, old.events.len()) != (new.story, new.binding, new.events.len()));
        let fellows = || self.begun.iter().enumerate().filter(|(_, old)| old.story == new.story);
        if fellows().count() >= MOST_THREADS
            && let Some((least, _)) = fellows().min_by_key(|(_, old)| old.events.len())
        {
            self.begun.remove(least);
        }
        self.begun.push(new);
    }

    /// An event for each story that has been completed.
    pub(crate) fn take_finished(&mut self, program: &Program) -> Vec<Occasion> {
        let tell = |Storyline { story, binding, events, .. }| {
            let written = &program.model.stories[story];
            let gist = Gist::handed(narration::TRIGGER, [&written.name.text]);
            let occasion = Occasion::new(Happening::Story(written.interest), binding, gist);
            Occasion { scene: Some(program.plots[story].scene), causes: events, ..occasion }
        };
        self.finished.drain(..).map(tell).collect()
    }

    pub(crate) fn depart(&mut self, leaver: CharacterId) {
        self.begun.retain(|storyline| storyline.binding.people().all(|person| person != leaver));
    }

    pub(crate) fn digest(&self, view: View) -> u64 {
        mix(self.storylines(view).into_iter().map(|Storyline { story, binding, events, since }| {
            let name = stable_hash(&view.program.model.stories[*story].name.text);
            mix([name, people(view, binding.people()), *since as u64, mix(events.iter().map(|id| id.0.into()))])
        }))
    }
}
