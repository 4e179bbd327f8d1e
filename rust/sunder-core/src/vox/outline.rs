//! Where the parts of a scene have voxels, found without keeping any.

use glam::IVec3;
use wide::u8x16;

use super::error::VoxError;
use super::limits::{MAX_CHUNKS, MAX_COMPRESSED_CELLS, MAX_VOXELS};
use super::part::{Dropped, Encoding, Part};
use super::scene::Scene;
use crate::Map;
use crate::voxels::{CHUNK, CellBox, Key};

/// The bounds of the voxels in each chunk of a part.
pub(super) struct Outline {
    /// In no set order.
    pub chunks: Vec<(Key, CellBox)>,
    pub bounds: CellBox,
    voxels: u64,
    dropped: Dropped,
}

/// An outline for each of the scene's parts.
pub(super) fn of_parts(scene: &Scene, warnings: &mut Vec<String>) -> Result<Vec<Outline>, VoxError> {
    let mut uses = vec![0; scene.parts.len()];
    scene.instances.iter().for_each(|instance| uses[instance.part] += 1);
    check_declared_amounts(&scene.parts, &uses)?;

    let mut outlines = Vec::new();
    let (mut voxels, mut chunks) = (0, 0);
    for (part, uses) in scene.parts.iter().zip(uses) {
        let outline = Outline::of(part)?;
        voxels += outline.voxels * uses;
        chunks += outline.chunks.len();
        if voxels > MAX_VOXELS {
            return Err(VoxError::TooManyVoxels);
        }
        if chunks > MAX_CHUNKS {
            return Err(VoxError::TooManyChunks);
        }
        outlines.push(outline);
    }
    let outside: u64 = outlines.iter().map(|outline| outline.dropped.outside).sum();
    let colorless: u64 = outlines.iter().map(|outline| outline.dropped.colorless).sum();
    if outside > 0 {
        warnings.push(format!("voxels outside the size of their model were dropped: {outside}"));
    }
    if colorless > 0 {
        warnings.push(format!("voxels with color index 0, which means empty, were dropped: {colorless}"));
    }
    Ok(outlines)
}

/// Refuses what can be refused before a voxel is read.
fn check_declared_amounts(parts: &[Part], uses: &[u64]) -> Result<(), VoxError> {
    let (mut listed_voxels, mut compressed_cells) = (0, 0);
    for (part, uses) in parts.iter().zip(uses) {
        match part.encoding {
            Encoding::Listed(voxels) => listed_voxels += voxels.len() as u64 * uses,
            Encoding::Compressed(_) => {
                compressed_cells += CellBox::new(IVec3::ZERO, (part.size + (CHUNK - 1)) & -CHUNK).volume();
            }
        }
    }
    if listed_voxels > MAX_VOXELS {
        Err(VoxError::TooManyVoxels)
    } else if compressed_cells > MAX_COMPRESSED_CELLS {
        Err(VoxError::TooManyCompressedCells)
    } else {
        Ok(())
    }
}

impl Outline {
    fn of(part: &Part) -> Result<Self, VoxError> {
        // For each chunk and axis, a bit for each layer of cells that has a voxel.
        let mut used_layers = Map::<Option<Key>, [u16; 3]>::default();
        let mut voxels = 0;
        let dropped = part.for_each_run(|first, run| {
            let filled = match run.try_into() {
                Ok(row) => !u8x16::from_array(row).simd_eq(u8x16::ZERO).to_bitmask() as u16,
                Err(_) => 1 << (first.x & 15),
            };
            voxels += u64::from(filled.count_ones());
            let [x, y, z] = used_layers.entry(Key::of_cell(first)).or_default();
            *x |= filled;
            *y |= 1 << (first.y & 15);
            *z |= 1 << (first.z & 15);
        })?;
        let chunks: Vec<_> = used_layers
            .into_iter()
            .filter_map(|(key, layers)| {
                let min = IVec3::from(layers.map(|bits| bits.trailing_zeros() as i32));
                let max = IVec3::from(layers.map(|bits| bits.ilog2() as i32 + 1));
                key.map(|key| (key, CellBox::new(min, max).moved(key.origin())))
            })
            .collect();
        let bounds = chunks.iter().fold(CellBox::EMPTY, |bounds, &(_, cells)| bounds.union(cells));
        Ok(Self { chunks, bounds, voxels, dropped })
    }
}
