//! Works out which conditions a write, or the passing of time, can have changed, and for whom.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{Facts, Key, KindId, Step, Timers, Viewpoint};
use parlour_model::Window;

use crate::condition::{Atom, Binding, Check, Cond, Roles, Slot, Term};

/// One fact that an owner's conditions read. Only the `outer` roles are the owner's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Watch {
    owner: u32,
    slot: Slot,
    outer: Roles,
}

/// Watches by kind of fact, then by the age that a write has when it matters to them.
#[derive(Debug, Default)]
pub(crate) struct Watches(BTreeMap<(KindId, u32), Vec<Watch>>);

impl Watches {
    pub fn add(&mut self, facts: &Facts, owner: usize, condition: &Cond, outer: Roles) {
        let mut watch = |slot: Slot, ages: &[u32]| {
            let watch = Watch { owner: owner as u32, slot, outer };
            for &age in ages {
                let watches = self.0.entry((slot.kind, age)).or_default();
                if watches.last() != Some(&watch) {
                    watches.push(watch);
                }
            }
        };
        condition.walk(&mut |part| match part {
            Cond::Atom(atom) => watch(atom.slot, &ages(facts, atom)),
            Cond::Compare(left, _, right) => [left, right].into_iter().for_each(|slot| watch(*slot, &[0])),
            Cond::Average(score, ..) => watch(*score, &[0]),
            Cond::Sequence { stages, .. } => stages.iter().flatten().for_each(|atom| watch(atom.slot, &[0])),
            Cond::Not(_) | Cond::Is(..) | Cond::AtLeast(..) | Cond::Count(..) => {}
        });
    }

    fn ages(&self, kind: KindId) -> impl Iterator<Item = u32> {
        self.0.range((kind, 0)..=(kind, u32::MAX)).map(|((_, age), _)| *age)
    }
}

/// The ages at which a write crosses an edge of the atom's window.
fn ages(facts: &Facts, atom: &Atom) -> Vec<u32> {
    let Window { nearest, farthest } = atom.window;
    let momentary = facts.kind(atom.slot.kind).momentary;
    // A state's old value ended on the step before the write, so it leaves the window a step sooner than an event.
    let leaves = u32::from(momentary || matches!(atom.check, Check::Changed(_)));
    let mut ages: Vec<u32> = std::iter::once(nearest).chain(farthest.map(|age| age + leaves)).collect();
    if momentary && !atom.sparse {
        ages.extend(std::iter::once(nearest + 1).chain(farthest));
    }
    ages
}

/// The writes that some watches have yet to hear of.
#[derive(Clone, Debug)]
pub(crate) struct Watcher {
    watches: Arc<Watches>,
    timers: Timers<(Key, u32)>,
    due: Vec<(Key, u32)>,
}

impl Watcher {
    pub fn new(watches: Watches, facts: &Facts) -> Self {
        let mut timers = Timers::default();
        for (key, cell) in facts.cells() {
            for age in watches.ages(key.kind) {
                let steps = cell.entries.iter().rev().map(|entry| entry.step + Step::from(age));
                steps.take_while(|&step| step > facts.now()).for_each(|step| timers.set(step, (key, age)));
            }
        }
        Self { watches: Arc::new(watches), timers, due: Vec::new() }
    }

    pub fn written(&mut self, key: Key, now: Step) {
        for age in self.watches.ages(key.kind) {
            match age {
                0 => self.due.push((key, 0)),
                _ => self.timers.set(now + Step::from(age), (key, age)),
            }
        }
    }

    /// Calls `touch` with each owner that may have changed, and the roles that are known to be involved.
    pub fn drain(&mut self, now: Step, mut touch: impl FnMut(usize, &Binding)) {
        while let Some(step) = self.timers.next_step().filter(|&step| step <= now) {
            self.due.extend(self.timers.take(step));
        }
        self.due.sort_unstable();
        self.due.dedup();
        for (key, age) in self.due.drain(..) {
            for watch in self.watches.0.get(&(key.kind, age)).into_iter().flatten() {
                let mut involved = Binding::EMPTY;
                let fits = [(watch.slot.first, key.first), (watch.slot.second, key.second)].map(|pair| match pair {
                    (Term::Fixed(named), person) => named == person,
                    (Term::Role(role), person) => {
                        if watch.outer.has(role) {
                            involved[role] = person;
                        }
                        person.is_person()
                    }
                });
                if fits == [true; 2] {
                    touch(watch.owner as usize, &involved);
                }
            }
        }
    }
}
