//! A snapshot, all that a replica would have been told after it, and a snapshot of the end.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::envelope::Kind;
use super::{Cast, Draft, Fault, MAX_CONTENT_BYTES, Message, Opened, Replica, Snapshot};
use crate::bytes::encoded;
use crate::workers::Workers;

const RECORDING: Kind = Kind { name: "recording", signature: b"SNDR" };

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    start: Snapshot,
    /// One after another, each after its time in milliseconds.
    #[serde(with = "serde_bytes")]
    messages: Vec<u8>,
    milliseconds: u64,
    /// Gives the exact poses, and what the engine keeps of pieces.
    end: Snapshot,
}

pub struct Recorder {
    start: Draft,
    messages: Vec<u8>,
    seconds: f64,
}

/// A recording on its way into a replica.
pub struct Playback {
    recording: Recording,
    read: usize,
    seconds: f64,
}

impl Recorder {
    pub fn new(start: Draft) -> Self {
        Self { start, messages: Vec::new(), seconds: 0.0 }
    }

    /// `messages` are all since the last call.
    pub fn advance(&mut self, seconds: f32, messages: &[Message]) {
        self.seconds += f64::from(seconds);
        // Past the limit it will be refused at its end, and need not fill the memory until then.
        if self.messages.len() <= MAX_CONTENT_BYTES {
            let time = self.milliseconds();
            self.messages.extend(messages.iter().flat_map(|message| encoded(&(time, message))));
        }
    }

    fn milliseconds(&self) -> u64 {
        (self.seconds * 1000.0) as u64
    }

    pub fn finish(self, end: Draft) -> Result<Vec<u8>, Fault> {
        let milliseconds = self.milliseconds();
        RECORDING.seal(&Recording {
            start: self.start.into(),
            messages: self.messages,
            milliseconds,
            end: end.into(),
        })
    }
}

impl Recording {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        RECORDING.open(bytes)
    }

    pub fn open_end(&self, cast: &Cast, workers: Arc<Workers>) -> Result<Opened, Fault> {
        self.end.open(cast, workers)
    }

    /// The replica has the first snapshot to open.
    pub fn start(self) -> (Playback, Replica) {
        let replica = Replica::of(self.start.clone());
        (Playback { recording: self, read: 0, seconds: 0.0 }, replica)
    }

    /// Runs all its commands on its first snapshot.
    pub fn replay(self, cast: &Cast, workers: Arc<Workers>) -> Result<Opened, Fault> {
        let mut end = self.open_end(cast, workers.clone())?;
        let (mut playback, mut replica) = self.start();
        let mut scene = replica.open_snapshot(cast, workers)?.ok_or_else(Fault::astray)?.scene;
        scene.chips.limit = 0;
        while let Some(message) = playback.next_by(u64::MAX)? {
            replica.enqueue(message);
            replica.play_next(&mut scene, cast)?.ok_or_else(Fault::astray)?;
            scene.take_changes();
        }
        if scene.lockstep_hash() != end.scene.lockstep_hash() {
            return Err(Fault::astray());
        }
        for body in end.scene.body_ids().into_iter().filter_map(|id| end.scene.body(id)) {
            scene.set_pose(body.id, body.pose);
            scene.set_motion(body.id, body.motion);
        }
        scene.set_replica(false);
        Ok(Opened { scene, ..end })
    }
}

impl Playback {
    fn next_by(&mut self, milliseconds: u64) -> Result<Option<Message>, Fault> {
        let unread = &self.recording.messages[self.read..];
        if unread.is_empty() {
            return Ok(None);
        }
        let ((time, message), rest): ((u64, Message), _) =
            postcard::take_from_bytes(unread).map_err(|_| "a command is unreadable")?;
        Ok((time <= milliseconds).then(|| {
            self.read = self.recording.messages.len() - rest.len();
            message
        }))
    }

    /// Hands on what happened in the next seconds. Returns whether the recording is over.
    pub fn advance(&mut self, seconds: f32, replica: &mut Replica) -> Result<bool, Fault> {
        self.seconds += f64::from(seconds);
        let now = (self.seconds * 1000.0) as u64;
        while let Some(message) = self.next_by(now)? {
            replica.enqueue(message);
        }
        Ok(now >= self.recording.milliseconds)
    }
}
