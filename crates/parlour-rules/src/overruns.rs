//! Searches that were given up. Their answers are wrong, so whoever asked must be told.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use parlour_model::Span;

/// The rule written here had too many ways to fill its roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overrun(pub Span);

/// Where the readers of one world report. It is only ever added to, so that one question cannot hide another's.
#[derive(Debug, Default)]
pub struct Overruns {
    count: AtomicU64,
    latest: Mutex<Span>,
}

/// How many overruns there had been as some work began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checkpoint(u64);

impl Clone for Overruns {
    fn clone(&self) -> Self {
        Self { count: AtomicU64::new(self.checkpoint().0), latest: Mutex::new(self.latest().0) }
    }
}

impl Overruns {
    pub(crate) fn report(&self, Overrun(rule): Overrun) {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = rule;
        self.count.fetch_add(1, Ordering::Release);
    }

    fn latest(&self) -> Overrun {
        Overrun(*self.latest.lock().unwrap_or_else(PoisonError::into_inner))
    }

    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.count.load(Ordering::Acquire))
    }

    #[inline]
    pub fn since(&self, checkpoint: Checkpoint) -> Result<(), Overrun> {
        if self.checkpoint().0 == checkpoint.0 { Ok(()) } else { Err(self.latest()) }
    }
}
