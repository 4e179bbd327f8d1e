//! The threads that large jobs are spread over. Results never depend on how many there are.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use rayon::prelude::*;

/// Joins its threads when dropped, so that a library can be unloaded.
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // A job's panic has been reported through its task.
            let _ = thread.join();
        }
    }
}

/// Keeps a worker that wakes from taking the core of the main thread, which would lose a time slice.
#[cfg(target_os = "linux")]
fn stand_back() {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
    /// On the scale from 0 to 99, this is a niceness of zero.
    const ORDINARY: u8 = 47;
    let priority = ThreadPriority::Crossplatform(ORDINARY.try_into().unwrap_or_default());
    let policy = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Batch);
    // Where that is not allowed, a worker still does its work.
    let _ = thread_priority::set_thread_priority_and_policy(
        thread_priority::thread_native_id(),
        priority,
        policy,
    );
}

struct Pool {
    // Dropped first: that is what ends the threads.
    pool: rayon::ThreadPool,
    _threads: Threads,
}

impl Pool {
    /// `None` for zero threads, and where the platform has none.
    fn new(count: usize) -> Option<Self> {
        let mut threads = Threads(Vec::new());
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
            let work = || {
                #[cfg(target_os = "linux")]
                stand_back();
                thread.run()
            };
            threads.0.push(std::thread::Builder::new().name("Sunder worker".into()).spawn(work)?);
            Ok(())
        });
        // A browser starts a thread only while the main thread is idle, so waiting for one would hang.
        let pool = if count == 0 || cfg!(target_family = "wasm") { None } else { builder.build().ok() };
        Some(Self { pool: pool?, _threads: threads })
    }
}

/// Long jobs have threads of their own, so that a frame never waits behind one.
#[derive(Default)]
pub struct Workers {
    urgent: Option<Pool>,
    patient: Option<Pool>,
}

/// A job that runs in the background.
pub struct Task<T>(Receiver<T>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a background job panicked, which is a bug in Sunder. Report it with the panic above")]
pub struct TaskFailed;

impl<T> Task<T> {
    /// The result, once: `None` while the job runs.
    pub fn poll(&self) -> Option<Result<T, TaskFailed>> {
        self.wait_for(Duration::ZERO)
    }

    pub fn wait_for(&self, time: Duration) -> Option<Result<T, TaskFailed>> {
        match self.0.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => None,
            result => Some(result.map_err(|_| TaskFailed)),
        }
    }

    pub fn wait(&self) -> Result<T, TaskFailed> {
        self.0.recv().map_err(|_| TaskFailed)
    }
}

/// `None` if the job panics, which the panic hook logs. For one of many jobs, so that the others and
/// whoever waits for them go on.
pub fn contained<R>(job: impl FnOnce() -> R) -> Option<R> {
    let job = || {
        #[cfg(debug_assertions)]
        sabotage::strike();
        job()
    };
    catch_unwind(AssertUnwindSafe(job)).ok()
}

/// For tests, since no input is known that makes a job panic.
#[cfg(debug_assertions)]
pub mod sabotage {
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::Relaxed;

    static PERIOD: AtomicU32 = AtomicU32::new(0);
    static JOBS: AtomicU32 = AtomicU32::new(0);

    /// Makes one job in `period` panic, in the whole process. Zero ends that.
    pub fn fail_one_job_in(period: u32) {
        JOBS.store(1, Relaxed);
        PERIOD.store(period, Relaxed);
    }

    pub(super) fn strike() {
        let period = PERIOD.load(Relaxed);
        assert!(period == 0 || !JOBS.fetch_add(1, Relaxed).is_multiple_of(period), "a test fails this job");
    }
}

/// `map` over the pool that the calling job runs on, or in place outside any.
pub fn map_on_current_pool<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    match rayon::current_thread_index() {
        Some(_) => items.par_iter().map(work).collect(),
        None => items.iter().map(work).collect(),
    }
}

fn run_on<T: Send + 'static>(pool: Option<&Pool>, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    let (sender, receiver) = channel();
    let job = move || {
        if let Some(result) = contained(job) {
            // Nobody may be waiting any more.
            let _ = sender.send(result);
        }
    };
    match pool {
        Some(Pool { pool, .. }) => pool.spawn(job),
        None => job(),
    }
    Task(receiver)
}

impl Workers {
    /// With zero threads, or where the platform has none, all work is done by the caller.
    pub fn new(count: usize) -> Arc<Self> {
        Arc::new(Self { urgent: Pool::new(count), patient: Pool::new(count.div_ceil(2)) })
    }

    pub fn count(&self) -> usize {
        self.urgent.as_ref().map_or(0, |urgent| urgent.pool.current_num_threads())
    }

    /// Keeps the order of `items`. Fewer than `worth_sharing` are not worth waking a thread for.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        worth_sharing: usize,
        work: impl Fn(&T) -> R + Sync + Send,
    ) -> Vec<R> {
        match &self.urgent {
            Some(Pool { pool, .. }) if items.len() >= worth_sharing => {
                pool.install(|| map_on_current_pool(items, work))
            }
            _ => items.iter().map(work).collect(),
        }
    }

    /// `map`, without the items whose work panics.
    pub fn map_contained<T: Sync, R: Send>(
        &self,
        items: &[T],
        worth_sharing: usize,
        work: impl Fn(&T) -> R + Sync + Send,
    ) -> Vec<R> {
        self.map(items, worth_sharing, |item| contained(|| work(item))).into_iter().flatten().collect()
    }

    /// Starts a job that may take many frames.
    pub fn spawn<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        run_on(self.patient.as_ref(), job)
    }

    /// Starts a job whose result a player is waiting to see.
    pub fn spawn_urgent<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        run_on(self.urgent.as_ref(), job)
    }
}
