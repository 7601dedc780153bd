//! What has been forgotten of the facts' histories, and which questions that leaves without an answer.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use parlour_core::{Facts, Key, KindId, Step, Value, Viewpoint};
use parlour_model::Window;

use crate::condition::{Atom, Check, Cond, Pattern};
use crate::history::Found;
use crate::memory::Memory;
use crate::roles::{Binding, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    /// No later entry has been dropped.
    pub until: Step,
    /// First entries and whole facts may have gone too, and not just what lay between two entries.
    pub is_thorough: bool,
}

/// By kind of fact.
#[derive(Clone, Debug, Default)]
pub struct Losses(pub BTreeMap<KindId, Loss>);

impl Losses {
    pub fn note(&mut self, kind: KindId, loss: Loss) {
        let known = self.0.entry(kind).or_insert(loss);
        *known = Loss { until: known.until.max(loss.until), is_thorough: known.is_thorough || loss.is_thorough };
    }

    /// The steps in which a fact may have had entries that are now gone. What it was in the last of them is known.
    pub fn gap(&self, facts: &Facts, key: Key) -> Option<RangeInclusive<Step>> {
        let Loss { until, is_thorough } = *self.0.get(&key.kind)?;
        let entries = facts.cell(key).map_or(&[][..], |cell| cell.entries());
        let old = &entries[..entries.partition_point(|entry| entry.step <= until)];
        let gap = match is_thorough {
            true => facts.beginning()..=old.last().map_or(until + 1, |last| last.step),
            false => old.first()?.step + 1..=old.last()?.step,
        };
        Some(gap).filter(|gap| gap.start() < gap.end())
    }

    /// A fact whose forgotten past could change whether a pattern holds, and the step from which it is remembered.
    /// `found` is the match, if there is one.
    pub fn doubt(
        &self,
        memory: &Memory,
        facts: &Facts,
        pattern: &Pattern,
        found: Option<Binding>,
    ) -> Option<(Key, Step)> {
        let mut atoms = Vec::new();
        for condition in pattern.query.parts() {
            condition.walk(&mut |part| match part {
                Cond::Atom(atom) if atom.window != Window::NOW && !memory.keeps(atom) => atoms.push((*atom, true)),
                Cond::Together(labels) => atoms.extend(labels.iter().map(|atom| (*atom, false))),
                Cond::Sequence { latest, stages } => {
                    // The first and the last time of a label are always kept, and these orders need no others.
                    let needs_only_ends = |atom: &Atom| {
                        let keeps_ends = self.0.get(&atom.slot.kind).is_none_or(|loss| !loss.is_thorough);
                        (*latest || stages.len() == 2)
                            && atom.window == Window::EVER
                            && facts.kind(atom.slot.kind).momentary
                            && (keeps_ends || memory.keeps(atom))
                    };
                    atoms.extend(
                        stages.iter().flatten().filter(|atom| !needs_only_ends(atom)).map(|atom| (*atom, false)),
                    );
                }
                _ => {}
            });
        }
        for (atom, is_alone) in atoms.into_iter().filter(|(atom, _)| self.0.contains_key(&atom.slot.kind)) {
            for key in self.keys_of(facts, &atom, &found.unwrap_or(Binding::EMPTY)) {
                let Some(gap) = self.gap(facts, key) else { continue };
                if overlaps(facts, &atom, &gap) && !(is_alone && is_sure(facts, &atom, key, *gap.end())) {
                    return Some((key, *gap.end()));
                }
            }
        }
        None
    }

    /// The facts that a test could be of.
    fn keys_of(&self, facts: &Facts, atom: &Atom, binding: &Binding) -> Vec<Key> {
        let (kind, key) = (atom.slot.kind, atom.slot.key(binding));
        let is_open = |term: Term| term.role().is_some_and(|role| binding.get(role).is_none());
        let everyone = facts.roster.cast().iter().copied();
        let mut keys = Vec::new();
        for first in everyone.clone().filter(|&first| is_open(atom.slot.first) || first == key.first) {
            if !is_open(atom.slot.second) {
                keys.push(Key { first, ..key });
                continue;
            }
            keys.extend(facts.ties_from(kind, first).iter().map(|&(_, second)| Key { kind, first, second }));
            // One that is not there stands for all that may have gone.
            let others = everyone.clone().filter(|&second| second != first).map(|second| Key { kind, first, second });
            keys.extend(others.into_iter().find(|&key| facts.cell(key).is_none()));
        }
        keys
    }
}

fn overlaps(facts: &Facts, atom: &Atom, gap: &RangeInclusive<Step>) -> bool {
    let (from, to) = atom.steps(facts);
    // A change shows only beside the entry before it.
    let last = if matches!(atom.check, Check::Changed(_)) { *gap.end() } else { gap.end() - 1 };
    from <= last && *gap.start() <= to
}

/// Whether something that is remembered passes the test, whatever else there was.
fn is_sure(facts: &Facts, atom: &Atom, key: Key, remembered_from: Step) -> bool {
    let mut fixed = *atom;
    (fixed.slot.first, fixed.slot.second) = (Term::Fixed(key.first), Term::Fixed(key.second));
    let kind = facts.kind(key.kind);
    let Some(Found::Written(entry)) = fixed.latest(facts, &Binding::EMPTY) else { return false };
    match atom.check {
        Check::Changed(_) => entry.step > remembered_from && atom.times == 1,
        Check::Between(low, high) if kind.momentary => (low..=high).contains(&Value::TRUE),
        Check::Between(low, high) => {
            entry.step >= remembered_from || (entry.step >= atom.steps(facts).0 && (low..=high).contains(&entry.value))
        }
    }
}
