//! What an authority and its replicas say to each other.

use glam::{I64Vec3, Quat, Vec3, Vec4};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::envelope::{VERSION, decoded, decompressed, ensure_checksum, ensure_version, ensure_within};
use super::{Fault, Label};
use crate::bytes::encoded;
use crate::placement::Placement;
use crate::scene::{AimedHit, BodyId, Step};

/// Of a replica's packet.
pub const MAX_REQUEST_BYTES: usize = 4096;
/// How far back a batch of messages may refer. A body's traits fit, and so do the hits of many weapons.
const HISTORY_BYTES: usize = 8192;
const STEPS_IN_METER: f32 = 512.0;
const TURN_STEPS: f32 = 511.0 * std::f32::consts::SQRT_2;

/// One thing that a replica or a recording is told. Times are the authority's, in milliseconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Step(Step),
    /// Comes before the step in which its body enters.
    Label(Label),
    /// Comes before the step of a hit.
    Cause(Cause),
    /// Goes unreliably, as the next will soon follow.
    Moves {
        time: u64,
        poses: Vec<PackedPose>,
    },
    Rest {
        time: u64,
        placements: Vec<(BodyId, Placement)>,
    },
    /// A piece begins to shrink away.
    Shrink(BodyId),
    /// The authority's `lockstep_hash` at this point of the stream.
    Hash(u64),
    /// A piece that is too light to do damage has struck something.
    Knock {
        id: BodyId,
        position: Vec3,
        speed: f32,
    },
}

/// What a hit has beyond its shape and its effect.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cause {
    /// The peer that asked for it, and that peer's number for it.
    pub answers: Option<(i32, u32)>,
    pub collision_mask: u32,
    #[serde(with = "serde_bytes")]
    pub user_data: Vec<u8>,
}

impl Default for Cause {
    fn default() -> Self {
        Self { answers: None, collision_mask: u32::MAX, user_data: Vec::new() }
    }
}

/// A hit that a replica asks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub number: u32,
    pub hit: AimedHit,
    pub collision_mask: u32,
    pub whitelist: Vec<i64>,
    pub blacklist: Vec<i64>,
    #[serde(with = "serde_bytes")]
    pub user_data: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToAuthority {
    /// Asks for a snapshot, and for all that follows it.
    Join,
    Leave,
    Hit(Box<Request>),
}

/// An epoch is one snapshot and what follows it.
#[derive(Serialize, Deserialize)]
pub(super) enum ToReplica {
    Begin {
        epoch: u8,
    },
    Snapshot {
        is_last: bool,
        part: ByteBuf,
    },
    Batch {
        length: usize,
        bytes: ByteBuf,
    },
    Unreliable {
        epoch: u8,
        message: Box<Message>,
    },
    Refusal {
        number: u32,
        reason: String,
    },
    /// Comes before a batch whose bytes are too many for one packet, and holds the next of them.
    Part(ByteBuf),
}

pub(super) fn wrapped(content: &impl Serialize) -> Vec<u8> {
    let content = encoded(content);
    [&[VERSION][..], &crc32fast::hash(&content).to_le_bytes(), &content].concat()
}

pub(super) fn unwrapped<T: DeserializeOwned>(packet: &[u8], limit: usize) -> Result<T, Fault> {
    ensure_within(packet.len(), limit)?;
    let ([version, checksum @ ..], content) = packet.split_first_chunk::<5>().ok_or(Fault::Truncated)?;
    ensure_version(*version)?;
    ensure_checksum(*checksum, content).map_err(|_| "it is cut short, or its checksum does not match")?;
    decoded(content)
}

/// The end of a stream so far. One shot is much like an earlier one, and costs only what differs.
#[derive(Default)]
pub(super) struct History(Vec<u8>);

impl History {
    pub fn compress(&mut self, batch: &[u8]) -> ByteBuf {
        let bytes = lz4_flex::block::compress_with_dict(batch, &self.0);
        self.note(batch);
        bytes.into()
    }

    pub fn decompress(&mut self, bytes: &[u8], length: usize) -> Result<Vec<u8>, Fault> {
        decompressed(bytes, length, &self.0).inspect(|batch| self.note(batch))
    }

    fn note(&mut self, batch: &[u8]) {
        self.0.extend(&batch[batch.len().saturating_sub(HISTORY_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(HISTORY_BYTES));
    }
}

/// The id and the position, each less that of the pose before, and the rotation: three of a
/// quaternion's parts in ten bits each, and which one is left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPose(u64, I64Vec3, [u8; 4]);

fn packed_turn(turn: Quat) -> [u8; 4] {
    let largest = Vec4::from(turn).abs().max_position();
    let parts = Vec4::from(turn) * TURN_STEPS.copysign(turn.to_array()[largest]);
    let steps = |next: usize| (parts[(largest + next) % 4].round() + 512.0) as u32 & 1023;
    (largest as u32 | steps(1) << 2 | steps(2) << 12 | steps(3) << 22).to_le_bytes()
}

fn unpacked_turn(bytes: [u8; 4]) -> Quat {
    let (bits, mut parts) = (u32::from_le_bytes(bytes), Vec4::ZERO);
    let largest = bits as usize & 3;
    (1..4).for_each(|next| {
        parts[(largest + next) % 4] = ((bits >> (10 * next - 8) & 1023) as f32 - 512.0) / TURN_STEPS
    });
    parts[largest] = (1.0 - parts.length_squared()).max(0.0).sqrt();
    Quat::from_vec4(parts.normalize())
}

pub(super) fn packed_poses(placements: &[(BodyId, Placement)]) -> Vec<PackedPose> {
    let mut last = (0, I64Vec3::ZERO);
    let pack = |(id, placement): &(BodyId, Placement)| {
        let position = (placement.position * STEPS_IN_METER).round().as_i64vec3();
        let (last_id, last_position) = std::mem::replace(&mut last, (id.0, position));
        PackedPose(
            id.0.wrapping_sub(last_id),
            position.wrapping_sub(last_position),
            packed_turn(placement.turn()),
        )
    };
    placements.iter().map(pack).collect()
}

pub(super) fn unpacked_poses(poses: Vec<PackedPose>) -> impl Iterator<Item = (BodyId, Placement)> {
    poses.into_iter().scan((0u64, I64Vec3::ZERO), |(id, position), PackedPose(further, step, turn)| {
        (*id, *position) = (id.wrapping_add(further), position.wrapping_add(step));
        Some((BodyId(*id), Placement::new(position.as_vec3() / STEPS_IN_METER, unpacked_turn(turn))))
    })
}
