//! Crumbs the size of a voxel that bounce off voxels and the ground, with no body and no node.

mod chip;
mod obstacle;
mod swarm;

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{Affine3, Vec2, Vec3};

use crate::Map;
use crate::geometry::flat::Picture;
use crate::id::BodyId;
use crate::model::{Finishes, Palette};
use crate::space::{Aabb, Motion, random_direction};
use crate::voxels::Grid;
use crate::workers::{Task, Workers};
use chip::{Chip, Instance};
pub(crate) use obstacle::Solid;
use obstacle::lanes;
use swarm::{Flight, Life, Moment, Obstacles, Swarm};

/// More than this in one burst cannot be told apart.
const MOST_IN_BURST: usize = 1500;
/// Bursts of one moment that are this near, in meters, are one: each costs the main thread in every frame.
const SAME_BURST: f32 = 1.0;
/// The nearest bodies that a burst bounces off. Each costs every chip a test.
pub(crate) const MOST_OBSTACLES: usize = 9;
/// Each floor costs the engine a ray. The bursts of a collapse can wait a tick or two for theirs.
const FLOORS_AT_ONCE: usize = 3;
/// Meters. A chip of one pixel would not be seen, so one of a flat body stands for several.
const LEAST_FLAT_SIZE: f32 = 0.04;
/// Fewer chips step in less time than it takes to wake a thread.
const WORTH_A_WORKER: usize = 1000;
/// Seconds. A longer step would throw chips through thin walls' corners.
const LONGEST_STEP: f32 = 0.05;

static DIRECTIONS: LazyLock<[Vec3; 256]> = LazyLock::new(|| {
    let mut random = Rng::with_seed(0);
    std::array::from_fn(|_| random_direction(&mut random))
});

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

/// What chips take from the body that they come out of.
pub(crate) struct Source<'a> {
    pub id: BodyId,
    pub lineage: BodyId,
    pub pose: Affine3,
    pub motion: Motion,
    /// The shortest edge of a cell, in meters.
    pub cell: f32,
    pub is_flat: bool,
    pub palette: &'a Palette,
    pub finishes: &'a Finishes,
}

impl Source<'_> {
    /// The alpha stands for the finish.
    fn color_of(&self, index: u8) -> [u8; 4] {
        let [red, green, blue, _] = self.palette[usize::from(index)];
        [red, green, blue, self.finishes.of(index).chip_alpha()]
    }
}

/// Each with the number of its swarm, its bounds, and whether it moves.
type Moments = Vec<(u64, Aabb, bool, Arc<Moment>)>;

pub struct Chips {
    pub limit: usize,
    /// For flat bodies and their pieces, whose cells have no colors of their own.
    pub pictures: Map<BodyId, Arc<Picture>>,
    swarms: VecDeque<Swarm>,
    count: usize,
    random: Rng,
    bursts: u64,
    /// The obstacles of all swarms, each with the number of the last swarm that has it.
    obstacles: Map<BodyId, u64>,
    /// The step that a worker makes while the last one is shown.
    job: Option<Task<Moments>>,
    /// The seconds that have passed since that began.
    owed: f32,
}

impl Default for Chips {
    fn default() -> Self {
        Self {
            limit: 8000,
            pictures: Map::default(),
            swarms: VecDeque::new(),
            count: 0,
            random: Rng::with_seed(0),
            bursts: 0,
            obstacles: Map::default(),
            job: None,
            owed: 0.0,
        }
    }
}

impl Chips {
    /// Each burst's lineage and count of chips, in the order of `write_instances`.
    pub fn swarms(&self) -> impl Iterator<Item = (BodyId, usize)> {
        self.swarms.iter().map(|swarm| (swarm.lineage, swarm.count))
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
        body: &Source,
        voxels: &Grid,
        burst: &Burst,
        mut obstacles: Vec<(BodyId, Aabb)>,
    ) {
        let (random, is_flat, cell) = (&mut self.random, body.is_flat, body.cell);
        let size = if is_flat { cell.max(LEAST_FLAT_SIZE) } else { cell };
        let amount = burst.amount * (cell / size) * (cell / size);
        let wanted = ((voxels.count() as f32 * amount).ceil() as usize).min(MOST_IN_BURST).min(self.limit);
        let picture = self.pictures.get(&body.id).or_else(|| self.pictures.get(&body.lineage));
        let mut cells = voxels.samples(wanted, random);
        // Chips end from the last to the first, which must not sweep across the burst.
        random.shuffle(&mut cells);
        let directions = &*DIRECTIONS;
        let chips = cells.iter().cycle().take(wanted).map(|&cell| {
            let position = body.pose.transform_point3(cell.as_vec3() + 0.5);
            let heading = (position - burst.center).normalize_or_zero() * 0.6
                + directions[usize::from(random.u8(..))] * 0.6
                + burst.drift;
            let heading = if is_flat { heading.with_z(0.0) } else { heading };
            Chip {
                position: lanes(position),
                velocity: lanes(
                    body.motion.velocity_at(position) + heading * burst.speed * (0.2 + 0.6 * random.f32()),
                ),
                axis: if is_flat { Vec3::Z } else { directions[usize::from(random.u8(..))] },
                turn: Vec2::X,
                spin: 12.0,
                color: picture.map_or_else(|| body.color_of(voxels.get(cell)), |it| it.color_at(cell)),
                size: size * (0.45 + 0.5 * random.f32()),
                is_resting: false,
            }
        });
        let chips: Vec<_> = chips.collect();
        if chips.is_empty() {
            return;
        }
        let center = Aabb::from(voxels.bounds()).transformed(&body.pose).center();
        self.count += chips.len();
        let may_join = |last: &&mut Swarm| {
            last.life.age == 0.0
                && last.floor.is_none()
                && (last.lineage, last.count) == (body.lineage, last.life.thrown)
                && last.center.distance(center) < SAME_BURST
                && last.count + chips.len() <= MOST_IN_BURST
        };
        if let Some(last) = self.swarms.back_mut().filter(may_join) {
            last.add(chips, random);
            return self.drop_oldest();
        }
        let distance = |bounds: &Aabb| burst.center.distance(burst.center.clamp(bounds.min, bounds.max));
        obstacles.sort_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)));
        let obstacles: Obstacles = std::array::from_fn(|index| obstacles.get(index).map(|(id, _)| *id));
        self.bursts += 1;
        let life = Life { age: 0.0, thrown: chips.len() };
        self.obstacles.extend(obstacles.iter().flatten().map(|&id| (id, self.bursts)));
        let (count, now) = (chips.len(), Moment::of(chips, life));
        self.swarms.push_back(Swarm {
            number: self.bursts,
            lineage: body.lineage,
            count,
            bounds: now.bounds,
            is_moving: true,
            now: now.into(),
            life,
            center,
            floor: None,
            obstacles,
            vacated: Vec::new(),
        });
        self.drop_oldest();
    }

    fn drop_oldest(&mut self) {
        while let Some(oldest) = self.swarms.front_mut()
            && (self.count > self.limit || oldest.count == 0)
        {
            let dropped = oldest.count.min(self.count.saturating_sub(self.limit));
            oldest.count -= dropped;
            self.count -= dropped;
            if oldest.count == 0 {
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
        const MOST_PLACES: usize = 8;
        let reached = self.swarms.iter_mut().filter(|swarm| swarm.bounds.overlaps(&place));
        for Swarm { vacated, .. } in reached {
            match vacated.get_mut(MOST_PLACES - 1) {
                Some(last) => *last = last.union(place),
                None => vacated.push(place),
            }
        }
    }

    /// Gives the swarms their new moments, and leaves the old ones in `moments`.
    fn arrive(&mut self, moments: &mut Moments) {
        let mut swarms = self.swarms.iter_mut().peekable();
        for (number, bounds, is_moving, moment) in moments {
            while let Some(swarm) = swarms.next_if(|swarm| swarm.number <= *number) {
                if swarm.number == *number {
                    (swarm.bounds, swarm.is_moving) = (*bounds, *is_moving);
                    std::mem::swap(&mut swarm.now, moment);
                }
            }
        }
    }

    /// Many chips step on a worker, and show that step from the next call on.
    pub(crate) fn step(
        &mut self,
        seconds: f32,
        gravity: Vec3,
        workers: &Workers,
        solid_of: impl Fn(BodyId) -> Option<Solid>,
    ) {
        let seconds = seconds.min(LONGEST_STEP);
        for swarm in &mut self.swarms {
            swarm.life.age += seconds;
            swarm.count = swarm.count.min(swarm.life.alive());
        }
        self.count = self.swarms.iter().map(|swarm| swarm.count).sum();
        self.drop_oldest();
        self.owed += seconds;
        let mut past = Moments::new();
        if let Some(job) = &self.job {
            // That chips stand still for a frame is not noticed. A hitch is.
            let may_lag = self.owed + seconds <= LONGEST_STEP;
            let Some(moments) = (if may_lag { job.poll() } else { Some(job.wait()) }) else { return };
            self.job = None;
            past = moments.unwrap_or_default();
            self.arrive(&mut past);
        }
        // A worker has written these. In a loop of their own, the cache misses overlap.
        self.swarms.iter().for_each(|swarm| _ = std::hint::black_box(Arc::strong_count(&swarm.now)));
        let flights: Vec<_> = self.swarms.iter_mut().filter_map(Swarm::flight).collect();
        let oldest = self.swarms.front().map_or(u64::MAX, |swarm| swarm.number);
        self.obstacles.retain(|_, last| *last >= oldest);
        let solids: Map<_, _> = self.obstacles.keys().filter_map(|&id| Some((id, solid_of(id)?))).collect();
        let is_large = flights.iter().map(Flight::count).sum::<usize>() >= WORTH_A_WORKER;
        let seconds = std::mem::take(&mut self.owed).min(LONGEST_STEP);
        let run = move || {
            // Memory is freed most quickly by a thread like the one that took it.
            drop(past);
            let moments = flights.iter().map(|flight| (flight.number, flight.run(seconds, gravity, &solids)));
            moments.map(|(number, moment)| (number, moment.bounds, moment.is_moving, moment.into())).collect()
        };
        if is_large && workers.count() > 0 {
            self.job = Some(workers.spawn_urgent(run));
        } else {
            self.arrive(&mut run());
        }
    }

    /// Writes for each chip the three rows of a unit cube's transform, and its sRGB color.
    /// Returns the bounds of them all.
    pub fn write_instances(&self, mut instances: &mut [Instance]) -> Aabb {
        for Swarm { now, count, .. } in &self.swarms {
            instances
                .split_off_mut(..*count)
                .into_iter()
                .for_each(|own| own.copy_from_slice(&now.instances[..*count]));
        }
        self.swarms.iter().fold(Aabb::default(), |all, swarm| all.union(swarm.bounds))
    }
}
