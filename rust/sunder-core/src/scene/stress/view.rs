//! Stress for people to see.

use glam::Vec3;

use super::case::{Case, Demand};
use super::frame::{Frame, Seam};
use crate::geometry::Mesh;
use crate::scene::{Body, BodyId, Scene};
use crate::voxels::{Chunk, Grid, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BondInfo {
    /// In world space.
    pub position: Vec3,
    pub area: f32,
    /// In pascals: tension, shear and bending together, or compression if that is nearer its limit.
    pub stress: f32,
    /// The stress at which the bond fails. Infinite where nothing can break.
    pub strength: f32,
}

/// The bonds within a body, and those to its neighbors.
pub(super) fn bonds(scene: &Scene, id: BodyId, case: &Case, demands: &[Demand]) -> Vec<BondInfo> {
    let is_own = |seam: &Seam| seam.body == id || seam.joint.as_ref().is_some_and(|joint| joint.0 == id);
    let all = case.frame.seams.iter().zip(case.solver.bonds()).zip(demands);
    all.filter(|((seam, _), _)| is_own(seam))
        .filter_map(|((seam, bond), &Demand { stress, strength })| {
            let position = scene.body(seam.body)?.pose.transform_point3(seam.section.center());
            Some(BondInfo { position, area: bond.area, stress, strength })
        })
        .collect()
}

/// Each member's voxels, from index 1 without load to 255 at the limit.
pub(super) fn views(frame: &Frame, demands: &[Demand]) -> Vec<(BodyId, Grid)> {
    let worst = |block| frame.seams_of(block).map(|seam| demands[seam].ratio()).fold(0.0, f32::max);
    let indices: Vec<_> = (0..frame.blocks.len()).map(|it| 1 + (worst(it).min(1.0) * 254.0) as u8).collect();
    let paint = |body: &Body, key: Key, chunk: &Chunk| {
        let (mut cells, blocks) = ([0; 4096], frame.atlas.chunk(body.id, key));
        for spot in chunk.mask().spots() {
            let block = blocks.and_then(|(first, blocks)| {
                let label = usize::from(blocks.label(spot));
                (label < blocks.lumps.len()).then_some(first as usize + label)
            });
            cells[spot.index()] = block.map_or(1, |block| indices[block]);
        }
        (key, Chunk::from_dense(&cells))
    };
    let bodies = frame.structure.values().filter_map(|member| member.body());
    bodies.map(|it| (it.id, it.grid().chunks().map(|(key, chunk)| paint(it, key, chunk)).collect())).collect()
}

impl Scene {
    /// For each body with a new answer while `is_shown`: its voxels, with palette indices that run
    /// from 1 without load to 255 at the limit. Bulk has none.
    pub fn take_stress_views(&mut self) -> Vec<(BodyId, Grid)> {
        let views = std::mem::take(&mut self.stress.views);
        views.into_iter().filter(|(id, _)| self.bodies.contains_key(id)).collect()
    }
}

/// A stress view in colors that run from blue without load, through green and yellow, to red.
pub fn load_mesh(view: &Grid) -> Mesh {
    const STOPS: [[f32; 3]; 5] = [
        [40.0, 70.0, 190.0],
        [40.0, 180.0, 200.0],
        [80.0, 200.0, 70.0],
        [245.0, 215.0, 40.0],
        [230.0, 30.0, 25.0],
    ];
    let palette = std::array::from_fn(|index| {
        // Most of a sound structure bears little, so low loads get more of the ramp.
        let place = (index as f32 / 255.0).sqrt() * 4.0;
        let stop = (place as usize).min(3);
        Vec3::from(STOPS[stop])
            .lerp(STOPS[stop + 1].into(), place - stop as f32)
            .extend(255.0)
            .as_u8vec4()
            .to_array()
    });
    Mesh::of(view, view.chunks().map(|(key, chunk)| (key, &**chunk)), &palette)
}
