//! The threads that all worlds share.

use std::cell::RefCell;
use std::sync::Arc;

use sunder_core::workers::Workers;

thread_local! {
    /// Worlds with the same number of threads share them.
    static WORKERS: RefCell<Vec<(usize, Arc<Workers>)>> = const { RefCell::new(Vec::new()) };
}

/// Without a `count`, as many as fit the processor.
pub fn workers(count: Option<usize>) -> Arc<Workers> {
    // The main thread waits while workers share a job, so two cores are worth two workers.
    let fitting = || {
        std::thread::available_parallelism()
            .map_or(0, |cores| if cores.get() == 1 { 1 } else { (cores.get() - 1).clamp(2, 8) })
    };
    let count = count.unwrap_or_else(fitting);
    WORKERS.with_borrow_mut(|all| {
        all.retain(|(known, workers)| *known == count || Arc::strong_count(workers) > 1);
        if let Some((_, workers)) = all.iter().find(|(known, _)| *known == count) {
            return workers.clone();
        }
        let workers = Workers::new(count);
        all.push((count, workers.clone()));
        workers
    })
}

/// Other threads work alone, as nothing would end a pool of theirs.
pub fn workers_for_this_thread() -> Arc<Workers> {
    if godot::init::is_main_thread() { workers(None) } else { Arc::default() }
}

pub fn end_workers() {
    WORKERS.take();
}
