//! Moves a replica's loose bodies between the poses that it has been sent, a little behind the authority.

use std::collections::{BTreeMap, VecDeque};

use crate::Map;
use crate::placement::Placement;
use crate::scene::{BodyId, Scene};

/// Seconds between the poses of a moving body.
pub(super) const POSE_INTERVAL: f64 = 1.0 / 15.0;
/// Enough to bridge one lost packet.
const DELAY: f64 = 2.5 * POSE_INTERVAL;
/// Seconds by which the clocks may differ before this one jumps.
const MOST_DRIFT: f64 = 0.4;
/// The share of a smaller difference that each packet takes away.
const PULL: f64 = 0.05;
const MOST_SAMPLES: usize = 32;

pub struct Stride {
    pub id: BodyId,
    pub placement: Placement,
    /// It lies here until further notice.
    pub is_last: bool,
}

struct Track {
    /// Never empty. Only the first may be in the past.
    samples: VecDeque<(f64, Placement)>,
    ends_at_rest: bool,
}

#[derive(Default)]
pub(super) struct Tracks {
    /// The moment of the authority's that is being shown.
    clock: f64,
    moving: BTreeMap<BodyId, Track>,
    /// The time of each body's latest pose. Packets may come in any order.
    latest: Map<BodyId, u64>,
}

impl Tracks {
    pub fn add(
        &mut self,
        scene: &Scene,
        time: u64,
        placements: impl Iterator<Item = (BodyId, Placement)>,
        is_rest: bool,
    ) {
        let seconds = time as f64 / 1000.0;
        let drift = seconds - DELAY - self.clock;
        // What is sent reliably may have been sent again and again, and tells nothing of the clock.
        if !is_rest || drift > MOST_DRIFT {
            self.clock += if drift.abs() > MOST_DRIFT { drift } else { PULL * drift };
        }
        for (id, placement) in
            placements.filter(|(id, placement)| id.is_shared() && placement.position.is_finite())
        {
            let Some(body) = scene.body(id) else { continue };
            if self.latest.get(&id).is_some_and(|&latest| latest >= time) {
                continue;
            }
            self.latest.insert(id, time);
            let start = || Track { samples: [(self.clock, body.placement())].into(), ends_at_rest: false };
            let track = self.moving.entry(id).or_insert_with(start);
            if track.samples.len() == MOST_SAMPLES {
                track.samples.pop_front();
            }
            track.samples.push_back((seconds, placement));
            track.ends_at_rest = is_rest;
        }
    }

    pub fn forget(&mut self, id: BodyId) {
        self.moving.remove(&id);
        self.latest.remove(&id);
    }

    pub fn advance(&mut self, seconds: f64) -> Vec<Stride> {
        self.clock += seconds;
        let (clock, mut strides) = (self.clock, Vec::with_capacity(self.moving.len()));
        self.moving.retain(|&id, Track { samples, ends_at_rest }| {
            while samples.get(1).is_some_and(|next| next.0 <= clock) {
                samples.pop_front();
            }
            let (start, from) = samples[0];
            let placement = samples.get(1).map_or(from, |&(end, to)| {
                let share = ((clock - start) / (end - start).max(1e-3)).clamp(0.0, 1.0) as f32;
                Placement::new(from.position.lerp(to.position, share), from.turn().lerp(to.turn(), share))
            });
            strides.push(Stride { id, placement, is_last: *ends_at_rest && samples.len() == 1 });
            samples.len() > 1
        });
        strides
    }
}
