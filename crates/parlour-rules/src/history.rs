//! Tests one fact's history. A state counts as it stood at the end of each step.

use parlour_core::{Cell, Entry, Kind, Step, Value, Viewpoint};
use parlour_model::{Change, Window};

use crate::condition::{Atom, Check};
use crate::roles::Binding;

/// What made a test pass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Found<'a> {
    Written(&'a Entry),
    /// The fact had its usual value.
    Usual,
}

impl<'a> Found<'a> {
    pub fn entry(self) -> Option<&'a Entry> {
        match self {
            Self::Written(entry) => Some(entry),
            Self::Usual => None,
        }
    }
}

/// The entries written from step `from` to step `to`, as a range of indexes.
fn written_in(entries: &[Entry], from: Step, to: Step) -> std::ops::Range<usize> {
    let end = entries.partition_point(|entry| entry.step <= to);
    entries[..end].partition_point(|entry| entry.step < from)..end
}

pub(crate) fn closes_its_step(entries: &[Entry], at: usize) -> bool {
    entries.get(at + 1).is_none_or(|next| next.step > entries[at].step)
}

pub(crate) fn is_change(entries: &[Entry], at: usize, usually: Value, change: Change) -> bool {
    let (before, after) =
        (at.checked_sub(1).map_or(usually, |last| entries[last].at(entries[at].step)), entries[at].value);
    entries[at].cause.event().is_some()
        && match change {
            Change::Started => before != Value::TRUE && after == Value::TRUE,
            Change::Ended => before == Value::TRUE && after != Value::TRUE,
            Change::Rose => after > before,
            Change::Fell => after < before,
        }
}

/// Whether a fading entry is within a band at any step from `from` to `to` for which it stands.
fn passes_through(entries: &[Entry], at: usize, (from, to): (Step, Step), low: Value, high: Value) -> bool {
    let entry = &entries[at];
    let (first, last) = (entry.step.max(from), entries.get(at + 1).map_or(to, |next| to.min(next.step - 1)));
    let is_inside = |step: Step| (first..=last).contains(&step) && (low..=high).contains(&entry.at(step));
    is_inside(first) || (first < last && entry.crossings(low, high).any(is_inside))
}

fn has_blank_step(entries: &[Entry], from: Step, to: Step) -> bool {
    let written = written_in(entries, from, to);
    let steps = (to - from + 1) as usize;
    written.len() < steps || written.filter(|&at| closes_its_step(entries, at)).count() < steps
}

impl Atom {
    /// The first and the last step of the window. The first is the later if it lies before the beginning.
    pub fn steps(&self, facts: &impl Viewpoint) -> (Step, Step) {
        let farthest = self.window.farthest.map_or(Step::MIN, |turns| facts.now() - Step::from(turns));
        (farthest.max(facts.beginning()), facts.now() - Step::from(self.window.nearest))
    }

    /// The occurrences of a label within the window.
    pub fn occurrences<'a>(&self, facts: &'a impl Viewpoint, binding: &Binding) -> &'a [Entry] {
        let (from, to) = self.steps(facts);
        facts.cell(self.slot.key(binding)).map_or(&[], |cell| &cell.entries()[written_in(cell.entries(), from, to)])
    }

    /// The latest thing in the window that passes the test.
    #[inline]
    pub fn latest<'a>(&self, facts: &'a impl Viewpoint, binding: &Binding) -> Option<Found<'a>> {
        let usual = (!self.sparse).then_some(Found::Usual);
        let Some(cell) = facts.cell(self.slot.key(binding)) else { return usual };
        let (entries, kind) = (cell.entries(), facts.kind(self.slot.kind));
        // Most tests are of a state as it is now.
        if let (Check::Between(low, high), Window::NOW, [.., last]) = (self.check, self.window, entries)
            && !kind.momentary
            && last.step <= facts.now()
        {
            return (low..=high).contains(&last.at(facts.now())).then_some(Found::Written(last));
        }
        self.latest_among(cell, kind, self.steps(facts))
    }

    fn latest_among<'a>(&self, cell: &'a Cell, kind: Kind, (from, to): (Step, Step)) -> Option<Found<'a>> {
        let (entries, usual) = (cell.entries(), (!self.sparse).then_some(Found::Usual));
        if from > to {
            return usual;
        }
        match self.check {
            Check::Changed(change) => {
                let mut changes =
                    written_in(entries, from, to).rev().filter(|&at| is_change(entries, at, kind.usually, change));
                let latest = changes.next()?;
                let more = self.times as usize - 1;
                (changes.take(more).count() == more).then_some(Found::Written(&entries[latest]))
            }
            Check::Between(low, high) if kind.momentary => {
                let written = &entries[written_in(entries, from, to)];
                if (low..=high).contains(&Value::TRUE) && written.len() >= self.times as usize {
                    return written.last().map(Found::Written);
                }
                usual.filter(|_| has_blank_step(entries, from, to))
            }
            Check::Between(low, high) => {
                if kind.fades || cell.may_have_been(low, high) {
                    let end = entries.partition_point(|entry| entry.step <= to);
                    for at in (0..end).rev().filter(|&at| closes_its_step(entries, at)) {
                        let passes = match kind.fades {
                            true => passes_through(entries, at, (from, to), low, high),
                            false => (low..=high).contains(&entries[at].value),
                        };
                        if passes {
                            return Some(Found::Written(&entries[at]));
                        }
                        if entries[at].step <= from {
                            break;
                        }
                    }
                }
                usual.filter(|_| entries[0].step > from)
            }
        }
    }

    /// The earliest thing in the window, and later than the step `after`, that passes the test.
    pub fn earliest<'a>(&self, facts: &'a impl Viewpoint, binding: &Binding, after: Step) -> Option<Found<'a>> {
        let (from, to) = self.steps(facts);
        let from = from.max(after + 1);
        if from > to {
            return None;
        }
        let usual = (!self.sparse).then_some(Found::Usual);
        let Some(cell) = facts.cell(self.slot.key(binding)) else { return usual };
        let (entries, kind) = (cell.entries(), facts.kind(self.slot.kind));
        let mut written = written_in(entries, from, to);
        let at = match self.check {
            Check::Changed(change) => written.find(|&at| is_change(entries, at, kind.usually, change)),
            Check::Between(low, high) if kind.momentary => {
                if !(low..=high).contains(&Value::TRUE) {
                    return usual.filter(|_| has_blank_step(entries, from, to));
                }
                written.next()
            }
            Check::Between(low, high) => {
                let standing = entries.partition_point(|entry| entry.step <= from).checked_sub(1);
                if standing.is_none() && usual.is_some() {
                    return usual;
                }
                let passes = |&at: &usize| closes_its_step(entries, at) && (low..=high).contains(&entries[at].value);
                (standing.unwrap_or(0)..written.end).find(passes)
            }
        };
        at.map(|at| Found::Written(&entries[at]))
    }
}

/// Whether the stages came about in order. `note` is told what passed each test.
pub(crate) fn in_sequence<'a>(
    facts: &'a impl Viewpoint,
    binding: &Binding,
    latest: bool,
    stages: &[Vec<Atom>],
    mut note: impl FnMut(&Atom, Found<'a>),
) -> bool {
    let mut last = facts.beginning() - 1;
    for stage in stages {
        let after = last;
        for atom in stage {
            let found = if latest { atom.latest(facts, binding) } else { atom.earliest(facts, binding, after) };
            let Some(found) = found else { return false };
            let step = found.entry().map_or(facts.beginning() - 1, |entry| entry.step);
            if latest && step < after {
                return false;
            }
            last = last.max(step);
            note(atom, found);
        }
    }
    true
}

/// The latest of the events that bear all of some labels, if there are enough of them.
pub(crate) fn together<'a>(facts: &'a impl Viewpoint, binding: &Binding, atoms: &[Atom]) -> Option<&'a Entry> {
    let (first, others) = atoms.split_first()?;
    let bears = |entry: &Entry, atom: &Atom| {
        let cell = facts.cell_beside(first.slot.key(binding), atom.slot.key(binding));
        let entries = cell.map_or(&[][..], Cell::entries);
        entries[written_in(entries, entry.step, entry.step)].iter().any(|other| other.cause == entry.cause)
    };
    let occurrences = first.occurrences(facts, binding).iter().rev();
    let mut found = occurrences.filter(|entry| others.iter().all(|atom| bears(entry, atom)));
    let (latest, more) = (found.next()?, first.times as usize - 1);
    (found.take(more).count() == more).then_some(latest)
}
