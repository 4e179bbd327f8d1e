//! The stored form of a model.

mod vox_support;

use glam::{IVec3, Vec3};
use sunder_core::model::{MAX_STORED_CHUNKS, Model, ModelError, StoredGrid};
use sunder_core::voxels::{CellBox, Grid};
use vox_support::mutated;

const HEADER_BYTES: usize = 9;

/// What the fixture holds: solid chunks, and one of each width of cell. It must never change.
fn sample() -> Model {
    let mut model = Model::new(IVec3::new(112, 16, 20)).unwrap();
    let index_at = |cell: IVec3| match [1, 1, 2, 4, 16, 200, 1][cell.x as usize / 16] {
        1 => 9,
        kinds => ((cell.x + cell.y * 16 + cell.z * 3) % kinds) as u8,
    };
    model.grid = Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::new(100, 16, 16)), index_at);
    model.palette[9] = [1, 2, 3, 4];
    model.pivot = Vec3::new(56.0, -0.25, 10.5);
    model
}

fn with_right_checksum(body: &[u8]) -> Vec<u8> {
    [b"SNDM\x01", &crc32fast::hash(body).to_le_bytes()[..], body].concat()
}

fn forged(size: [i32; 3], pivot: [f32; 3], grid: impl serde::Serialize) -> Result<Model, ModelError> {
    Model::from_bytes(&with_right_checksum(
        &postcard::to_allocvec(&(size, pivot, vec![0u8; 1024], grid)).unwrap(),
    ))
}

#[test]
fn version_1_still_opens() {
    assert!(Model::from_bytes(include_bytes!("fixtures/model_v1.bin")).unwrap() == sample());
}

#[test]
fn models_come_back_equal() {
    let mut random = fastrand::Rng::with_seed(6);
    let noise: Vec<_> = (0..96 * 96 * 80).map(|_| random.u8(..)).collect();
    let mut far = Model::new(IVec3::splat(16_384)).unwrap();
    far.grid.set(far.size - 1, 255);
    for model in [Model::default(), sample(), far, Model::from_cells(IVec3::new(96, 96, 80), &noise).unwrap()]
    {
        assert!(Model::from_bytes(&model.to_bytes()).unwrap() == model);
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_the_model_was_made() {
    let (mut direct, mut edited) = (sample(), sample());
    (direct.pivot, edited.pivot) = (Vec3::ZERO, -Vec3::ZERO);
    for cell in [IVec3::ZERO, IVec3::new(110, 3, 3), IVec3::new(5, 5, 18)] {
        edited.grid.set(cell, 77);
        edited.grid.set(cell, direct.grid.get(cell));
    }
    assert_eq!(direct.to_bytes(), edited.to_bytes());
}

#[test]
fn solid_chunks_are_small_stored_and_shared_once_read() {
    let mut model = Model::new(IVec3::splat(512)).unwrap();
    model.grid.fill(model.cell_box(), 3);
    let bytes = model.to_bytes();
    assert!(bytes.len() < 6 * model.grid.chunk_count(), "{} bytes", bytes.len());
    let read = || assert_eq!(Model::from_bytes(&bytes).unwrap().grid.count(), 1 << 27);
    assert!(allocation_counter::measure(read).bytes_max < 1 << 20);
}

#[test]
fn what_reading_would_refuse_is_not_written() {
    let mut model = Model { pivot: Vec3::NAN, ..sample() };
    model.grid.set(model.size, 1);
    assert!(Model::from_bytes(&model.to_bytes()).unwrap() == Model { pivot: Vec3::ZERO, ..sample() });
}

#[test]
fn other_data_newer_versions_and_damage_are_told_apart() {
    let mut bytes = sample().to_bytes();
    assert_eq!(Model::from_bytes(b"VOX "), Err(ModelError::NotAModel));
    for at in 5..bytes.len() {
        assert!(matches!(Model::from_bytes(&bytes[..at]), Err(ModelError::Damaged(_))));
        bytes[at] ^= 4;
        assert!(matches!(Model::from_bytes(&bytes), Err(ModelError::Damaged(_))));
        bytes[at] ^= 4;
    }
    bytes[4] = 2;
    assert_eq!(Model::from_bytes(&bytes), Err(ModelError::UnknownVersion(2)));
}

#[test]
fn a_right_checksum_excuses_nothing() {
    let grid = StoredGrid::from(&sample().grid);
    let refusal = |result: Result<Model, ModelError>| result.map(|model| model.size).unwrap_err().to_string();
    assert!(forged([100, 16, 16], [0.0; 3], &grid).is_ok());
    assert!(refusal(forged([99, 16, 16], [0.0; 3], &grid)).contains("outside"));
    assert!(refusal(forged([100, 16, 16], [f32::INFINITY; 3], &grid)).contains("pivot"));
    assert!(refusal(forged([i32::MAX; 3], [0.0; 3], &grid)).contains("16384"));
    assert!(refusal(forged([1; 3], [0.0; 3], (MAX_STORED_CHUNKS + 1, 0u8))).contains("limit of 1048576"));
    assert!(refusal(forged([1; 3], [0.0; 3], (1u64, u64::MAX))).contains("unreadable"));
}

#[test]
fn mutated_bodies_give_a_sound_model_or_a_refusal() {
    let (bytes, mut random) = (sample().to_bytes(), fastrand::Rng::with_seed(7));
    let mut loads = 0;
    for _ in 0..2000 {
        if let Ok(model) =
            Model::from_bytes(&with_right_checksum(&mutated(&bytes[HEADER_BYTES..], &mut random)))
        {
            assert!(model.pivot.is_finite());
            assert_eq!(model.grid.bounds().union(model.cell_box()), model.cell_box());
            assert!(model.grid.voxels().all(|(_, index)| index != 0));
            loads += 1;
        }
    }
    assert!((100..1900).contains(&loads), "{loads} loaded");
}
