//! Which of the past the rules can still test, so that the rest can be forgotten without changing any answer.

use parlour_core::{Entry, Kind, KindId, Step};

use crate::condition::{Atom, Check, Cond, Pattern};
use crate::history::{closes_its_step, is_change};

#[derive(Clone, Debug, Default)]
struct Need {
    /// Everything this recent is kept.
    turns: u32,
    /// Tests that look back without end, and how many entries that pass each must be kept.
    endless: Vec<(Check, u32)>,
    /// A test depends on the whole history, as an order of three stages with no window does.
    everything: bool,
    retold: bool,
    tested: bool,
}

/// What the rules and the text need kept, by kind of fact.
#[derive(Clone, Debug)]
pub struct Memory {
    needs: Vec<Need>,
    kinds: std::sync::Arc<[Kind]>,
}

impl Memory {
    pub fn new(kinds: std::sync::Arc<[Kind]>) -> Self {
        Self { needs: vec![Need::default(); kinds.len()], kinds }
    }

    pub fn note(&mut self, pattern: &Pattern) {
        pattern.query.parts().for_each(|condition| self.note_condition(condition));
    }

    pub(crate) fn note_condition(&mut self, condition: &Cond) {
        condition.walk(&mut |part| match part {
            Cond::Atom(atom) => self.note_atom(atom, atom.times),
            Cond::Compare(left, _, right, _) => [left, right].into_iter().for_each(|slot| self.note_reading(slot.kind)),
            Cond::Average(score, ..) => self.note_reading(score.kind),
            Cond::Together(atoms) => {
                for atom in atoms {
                    self.note_atom(atom, 1);
                    // Any one of a label's occurrences may be the one with the right particulars.
                    self.needs[atom.slot.kind.index()].everything |= atom.window.farthest.is_none();
                }
            }
            Cond::Sequence { latest, stages } => {
                for atom in stages.iter().flatten() {
                    self.note_atom(atom, 1);
                    // One label follows another if its last comes after the other's first, and both of those are kept.
                    let by_its_ends = stages.len() == 2 && self.kinds[atom.slot.kind.index()].momentary;
                    self.needs[atom.slot.kind.index()].everything |=
                        atom.window.farthest.is_none() && !latest && !by_its_ends;
                }
            }
            _ => {}
        });
    }

    pub fn note_window(&mut self, kind: KindId, turns: u32) {
        self.needs[kind.index()].turns = self.needs[kind.index()].turns.max(turns);
    }

    pub(crate) fn note_retelling(&mut self, label: &Atom, choices: u32) {
        self.note_atom(label, choices);
        self.needs[label.slot.kind.index()].retold = true;
    }

    fn note_atom(&mut self, atom: &Atom, times: u32) {
        let need = &mut self.needs[atom.slot.kind.index()];
        need.tested = true;
        need.turns = need.turns.max(atom.window.farthest.unwrap_or(atom.window.nearest));
        if atom.window.farthest.is_none() && !need.endless.contains(&(atom.check, times)) {
            need.endless.push((atom.check, times));
            // Forgetting a label would leave a turn that seems to have been without it.
            let Kind { momentary, fades, .. } = self.kinds[atom.slot.kind.index()];
            need.everything |= momentary && !atom.sparse;
            // Forgetting a write would let the one before it seem to fade for longer than it did.
            need.everything |= fades;
        }
    }

    pub fn note_reading(&mut self, kind: KindId) {
        self.needs[kind.index()].tested = true;
    }

    /// Whether anything in the world asks about this kind.
    pub fn is_tested(&self, kind: KindId) -> bool {
        self.needs[kind.index()].tested
    }

    /// Whether a rule makes this very test over all of the past, so that whatever passes it is kept.
    pub(crate) fn keeps(&self, atom: &Atom) -> bool {
        let need = &self.needs[atom.slot.kind.index()];
        let is_same = |&(check, times): &(Check, u32)| check == atom.check && times >= atom.times;
        atom.window.farthest.is_none() && atom.window.nearest <= need.turns && need.endless.iter().any(is_same)
    }

    /// The step before which entries of a kind may be dropped, if any ever are.
    pub fn horizon(&self, kind: KindId, now: Step) -> Option<Step> {
        let need = &self.needs[kind.index()];
        (!need.everything).then(|| now - Step::from(need.turns) - 1)
    }

    pub fn is_retold(&self, kind: KindId) -> bool {
        self.needs[kind.index()].retold
    }

    /// Whether no rule can tell what came before an entry, or when that was written.
    pub fn is_out_of_reach(&self, kind: KindId, entry: &Entry, now: Step) -> bool {
        let need = &self.needs[kind.index()];
        !need.everything && need.endless.is_empty() && entry.step < now - Step::from(need.turns) - 1
    }

    /// Drops the entries from before the step `floor` that no rule needs. The first and the last always stay.
    /// If any went, it gives the step from which the history is whole.
    pub fn thin(&self, kind: KindId, entries: &mut Vec<Entry>, now: Step, floor: Step) -> Option<Step> {
        let (need, Kind { usually, momentary, .. }) = (&self.needs[kind.index()], self.kinds[kind.index()]);
        let (floor, count) = (floor.min(self.horizon(kind, now)?), entries.len());
        let old = entries.partition_point(|entry| entry.step < floor);
        if old <= 2 {
            return None;
        }
        let mut steps = vec![entries[0].step, entries[old - 1].step];
        for &(check, times) in &need.endless {
            let passes = |&at: &usize| match check {
                Check::Changed(change) => is_change(entries, at, usually, change),
                Check::Between(low, high) => {
                    (momentary || closes_its_step(entries, at)) && (low..=high).contains(&entries[at].value)
                }
            };
            for at in (0..old).rev().filter(passes).take(times as usize) {
                // A change shows only beside the entry before it.
                let before = if matches!(check, Check::Changed(_)) { at.saturating_sub(1) } else { at };
                steps.extend([entries[at].step, entries[before].step]);
            }
        }
        steps.sort_unstable();
        // Whole steps stay or go, so that a value which was overwritten within its step cannot come to end one.
        let last_old = entries[old - 1].step;
        entries.retain(|entry| entry.step > last_old || steps.binary_search(&entry.step).is_ok());
        entries.shrink_to_fit();
        (entries.len() < count).then_some(last_old)
    }
}
