//! Crumbs the size of a voxel that bounce off voxels and the ground, with no body and no node.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{Affine3, IVec3, Quat, Vec3};

use crate::scene::{Body, BodyId};
use crate::space::{Aabb, random_direction};
use crate::voxels::{Grid, Key};

const LIFETIME: f32 = 4.0;
/// Chips shrink to nothing over their last seconds.
const FADE: f32 = 0.6;
/// More than this in one burst cannot be told apart.
const MOST_IN_BURST: usize = 1500;
/// The nearest bodies that a burst bounces off. Each costs every chip a test.
pub(crate) const MOST_OBSTACLES: usize = 9;
/// Each floor costs the engine a ray. The bursts of a collapse can wait a tick or two for theirs.
const FLOORS_AT_ONCE: usize = 3;
const BOUNCE: f32 = 0.3;
const GRIP: f32 = 0.6;
const REST_SPEED: f32 = 0.5;

/// How chips are thrown.
#[derive(Clone, Copy, Debug)]
pub struct Burst {
    pub center: Vec3,
    /// Added to each chip's outward direction.
    pub drift: Vec3,
    pub speed: f32,
    /// Chips for each voxel.
    pub amount: f32,
}

impl Burst {
    pub fn falling(center: Vec3, amount: f32) -> Self {
        Self { center, drift: Vec3::ZERO, speed: 0.6, amount }
    }
}

#[derive(Clone, Copy)]
struct Chip {
    position: Vec3,
    velocity: Vec3,
    turn: Quat,
    spin: Vec3,
    color: [u8; 4],
    size: f32,
    /// Spreads out the ends of a burst's chips.
    head_start: f32,
    is_resting: bool,
}

/// The chips of one burst.
struct Swarm {
    chips: Vec<Chip>,
    age: f32,
    center: Vec3,
    /// The height of the engine's own colliders under the burst, once known.
    floor: Option<f32>,
    obstacles: Vec<BodyId>,
    bounds: Aabb,
}

pub struct Chips {
    pub limit: usize,
    swarms: VecDeque<Swarm>,
    count: usize,
    random: Rng,
}

impl Default for Chips {
    fn default() -> Self {
        Self { limit: 8000, swarms: VecDeque::new(), count: 0, random: Rng::with_seed(0) }
    }
}

struct Obstacle<'a> {
    body: &'a Body,
    bounds: Aabb,
    to_cells: Affine3,
}

impl Obstacle<'_> {
    /// The surface's normal, if a step ends in a voxel.
    #[inline]
    fn blocks(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        if !self.bounds.overlaps(&Aabb { min: from.min(to), max: from.max(to) }) {
            return None;
        }
        let [start, end] = [from, to].map(|point| self.to_cells.transform_point3(point));
        let [first, last] = [start, end].map(|point| point.floor().as_ivec3());
        let (voxels, bounds) = (self.body.tangible(), self.body.bounds());
        if first.max(last).cmplt(bounds.min).any() || first.min(last).cmpge(bounds.max).any() || first == last
        {
            return None;
        }
        // Only a step of several cells can pass through a wall, and only where there is a chunk.
        let is_short = (last - first).abs().max_element() == 1;
        let is_in_the_open =
            || first >> 4 == last >> 4 && Key::of_cell(last).is_none_or(|key| voxels.chunk(key).is_none());
        if if is_short { voxels.get(last) == 0 } else { is_in_the_open() } {
            return None;
        }
        let normal = voxels.raycast(bounds, start, end)?.normal;
        (normal != IVec3::ZERO).then(|| self.body.pose.transform_vector3(normal.as_vec3()).normalize())
    }
}

impl Chip {
    fn step(&mut self, seconds: f32, gravity: Vec3, floor: f32, obstacles: &[Obstacle]) {
        self.velocity += gravity * seconds;
        let next = self.position + self.velocity * seconds;
        // Testing the underside lets a chip lie on a surface rather than in it.
        let down = Vec3::NEG_Y * self.size * 0.5;
        let floor_normal = (next.y + down.y < floor && self.velocity.y < 0.0).then_some(Vec3::Y);
        match floor_normal.or_else(|| {
            obstacles.iter().find_map(|obstacle| obstacle.blocks(self.position + down, next + down))
        }) {
            None => self.position = next,
            Some(normal) => {
                let across = normal * self.velocity.dot(normal);
                self.velocity = (self.velocity - across) * GRIP - across * BOUNCE;
                self.spin *= GRIP;
                self.is_resting = normal.y > 0.5 && self.velocity.length_squared() < REST_SPEED * REST_SPEED;
            }
        }
        self.turn =
            (self.turn + Quat::from_vec4((self.spin * (0.5 * seconds)).extend(0.0)) * self.turn).normalize();
    }
}

impl Chips {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn clear(&mut self) {
        self.swarms.clear();
        self.count = 0;
    }

    /// Makes chips of some voxels that were in `body`. The oldest chips make room.
    pub(crate) fn throw(
        &mut self,
        body: &Body,
        voxels: &Grid,
        burst: &Burst,
        mut obstacles: Vec<(BodyId, Aabb)>,
    ) {
        let wanted =
            ((voxels.count() as f32 * burst.amount).ceil() as usize).min(MOST_IN_BURST).min(self.limit);
        let (random, size) = (&mut self.random, body.cell_size().min_element());
        let cells = voxels.samples(wanted, random);
        let chips = cells.iter().cycle().take(wanted).map(|&cell| {
            let position = body.pose.transform_point3(cell.as_vec3() + 0.5);
            let heading = (position - burst.center).normalize_or_zero() * 0.6
                + random_direction(random) * 0.6
                + burst.drift;
            Chip {
                position,
                velocity: body.motion.velocity_at(position)
                    + heading * burst.speed * (0.2 + 0.6 * random.f32()),
                turn: Quat::IDENTITY,
                spin: random_direction(random) * 12.0,
                color: body.traits.palette[usize::from(voxels.get(cell))],
                size: size * (0.45 + 0.5 * random.f32()),
                head_start: random.f32() * LIFETIME * 0.4,
                is_resting: false,
            }
        });
        let chips: Vec<_> = chips.collect();
        if chips.is_empty() {
            return;
        }
        let distance = |bounds: &Aabb| burst.center.distance(burst.center.clamp(bounds.min, bounds.max));
        obstacles.sort_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)));
        let obstacles = obstacles.into_iter().take(MOST_OBSTACLES).map(|(id, _)| id).collect();
        self.count += chips.len();
        let bounds = body.bounds_of(voxels.bounds());
        self.swarms.push_back(Swarm {
            chips,
            age: 0.0,
            center: bounds.center(),
            floor: None,
            obstacles,
            bounds,
        });
        self.drop_oldest();
    }

    fn drop_oldest(&mut self) {
        while let Some(oldest) = self.swarms.front_mut()
            && (self.count > self.limit || oldest.chips.is_empty())
        {
            let dropped = oldest.chips.len().min(self.count.saturating_sub(self.limit));
            oldest.chips.truncate(oldest.chips.len() - dropped);
            self.count -= dropped;
            if oldest.chips.is_empty() {
                self.swarms.pop_front();
            }
        }
    }

    /// Asks the height of the ground under the oldest bursts that do not know it.
    pub fn find_floors(&mut self, mut floor_under: impl FnMut(Vec3) -> Option<f32>) {
        for swarm in self.swarms.iter_mut().filter(|swarm| swarm.floor.is_none()).take(FLOORS_AT_ONCE) {
            swarm.floor = Some(floor_under(swarm.center).unwrap_or(f32::NEG_INFINITY));
        }
    }

    /// Lets the chips in a place fall again.
    pub fn wake(&mut self, place: Aabb) {
        for swarm in self.swarms.iter_mut().filter(|swarm| swarm.bounds.overlaps(&place)) {
            for chip in swarm.chips.iter_mut().filter(|chip| chip.is_resting) {
                chip.is_resting = !place.overlaps(&Aabb::around(chip.position, Vec3::splat(chip.size)));
            }
        }
    }

    pub(crate) fn step<'a>(
        &mut self,
        seconds: f32,
        gravity: Vec3,
        body: impl Fn(BodyId) -> Option<&'a Body>,
    ) {
        for swarm in &mut self.swarms {
            swarm.age += seconds;
            let bodies = swarm.obstacles.iter().filter_map(|&id| body(id)).filter(|body| !body.is_free);
            let obstacle = |body: &'a Body| Obstacle {
                body,
                bounds: body.world_bounds(),
                to_cells: body.pose.inverse(),
            };
            let obstacles: Vec<_> = bodies.map(obstacle).collect();
            swarm.chips.retain(|chip| swarm.age + chip.head_start < LIFETIME);
            let mut bounds = Aabb::default();
            for chip in &mut swarm.chips {
                if !chip.is_resting {
                    chip.step(seconds, gravity, swarm.floor.unwrap_or(f32::NEG_INFINITY), &obstacles);
                }
                bounds = bounds.union(Aabb::around(chip.position, Vec3::splat(chip.size)));
            }
            swarm.bounds = bounds;
        }
        self.count = self.swarms.iter().map(|swarm| swarm.chips.len()).sum();
        self.drop_oldest();
    }

    /// Writes for each chip the three rows of a unit cube's transform, and its sRGB color.
    /// Returns the bounds of them all.
    pub fn write_instances(&self, instances: &mut [[f32; 16]]) -> Aabb {
        let chips = self.swarms.iter().flat_map(|swarm| swarm.chips.iter().map(|chip| (swarm.age, chip)));
        for (instance, (age, chip)) in instances.iter_mut().zip(chips) {
            let size = chip.size * ((LIFETIME - age - chip.head_start) / FADE).min(1.0);
            let rows = glam::Mat3::from_quat(chip.turn.conjugate()) * size;
            let row = |axis: usize| rows.col(axis).extend(chip.position[axis]).to_array();
            *instance = bytemuck::cast([
                row(0),
                row(1),
                row(2),
                chip.color.map(|channel| f32::from(channel) / 255.0),
            ]);
        }
        self.swarms.iter().fold(Aabb::default(), |all, swarm| all.union(swarm.bounds))
    }
}
