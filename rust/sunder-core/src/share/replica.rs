//! The side that follows. It puts the authority's packets together, and asks for a new snapshot when
//! it can go no further.

use std::collections::VecDeque;
use std::sync::Arc;

use super::envelope::{decoded, ensure_within};
use super::packet::{History, MAX_REQUEST_BYTES, ToAuthority, ToReplica, unpacked_poses, unwrapped, wrapped};
use super::tracks::{Stride, Tracks};
use super::{Cast, Cause, Fault, Label, MAX_CONTENT_BYTES, Message, Opened, Presence, Request, Snapshot};
use crate::Map;
use crate::scene::{BodyId, Event, Report, Scene, Step};
use crate::workers::Workers;

/// Seconds after which an unanswered call for a snapshot is made again: the authority's node may
/// not have been there yet.
const PATIENCE: f32 = 3.0;
/// Minutes of heavy play. Past it a new snapshot is cheaper than catching up.
const MOST_WAITING: usize = 1 << 16;

/// What the engine has to act on.
pub enum Notice {
    /// The step has been played. Only a hit has a cause.
    Played {
        event: Event,
        report: Box<Report>,
        cause: Cause,
    },
    Shrink(BodyId),
    Knock {
        id: BodyId,
        position: glam::Vec3,
        speed: f32,
    },
    Nothing,
}

impl Message {
    /// Fails if it names a body that the reader must have, and has not.
    pub(super) fn check_cast(&self, cast: &Cast) -> Result<(), Fault> {
        match self {
            Self::Label(label) if matches!(label.presence, Presence::Required(_)) => {
                label.model_in(cast).map(drop)
            }
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
enum Phase {
    #[default]
    Lost,
    Receiving(Vec<u8>),
    Received(Box<Snapshot>),
    Following,
}

#[derive(Default)]
pub struct Replica {
    phase: Phase,
    epoch: u8,
    /// Seconds until it may ask again.
    silence: f32,
    history: History,
    /// The first bytes of the next batch.
    parts: Vec<u8>,
    waiting: VecDeque<Message>,
    labels: Map<BodyId, Label>,
    cause: Cause,
    tracks: Tracks,
}

impl Replica {
    pub(super) fn of(snapshot: Snapshot) -> Self {
        Self { phase: Phase::Received(snapshot.into()), ..Self::default() }
    }

    pub(super) fn enqueue(&mut self, message: Message) {
        self.waiting.push_back(message);
    }

    pub fn is_following(&self) -> bool {
        matches!(self.phase, Phase::Following)
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.phase, Phase::Lost)
    }

    pub fn has_snapshot(&self) -> bool {
        matches!(self.phase, Phase::Received(_))
    }

    pub fn waiting_count(&self) -> usize {
        self.waiting.len()
    }

    /// Drops all that has come, until a new snapshot does.
    pub fn lose_track(&mut self) {
        *self = Self::default();
    }

    /// The packet that asks for a snapshot, when it is time to send one.
    pub fn call(&mut self, seconds: f32) -> Option<Vec<u8>> {
        self.silence -= seconds;
        (self.is_lost() && self.silence <= 0.0).then(|| {
            self.silence = PATIENCE;
            wrapped(&ToAuthority::Join)
        })
    }

    /// The packet after which the authority sends no more.
    pub fn farewell() -> Vec<u8> {
        wrapped(&ToAuthority::Leave)
    }

    pub fn packet_of(request: Request) -> Result<Vec<u8>, Fault> {
        let packet = wrapped(&ToAuthority::Hit(request.into()));
        ensure_within(packet.len(), MAX_REQUEST_BYTES).map(|()| packet)
    }

    /// Gives the number of a request that was refused, and why. A fault changes nothing in `scene`.
    pub fn receive(
        &mut self,
        packet: &[u8],
        is_reliable: bool,
        scene: &Scene,
    ) -> Result<Option<(u32, String)>, Fault> {
        let outcome = unwrapped(packet, MAX_CONTENT_BYTES).and_then(|packet| self.take_in(packet, scene));
        if outcome.is_err() && is_reliable {
            self.lose_track();
        }
        outcome
    }

    fn take_in(&mut self, packet: ToReplica, scene: &Scene) -> Result<Option<(u32, String)>, Fault> {
        match (packet, &mut self.phase) {
            (ToReplica::Refusal { number, reason }, _) => return Ok(Some((number, reason))),
            (ToReplica::Begin { epoch }, _) => {
                *self = Self { epoch, phase: Phase::Receiving(Vec::new()), ..Self::default() }
            }
            (_, Phase::Lost) => {}
            (ToReplica::Part(bytes), _) => {
                ensure_within(self.parts.len() + bytes.len(), MAX_CONTENT_BYTES)?;
                self.parts.extend(bytes);
            }
            (ToReplica::Batch { length, bytes }, _) => {
                let bytes = [&std::mem::take(&mut self.parts)[..], &bytes].concat();
                self.waiting.extend(decoded::<Vec<Message>>(&self.history.decompress(&bytes, length)?)?);
                if self.waiting.len() > MOST_WAITING {
                    self.lose_track();
                }
            }
            (ToReplica::Snapshot { is_last, part }, Phase::Receiving(bytes)) => {
                ensure_within(bytes.len() + part.len(), MAX_CONTENT_BYTES)?;
                bytes.extend(part);
                if is_last {
                    self.phase = Phase::Received(Box::new(Snapshot::from_bytes(bytes)?));
                }
            }
            (ToReplica::Unreliable { epoch, message }, Phase::Following) if epoch == self.epoch => {
                if let Message::Moves { time, poses } = *message {
                    self.tracks.add(scene, time, unpacked_poses(poses), false);
                }
            }
            _ => {}
        }
        Ok(None)
    }

    /// A fault of the scene's leaves things as they are, to be tried again.
    fn failing<T>(&mut self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        if outcome.as_ref().is_err_and(|fault| !fault.is_of_scene()) {
            self.lose_track();
        }
        outcome
    }

    /// The world to take the place of the engine's, once a whole snapshot has come.
    pub fn open_snapshot(&mut self, cast: &Cast, workers: Arc<Workers>) -> Result<Option<Opened>, Fault> {
        let Phase::Received(snapshot) = &self.phase else { return Ok(None) };
        let opened = snapshot.open(cast, workers);
        let mut opened = self.failing(opened)?;
        opened.scene.set_replica(true);
        self.labels =
            opened.labels.iter().filter(|it| it.is_present()).map(|it| (it.id, it.clone())).collect();
        self.phase = Phase::Following;
        Ok(Some(opened))
    }

    /// The name under which a body is to be found, if it is one of the game's own.
    pub fn label_of(&self, id: BodyId) -> Option<&Label> {
        self.labels.get(&id)
    }

    /// The body that the next message removes, for an engine that must act before that.
    pub fn next_leaving(&self) -> Option<BodyId> {
        match self.waiting.front() {
            Some(Message::Step(step)) if self.is_following() => step.leaving(),
            _ => None,
        }
    }

    /// Acts on the next message. `None` when there is none, or when the hashes differ.
    pub fn play_next(&mut self, scene: &mut Scene, cast: &Cast) -> Result<Option<Notice>, Fault> {
        let is_following = self.is_following();
        if let Some(message) = self.waiting.front().filter(|_| is_following) {
            message.check_cast(cast)?;
        }
        let Some(message) = self.waiting.pop_front_if(|_| is_following) else { return Ok(None) };
        match message {
            Message::Step(step) => {
                let played = self.play(&step, scene, cast);
                return self.failing(played).map(Some);
            }
            Message::Label(label) => _ = self.labels.insert(label.id, label),
            Message::Cause(cause) => self.cause = cause,
            Message::Moves { time, poses } => self.tracks.add(scene, time, unpacked_poses(poses), false),
            Message::Rest { time, placements } => self.tracks.add(scene, time, placements.into_iter(), true),
            Message::Shrink(id) => return Ok(Some(Notice::Shrink(id))),
            Message::Knock { id, position, speed } => return Ok(Some(Notice::Knock { id, position, speed })),
            Message::Hash(hash) if hash != scene.lockstep_hash() => {
                self.lose_track();
                return Ok(None);
            }
            Message::Hash(_) => {}
        }
        Ok(Some(Notice::Nothing))
    }

    fn play(&mut self, step: &Step, scene: &mut Scene, cast: &Cast) -> Result<Notice, Fault> {
        let report = scene.play(step, &|lineage| cast(&self.labels.get(&lineage)?.name))?;
        if let Some(id) = step.leaving() {
            self.labels.remove(&id);
            self.tracks.forget(id);
        }
        let event = step.event();
        let cause =
            if let Event::Hit(..) = event { std::mem::take(&mut self.cause) } else { Cause::default() };
        Ok(Notice::Played { event, report: report.into(), cause })
    }

    /// Where the moving bodies are, some seconds on.
    pub fn advance(&mut self, seconds: f32) -> Vec<Stride> {
        self.tracks.advance(seconds.into())
    }
}
