//! Craters, holes, mounds, trenches and tunnels in the bodies with `Support::Deep`.

pub(super) mod heaps;

use std::f32::consts::PI;

use glam::{Affine3, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::chips::Burst;
use crate::cut::{Cut, Shape};
use crate::scene::{Body, BodyId, Hit, MAX_RADIUS, Report, Scene, Support};
use crate::space::Aabb;
use crate::voxels::{CellBox, Grid};

/// The most cells of one body that one call may move: a crater 40 m across in cells of 0.1 m, which
/// already stalls a game for a noticeable moment.
pub const MAX_GROUND_CELLS: u64 = 1 << 23;
/// A blast's crater is this deep for each meter of its radius.
const BLAST_DEPTH: f32 = 0.5;
/// Chips for each voxel. A shovel spills little.
const DIGGING_CHIPS: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum GroundError {
    #[error("a position is not finite")]
    NotFinite,
    #[error("the {name} is {value}, but must be from 0 to {MAX_RADIUS} m")]
    BadSize { name: &'static str, value: f32 },
    #[error("it would move up to {0} cells, over the limit of {MAX_GROUND_CELLS}")]
    TooManyCells(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Earthwork {
    /// A bowl, with a rim made of some of what it held.
    Crater {
        position: Vec3,
        radius: f32,
        depth: f32,
    },
    /// A bowl, with what it held in a heap beside it.
    Hole {
        position: Vec3,
        radius: f32,
        depth: f32,
    },
    /// Fills what is lower than `position`, and makes a mound of `height` on that.
    Mound {
        position: Vec3,
        radius: f32,
        height: f32,
    },
    /// Its floor lies `depth` under the line between two points. Ground as far above the line goes too.
    Trench {
        from: Vec3,
        to: Vec3,
        width: f32,
        depth: f32,
    },
    Tunnel {
        from: Vec3,
        to: Vec3,
        radius: f32,
    },
}

/// Half an ellipsoid under a point, and the half sphere above it, so that no slope is left overhanging.
#[derive(Clone, Copy)]
pub(crate) struct Bowl {
    pub center: Vec3,
    pub radius: f32,
    pub depth: f32,
}

impl Bowl {
    /// In m³, with an allowance for a slope that reaches into the upper half.
    pub fn volume(&self) -> f32 {
        2.0 / 3.0 * PI * self.radius * self.radius * self.depth.max(0.5 * self.radius)
    }

    pub fn select(&self, body: &Body) -> Grid {
        if self.radius <= 0.0 || self.depth <= 0.0 {
            return Grid::default();
        }
        let sphere =
            Cut::new(Shape::sphere(self.radius), &Affine3::from_translation(self.center), &body.pose);
        let depth = self.depth.max(0.25 * body.cell_size().y);
        let to_shape = sphere.to_shape * Mat3::from_diagonal(Vec3::new(1.0, self.radius / depth, 1.0));
        let [below, above] =
            CellBox::ALL.split(1, (sphere.center.y.round() as i32).clamp(0, CellBox::ALL.max.y));
        let mut voxels = Cut { to_shape, ..sphere }.select(body.grid()).within(below);
        voxels.paint_all(&sphere.select(body.grid()).within(above));
        body.breakable_among(&voxels)
    }
}

fn check(points: &[Vec3], sizes: &[(&'static str, f32)]) -> Result<(), GroundError> {
    if !points.iter().all(|point| point.is_finite()) {
        return Err(GroundError::NotFinite);
    }
    let bad = sizes.iter().find(|(_, value)| !(0.0..=MAX_RADIUS).contains(value));
    bad.map_or(Ok(()), |&(name, value)| Err(GroundError::BadSize { name, value }))
}

impl Scene {
    pub(crate) fn work_ground(&mut self, work: Earthwork) -> Result<Report, GroundError> {
        match work {
            Earthwork::Crater { position, radius, depth } => self.crater(position, radius, depth),
            Earthwork::Hole { position, radius, depth } => self.dig(position, radius, depth),
            Earthwork::Mound { position, radius, height } => self.fill(position, radius, height),
            Earthwork::Trench { from, to, width, depth } => self.dig_trench(from, to, width, depth),
            Earthwork::Tunnel { from, to, radius } => self.dig_tunnel(from, to, radius),
        }
    }

    /// What a blast does to the ground, instead of damage. It has no radius when the blast is too far.
    pub(crate) fn crater_of(&self, hit: &Hit, body: &Body) -> Option<Bowl> {
        (hit.craters && body.support == Support::Deep && self.settings.crater_scale > 0.0).then(|| {
            let (center, full) = (hit.transform.translation, self.settings.crater_scale * hit.shape.reach());
            let Some(cell) = body.voxel_near(center, full) else {
                return Bowl { center, radius: 0.0, depth: 0.0 };
            };
            let (point, first) = (body.in_cells(center), cell.as_vec3());
            let ground = body.pose.transform_point3(point.clamp(first, first + 1.0));
            let radius = (full * full - ground.distance_squared(center)).max(0.0).sqrt();
            Bowl { center: ground, radius, depth: BLAST_DEPTH * radius }
        })
    }

    /// The ground in some bounds, unless `volume`, in m³, is too many cells of it.
    fn ground_in(&mut self, bounds: Aabb, volume: impl Fn(&Body) -> f32) -> Result<Vec<BodyId>, GroundError> {
        let ids = self.near(bounds, |_, body| body.support == Support::Deep && body.traits.breakable);
        let cells = |body: &Body| (volume(body) / body.cell_size().element_product()) as u64;
        if let Some(cells) = ids.iter().map(|&id| cells(self.at(id))).find(|&cells| cells > MAX_GROUND_CELLS)
        {
            return Err(GroundError::TooManyCells(cells));
        }
        self.confirm(&ids);
        Ok(ids)
    }

    /// Turns voxels into dust, and returns them. They fly out of `thrown_from`, or else just drop.
    fn excavate(&mut self, id: BodyId, cells: Grid, thrown_from: Option<Vec3>, report: &mut Report) -> Grid {
        let Some(voxels) = self.break_out(id, cells, report) else { return Grid::default() };
        self.collapse(report);
        let (body, frag) = (self.at(id), &self.at(id).traits.frag);
        let burst = match thrown_from {
            Some(center) => Burst { center, drift: Vec3::Y, speed: frag.max_speed, amount: frag.chip_amount },
            None => {
                Burst::falling(body.bounds_of(voxels.bounds()).center(), DIGGING_CHIPS * frag.chip_amount)
            }
        };
        self.scatter(id, &voxels, Some(burst), report);
        voxels
    }

    fn ground_around(&mut self, bowl: Bowl) -> Result<Vec<BodyId>, GroundError> {
        let Bowl { center, radius, depth } = bowl;
        check(&[center], &[("radius", radius), ("depth", depth)])?;
        let bounds = Aabb::around(center, Vec3::new(radius, radius.max(depth), radius));
        self.ground_in(bounds, |_| bowl.volume())
    }

    fn crater(&mut self, position: Vec3, radius: f32, depth: f32) -> Result<Report, GroundError> {
        let (bowl, mut report) = (Bowl { center: position, radius, depth }, Report::default());
        for id in self.ground_around(bowl)? {
            let dust = self.excavate(id, bowl.select(self.at(id)), Some(position), &mut report);
            self.raise_rim(id, bowl, dust.count(), &mut report);
        }
        Ok(report)
    }

    fn dig(&mut self, position: Vec3, radius: f32, depth: f32) -> Result<Report, GroundError> {
        let (bowl, mut report) = (Bowl { center: position, radius, depth }, Report::default());
        for id in self.ground_around(bowl)? {
            let spoil = self.excavate(id, bowl.select(self.at(id)), None, &mut report);
            self.heap_spoil(id, bowl, &spoil, &mut report);
        }
        Ok(report)
    }

    fn fill(&mut self, position: Vec3, radius: f32, height: f32) -> Result<Report, GroundError> {
        check(&[position], &[("radius", radius), ("height", height)])?;
        let bounds = Aabb::around(position, Vec3::new(radius, radius.max(height), radius));
        let volume =
            |body: &Body| PI * radius * radius * (height + (position.y - body.world_bounds().min.y).max(0.0));
        let mut report = Report::default();
        for id in self.ground_in(bounds, volume)? {
            self.raise_mound(id, position, radius, height, &mut report);
        }
        Ok(report)
    }

    fn dig_trench(&mut self, from: Vec3, to: Vec3, width: f32, depth: f32) -> Result<Report, GroundError> {
        let length = from.distance(to);
        check(&[from, to], &[("width", width), ("depth", depth), ("length", length)])?;
        let along = (to - from).normalize_or(Vec3::Z);
        let across = Vec3::Y.cross(along).normalize_or(Vec3::X);
        let axes = Mat3::from_cols(across, along.cross(across), along);
        let size = Vec3::new(width, 2.0 * depth, length.max(width));
        let transform = Affine3::from_mat3_translation(axes, from.midpoint(to));
        self.dig_shape(Shape::cuboid(size), transform, size.element_product())
    }

    fn dig_tunnel(&mut self, from: Vec3, to: Vec3, radius: f32) -> Result<Report, GroundError> {
        let length = from.distance(to);
        check(&[from, to], &[("radius", radius), ("length", length)])?;
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let transform = Affine3::from_rotation_translation(turn, from.midpoint(to));
        self.dig_shape(
            Shape::capsule(radius, length),
            transform,
            PI * radius * radius * (length + 4.0 / 3.0 * radius),
        )
    }

    fn dig_shape(&mut self, shape: Shape, transform: Affine3, volume: f32) -> Result<Report, GroundError> {
        let mut report = Report::default();
        for id in self.ground_in(shape.bounds(&transform), |_| volume)? {
            let body = self.at(id);
            let cells = body.breakable_among(&Cut::new(shape, &transform, &body.pose).select(body.grid()));
            self.excavate(id, cells, None, &mut report);
        }
        Ok(report)
    }
}
