//! The side that decides. It sends each replica a snapshot and then its steps reliably, and the poses
//! of what moves unreliably.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::packet::{History, MAX_REQUEST_BYTES, ToAuthority, ToReplica, unwrapped, wrapped};
use super::{Draft, Fault, Message, Request, Snapshot};
use crate::bytes::encoded;
use crate::scene::Scene;
use crate::workers::Task;

/// Seconds. No replica can keep the authority busy with snapshots.
const SNAPSHOT_INTERVAL: f64 = 1.0;
/// Of a snapshot in one step, and of the stream. That is about a megabyte a second, which leaves a line
/// room for the game's own packets, and fits the 64 KB that a `WebSocketMultiplayerPeer` buffers.
const BYTES_IN_STEP: usize = 16 << 10;

pub struct Outgoing {
    pub peer: i32,
    pub is_reliable: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct RequestLimits {
    /// Meters from a hit's center to its farthest point.
    pub reach: f32,
    /// As many may come at once.
    pub per_second: f32,
}

#[derive(Default)]
enum Phase {
    /// It has asked for no snapshot.
    #[default]
    Away,
    Joining,
    Encoding,
    Sending(Arc<Vec<u8>>, usize),
    Following,
}

#[derive(Default)]
struct Peer {
    phase: Phase,
    epoch: u8,
    history: History,
    /// The packets of its stream that wait for their step.
    backlog: VecDeque<Vec<u8>>,
    next_snapshot: f64,
    /// The requests that count against its rate.
    debt: f32,
    is_faulty: bool,
}

impl Outgoing {
    fn reliable(peer: i32, packet: &ToReplica) -> Self {
        Self { peer, is_reliable: true, bytes: wrapped(packet) }
    }
}

impl Peer {
    fn queue(&mut self, batch: &[u8]) {
        let bytes = self.history.compress(batch);
        let mut parts = bytes.chunks(BYTES_IN_STEP).map(|part| part.to_vec().into());
        let last = ToReplica::Batch { length: batch.len(), bytes: parts.next_back().unwrap_or_default() };
        self.backlog.extend(parts.map(ToReplica::Part).chain([last]).map(|packet| wrapped(&packet)));
    }

    fn is_due(&self, now: f64) -> bool {
        matches!(self.phase, Phase::Joining) && self.next_snapshot <= now
    }

    fn has_stream(&self) -> bool {
        !matches!(self.phase, Phase::Away | Phase::Joining)
    }
}

#[derive(Default)]
pub struct Authority {
    peers: BTreeMap<i32, Peer>,
    seconds: f64,
    encoding: Option<Task<Result<Vec<u8>, Fault>>>,
    outgoing: Vec<Outgoing>,
}

impl Authority {
    pub fn has_replicas(&self) -> bool {
        self.peers.values().any(Peer::has_stream)
    }

    pub fn keep_peers(&mut self, connected: &[i32]) {
        self.peers.retain(|peer, _| connected.contains(peer));
    }

    /// For a scene that has changed by other means than steps: all get a new snapshot.
    pub fn restart(&mut self) {
        self.encoding = None;
        for peer in self.peers.values_mut().filter(|peer| peer.has_stream()) {
            (peer.phase, peer.next_snapshot) = (Phase::Joining, 0.0);
        }
    }

    /// Gives a request that is sound and within the limits. Only a peer's first fault is named, so
    /// that it cannot fill the log.
    pub fn receive(
        &mut self,
        from: i32,
        packet: &[u8],
        limits: RequestLimits,
    ) -> Result<Option<Request>, Fault> {
        let peer = self.peers.entry(from).or_default();
        let request = match unwrapped(packet, MAX_REQUEST_BYTES) {
            Err(fault) => {
                return if std::mem::replace(&mut peer.is_faulty, true) { Ok(None) } else { Err(fault) };
            }
            Ok(ToAuthority::Hit(request)) => *request,
            Ok(call) => {
                peer.phase = if matches!(call, ToAuthority::Join) { Phase::Joining } else { Phase::Away };
                return Ok(None);
            }
        };
        let RequestLimits { reach, per_second } = limits;
        let reason = match request.hit.checked() {
            _ if peer.debt + 1.0 > per_second.max(1.0) => {
                format!("it is over the limit of {per_second} requests a second")
            }
            Ok(hit) if hit.shape.reach() > reach => format!("it reaches past the limit of {reach} m"),
            Err(cause) => cause,
            Ok(_) => {
                peer.debt += 1.0;
                return Ok(Some(request));
            }
        };
        self.refuse(from, request.number, reason);
        Ok(None)
    }

    pub fn refuse(&mut self, peer: i32, number: u32, reason: String) {
        self.outgoing.push(Outgoing::reliable(peer, &ToReplica::Refusal { number, reason }));
    }

    /// Whether the next `advance` wants a draft.
    pub fn wants_draft(&self) -> bool {
        self.encoding.is_none() && self.peers.values().any(|peer| peer.is_due(self.seconds))
    }

    /// `messages` are all since the last call, and `draft` is of the scene after them.
    pub fn advance(
        &mut self,
        seconds: f32,
        scene: &Scene,
        messages: &[Message],
        draft: Option<Draft>,
        limits: RequestLimits,
    ) -> Result<(), Fault> {
        self.seconds += f64::from(seconds);
        self.peers
            .values_mut()
            .for_each(|peer| peer.debt = (peer.debt - seconds * limits.per_second).max(0.0));
        self.send(messages);
        if let Some(draft) = draft {
            self.start_snapshot(scene, draft);
        }
        self.send_snapshots()
    }

    pub fn take_outgoing(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.outgoing)
    }

    fn send(&mut self, messages: &[Message]) {
        let (moves, rest): (Vec<_>, Vec<_>) =
            messages.iter().partition(|it| matches!(it, Message::Moves { .. }));
        let batch = (!rest.is_empty() && self.has_replicas()).then(|| encoded(&rest));
        for (&id, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.has_stream()) {
            batch.iter().for_each(|batch| peer.queue(batch));
            let mut sent = 0;
            while let Some(bytes) = peer.backlog.pop_front_if(|_| sent < BYTES_IN_STEP) {
                sent += bytes.len();
                self.outgoing.push(Outgoing { peer: id, is_reliable: true, bytes });
            }
            for &message in &moves {
                let packet = ToReplica::Unreliable { epoch: peer.epoch, message: message.clone().into() };
                self.outgoing.push(Outgoing { peer: id, is_reliable: false, bytes: wrapped(&packet) });
            }
        }
    }

    fn start_snapshot(&mut self, scene: &Scene, draft: Draft) {
        let now = self.seconds;
        for (&id, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_due(now)) {
            (peer.phase, peer.epoch, peer.history) =
                (Phase::Encoding, peer.epoch.wrapping_add(1), History::default());
            peer.next_snapshot = now + SNAPSHOT_INTERVAL;
            peer.backlog.clear();
            self.outgoing.push(Outgoing::reliable(id, &ToReplica::Begin { epoch: peer.epoch }));
        }
        self.encoding = Some(scene.workers.spawn(|| Snapshot::from(draft).to_bytes()));
    }

    fn send_snapshots(&mut self) -> Result<(), Fault> {
        let finished = self.encoding.as_ref().and_then(Task::poll);
        let finished =
            finished.map(|bytes| bytes.unwrap_or_else(|failed| Err(failed.to_string().into())).map(Arc::new));
        self.encoding.take_if(|_| finished.is_some());
        for (&id, peer) in &mut self.peers {
            if let (Phase::Encoding, Some(bytes)) = (&peer.phase, &finished) {
                peer.phase = bytes.as_ref().map_or(Phase::Away, |bytes| Phase::Sending(bytes.clone(), 0));
            }
            let Phase::Sending(bytes, sent) = &mut peer.phase else { continue };
            let part = bytes[*sent..bytes.len().min(*sent + BYTES_IN_STEP)].to_vec();
            *sent += part.len();
            let is_last = *sent == bytes.len();
            self.outgoing.push(Outgoing::reliable(id, &ToReplica::Snapshot { is_last, part: part.into() }));
            if is_last {
                peer.phase = Phase::Following;
            }
        }
        finished.transpose().map(drop)
    }
}
