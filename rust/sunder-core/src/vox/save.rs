//! Writes a model as a scene of tiles, since the format's coordinates are single bytes.

use std::collections::BTreeMap;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel, Size, Voxel};
use glam::IVec3;

use super::error::VoxError;
use super::limits::{MAX_CHUNKS, MAX_INSTANCES, MAX_VOXELS};
use crate::Set;
use crate::model::Model;
use crate::voxels::{CellBox, Key};

/// A tile is `1 << TILE_SHIFT` chunks, or 256 cells, along each axis.
const TILE_SHIFT: u32 = 4;
const TILE_CELLS: i32 = 256;
const NO_LAYER: u32 = u32::MAX;

/// Refuses a model with more voxels, chunks or tiles than `load` takes.
pub fn check_savable(model: &Model) -> Result<(), VoxError> {
    let tiles = || model.grid.chunks().map(|(key, _)| key.floored(TILE_SHIFT)).collect::<Set<_>>();
    if model.grid.count() > MAX_VOXELS {
        Err(VoxError::TooManyVoxels)
    } else if model.grid.chunk_count() > MAX_CHUNKS {
        Err(VoxError::TooManyChunks)
    } else if tiles().len() > MAX_INSTANCES {
        Err(VoxError::TooManyInstances)
    } else {
        Ok(())
    }
}

/// The voxels, colors and finishes of a model as a `.vox` file, which has no place for the pivot.
/// Call `check_savable` first where the model may be huge: each voxel takes four bytes.
pub fn save(model: &Model) -> Vec<u8> {
    let root = transform(1, NO_LAYER, Dict::default());
    let tiles = tiles_of(model);
    let children = (0..tiles.len() as u32).map(|number| 2 + 2 * number).collect();
    let mut scenes = vec![root, SceneNode::Group { attributes: Dict::default(), children }];
    let mut models = Vec::new();
    // MagicaVoxel shows the model standing on the middle of its floor.
    let bottom_center = model.size / 2 * IVec3::new(1, 0, 1);
    for (model_id, (cells, voxels)) in (0..).zip(tiles) {
        let (size, placed) = (cells.size(), cells.moved(-bottom_center));
        let size = IVec3::new(size.x, size.z, size.y);
        let IVec3 { x, y, z } = IVec3::new(placed.min.x, -placed.max.z, placed.min.y) + size / 2;
        let frame = Dict::from_iter([("_t".into(), format!("{x} {y} {z}"))]);
        scenes.push(transform(3 + 2 * model_id, 0, frame));
        let shown = ShapeModel { model_id, attributes: Dict::default() };
        scenes.push(SceneNode::Shape { attributes: Dict::default(), models: vec![shown] });
        let [x, y, z] = size.as_uvec3().into();
        models.push(dot_vox::Model { size: Size { x, y, z }, voxels });
    }
    let colors = model.palette[1..].iter().chain(&[[0; 4]]);
    let data = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models,
        palette: colors.map(|&[r, g, b, a]| Color { r, g, b, a }).collect(),
        materials: model
            .finishes
            .entries()
            .map(|(index, finish)| super::finish::write(index, finish))
            .collect(),
        scenes,
        layers: vec![Layer { attributes: Dict::default() }],
    };
    let mut bytes = Vec::new();
    data.write_vox(&mut bytes).expect("writing to memory cannot fail");
    bytes
}

fn transform(child: u32, layer_id: u32, frame: Dict) -> SceneNode {
    SceneNode::Transform { attributes: Dict::default(), frames: vec![Frame::new(frame)], child, layer_id }
}

/// Each tile's cells in the model, and its voxels in the file's axes.
fn tiles_of(model: &Model) -> Vec<(CellBox, Vec<Voxel>)> {
    let mut tiles = BTreeMap::<Key, (CellBox, Vec<Voxel>)>::new();
    for (key, chunk) in model.grid.within(model.cell_box()).chunks() {
        let first = key.floored(TILE_SHIFT);
        let (cells, voxels) = tiles.entry(first).or_insert_with(|| {
            (CellBox::new(first.origin(), model.size.min(first.origin() + TILE_CELLS)), Vec::new())
        });
        let last_z = cells.size().z - 1;
        chunk.mask().spots().for_each(|spot| {
            let IVec3 { x, y, z } = spot.cell_in(key) - cells.min;
            // `dot_vox` counts palette indices from zero.
            let i = chunk.colors().get(spot).saturating_sub(1);
            voxels.push(Voxel { x: x as u8, y: (last_z - z) as u8, z: y as u8, i });
        });
    }
    if tiles.is_empty() {
        // A file needs a model.
        let size = model.size.clamp(IVec3::ONE, IVec3::splat(TILE_CELLS));
        return vec![(CellBox::new(IVec3::ZERO, size), Vec::new())];
    }
    tiles.into_values().collect()
}
