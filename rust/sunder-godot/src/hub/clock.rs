//! The addon's time on the main thread.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::Singleton;

#[derive(Default)]
pub struct Clock {
    frame: Cell<u64>,
    spent: Cell<Duration>,
    spent_last_frame: Cell<Duration>,
    since: Cell<Option<Instant>>,
    /// The fragments that have landed in this frame.
    pub spawned: Cell<usize>,
    /// What chips and effects took in the last frame. They come after all landings.
    pub drawing: Cell<Duration>,
    /// The seconds of a frame that had no time for them.
    pub undrawn: Cell<f32>,
    has_landed: Cell<bool>,
}

/// Counts the time until it is dropped. One inside another counts nothing twice.
pub struct Timed<'a>(Option<&'a Clock>);

impl Drop for Timed<'_> {
    fn drop(&mut self) {
        if let Some(clock) = self.0 {
            clock.spent.set(clock.spent());
            clock.since.set(None);
        }
    }
}

impl Clock {
    pub fn timed(&self) -> Timed<'_> {
        if self.since.get().is_some() {
            return Timed(None);
        }
        self.turn_frame();
        self.since.set(Some(Instant::now()));
        Timed(Some(self))
    }

    fn turn_frame(&self) {
        let frame = Engine::singleton().get_process_frames();
        let passed = frame - self.frame.replace(frame);
        if passed > 0 {
            let spent = self.spent.take();
            self.spent_last_frame.set(if passed == 1 { spent } else { Duration::ZERO });
            self.spawned.set(0);
            self.has_landed.set(false);
        }
    }

    /// True once in each frame.
    pub fn is_first_landing(&self) -> bool {
        !self.has_landed.replace(true)
    }

    /// In this frame so far.
    pub fn spent(&self) -> Duration {
        self.spent.get() + self.since.get().map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn last_frame(&self) -> Duration {
        self.turn_frame();
        self.spent_last_frame.get()
    }
}
