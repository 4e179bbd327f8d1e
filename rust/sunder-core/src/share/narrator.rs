//! Tells, beside a scene's steps, where its loose bodies are and what its hash is.

use std::collections::BTreeSet;

use super::Message;
use super::packet::packed_poses;
use super::tracks::POSE_INTERVAL;
use crate::scene::{BodyId, Scene};

/// Seconds between hashes.
const HASH_INTERVAL: f64 = 0.5;
/// They fit one datagram, as a packet in fragments is lost with any of them.
const POSES_IN_MESSAGE: usize = 64;

#[derive(Default)]
pub struct Narrator {
    seconds: f64,
    next_poses: f64,
    next_hash: f64,
    told_hash: u64,
    /// What was last told as moving.
    moving: BTreeSet<BodyId>,
}

impl Narrator {
    /// What is due some seconds on. It follows all steps so far.
    pub fn advance(&mut self, seconds: f32, scene: &mut Scene) -> Vec<Message> {
        self.seconds += f64::from(seconds);
        let mut messages = Vec::new();
        // Rounding must not put it off by a whole tick.
        if self.seconds + 1e-4 >= self.next_poses {
            self.next_poses = self.seconds + POSE_INTERVAL;
            self.tell_poses(scene, &mut messages);
        }
        if self.seconds >= self.next_hash {
            self.next_hash = self.seconds + HASH_INTERVAL;
            let hash = scene.lockstep_hash();
            messages.extend(
                (std::mem::replace(&mut self.told_hash, hash) != hash).then_some(Message::Hash(hash)),
            );
        }
        messages
    }

    fn tell_poses(&mut self, scene: &mut Scene, messages: &mut Vec<Message>) {
        let (time, moving) = ((self.seconds * 1000.0) as u64, scene.take_stirred());
        let placed = |ids: &BTreeSet<BodyId>| -> Vec<_> {
            let bodies = ids
                .iter()
                .filter_map(|&id| scene.body(id))
                .filter(|body| body.is_free && body.carrier.is_none());
            bodies.map(|body| (body.id, body.placement())).collect()
        };
        messages.extend(
            placed(&moving)
                .chunks(POSES_IN_MESSAGE)
                .map(|some| Message::Moves { time, poses: packed_poses(some) }),
        );
        let placements = placed(&(&self.moving - &moving));
        messages.extend((!placements.is_empty()).then_some(Message::Rest { time, placements }));
        self.moving = moving;
    }
}
