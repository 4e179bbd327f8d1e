//! The order of the work in a physics tick and in a drawn frame.

use super::Hub;

impl Hub {
    /// Once for each physics step, after the game's scripts.
    pub fn tick(&self, seconds: f32) {
        let _timed = self.clock.timed();
        self.read_options();
        self.poll_motion(true);
        self.read_moved();
        self.track_group_motion(seconds);
        if self.is_replica() {
            self.follow_for(seconds);
            self.step_stress();
        } else {
            self.decide(seconds);
        }
        self.tend_rubble(seconds);
        self.wake_vacated();
        self.tend_debris(seconds);
        self.narrate(seconds);
        self.find_chip_floors();
        self.poll_proxies();
        self.hasten_large_hits();
        self.poll_exceptions();
        self.make_loaded_joints();
    }

    /// The part of a tick that a replica skips: its authority tells it the outcome.
    fn decide(&self, seconds: f32) {
        self.settle_in_tick();
        self.find_impacts(seconds);
        self.step_stress();
        self.step_fire(seconds);
        // A chain waits for its own debris, or its landings would pile up.
        self.run_explosions(usize::from(self.pending_landings() <= 2));
    }

    /// Once for each frame drawn, after the game's scripts.
    pub fn frame(&self, seconds: f32) {
        let _timed = self.clock.timed();
        self.note_frame(seconds);
        if self.has_landings() {
            self.land(true);
        } else if self.clock.spent() < self.options.borrow().frame_budget / 4 {
            self.refill_pool();
            self.ready_effects();
        }
        if self.is_unseen.get() {
            return self.cues.borrow_mut().clear();
        }
        let before = self.clock.spent();
        let budget = self.options.borrow().frame_budget;
        let Some(seconds) = self.clock.seconds_to_draw(seconds, budget) else { return };
        self.show_chips(seconds);
        if !self.dimension.is_flat() {
            self.show_effects(seconds);
            self.show_stress(false);
        }
        self.clock.drawing.set(self.clock.spent() - before);
    }
}
