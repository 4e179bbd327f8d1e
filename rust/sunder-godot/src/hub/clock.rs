//! The addon's time on the main thread.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::Singleton;

/// Of the frame budget. The rest is for the step that passes the deadline, and for what it disturbs.
const LANDING_SHARE: f32 = 0.58;
/// Of the frame budget. Drawing may take longer than it did in the last frame.
const FULL_SHARE: f32 = 0.8;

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
    /// The last frame that had no time for chips and effects, and its seconds.
    undrawn: Cell<Option<(u64, f32)>>,
    /// The time that this frame had taken when work that is overdue first got its turn.
    overdue_since: Cell<Option<Duration>>,
    has_landed: Cell<bool>,
    has_overrun: Cell<bool>,
    pub commit_pace: Pace,
    /// Of all ticks and frames so far. Only a debug build counts them, for the tests.
    pub allocations: Cell<u64>,
}

/// The time that a unit of some work has lately taken on this machine.
#[derive(Default)]
pub struct Pace(Cell<Duration>);

impl Pace {
    pub fn time_for(&self, units: u32) -> Duration {
        self.0.get() * units
    }

    pub fn measure(&self, units: u32, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        if let Some(latest) = start.elapsed().checked_div(units) {
            let old = self.0.get();
            // One stall must not hold back the work of many frames.
            self.0.set(if old.is_zero() { latest } else { (old * 7 + latest.min(old * 4)) / 8 });
        }
    }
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
            self.has_overrun.set(false);
            self.overdue_since.set(None);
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

    /// The same, with the drawing that is still to come.
    pub fn claimed(&self) -> Duration {
        self.spent() + self.drawing.get()
    }

    /// The last frame left out chips and effects, so this one must not.
    pub fn must_draw(&self) -> bool {
        self.undrawn.get().is_some_and(|(frame, _)| frame + 1 == self.frame.get())
    }

    /// The seconds by which chips and effects move on, or `None` if a full frame leaves them out.
    /// That they stand still for one frame is not noticed. A hitch is.
    pub fn seconds_to_draw(&self, seconds: f32, budget: Duration) -> Option<f32> {
        let may_wait = !self.must_draw() && self.claimed() > budget.mul_f32(FULL_SHARE);
        let owed = self.undrawn.replace(may_wait.then_some((self.frame.get(), seconds)));
        (!may_wait).then(|| seconds + owed.map_or(0.0, |(_, seconds)| seconds))
    }

    /// The time of the frame by which landing stops, so that drawing still fits.
    pub fn deadline(&self, budget: Duration) -> Duration {
        budget.mul_f32(LANDING_SHARE).saturating_sub(self.drawing.get())
    }

    /// The same for what has waited too long. In every other frame that takes the time of drawing,
    /// and on a machine too slow for its budget it gets a share of the frame all the same.
    pub fn overdue_deadline(&self, budget: Duration) -> Duration {
        if self.must_draw() {
            return self.deadline(budget);
        }
        let since = self.overdue_since.get().unwrap_or_else(|| self.spent());
        self.overdue_since.set(Some(since));
        budget.mul_f32(LANDING_SHARE).max(since + since / 4)
    }

    /// Whether a step that cannot be split may pass its deadline. One may in a frame that need not draw.
    pub fn claim_overrun(&self) -> bool {
        !self.must_draw() && !self.has_overrun.replace(true)
    }

    pub fn last_frame(&self) -> Duration {
        self.turn_frame();
        self.spent_last_frame.get()
    }
}

impl super::Hub {
    pub fn counting(&self, step: impl FnOnce()) {
        #[cfg(debug_assertions)]
        {
            let count = allocation_counter::measure(step).count_total;
            self.clock.allocations.update(|total| total + count);
        }
        #[cfg(not(debug_assertions))]
        step();
    }
}
