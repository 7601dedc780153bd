use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use parlour_core::{CharacterId, Entry, Facts, Key, Step, Viewpoint};
use parlour_model::limits;

use crate::condition::{Cond, Pattern};
use crate::overruns::Overrun;
use crate::roles::Binding;
use crate::search::Reader;
use crate::watch::{Watcher, Watches};

/// The present matches of some patterns, kept up to date by searching only around what has changed.
///
/// A match can be marked as seen. The mark lasts until the match stops holding.
#[derive(Clone, Debug)]
pub struct Matches {
    patterns: Arc<[Pattern]>,
    /// Patterns that time alone can change in too many ways to watch for.
    restless: Arc<[usize]>,
    seen: Vec<BTreeMap<Binding, bool>>,
    watcher: Watcher,
    refreshed: Step,
    /// Things that have been made since the last search.
    made: Vec<CharacterId>,
}

impl Matches {
    pub fn new(patterns: Arc<[Pattern]>, facts: &Facts) -> Result<Self, Overrun> {
        let mut watches = Watches::default();
        for (owner, pattern) in patterns.iter().enumerate() {
            pattern.query.parts().for_each(|part| watches.add(facts, owner, part, pattern.query.roles));
        }
        let mut this = Self {
            restless: (0..patterns.len()).filter(|&at| patterns[at].query.parts().any(Cond::is_restless)).collect(),
            seen: vec![BTreeMap::new(); patterns.len()],
            watcher: Watcher::new(watches, facts),
            refreshed: facts.now(),
            made: Vec::new(),
            patterns,
        };
        this.search((0..this.patterns.len()).map(|at| (at, Binding::EMPTY)).collect(), facts)?;
        Ok(this)
    }

    pub fn written(&mut self, key: Key, entry: &Entry) {
        self.watcher.written(key, entry);
    }

    pub fn note_made(&mut self, thing: CharacterId) {
        self.made.push(thing);
    }

    /// Something has changed that only restless patterns read, so the next refresh searches for those again.
    pub fn stir(&mut self) {
        self.refreshed = Step::MIN;
    }

    pub fn refresh(&mut self, facts: &Facts) -> Result<(), Overrun> {
        self.refresh_with(Vec::new(), facts)
    }

    /// Someone has come or gone. `erased` are the facts that named them.
    pub fn recast(&mut self, person: CharacterId, erased: &[Key], facts: &Facts) -> Result<(), Overrun> {
        for &key in erased {
            self.watcher.erased(key);
        }
        self.refresh_with(self.touched_by(person), facts)
    }

    fn touched_by(&self, person: CharacterId) -> Vec<(usize, Binding)> {
        let mut touched = Vec::new();
        for (at, pattern) in self.patterns.iter().enumerate() {
            if pattern.query.parts().any(Cond::heeds_strangers) {
                touched.push((at, Binding::EMPTY));
                continue;
            }
            for role in pattern.query.roles.iter() {
                let mut involved = Binding::EMPTY;
                involved[role] = person;
                touched.push((at, involved));
            }
        }
        touched
    }

    fn refresh_with(&mut self, mut touched: Vec<(usize, Binding)>, facts: &Facts) -> Result<(), Overrun> {
        self.watcher.drain(facts.now(), |pattern, involved| touched.push((pattern, *involved)));
        if std::mem::replace(&mut self.refreshed, facts.now()) != facts.now() {
            touched.extend(self.restless.iter().map(|&pattern| (pattern, Binding::EMPTY)));
        }
        while let Some(thing) = self.made.pop() {
            touched.extend(self.touched_by(thing));
        }
        touched.retain(|(pattern, involved)| self.patterns[*pattern].admits(involved));
        touched.sort_unstable();
        touched.dedup();
        self.search(touched, facts)
    }

    fn search(&mut self, touched: Vec<(usize, Binding)>, facts: &Facts) -> Result<(), Overrun> {
        let reader = Reader::new(facts);
        for (pattern, involved) in touched {
            let seen = &mut self.seen[pattern];
            // Matches are in order of their first person, so only theirs need be looked through.
            let own = involved.get(0).map(|first| (Binding::lowest_of(first), Binding::of([first])));
            let own = own.map_or((Bound::Unbounded, Bound::Unbounded), |(low, high)| {
                (Bound::Included(low), Bound::Included(high))
            });
            let before: BTreeMap<_, _> = seen.extract_if(own, |binding, _| binding.extends(&involved)).collect();
            if self.patterns[pattern].query.roles.iter().any(|role| facts.roster.has_left(involved[role])) {
                continue;
            }
            reader.each(&self.patterns[pattern], &involved, |binding| {
                seen.insert(*binding, before.get(binding) == Some(&true));
            });
        }
        // Matches that came a few at a time count too, or a game could reach a state that its save cannot be opened in.
        match self.seen.iter().position(|seen| seen.len() > limits::MATCHES as usize) {
            Some(pattern) => Err(Overrun(self.patterns[pattern].span)),
            None => reader.finish(),
        }
    }

    /// Whether one more person could well take some pattern past the limit of matches.
    pub fn is_near_the_limit(&self) -> bool {
        let has_many = |seen: &BTreeMap<Binding, bool>| 8 * seen.len() > limits::MATCHES as usize;
        self.seen.iter().any(has_many) || self.patterns.iter().any(|pattern| pattern.loose_roles([]) > 1)
    }

    /// A pattern's matches after a given one, with the first role varying slowest, and whether each is marked.
    pub fn after(&self, pattern: usize, last: Option<Binding>) -> impl Iterator<Item = (Binding, bool)> {
        let from = last.map_or(Bound::Unbounded, Bound::Excluded);
        self.seen[pattern].range((from, Bound::Unbounded)).map(|(binding, seen)| (*binding, *seen))
    }

    pub fn mark(&mut self, pattern: usize, binding: &Binding) {
        if let Some(seen) = self.seen[pattern].get_mut(binding) {
            *seen = true;
        }
    }
}
