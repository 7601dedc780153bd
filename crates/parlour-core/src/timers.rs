use std::collections::BTreeMap;

use crate::Step;

/// Things to be done at a later step, in the order in which they were asked for.
#[derive(Clone, Debug)]
pub struct Timers<T>(BTreeMap<Step, Vec<T>>);

impl<T> Default for Timers<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Timers<T> {
    pub fn set(&mut self, step: Step, item: T) {
        self.0.entry(step).or_default().push(item);
    }

    pub fn next_step(&self) -> Option<Step> {
        self.0.keys().next().copied()
    }

    /// Takes what is due at `step`.
    pub fn take(&mut self, step: Step) -> Vec<T> {
        self.0.remove(&step).unwrap_or_default()
    }
}
