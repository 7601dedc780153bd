//! Shares numbered runs among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::arguments::Threads;
use crate::failure::Outcome;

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
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let (next, count) = (AtomicUsize::new(0), threads.threads.map_or_else(cores, usize::from).min(runs.len()));
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, count) {
            let (next, work) = (&next, &work);
            let toil = move || {
                while runs.get(next.fetch_add(1, Ordering::Relaxed)).is_some_and(|&run| sender.send(work(run)).is_ok())
                {
                }
            };
            std::thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, toil)
                .map_err(|error| crate::failure::Failure::Message(format!("cannot start a thread: {error}")))?;
        }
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
