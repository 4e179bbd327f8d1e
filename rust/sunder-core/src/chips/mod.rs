//! Crumbs the size of a voxel that bounce off voxels and the ground, with no body and no node.

mod obstacle;

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::Map;
use crate::flat::Picture;
use crate::scene::{Body, BodyId};
use crate::space::{Aabb, random_direction};
use crate::voxels::Grid;
use obstacle::{Obstacle, lanes, vector};

const LIFETIME: f32 = 4.0;
/// Chips shrink to nothing over their last seconds.
const FADE: f32 = 0.6;
const LONGEST_HEAD_START: f32 = 0.4 * LIFETIME;
/// More than this in one burst cannot be told apart.
const MOST_IN_BURST: usize = 1500;
/// The nearest bodies that a burst bounces off. Each costs every chip a test.
pub(crate) const MOST_OBSTACLES: usize = 9;
/// Each floor costs the engine a ray. The bursts of a collapse can wait a tick or two for theirs.
const FLOORS_AT_ONCE: usize = 3;
/// Meters. A chip of one pixel would not be seen, so one of a flat body stands for several.
const LEAST_FLAT_SIZE: f32 = 0.04;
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
    position: f32x4,
    velocity: f32x4,
    axis: Vec3,
    /// The cosine and sine of its turn about that.
    turn: Vec2,
    spin: f32,
    color: [u8; 4],
    size: f32,
    /// Spreads out the ends of a burst's chips.
    head_start: f32,
    is_resting: bool,
}

/// The chips of one burst.
struct Swarm {
    lineage: BodyId,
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
    /// For flat bodies and their pieces, whose cells have no colors of their own.
    pub pictures: Map<BodyId, Arc<Picture>>,
    swarms: VecDeque<Swarm>,
    count: usize,
    random: Rng,
}

impl Default for Chips {
    fn default() -> Self {
        Self {
            limit: 8000,
            pictures: Map::default(),
            swarms: VecDeque::new(),
            count: 0,
            random: Rng::with_seed(0),
        }
    }
}

impl Chip {
    /// `fall` is the velocity that gravity adds in this step.
    #[inline(always)]
    fn step(&mut self, seconds: f32, fall: f32x4, floor: f32, obstacles: &[Obstacle]) {
        self.velocity += fall;
        let next = self.position + self.velocity * seconds;
        // Testing the underside lets a chip lie on a surface rather than in it.
        let down = lanes(Vec3::NEG_Y * 0.5) * self.size;
        let (from, to) = (self.position + down, next + down);
        let floor_normal = (vector(to).y < floor && vector(self.velocity).y < 0.0).then_some(Vec3::Y);
        match floor_normal.or_else(|| obstacles.iter().find_map(|obstacle| obstacle.blocks(from, to))) {
            None => self.position = next,
            Some(normal) => {
                let across = normal * vector(self.velocity).dot(normal);
                let velocity = (vector(self.velocity) - across) * GRIP - across * BOUNCE;
                self.velocity = lanes(velocity);
                self.spin *= GRIP;
                self.is_resting = normal.y > 0.5 && velocity.length_squared() < REST_SPEED * REST_SPEED;
            }
        }
        self.turn = (self.turn + self.turn.perp() * (self.spin * seconds)).normalize();
    }

    /// The three rows of a unit cube's transform.
    #[inline(always)]
    fn rows(&self, size: f32) -> [[f32; 4]; 3] {
        let (axis, place) = (self.axis, vector(self.position));
        let (keep, across, along) =
            (self.turn.x * size, axis * (self.turn.y * size), axis * (size - self.turn.x * size));
        [
            (along * axis.x + Vec3::new(keep, -across.z, across.y)).extend(place.x).to_array(),
            (along * axis.y + Vec3::new(across.z, keep, -across.x)).extend(place.y).to_array(),
            (along * axis.z + Vec3::new(-across.y, across.x, keep)).extend(place.z).to_array(),
        ]
    }
}

/// The alpha stands for the finish.
fn color_of(body: &Body, index: u8) -> [u8; 4] {
    let [red, green, blue, _] = body.traits.palette[usize::from(index)];
    [red, green, blue, body.traits.finishes.of(index).chip_alpha()]
}

impl Chips {
    /// Each burst's lineage and count of chips, in the order of `write_instances`.
    pub fn swarms(&self) -> impl Iterator<Item = (BodyId, usize)> {
        self.swarms.iter().map(|swarm| (swarm.lineage, swarm.chips.len()))
    }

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
        let (random, is_flat, cell) = (&mut self.random, body.traits.is_flat, body.cell_size().min_element());
        let size = if is_flat { cell.max(LEAST_FLAT_SIZE) } else { cell };
        let amount = burst.amount * (cell / size) * (cell / size);
        let wanted = ((voxels.count() as f32 * amount).ceil() as usize).min(MOST_IN_BURST).min(self.limit);
        let picture = self.pictures.get(&body.id).or_else(|| self.pictures.get(&body.lineage));
        let cells = voxels.samples(wanted, random);
        let chips = cells.iter().cycle().take(wanted).map(|&cell| {
            let position = body.pose.transform_point3(cell.as_vec3() + 0.5);
            let heading = (position - burst.center).normalize_or_zero() * 0.6
                + random_direction(random) * 0.6
                + burst.drift;
            let heading = if is_flat { heading.with_z(0.0) } else { heading };
            Chip {
                position: lanes(position),
                velocity: lanes(
                    body.motion.velocity_at(position) + heading * burst.speed * (0.2 + 0.6 * random.f32()),
                ),
                axis: if is_flat { Vec3::Z } else { random_direction(random) },
                turn: Vec2::X,
                spin: 12.0,
                color: picture.map_or_else(|| color_of(body, voxels.get(cell)), |it| it.color_at(cell)),
                size: size * (0.45 + 0.5 * random.f32()),
                head_start: random.f32() * LONGEST_HEAD_START,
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
            lineage: body.lineage,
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

    /// Where the oldest bursts are that do not know the height of the ground.
    pub fn places_without_floor(&self) -> Vec<Vec3> {
        let waiting = self.swarms.iter().filter(|swarm| swarm.floor.is_none());
        waiting.take(FLOORS_AT_ONCE).map(|swarm| swarm.center).collect()
    }

    /// The height of the ground under each of those, if there is any.
    pub fn set_floors(&mut self, floors: Vec<Option<f32>>) {
        for (floor, swarm) in floors.into_iter().zip(self.swarms.iter_mut().filter(|it| it.floor.is_none())) {
            swarm.floor = Some(floor.unwrap_or(f32::NEG_INFINITY));
        }
    }

    /// Lets the chips in a place fall again.
    pub fn wake(&mut self, place: Aabb) {
        for swarm in self.swarms.iter_mut().filter(|swarm| swarm.bounds.overlaps(&place)) {
            for chip in swarm.chips.iter_mut().filter(|chip| chip.is_resting) {
                chip.is_resting =
                    !place.overlaps(&Aabb::around(vector(chip.position), Vec3::splat(chip.size)));
            }
        }
    }

    pub(crate) fn step<'a>(
        &mut self,
        seconds: f32,
        gravity: Vec3,
        body: impl Fn(BodyId) -> Option<&'a Body>,
    ) {
        let (fall, mut obstacles) = (lanes(gravity * seconds), Vec::new());
        for swarm in &mut self.swarms {
            swarm.age += seconds;
            if swarm.age + LONGEST_HEAD_START >= LIFETIME {
                swarm.chips.retain(|chip| swarm.age + chip.head_start < LIFETIME);
            }
            if swarm.chips.iter().all(|chip| chip.is_resting) {
                continue;
            }
            let bodies = swarm.obstacles.iter().filter_map(|&id| body(id)).filter(|body| !body.is_free);
            obstacles.clear();
            obstacles.extend(bodies.map(Obstacle::new));
            let floor = swarm.floor.unwrap_or(f32::NEG_INFINITY);
            let (mut min, mut max) = (f32x4::splat(f32::MAX), f32x4::splat(f32::MIN));
            for chip in &mut swarm.chips {
                if !chip.is_resting {
                    chip.step(seconds, fall, floor, &obstacles);
                }
                (min, max) =
                    (min.fast_min(chip.position - chip.size), max.fast_max(chip.position + chip.size));
            }
            swarm.bounds = Aabb { min: vector(min), max: vector(max) };
        }
        self.count = self.swarms.iter().map(|swarm| swarm.chips.len()).sum();
        self.drop_oldest();
    }

    /// Writes for each chip the three rows of a unit cube's transform, and its sRGB color.
    /// Returns the bounds of them all.
    pub fn write_instances(&self, instances: &mut [[f32; 16]]) -> Aabb {
        let mut instances = instances.iter_mut();
        for swarm in &self.swarms {
            for (chip, instance) in swarm.chips.iter().zip(&mut instances) {
                let share = ((LIFETIME - swarm.age - chip.head_start) * FADE.recip()).min(1.0);
                let [x, y, z] = chip.rows(chip.size * share);
                let color = f32x4::from_array(chip.color.map(f32::from)) / 255.0;
                *instance = bytemuck::cast([x, y, z, color.to_array()]);
            }
        }
        self.swarms.iter().fold(Aabb::default(), |all, swarm| all.union(swarm.bounds))
    }
}
