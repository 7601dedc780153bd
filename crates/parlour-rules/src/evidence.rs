//! Collects the facts that made a rule hold, for the record of a decision.

use std::ops::ControlFlow::{Break, Continue};

use parlour_core::{Cause, Key, Step, Value, Viewpoint};
use parlour_model::Window;

use crate::condition::{Atom, Cond, Pattern, Slot};
use crate::history::{Found, in_sequence, together};
use crate::roles::Binding;
use crate::search::Reader;

/// Members of a count that are kept as evidence. A crowd would bury the explanation.
const MEMBERS_KEPT: usize = 5;

/// A written fact that a rule relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub key: Key,
    pub value: Value,
    pub cause: Cause,
}

impl Evidence {
    /// A state's present value, and the write that it comes from.
    pub fn of(facts: &impl Viewpoint, key: Key) -> Option<Self> {
        let last = facts.cell(key).filter(|_| !facts.kind(key.kind).momentary)?.entries().last()?;
        Some(Self { key: facts.as_read(key), value: last.at(facts.now()), cause: last.cause })
    }
}

impl<V: Viewpoint> Reader<'_, V> {
    /// The written facts behind one match of a pattern.
    pub fn evidence(&self, pattern: &Pattern, binding: &Binding) -> Vec<Evidence> {
        self.begin(pattern.span);
        let mut evidence = Vec::with_capacity(pattern.query.conditions.len());
        pattern.query.parts().for_each(|condition| self.gather(condition, binding, &mut evidence));
        evidence
    }

    /// The written facts behind one condition of a pattern being as it is, whether it holds or not.
    pub fn evidence_for(&self, pattern: &Pattern, condition: usize, binding: &Binding) -> Vec<Evidence> {
        self.begin(pattern.span);
        let mut evidence = Vec::new();
        if let Some((condition, needs)) = pattern.query.conditions.get(condition)
            && needs.iter().all(|role| binding[role].is_named())
        {
            self.gather(condition, binding, &mut evidence);
        }
        evidence
    }

    fn gather(&self, condition: &Cond, binding: &Binding, into: &mut Vec<Evidence>) {
        let mut note = |atom: &Atom, found: Found| {
            let key = self.facts.as_read(atom.slot.key(binding));
            // A value that fades is given as it is now, unless the test looked into the past.
            let step = if atom.window == Window::NOW { self.facts.now() } else { Step::MIN };
            into.extend(found.entry().map(|entry| Evidence { key, value: entry.at(step), cause: entry.cause }));
        };
        match condition {
            Cond::Atom(atom) => match atom.latest(self.facts, binding) {
                Some(found) => note(atom, found),
                None => into.extend(self.standing(&atom.slot, binding)),
            },
            Cond::Sequence { latest, stages } => drop(in_sequence(self.facts, binding, *latest, stages, note)),
            Cond::Not(inner) => self.gather(inner, binding, into),
            Cond::Compare(left, _, right, _) => {
                into.extend([left, right].iter().flat_map(|s| self.standing(s, binding)))
            }
            Cond::Together(atoms) => {
                if let Some(entry) = together(self.facts, binding, atoms) {
                    note(&atoms[0], Found::Written(entry));
                }
            }
            Cond::ByEntity(term, parts) => {
                if let Some(part) = Cond::part_for(binding.person(*term), parts) {
                    self.gather(part, binding, into);
                }
            }
            Cond::Is(..) | Cond::Senses(..) | Cond::Time(_) | Cond::Plays(_) | Cond::Like(..) | Cond::News(..) => {}
            Cond::AtLeast(count, parts) => {
                let holding = parts.iter().filter(|part| self.holds(part, binding)).take(*count as usize);
                holding.for_each(|part| self.gather(part, binding, into));
            }
            Cond::Count(_, _, group) | Cond::Average(_, _, _, group) => {
                let mut kept = 0;
                self.members(group, binding, &mut |member| {
                    group.query.parts().for_each(|part| self.gather(part, member, into));
                    if let Cond::Average(score, ..) = condition {
                        into.extend(self.standing(score, member));
                    }
                    kept += 1;
                    if kept == MEMBERS_KEPT { Break(()) } else { Continue(()) }
                });
            }
        }
    }

    fn standing(&self, slot: &Slot, binding: &Binding) -> Option<Evidence> {
        Evidence::of(self.facts, slot.key(binding))
    }
}
