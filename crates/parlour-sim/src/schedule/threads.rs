//! The threads that share a city's deciding, if the host has asked for any.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// Forks of a world share its pool.
#[derive(Clone, Default)]
pub(super) struct Threads {
    #[cfg(feature = "threads")]
    pool: Option<std::sync::Arc<rayon::ThreadPool>>,
}

impl Threads {
    /// Where threads cannot be had, the caller's does all the work, and the story is the same.
    #[cfg(feature = "threads")]
    pub fn new(count: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(parlour_model::limits::STACK_BYTES);
        Self { pool: if count > 1 { builder.build().ok().map(Into::into) } else { None } }
    }

    #[cfg(not(feature = "threads"))]
    pub fn new(_: usize) -> Self {
        Self {}
    }

    /// The results that are `Some`, in the order of the items.
    pub fn filter_map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Option<R> + Sync) -> Vec<R> {
        #[cfg(feature = "threads")]
        if let Some(pool) = &self.pool {
            return pool.install(|| items.par_iter().filter_map(&work).collect());
        }
        items.iter().filter_map(work).collect()
    }
}
