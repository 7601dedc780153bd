//! Works out which conditions a write, or the passing of time, can have changed, and for whom.

use std::sync::Arc;

use parlour_core::{CharacterId, Facts, Key, Step, Timers, Viewpoint};
use parlour_model::Window;

use crate::condition::{Atom, Binding, Check, Cond, Roles, Slot, Term};

/// One fact that an owner's conditions read. Only the `outer` roles are the owner's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Watch {
    owner: u32,
    slot: Slot,
    outer: Roles,
}

/// The watches on one kind of fact that care about a write when it has one age.
#[derive(Debug)]
struct Post {
    /// `NOBODY` or `FROM_ANYONE`, or `None` for facts between two people.
    second: Option<CharacterId>,
    age: u32,
    watches: Vec<Watch>,
}

/// Posts by kind of fact.
#[derive(Debug, Default)]
pub(crate) struct Watches(Vec<Vec<Post>>);

fn filed_under(second: CharacterId) -> Option<CharacterId> {
    Some(second).filter(|second| !second.is_person())
}

impl Watches {
    pub fn add(&mut self, facts: &Facts, owner: usize, condition: &Cond, outer: Roles) {
        let mut watch = |slot: Slot, ages: &[u32]| {
            let watch = Watch { owner: owner as u32, slot, outer };
            let second = if let Term::Fixed(second) = slot.second { filed_under(second) } else { None };
            self.0.resize_with(self.0.len().max(slot.kind.index() + 1), Vec::new);
            let posts = &mut self.0[slot.kind.index()];
            for &age in ages {
                let at = posts.iter().position(|post| (post.second, post.age) == (second, age)).unwrap_or(posts.len());
                posts.extend((at == posts.len()).then(|| Post { second, age, watches: Vec::new() }));
                let watches = &mut posts[at].watches;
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

    /// The number and the age of each post that a write concerns.
    fn posts(&self, key: Key) -> impl Iterator<Item = (u32, u32)> {
        let posts = self.0.get(key.kind.index()).into_iter().flatten().zip(0..);
        posts.filter(move |(post, _)| post.second == filed_under(key.second)).map(|(post, at)| (at, post.age))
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
    /// Each write with the number of the post that it is for.
    timers: Timers<(Key, u32)>,
    due: Vec<(Key, u32)>,
}

impl Watcher {
    pub fn new(watches: Watches, facts: &Facts) -> Self {
        let mut timers = Timers::default();
        for (key, cell) in facts.cells() {
            for (post, age) in watches.posts(key) {
                let steps = cell.entries.iter().rev().map(|entry| entry.step + Step::from(age));
                steps.take_while(|&step| step > facts.now()).for_each(|step| timers.set(step, (key, post)));
            }
        }
        Self { watches: Arc::new(watches), timers, due: Vec::new() }
    }

    pub fn written(&mut self, key: Key, now: Step) {
        for (post, age) in self.watches.posts(key) {
            match age {
                0 => self.due.push((key, post)),
                _ => self.timers.set(now + Step::from(age), (key, post)),
            }
        }
    }

    /// Calls `touch` with each owner that may have changed, and the roles that are known to be involved.
    pub fn drain(&mut self, now: Step, mut touch: impl FnMut(usize, &Binding)) {
        while let Some(step) = self.timers.next_step().filter(|&step| step <= now) {
            self.due.extend(self.timers.take(step));
        }
        for (key, post) in self.due.drain(..) {
            for watch in &self.watches.0[key.kind.index()][post as usize].watches {
                let mut involved = Binding::EMPTY;
                let fits = [(watch.slot.first, key.first), (watch.slot.second, key.second)].map(|pair| match pair {
                    (Term::Fixed(named), person) => named == person,
                    (Term::Role(role), person) => {
                        if watch.outer.has(role) {
                            involved[role] = person;
                        }
                        true
                    }
                });
                if fits == [true; 2] {
                    touch(watch.owner as usize, &involved);
                }
            }
        }
    }
}
