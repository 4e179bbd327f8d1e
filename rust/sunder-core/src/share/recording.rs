//! A snapshot, all that a replica would have been told after it, and a snapshot of the end.
//! Each time that the scene is replaced, as by a load, another reel begins.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::envelope::Kind;
use super::{Cast, Draft, Fault, MAX_CONTENT_BYTES, Message, Opened, Replica, Snapshot};
use crate::bytes::encoded;
use crate::workers::Workers;

const RECORDING: Kind = Kind { name: "recording", signature: b"SNDR" };

#[derive(Clone, Serialize, Deserialize)]
struct Reel {
    start: Snapshot,
    /// One after another, each after its time in milliseconds.
    #[serde(with = "serde_bytes")]
    messages: Vec<u8>,
    milliseconds: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    earlier: Vec<Reel>,
    last: Reel,
    /// Gives the exact poses, and what the engine keeps of pieces.
    end: Snapshot,
}

pub struct Recorder {
    earlier: Vec<Reel>,
    earlier_bytes: usize,
    start: Draft,
    messages: Vec<u8>,
    seconds: f64,
}

/// A recording on its way into a replica.
pub struct Playback {
    reel: Reel,
    later: VecDeque<Reel>,
    read: usize,
    seconds: f64,
}

/// The first of a reel's messages with its time, and the bytes after it.
fn first_of(messages: &[u8]) -> Result<((u64, Message), &[u8]), Fault> {
    postcard::take_from_bytes(messages).map_err(|_| "a command is unreadable".into())
}

impl Reel {
    /// Looks for each body that it needs.
    fn check(&self, cast: &Cast, workers: Arc<Workers>) -> Result<(), Fault> {
        self.start.open(cast, workers)?;
        let mut unread = &self.messages[..];
        while !unread.is_empty() {
            let ((_, message), rest) = first_of(unread)?;
            message.check_cast(cast)?;
            unread = rest;
        }
        Ok(())
    }
}

impl Recorder {
    pub fn new(start: Draft) -> Self {
        Self { earlier: Vec::new(), earlier_bytes: 0, start, messages: Vec::new(), seconds: 0.0 }
    }

    /// Goes on in a scene that has taken the place of the one so far.
    pub fn cut_to(&mut self, start: Draft) {
        let (is_full, milliseconds) = (self.is_full(), self.milliseconds());
        let start = std::mem::replace(&mut self.start, start);
        self.seconds = 0.0;
        if !is_full {
            let reel =
                Reel { start: start.into(), messages: std::mem::take(&mut self.messages), milliseconds };
            self.earlier_bytes += encoded(&reel).len();
            self.earlier.push(reel);
        }
    }

    /// Past the limit it will be refused at its end, and need not fill the memory until then.
    fn is_full(&self) -> bool {
        self.earlier_bytes + self.messages.len() > MAX_CONTENT_BYTES
    }

    /// `messages` are all since the last call.
    pub fn advance(&mut self, seconds: f32, messages: &[Message]) {
        self.seconds += f64::from(seconds);
        if !self.is_full() {
            let time = self.milliseconds();
            self.messages.extend(messages.iter().flat_map(|message| encoded(&(time, message))));
        }
    }

    fn milliseconds(&self) -> u64 {
        (self.seconds * 1000.0) as u64
    }

    pub fn finish(self, end: Draft) -> Result<Vec<u8>, Fault> {
        let milliseconds = self.milliseconds();
        let last = Reel { start: self.start.into(), messages: self.messages, milliseconds };
        RECORDING.seal(&Recording { earlier: self.earlier, last, end: end.into() })
    }
}

impl Recording {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        RECORDING.open(bytes)
    }

    pub fn open_end(&self, cast: &Cast, workers: Arc<Workers>) -> Result<Opened, Fault> {
        self.end.open(cast, workers)
    }

    /// Drops what was recorded in a level whose bodies the reader does not have.
    pub fn leave_out_other_levels(&mut self, cast: &Cast, workers: &Arc<Workers>) {
        self.earlier
            .retain(|reel| !reel.check(cast, workers.clone()).is_err_and(|fault| fault.is_of_scene()));
    }

    /// The replica has the first snapshot to open.
    pub fn start(self) -> (Playback, Replica) {
        let mut later = VecDeque::from(self.earlier);
        later.push_back(self.last);
        let reel = later.pop_front().expect("the last reel is there");
        let replica = Replica::of(reel.start.clone());
        (Playback { reel, later, read: 0, seconds: 0.0 }, replica)
    }

    /// Runs the commands of its last reel, as the others leave no trace.
    pub fn replay(mut self, cast: &Cast, workers: Arc<Workers>) -> Result<Opened, Fault> {
        let mut end = self.open_end(cast, workers.clone())?;
        self.earlier.clear();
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
        let unread = &self.reel.messages[self.read..];
        if unread.is_empty() {
            return Ok(None);
        }
        let ((time, message), rest) = first_of(unread)?;
        Ok((time <= milliseconds).then(|| {
            self.read = self.reel.messages.len() - rest.len();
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
        if now >= self.reel.milliseconds
            && replica.is_following()
            && replica.waiting_count() == 0
            && let Some(next) = self.later.pop_front()
        {
            *replica = Replica::of(next.start.clone());
            (self.reel, self.read, self.seconds) = (next, 0, 0.0);
            return Ok(false);
        }
        Ok(now >= self.reel.milliseconds && self.later.is_empty())
    }
}
