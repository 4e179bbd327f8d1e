//! Recording a world, and playing that back at once or over time.

use godot::global::Error;
use sunder_core::share::{Recorder, Recording};

use super::following::Follower;
use super::{Part, Refusal, refusal};
use crate::hub::Hub;

impl Hub {
    pub fn start_recording(&self) -> Result<(), String> {
        self.ensure_own_say()?;
        if self.sharing.borrow().recorder.is_some() {
            return Err("it is recording already. Call stop_recording() first".into());
        }
        self.catch_up();
        self.narrate(0.0);
        let recorder = Recorder::new(self.draft());
        self.sharing.borrow_mut().recorder = Some(recorder);
        // The recording must be told the settings, even if replicas know them.
        self.scene.borrow_mut().set_journaling(false);
        self.follow_part();
        Ok(())
    }

    pub fn stop_recording(&self) -> Result<Vec<u8>, String> {
        self.catch_up();
        self.narrate(0.0);
        let recorder = self.sharing.borrow_mut().recorder.take();
        self.follow_part();
        let bytes = recorder.ok_or("it is not recording. Call start_recording() first")?.finish(self.draft());
        bytes.map_err(|fault| format!("the recording cannot be kept, as {fault}"))
    }

    /// A `speed` of zero goes to the end at once.
    pub fn replay(&self, bytes: &[u8], speed: f32) -> Result<(), Refusal> {
        let (_timed, _nested) =
            (self.clock.timed(), self.nested().map_err(|cause| (Error::ERR_BUSY, cause))?);
        let mut recording = Recording::from_bytes(bytes).map_err(|fault| refusal("recording", fault))?;
        if speed == 0.0 {
            self.install(self.open_state("recording", |cast, workers| recording.replay(cast, workers))?);
            return Ok(());
        } else if self.scene.borrow().is_journaling() {
            return Err((
                Error::ERR_BUSY,
                "a recording cannot play over time while the world is recorded or shared".into(),
            ));
        }
        self.open_state("recording", |cast, workers| {
            recording.leave_out_other_levels(cast, &workers);
            recording.open_end(cast, workers)
        })?;
        let (playback, mut replica) = recording.start();
        let open = |cast: &sunder_core::share::Cast, workers| {
            replica.open_snapshot(cast, workers)?.ok_or("it has no start".into())
        };
        let start = self.open_state("recording", open)?;
        self.sharing.borrow_mut().part =
            Part::Following(Follower::of_recording(replica, playback, speed).into());
        self.install(start);
        Ok(())
    }

    pub fn is_replaying(&self) -> bool {
        matches!(&self.sharing.borrow().part, Part::Following(follower) if follower.is_replay())
    }
}
