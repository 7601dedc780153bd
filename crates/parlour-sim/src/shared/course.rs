//! How far the story has run: what has had its one showing, and how it ended.

use std::collections::BTreeSet;

use parlour_core::EventId;
use parlour_model::stable_hash;

use crate::digest::sum;
use crate::program::Scene;

#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The ids of those that are played only once, and have been.
    pub(crate) spent: BTreeSet<String>,
    /// Its name, and its event.
    pub ending: Option<(String, EventId)>,
}

impl Course {
    #[inline]
    pub(crate) fn is_spent(&self, scene: &Scene) -> bool {
        scene.once.iter().any(|id| self.spent.contains(id))
    }

    /// It is 0 until something is spent or the story ends.
    pub(crate) fn hash(&self) -> u64 {
        sum(self.spent.iter().chain(self.ending.iter().map(|(name, _)| name)).map(|id| stable_hash(id)))
    }
}
