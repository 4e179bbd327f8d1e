//! Saved files, as we and `dot_vox` read them.

use glam::IVec3;
use sunder_core::model::Model;
use sunder_core::vox::{self, VoxError};
use sunder_core::voxels::CellBox;

fn speckled(size: IVec3) -> Model {
    let mut random = fastrand::Rng::with_seed(4);
    let mut model = Model::new(size).unwrap();
    model.palette[1..].iter_mut().for_each(|color| random.fill(color));
    let cells: Vec<_> = (0..500).map(|_| size.map(|side| random.i32(0..side))).collect();
    cells.into_iter().for_each(|cell| model.grid.set(cell, random.u8(1..)));
    model.grid.set(IVec3::ZERO, 1);
    model.grid.set(size - 1, 255);
    model
}

#[test]
fn models_of_any_size_load_back() {
    for size in [[1; 3], [5, 8, 3], [256; 3], [257, 600, 513], [16_384; 3]] {
        let model = speckled(size.into());
        let loaded = vox::load(&vox::save(&model)).unwrap();
        assert_eq!(loaded.warnings, [""; 0]);
        assert!(Model { pivot: model.pivot, ..loaded.model } == model, "at size {size:?}");
    }
}

#[test]
fn dot_vox_finds_the_same_voxels_and_colors() {
    let model = speckled(IVec3::new(301, 258, 515));
    let data = dot_vox::load_bytes(&vox::save(&model)).unwrap();
    let mut found = Vec::new();
    for node in &data.scenes {
        let dot_vox::SceneNode::Transform { frames, child, .. } = node else { continue };
        let dot_vox::SceneNode::Shape { models, .. } = &data.scenes[*child as usize] else { continue };
        let dot_vox::Model { size, voxels } = &data.models[models[0].model_id as usize];
        let center = IVec3::from(<(i32, i32, i32)>::from(frames[0].position().unwrap()));
        let corner = center - glam::UVec3::new(size.x, size.y, size.z).as_ivec3() / 2;
        found.extend(voxels.iter().map(|voxel| {
            let cell = corner + IVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
            (IVec3::new(cell.x, cell.z, -cell.y), <[u8; 4]>::from(data.palette[usize::from(voxel.i)]))
        }));
    }
    let min = found.iter().fold(IVec3::MAX, |min, &(cell, _)| min.min(cell));
    assert_eq!(found.len() as u64, model.grid.count());
    for (cell, color) in found {
        assert_eq!(color, model.palette[usize::from(model.grid.get(cell - min))]);
    }
}

#[test]
fn an_empty_model_loads_back_empty() {
    assert_eq!(vox::load(&vox::save(&Model::default())).unwrap().model, Model::default());
}

#[test]
fn a_model_that_would_not_load_back_is_not_savable() {
    let mut model = speckled(IVec3::splat(640));
    assert_eq!(vox::check_savable(&model), Ok(()));
    model.grid.fill(CellBox::new(IVec3::ZERO, model.size), 1);
    assert_eq!(vox::check_savable(&model), Err(VoxError::TooManyVoxels));
}
