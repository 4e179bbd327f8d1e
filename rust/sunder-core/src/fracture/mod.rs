//! Breaking a set of voxels into connected fragments.

mod patterns;
mod settings;
mod voronoi;

use fastrand::Rng;
use glam::{Affine3, Mat3, Quat, Vec3};

pub use settings::{FragSettings, MAX_FRAGMENTS, Pattern};

use crate::cut::{Cut, Shape};
use crate::space::random_direction;
use crate::voxels::{CellBox, Grid};
use crate::workers::{Workers, contained};

/// One break, in the cell space of one body.
pub struct Fracture<'a> {
    pub settings: &'a FragSettings,
    /// Never `Pattern::Material`.
    pub pattern: Pattern,
    pub max_fragments: usize,
    pub impact: Vec3,
    pub pivot: Vec3,
    pub cell_size: Vec3,
    /// Of the whole body.
    pub long_axis: usize,
    /// Fragments are measured by their area.
    pub is_flat: bool,
    pub workers: &'a Workers,
}

/// What some voxels have broken into.
#[derive(Default)]
pub struct Breakage {
    /// Largest first.
    pub fragments: Vec<Grid>,
    pub dust: Grid,
}

fn sort_largest_first(fragments: &mut [Grid]) {
    fragments.sort_by_key(|fragment| std::cmp::Reverse(fragment.count()));
}

impl Fracture<'_> {
    /// Breaks what a cut took out. What is near the impact, too small or too many turns to dust.
    pub fn of_cut(&self, mut voxels: Grid, random: &mut Rng) -> Breakage {
        let is_all_dust =
            self.pattern == Pattern::None || self.settings.dust_share >= 1.0 || self.max_fragments == 0;
        if is_all_dust || voxels.count() <= 1 {
            return Breakage { fragments: Vec::new(), dust: voxels };
        }
        let mut dust = voxels.clone();
        voxels.take_all(&self.pulverized(&voxels, random));
        let cells = self.cells(&voxels, random).into_iter().map(|cell| self.cropped(cell, random));
        let (mut fragments, _) = self.parts_of(cells.collect());
        fragments.retain(|part| self.is_large_enough(part));
        sort_largest_first(&mut fragments);
        fragments.truncate(self.max_fragments);
        fragments.iter().for_each(|fragment| _ = dust.take_all(fragment));
        Breakage { fragments, dust }
    }

    /// Breaks a whole body and loses nothing: what is too small or too many joins a neighbor.
    pub fn of_whole(&self, voxels: Grid, random: &mut Rng) -> Breakage {
        if self.pattern == Pattern::None {
            return Breakage { fragments: Vec::new(), dust: voxels };
        }
        let (mut parts, dust) = self.parts_of(self.cells(&voxels, random));
        let mut long = if self.is_too_long(voxels.bounds()) { 0 } else { parts.len() };
        while parts.len() < self.max_fragments
            && let Some(short) = parts[long..].iter().position(|part| self.is_too_long(part.bounds()))
        {
            long += short;
            let part = parts.swap_remove(long);
            let bounds = part.bounds();
            // In uneven cells the longest side may be a single one.
            let lengths = bounds.size().as_vec3() * self.cell_size;
            let axis =
                Vec3::select(bounds.size().cmpgt(self.longest()), lengths, Vec3::NEG_ONE).max_position();
            let halves = bounds.split(axis, bounds.min[axis].midpoint(bounds.max[axis]));
            parts.extend(halves.into_iter().flat_map(|half| part.within(half).into_components()));
        }
        sort_largest_first(&mut parts);
        let kept =
            parts.iter().take(self.max_fragments).take_while(|part| self.is_large_enough(part)).count();
        let crumbs = parts.split_off(kept);
        let mut fragments = with_crumbs_joined(parts, crumbs);
        sort_largest_first(&mut fragments);
        Breakage { fragments, dust }
    }

    fn cells(&self, voxels: &Grid, random: &mut Rng) -> Vec<Grid> {
        if voxels.is_empty() {
            return Vec::new();
        }
        patterns::diagram(self, voxels, random).split(voxels, self.workers)
    }

    /// Also gives the voxels of cells whose job has failed, which can only be dust.
    fn parts_of(&self, cells: Vec<Grid>) -> (Vec<Grid>, Grid) {
        const CHUNKS_WORTH_SHARING: usize = 256;
        let is_large = cells.iter().map(Grid::chunk_count).sum::<usize>() >= CHUNKS_WORTH_SHARING;
        let split = |cell: &Grid| contained(|| cell.clone().into_components());
        let splits = self.workers.map(&cells, if is_large { 2 } else { usize::MAX }, split);
        let mut failed = Grid::default();
        cells
            .iter()
            .zip(&splits)
            .filter(|(_, parts)| parts.is_none())
            .for_each(|(cell, _)| failed.paint_all(cell));
        (splits.into_iter().flatten().flatten().collect(), failed)
    }

    fn is_large_enough(&self, fragment: &Grid) -> bool {
        let least = self.settings.min_size;
        let depth = if self.is_flat { self.cell_size.z } else { least };
        fragment.count() as f32 * self.cell_size.element_product() >= least * least * depth * 0.999
    }

    fn longest(&self) -> glam::IVec3 {
        (self.settings.max_size / self.cell_size + 0.001).as_ivec3().clamp(glam::IVec3::ONE, CellBox::ALL.max)
    }

    fn is_too_long(&self, bounds: CellBox) -> bool {
        bounds.size().cmpgt(self.longest()).any()
    }

    /// The share `dust_share` of the voxels, nearest to the impact.
    fn pulverized(&self, voxels: &Grid, random: &mut Rng) -> Grid {
        const SAMPLES: usize = 48;
        let rank = (self.settings.dust_share * SAMPLES as f32) as usize;
        if rank == 0 {
            return Grid::default();
        }
        let distance = |cell: glam::IVec3| ((cell.as_vec3() + 0.5 - self.impact) * self.cell_size).length();
        let mut distances: Vec<_> = voxels.samples(SAMPLES, random).into_iter().map(distance).collect();
        let rank = (rank * distances.len() / SAMPLES).saturating_sub(1);
        let radius = *distances.select_nth_unstable_by(rank, f32::total_cmp).1;
        Cut {
            shape: Shape::sphere(radius),
            center: self.impact,
            to_shape: Mat3::from_diagonal(self.cell_size),
        }
        .select(voxels)
    }

    /// Within `max_size`. A box cut by a turned box leaves a faceted lump rather than a cube.
    fn cropped(&self, fragment: Grid, random: &mut Rng) -> Grid {
        let bounds = fragment.bounds();
        let Some(middle) = self.is_too_long(bounds).then(|| fragment.nearest(bounds.center())).flatten()
        else {
            return fragment;
        };
        let first = middle - self.longest() / 2;
        let turned = Affine3::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, random_direction(random)),
            (middle.as_vec3() + 0.5) * self.cell_size,
        );
        Cut::new(
            Shape::cuboid(Vec3::splat(self.settings.max_size)),
            &turned,
            &Affine3::from_scale(self.cell_size),
        )
        .select(&fragment.within(CellBox::new(first, first + self.longest())))
    }
}

/// Adds each crumb to a fragment that it touches. One that touches none becomes a fragment.
fn with_crumbs_joined(mut fragments: Vec<Grid>, mut crumbs: Vec<Grid>) -> Vec<Grid> {
    let mut owners = crate::Map::<_, Vec<usize>>::default();
    let claim = |owners: &mut crate::Map<_, Vec<usize>>, grid: &Grid, owner| {
        grid.chunks().for_each(|(key, _)| owners.entry(key).or_default().push(owner));
    };
    fragments.iter().enumerate().for_each(|(owner, fragment)| claim(&mut owners, fragment, owner));
    while !crumbs.is_empty() {
        let waiting = crumbs.len();
        crumbs.retain(|crumb| {
            let nearby = crumb.bounds().grown(1).keys().filter_map(|key| owners.get(&key)).flatten();
            let Some(&owner) = nearby.into_iter().find(|&&owner| crumb.touches(&fragments[owner])) else {
                return true;
            };
            fragments[owner].paint_all(crumb);
            claim(&mut owners, crumb, owner);
            false
        });
        if crumbs.len() == waiting {
            // None of the rest reaches a fragment: those that touch each other make one together.
            let mut rest = Grid::default();
            crumbs.drain(..).for_each(|crumb| rest.paint_all(&crumb));
            fragments.extend(rest.into_components());
        }
    }
    fragments
}
