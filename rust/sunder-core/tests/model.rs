//! Making a model.

use glam::{IVec3, Vec3};
use sunder_core::model::{Model, ModelError};
use sunder_core::voxels::Grid;

#[test]
fn a_new_model_is_empty_with_the_default_colors() {
    let model = Model::new(IVec3::splat(16_384)).unwrap();
    assert_eq!((model.grid.count(), model.pivot), (0, Vec3::ZERO));
    assert_eq!([model.palette[1], model.palette[255]], [[255; 4], [17, 17, 17, 255]]);
    assert_eq!(Model::new(IVec3::ZERO), Ok(Model::default()));
}

#[test]
fn bad_sizes_and_lengths_are_refused() {
    assert!(matches!(Model::new(IVec3::new(1, -1, 1)), Err(ModelError::NegativeSize(_))));
    assert!(Model::new(IVec3::new(1, 1, 16_385)).unwrap_err().to_string().contains("limit of 16384"));
    for length in [0, 7, 9] {
        let refusal = Model::from_cells(IVec3::splat(2), &vec![1; length]);
        assert!(matches!(refusal, Err(ModelError::WrongLength { needed: 8, .. })));
    }
}

#[test]
fn cells_run_along_x_then_y_then_z() {
    let mut random = fastrand::Rng::with_seed(5);
    for size in [IVec3::new(37, 16, 19), IVec3::ONE, IVec3::new(4, 0, 4)] {
        let cells: Vec<_> = (0..size.element_product()).map(|_| random.u8(..4)).collect();
        let model = Model::from_cells(size, &cells).unwrap();
        let index_at = |cell: IVec3| cells[(cell.x + size.x * (cell.y + size.y * cell.z)) as usize];
        assert!(model.grid == Grid::from_fn(model.cell_box(), index_at));
    }
}
