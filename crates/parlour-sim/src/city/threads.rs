use std::sync::atomic::{AtomicUsize, Ordering};

/// As much as a main thread has, for which the limits of nesting are made.
const STACK: usize = 8 << 20;

/// The results that are `Some`, in the order of the items. Where a thread cannot be had, the others do its share.
pub(crate) fn map_on_threads<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> Option<R> + Sync,
) -> Vec<R> {
    if threads <= 1 || items.len() <= 1 {
        return items.iter().filter_map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let toil = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&at| at < items.len());
        places.filter_map(|at| Some((at, work(&items[at])?))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, toil).ok();
        let helpers: Vec<_> = (1..threads.min(items.len())).filter_map(spawn).collect();
        let mut results = toil();
        results.extend(
            helpers.into_iter().flat_map(|own| own.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    });
    results.sort_unstable_by_key(|own| own.0);
    results.into_iter().map(|own| own.1).collect()
}
