//! Works out which conditions a write, or the passing of time, can have changed, and for whom.

use std::sync::Arc;

use parlour_core::{CharacterId, Entry, Facts, Key, Step, Timers, Value, Viewpoint};
use parlour_model::Window;

use crate::condition::{Atom, Check, Cond, Slot};
use crate::roles::{Binding, Roles, Term};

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
    /// For a fact that fades, the values that are tested. Fading in or out of them counts as a write.
    band: Option<(Value, Value)>,
    watches: Vec<Watch>,
}

/// Posts by kind of fact.
#[derive(Debug, Default)]
pub(crate) struct Watches(Vec<Vec<Post>>);

impl Post {
    /// The steps at which a write concerns this post.
    fn steps(&self, entry: &Entry) -> impl Iterator<Item = Step> {
        let crossings = self.band.into_iter().flat_map(|(low, high)| entry.crossings(low, high));
        std::iter::once(entry.step).chain(crossings).map(|step| step + Step::from(self.age))
    }
}

fn filed_under(second: CharacterId) -> Option<CharacterId> {
    Some(second).filter(|second| !second.is_named())
}

impl Watches {
    pub fn add(&mut self, facts: &Facts, owner: usize, condition: &Cond, outer: Roles) {
        let mut watch = |slot: Slot, ages: &[u32], band: Option<(Value, Value)>| {
            let watch = Watch { owner: owner as u32, slot, outer };
            let second = if let Term::Fixed(second) = slot.second { filed_under(second) } else { None };
            self.0.resize_with(self.0.len().max(slot.kind.index() + 1), Vec::new);
            let posts = &mut self.0[slot.kind.index()];
            for &age in ages {
                let at = posts
                    .iter()
                    .position(|post| (post.second, post.age, post.band) == (second, age, band))
                    .unwrap_or(posts.len());
                posts.extend((at == posts.len()).then(|| Post { second, age, band, watches: Vec::new() }));
                let watches = &mut posts[at].watches;
                if watches.last() != Some(&watch) {
                    watches.push(watch);
                }
            }
        };
        condition.walk(&mut |part| match part {
            Cond::Atom(atom @ Atom { check: Check::Between(low, high), .. }) if facts.kind(atom.slot.kind).fades => {
                watch(atom.slot, &ages(facts, atom), Some((*low, *high)));
            }
            Cond::Atom(atom) => watch(atom.slot, &ages(facts, atom), None),
            Cond::Compare(left, _, right, _) => [left, right].into_iter().for_each(|slot| watch(*slot, &[0], None)),
            Cond::Average(score, ..) => watch(*score, &[0], None),
            Cond::Sequence { stages, .. } => stages.iter().flatten().for_each(|atom| watch(atom.slot, &[0], None)),
            Cond::Together(atoms) => atoms.iter().for_each(|atom| watch(atom.slot, &ages(facts, atom), None)),
            Cond::Not(_) | Cond::Is(..) | Cond::Senses(..) | Cond::Time(_) | Cond::AtLeast(..) | Cond::Count(..) => {}
            Cond::Plays(_) | Cond::ByEntity(..) | Cond::Like(..) | Cond::News(..) => {}
        });
    }

    /// Each post that a write concerns, and its number.
    fn posts(&self, key: Key) -> impl Iterator<Item = (&Post, u32)> {
        let posts = self.0.get(key.kind.index()).into_iter().flatten().zip(0..);
        posts.filter(move |(post, _)| post.second == filed_under(key.second))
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
            for (post, at) in watches.posts(key) {
                // The last write that the post has heard of may still be fading.
                let heard = cell.entries().partition_point(|entry| entry.step + Step::from(post.age) <= facts.now());
                let steps = cell.entries()[heard.saturating_sub(1)..].iter().flat_map(|entry| post.steps(entry));
                steps.filter(|&step| step > facts.now()).for_each(|step| timers.set(step, (key, at)));
            }
        }
        Self { watches: Arc::new(watches), timers, due: Vec::new() }
    }

    pub fn written(&mut self, key: Key, entry: &Entry) {
        for (post, at) in self.watches.posts(key) {
            post.steps(entry).for_each(|step| match step == entry.step {
                true => self.due.push((key, at)),
                false => self.timers.set(step, (key, at)),
            });
        }
    }

    /// A fact has gone, or one of its people has, which concerns a post of any age.
    pub fn erased(&mut self, key: Key) {
        self.due.extend(self.watches.posts(key).map(|(_, at)| (key, at)));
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
