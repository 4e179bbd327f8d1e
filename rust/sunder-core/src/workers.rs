//! The threads that large jobs are spread over. Results never depend on how many there are.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rayon::prelude::*;

/// Joins its threads when dropped, so that a library can be unloaded.
struct Threads(Mutex<Vec<JoinHandle<()>>>);

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.get_mut().into_iter().flat_map(std::mem::take) {
            // A job's panic has been reported through its task.
            let _ = thread.join();
        }
    }
}

#[derive(Default)]
pub struct Workers {
    // The pool must be dropped first: that is what ends the threads.
    pool: Option<(rayon::ThreadPool, Threads)>,
}

/// A job that runs in the background.
pub struct Task<T>(Receiver<T>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a background job panicked")]
pub struct TaskFailed;

impl<T> Task<T> {
    /// The result, once: `None` while the job runs.
    pub fn poll(&self) -> Option<Result<T, TaskFailed>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            result => Some(result.map_err(|_| TaskFailed)),
        }
    }

    pub fn wait(&self) -> Result<T, TaskFailed> {
        self.0.recv().map_err(|_| TaskFailed)
    }
}

/// `map` over the pool that the calling job runs on, or in place outside any.
pub fn map_on_current_pool<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    match rayon::current_thread_index() {
        Some(_) => items.par_iter().map(work).collect(),
        None => items.iter().map(work).collect(),
    }
}

impl Workers {
    /// With zero threads, or where the platform has none, all work is done by the caller.
    pub fn new(count: usize) -> Arc<Self> {
        let threads = Threads(Mutex::default());
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
            let handle = std::thread::Builder::new().name("Sunder worker".into()).spawn(|| thread.run())?;
            threads.0.lock().into_iter().zip([handle]).for_each(|(mut all, handle)| all.push(handle));
            Ok(())
        });
        let pool = if count == 0 { None } else { builder.build().ok() };
        Arc::new(Self { pool: pool.map(|pool| (pool, threads)) })
    }

    pub fn count(&self) -> usize {
        self.pool.as_ref().map_or(0, |(pool, _)| pool.current_num_threads())
    }

    /// Keeps the order of `items`. Fewer than `worth_sharing` are not worth waking a thread for.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        worth_sharing: usize,
        work: impl Fn(&T) -> R + Sync + Send,
    ) -> Vec<R> {
        match &self.pool {
            Some((pool, _)) if items.len() >= worth_sharing => {
                pool.install(|| map_on_current_pool(items, work))
            }
            _ => items.iter().map(work).collect(),
        }
    }

    pub fn spawn<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, receiver) = channel();
        let job = move || {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(job)) {
                // Nobody may be waiting any more.
                let _ = sender.send(result);
            }
        };
        match &self.pool {
            Some((pool, _)) => pool.spawn(job),
            None => job(),
        }
        Task(receiver)
    }
}
