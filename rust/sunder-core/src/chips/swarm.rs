//! The chips of one burst, and their step as a job of its own.

use std::sync::Arc;

use glam::Vec3;
use wide::f32x4;

use super::chip::{Chip, Instance};
use super::obstacle::{Obstacle, Solid, lanes, vector};
use crate::Map;
use crate::id::BodyId;
use crate::space::Aabb;

/// Seconds that the first chip of a burst lasts.
const LIFETIME: f32 = 4.0;
/// The last one goes so much sooner.
const SPREAD: f32 = 0.4 * LIFETIME;
/// Chips shrink to nothing over their last seconds.
const FADE: f32 = 0.6;

/// Where the chips are at one moment. It never changes, so it is drawn while the next is made.
#[derive(Clone)]
pub struct Moment {
    chips: Vec<Chip>,
    pub instances: Vec<Instance>,
    pub bounds: Aabb,
    pub is_moving: bool,
}

/// Chips end from the last to the first.
#[derive(Clone, Copy)]
pub struct Life {
    pub age: f32,
    /// How many were thrown.
    pub thrown: usize,
}

impl Life {
    fn seconds_left(self, index: usize) -> f32 {
        LIFETIME - self.age - SPREAD * index as f32 / self.thrown as f32
    }

    pub fn alive(self) -> usize {
        ((LIFETIME - self.age) / SPREAD * self.thrown as f32).ceil() as usize
    }
}

pub type Obstacles = [Option<BodyId>; super::MOST_OBSTACLES];

pub struct Swarm {
    pub number: u64,
    pub lineage: BodyId,
    pub now: Arc<Moment>,
    /// Copied from `now`, which a worker has written and which is therefore slow to read here.
    pub bounds: Aabb,
    pub is_moving: bool,
    /// Only so many of the first chips are left.
    pub count: usize,
    pub life: Life,
    pub center: Vec3,
    /// The height of the engine's own colliders under the burst, once known.
    pub floor: Option<f32>,
    pub obstacles: Obstacles,
    /// Where chips at rest may have lost their footing.
    pub vacated: Vec<Aabb>,
}

/// All that one step of a swarm needs.
pub struct Flight {
    pub number: u64,
    from: Arc<Moment>,
    count: usize,
    life: Life,
    floor: f32,
    obstacles: Obstacles,
    vacated: Vec<Aabb>,
}

impl Moment {
    pub fn of(chips: Vec<Chip>, life: Life) -> Self {
        let (mut min, mut max, mut is_moving) = (f32x4::splat(f32::MAX), f32x4::splat(f32::MIN), false);
        let instances = chips.iter().enumerate().map(|(index, chip)| {
            (min, max) = (min.fast_min(chip.position - chip.size), max.fast_max(chip.position + chip.size));
            is_moving |= !chip.is_resting;
            chip.instance((life.seconds_left(index) * FADE.recip()).clamp(0.0, 1.0))
        });
        let instances = instances.collect();
        Self { chips, instances, bounds: Aabb { min: vector(min), max: vector(max) }, is_moving }
    }
}

impl Swarm {
    /// Only before its first step.
    pub fn add(&mut self, chips: Vec<Chip>, random: &mut fastrand::Rng) {
        let now = Arc::make_mut(&mut self.now);
        let life = Life { thrown: chips.len(), ..self.life };
        let new = Moment::of(chips, life);
        for (chip, instance) in new.chips.into_iter().zip(new.instances) {
            // Among the others, so that they do not all end first.
            let (last, place) = (now.chips.len(), random.usize(..=now.chips.len()));
            now.chips.push(chip);
            now.instances.push(instance);
            now.chips.swap(place, last);
            now.instances.swap(place, last);
        }
        now.bounds = now.bounds.union(new.bounds);
        (self.count, self.life.thrown, self.bounds) = (now.chips.len(), now.chips.len(), now.bounds);
    }

    /// `None` if the next moment would look like this one.
    pub fn flight(&mut self) -> Option<Flight> {
        let may_move = self.is_moving || !self.vacated.is_empty();
        (may_move || self.life.seconds_left(self.count) < FADE).then(|| Flight {
            number: self.number,
            from: self.now.clone(),
            count: self.count,
            life: self.life,
            floor: self.floor.unwrap_or(f32::NEG_INFINITY),
            obstacles: self.obstacles,
            vacated: std::mem::take(&mut self.vacated),
        })
    }
}

impl Flight {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn run(&self, seconds: f32, gravity: Vec3, solids: &Map<BodyId, Solid>) -> Moment {
        let (mut chips, fall) = (self.from.chips[..self.count].to_vec(), lanes(gravity * seconds));
        let obstacles: Vec<_> =
            self.obstacles.iter().flatten().filter_map(|id| solids.get(id)).map(Obstacle::new).collect();
        for chip in &mut chips {
            let bounds = || Aabb::around(vector(chip.position), Vec3::splat(chip.size));
            chip.is_resting = chip.is_resting && !self.vacated.iter().any(|place| place.overlaps(&bounds()));
            if !chip.is_resting {
                chip.step(seconds, fall, self.floor, &obstacles);
            }
        }
        Moment::of(chips, self.life)
    }
}
