//! The threads that share a city's deciding, if the host has asked for any.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// No step has work for more.
#[cfg(feature = "threads")]
const MOST_THREADS: usize = 64;

/// They start when a city first has work for them, and forks of a world share them.
#[derive(Clone, Default)]
pub(super) struct Threads {
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    count: usize,
    /// With the process that started them.
    #[cfg(feature = "threads")]
    pool: std::sync::Arc<std::sync::OnceLock<Option<(rayon::ThreadPool, u32)>>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            #[cfg(feature = "threads")]
            pool: Default::default(),
        }
    }

    /// Where threads cannot be had, the caller's does all the work, and the story is the same.
    #[cfg(feature = "threads")]
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let start = || {
            let builder = rayon::ThreadPoolBuilder::new().stack_size(parlour_model::limits::STACK_BYTES);
            Some((builder.num_threads(self.count.min(MOST_THREADS)).build().ok()?, std::process::id()))
        };
        if self.count < 2 {
            return None;
        }
        let (pool, process) = self.pool.get_or_init(start).as_ref()?;
        // A process that is forked, as Python's workers are, inherits the pool and none of its threads.
        (*process == std::process::id()).then_some(pool)
    }

    /// The results that are `Some`, in the order of the items.
    #[cfg_attr(not(feature = "threads"), expect(unused_variables))]
    pub fn filter_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        is_worth_sharing: bool,
        work: impl Fn(&T) -> Option<R> + Sync,
    ) -> Vec<R> {
        #[cfg(feature = "threads")]
        if is_worth_sharing && let Some(pool) = self.pool() {
            return pool.install(|| items.par_iter().filter_map(&work).collect());
        }
        items.iter().filter_map(work).collect()
    }
}
