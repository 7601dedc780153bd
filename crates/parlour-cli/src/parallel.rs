//! Shares numbered runs among threads.

use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::arguments::Threads;
use crate::failure::{Failure, Outcome};

/// As much as a main thread has, for which the limits of nesting are made.
const STACK: usize = 8 << 20;

/// On standard error, and only on a terminal.
pub fn bar(done: usize, runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} to go");
    let bar = ProgressBar::new(runs as u64).with_position(done as u64).with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Hands each result to `take` on this thread as it comes. If that fails, no further run is begun.
pub fn each<T: Send>(
    runs: &[usize],
    threads: Threads,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> Outcome,
) -> Outcome {
    let count = threads.threads.map_or(0, |count| usize::from(count).min(runs.len().max(1)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK).build();
    let pool = pool.map_err(|error| Failure::Message(format!("cannot start a thread: {error}")))?;
    let ((sender, results), work) = (mpsc::channel(), &work);
    pool.in_place_scope(|scope| {
        // A send fails once the results are no longer wanted, which stops the rest.
        scope.spawn(move |_| _ = runs.iter().par_bridge().try_for_each(|&run| sender.send(work(run)).ok()));
        results.into_iter().try_for_each(&mut take)
    })
}

/// The results of all the runs, in their order.
pub fn all<T: Send>(runs: usize, threads: Threads, work: impl Fn(usize) -> T + Sync) -> Outcome<Vec<T>> {
    let (bar, mut results) = (bar(0, runs), Vec::new());
    let take = |result| {
        bar.inc(1);
        results.push(result);
        Ok(())
    };
    each(&Vec::from_iter(0..runs), threads, |run| (run, work(run)), take)?;
    results.sort_by_key(|own| own.0);
    Ok(results.into_iter().map(|own| own.1).collect())
}
