//! Which chunks of which instances make up each chunk of the merged model.

use glam::{I64Vec3, IVec3};

use super::error::VoxError;
use super::limits::{MAX_CHUNK_COPIES, MAX_CHUNKS};
use super::outline::Outline;
use super::placement::Placement;
use super::scene::Scene;
use crate::voxels::{Key, MAX_EXTENT};

#[derive(Default)]
pub(super) struct Layout {
    /// Where its first cell is in the scene.
    pub first: I64Vec3,
    pub size: IVec3,
    /// For each instance, from its part's cells to those of the merged model.
    pub placements: Vec<Placement>,
    copies: Vec<ChunkCopy>,
}

/// Sorts by target, then by instance, so that a later instance covers an earlier one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ChunkCopy {
    pub target: Key,
    pub instance: u32,
    pub source: Key,
}

impl Layout {
    /// The lowest and highest corner of the placed voxels.
    pub fn corners(scene: &Scene, outlines: &[Outline]) -> Option<[I64Vec3; 2]> {
        let placed_bounds = scene.instances.iter().filter_map(|instance| {
            let bounds = outlines[instance.part].bounds;
            (!bounds.is_empty()).then(|| instance.placement.corners(bounds))
        });
        placed_bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    pub fn plan(scene: &Scene, outlines: &[Outline]) -> Result<Self, VoxError> {
        let Some([min, max]) = Self::corners(scene, outlines) else {
            return Ok(Self::default());
        };
        if (max - min).max_element() > MAX_EXTENT.into() {
            return Err(VoxError::TooWide(max - min));
        }
        let crop = Placement::translation(-min);
        let mut layout = Self { first: min, size: (max - min).as_ivec3(), ..Self::default() };
        for (number, instance) in (0..).zip(&scene.instances) {
            let placement = crop.after(&instance.placement);
            for &(source, cells) in &outlines[instance.part].chunks {
                for target in placement.place(cells).keys() {
                    if layout.copies.len() == MAX_CHUNK_COPIES {
                        return Err(VoxError::TooManyChunkCopies);
                    }
                    layout.copies.push(ChunkCopy { target, instance: number, source });
                }
            }
            layout.placements.push(placement);
        }
        layout.copies.sort_unstable();
        if layout.copies_by_target().count() > MAX_CHUNKS {
            return Err(VoxError::TooManyChunks);
        }
        Ok(layout)
    }

    pub fn copies_by_target(&self) -> impl Iterator<Item = &[ChunkCopy]> {
        self.copies.chunk_by(|a, b| a.target == b.target)
    }
}
