//! Each pattern is a way of placing seeds, and of measuring the distance to them.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use super::voronoi::{Courses, Diagram};
use super::{Fracture, Pattern};
use crate::voxels::{CellBox, Grid};

/// In cells. The distance to a seed farther away may be no number.
const FARTHEST_SEED: f32 = 1e9;

/// What is being broken.
struct Stock<'a> {
    fracture: &'a Fracture<'a>,
    voxels: &'a Grid,
    bounds: CellBox,
    /// How many fragments to aim for.
    count: usize,
    /// The axis across the pane or wall.
    thin_axis: usize,
}

pub(super) fn diagram(fracture: &Fracture, voxels: &Grid, random: &mut Rng) -> Diagram {
    let bounds = voxels.bounds();
    // Fragments average twice the smallest size, so that few fall under it.
    let sides = (2.0 * fracture.settings.min_size / fracture.cell_size).max(Vec3::ONE);
    let typical = if fracture.is_flat { sides.x * sides.y } else { sides.element_product() }.max(2.0);
    let count =
        ((voxels.count() as f32 / typical).round() as usize).max(2).min(fracture.max_fragments).max(1);
    let thin_axis =
        if fracture.is_flat { 2 } else { (bounds.size().as_vec3() * fracture.cell_size).min_position() };
    let stock = Stock { fracture, voxels, bounds, count, thin_axis };
    let mut diagram = match fracture.pattern {
        Pattern::Radial => stock.radial(random),
        Pattern::Shards => stock.shards(random),
        Pattern::Slabs => stock.slabs(random),
        Pattern::Bricks => stock.bricks(),
        Pattern::Splinters => stock.scattered(Vec3::ONE - Vec3::AXES[fracture.long_axis] * 0.9, random),
        Pattern::Clusters => stock.clusters(random),
        Pattern::Points if !fracture.settings.points.is_empty() => stock.own_points(),
        _ => stock.scattered(Vec3::ONE, random),
    };
    diagram.seeds.retain(|seed| seed.abs().cmplt(Vec3::splat(FARTHEST_SEED)).all());
    if diagram.seeds.is_empty() { stock.plain(vec![bounds.center()], Vec3::ONE) } else { diagram }
}

impl Stock<'_> {
    fn plain(&self, seeds: Vec<Vec3>, metric: Vec3) -> Diagram {
        Diagram { seeds, metric: metric * self.fracture.cell_size, courses: None, roughness: None }
    }

    /// Each seed is the candidate with most room around it, and room near the impact counts more.
    fn scattered(&self, metric: Vec3, random: &mut Rng) -> Diagram {
        let mut diagram = self.plain(Vec::new(), metric);
        let samples = self.voxels.samples(self.count * 6, random);
        let points: Vec<_> = samples.into_iter().map(|cell| cell.as_vec3() + 0.5).collect();
        let from_impact = |point: &Vec3| ((*point - self.fracture.impact) * self.fracture.cell_size).length();
        let farthest = points.iter().map(from_impact).fold(f32::MIN_POSITIVE, f32::max);
        let focus = self.fracture.settings.impact_focus;
        let spacing = |point: &Vec3| 1.0 - focus + focus * (0.08 + from_impact(point) / farthest);
        let weights: Vec<_> = points.iter().map(spacing).map(|spacing| 1.0 / (spacing * spacing)).collect();
        let mut room = vec![f32::INFINITY; points.len()];
        let mut next = random.u32(..points.len() as u32) as usize;
        while diagram.seeds.len() < self.count && room[next] > 0.0 {
            let seed = points[next];
            diagram.seeds.push(seed);
            for (index, point) in points.iter().enumerate() {
                room[index] =
                    room[index].min(((*point - seed) * diagram.metric).length_squared() * weights[index]);
            }
            next =
                (0..points.len()).fold(0, |best, index| if room[index] > room[best] { index } else { best });
        }
        diagram
    }

    fn clusters(&self, random: &mut Rng) -> Diagram {
        let side = libm::cbrtf(self.voxels.count() as f32 / self.count as f32);
        Diagram {
            roughness: Some((side * 0.45, (side / 4.0).max(1.0) as i32 + 1)),
            ..self.scattered(Vec3::ONE, random)
        }
    }

    fn own_points(&self) -> Diagram {
        let Fracture { settings, pivot, cell_size, .. } = self.fracture;
        self.plain(settings.points.iter().map(|point| point / cell_size + pivot).collect(), Vec3::ONE)
    }

    /// Seeds at each of the angles and radii around the impact, in the plane of the pane.
    fn polar(&self, wedges: usize, unevenness: f32, radii: &[f32], random: &mut Rng) -> Diagram {
        let [u, v] = [1, 2].map(|next| Vec3::AXES[(self.thin_axis + next) % 3]);
        let center = self.fracture.impact.clamp(self.bounds.min.as_vec3(), self.bounds.max.as_vec3());
        let mut seeds = Vec::new();
        for wedge in 0..wedges {
            let (sine, cosine) =
                libm::sincosf((wedge as f32 + random.f32() * unevenness) / wedges as f32 * TAU);
            seeds.extend(
                radii
                    .iter()
                    .map(|radius| center + (u * cosine + v * sine) * radius / self.fracture.cell_size),
            );
        }
        self.plain(seeds, u + v)
    }

    fn radial(&self, random: &mut Rng) -> Diagram {
        let rings = ((self.count as f32 / 5.0).sqrt().round() as usize).max(self.count.min(8) / 4).max(1);
        let size = self.bounds.size().as_vec3() * self.fracture.cell_size;
        let reach = (size.element_sum() - size[self.thin_axis]) / 4.0;
        let radii: Vec<_> = (0..rings).map(|ring| reach * (ring as f32 + 0.55) / rings as f32).collect();
        self.polar(self.count / rings, 0.3, &radii, random)
    }

    fn shards(&self, random: &mut Rng) -> Diagram {
        let reach = (self.bounds.size().as_vec3() * self.fracture.cell_size).length();
        self.polar(self.count, 1.0, &[reach], random)
    }

    fn coursed(&self, seeds: Vec<Vec3>, height: i32) -> Diagram {
        Diagram {
            courses: Some(Courses { first_y: self.bounds.min.y, height }),
            ..self.plain(seeds, Vec3::new(1.0, 0.0, 1.0))
        }
    }

    /// The lowest cell of each course.
    fn course_floors(&self, height: i32) -> impl Iterator<Item = f32> {
        (self.bounds.min.y..self.bounds.max.y).step_by(height as usize).map(|y| y as f32)
    }

    fn slabs(&self, random: &mut Rng) -> Diagram {
        let size = self.bounds.size();
        let thinnest = (self.fracture.settings.min_size / self.fracture.cell_size.y).round() as i32;
        let height = (size.y as u32).div_ceil(self.count as u32).max(thinnest.clamp(1, size.y) as u32) as i32;
        let floors: Vec<_> = self.course_floors(height).collect();
        let in_each = (self.count / floors.len()).clamp(1, 2 + self.count / 16);
        let mut anywhere =
            || self.bounds.min.as_vec3() + size.as_vec3() * Vec3::new(random.f32(), 0.0, random.f32());
        self.coursed(
            floors.iter().flat_map(|&y| vec![y; in_each]).map(|y| anywhere().with_y(y)).collect(),
            height,
        )
    }

    /// The smallest bricks, twice as long as high, of which the voxels make no more than wanted.
    fn bricks(&self) -> Diagram {
        let size = self.bounds.size();
        let (along, across) = if size.x >= size.z { (0, 2) } else { (2, 0) };
        let filled = self.voxels.count() as f32 / self.bounds.volume() as f32;
        let laid = |height: i32| {
            let rows = (size[across] / (2 * height)).max(1);
            let mut seeds = Vec::new();
            for (course, y) in self.course_floors(height).enumerate() {
                let first = self.bounds.min[along] + height * (1 - course as i32 % 2);
                for middle in (first..self.bounds.max[along] + height).step_by(2 * height as usize) {
                    seeds.extend((0..rows).map(|row| {
                        let depth = self.bounds.min[across] as f32
                            + (row as f32 + 0.5) / rows as f32 * size[across] as f32;
                        Vec3::AXES[along] * middle as f32 + Vec3::AXES[across] * depth + Vec3::Y * y
                    }));
                }
            }
            seeds
        };
        let most = (self.count as f32 / filled).min(8.0 * self.count as f32);
        let smallest = libm::cbrtf(self.bounds.volume() as f32 / (4.0 * most)).max(1.0) as i32;
        let fits = |&height: &i32| laid(height).len() as f32 <= most;
        let height = (smallest..size.max_element()).find(fits).unwrap_or(size.max_element());
        self.coursed(laid(height), height)
    }
}
