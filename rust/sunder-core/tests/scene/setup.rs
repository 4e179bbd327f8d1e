use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3, IVec3, Quat, Vec3};
use sunder_core::cut::Shape;
use sunder_core::geometry::Fit;
use sunder_core::material::{Material, Materials};
use sunder_core::preset::Preset;
use sunder_core::scene::{BodyId, BodySpec, EffectKind, Hit, Report, Scene, Support, Traits};
use sunder_core::space::random_direction;
use sunder_core::voxels::{CellBox, Grid, Side};
use sunder_core::workers::Workers;

pub use sunder_core::scene::no_ground;

pub type Cells = BTreeSet<[i32; 3]>;

pub const VOXEL: f32 = 0.1;

pub fn empty_scene() -> Scene {
    Scene::new(Workers::new(0))
}

pub fn settle(scene: &mut Scene) -> Report {
    let report = scene.settle(true, &mut no_ground);
    scene.validate().unwrap();
    report
}

/// Boxes as their first cell, size and palette index.
pub fn grid_of(boxes: &[([i32; 3], [i32; 3], u8)]) -> Grid {
    let mut grid = Grid::default();
    for &(first, size, index) in boxes {
        grid.fill(CellBox::new(first.into(), IVec3::from(first) + IVec3::from(size)), index);
    }
    grid
}

pub fn block(size: [i32; 3]) -> Grid {
    grid_of(&[([0; 3], size, 1)])
}

pub fn spec(grid: Grid, position: [f32; 3], support: Support) -> BodySpec {
    let pose = Affine3::from_translation(position.into()) * Affine3::from_scale(Vec3::splat(VOXEL));
    BodySpec { grid, pose, support, ..BodySpec::default() }
}

pub fn with_traits(spec: BodySpec, traits: Traits) -> BodySpec {
    BodySpec { traits: Arc::new(traits), ..spec }
}

pub fn strike(scene: &mut Scene, hit: &Hit) -> Report {
    let report = scene.hit(hit, &scene.bodies_in(hit));
    scene.validate().unwrap();
    report
}

pub fn blast(scene: &mut Scene, center: [f32; 3], radius: f32) -> Report {
    strike(scene, &Hit::sphere(center.into(), radius))
}

pub fn is_free(scene: &Scene, id: BodyId) -> bool {
    scene.body(id).unwrap().is_free
}

pub fn voxels(scene: &Scene, id: BodyId) -> u64 {
    scene.body(id).unwrap().grid().count()
}

/// Beams at random in a cube of 40 cells. They need not touch.
pub fn random_frame(random: &mut Rng) -> Grid {
    let beams = (0..random.usize(8..40)).map(|_| {
        let mut size = [(); 3].map(|()| random.i32(1..5));
        size[random.usize(..3)] = random.i32(8..36);
        (size.map(|side| random.i32(0..=40 - side)), size, random.u8(1..4))
    });
    grid_of(&beams.collect::<Vec<_>>())
}

pub fn random_hit(random: &mut Rng, within: f32) -> Hit {
    let mut length = || 0.1 + random.f32() * 0.6;
    let shapes = [
        Shape::sphere(length()),
        Shape::capsule(length() * 0.5, length() * 3.0),
        Shape::cuboid(Vec3::new(3.0, length() * 0.5, length() * 2.0)),
    ];
    let rotation = Quat::from_axis_angle(random_direction(random), random.f32() * 6.0);
    let center = Vec3::new(random.f32(), random.f32(), random.f32()) * within;
    Hit {
        shape: shapes[random.usize(..3)],
        transform: Affine3::from_rotation_translation(rotation, center),
        ..Hit::sphere(center, 0.0)
    }
}

pub fn cells_of(grid: &Grid) -> Cells {
    grid.voxels().map(|(cell, _)| cell.to_array()).collect()
}

/// Connected sets by a flood fill of single cells, sorted.
pub fn flood_fill(cells: &Cells, diagonals: bool) -> Vec<Cells> {
    let steps: Vec<_> = match diagonals {
        true => CellBox::new(IVec3::NEG_ONE, IVec3::splat(2)).cells().collect(),
        false => Side::ALL.map(Side::normal).into(),
    };
    let (mut rest, mut sets) = (cells.clone(), Vec::new());
    while let Some(first) = rest.pop_first() {
        let (mut set, mut waiting) = (Cells::new(), vec![first]);
        while let Some(cell) = waiting.pop() {
            set.insert(cell);
            waiting.extend(
                steps
                    .iter()
                    .map(|step| (IVec3::from(cell) + step).to_array())
                    .filter(|next| rest.remove(next)),
            );
        }
        sets.push(set);
    }
    sets
}

/// Every body's voxels and whether it is free.
pub fn snapshot(scene: &Scene) -> BTreeMap<BodyId, (bool, Grid)> {
    scene
        .body_ids()
        .into_iter()
        .map(|id| (id, (is_free(scene, id), scene.body(id).unwrap().grid().clone())))
        .collect()
}

/// Concrete, but for some palette indices.
pub fn made_of(presets: &[(u8, &str)]) -> Traits {
    let entries = presets.iter().map(|&(index, name)| (index, Material::preset(name).unwrap()));
    Traits { materials: Materials::new(Material::CONCRETE, entries), ..Traits::default() }
}

/// Adds a body and settles the scene.
pub fn place(scene: &mut Scene, grid: Grid, position: [f32; 3], support: Support, traits: Traits) -> BodyId {
    let id = scene.add(with_traits(spec(grid, position, support), traits));
    settle(scene);
    id
}

/// For a body that is all of the preset's material.
pub fn traits_of(preset: Preset) -> Traits {
    Traits {
        materials: Materials::new(preset.material(), []),
        structural: preset.structural,
        break_mode: preset.break_mode,
        max_health: preset.max_health,
        explosion_radius: preset.explosion_radius,
        impact_break_speed: preset.impact_break_speed,
        ..Traits::default()
    }
}

pub fn place_preset(scene: &mut Scene, name: &str, size: [i32; 3], position: [f32; 3]) -> BodyId {
    let preset = Preset::named(name).unwrap();
    place(scene, block(size), position, preset.support, traits_of(preset))
}

pub fn damaging(center: [f32; 3], radius: f32, damage: f32) -> Hit {
    Hit { damage, ..Hit::sphere(center.into(), radius) }
}

pub fn detonate(scene: &mut Scene, center: [f32; 3], radius: f32, damage: f32) -> Report {
    strike(scene, &scene.blast_hit(center.into(), radius, damage))
}

pub fn damage_at(scene: &Scene, id: BodyId, cell: [i32; 3]) -> f32 {
    scene.body(id).unwrap().wear().damage_at(cell.into())
}

/// Each quad of a body's mesh as its area in cells and its color.
pub fn quads(scene: &Scene, id: BodyId) -> Vec<(f32, [u8; 4])> {
    let body = scene.body(id).unwrap();
    let (job, tiles) = (body.tile_job(Fit::None), body.tiling.tiles_of(body.grid()));
    let meshes = tiles.into_iter().map(|tile| job.build(tile).mesh);
    let quads = meshes.flat_map(|mesh| mesh.positions.into_iter().zip(mesh.faces));
    // Rounding takes off the overlap between quads.
    let side = |from: Vec3, to: Vec3| (from.distance(to) * 10.0).round() / 10.0;
    quads.map(|([a, b, _, d], face)| (side(a, b) * side(a, d), face.color)).collect()
}

pub fn area_where(scene: &Scene, id: BodyId, test: impl Fn([u8; 4]) -> bool) -> f32 {
    quads(scene, id).into_iter().filter(|quad| test(quad.1)).map(|quad| quad.0).sum()
}

/// The color of palette index 1.
pub const WHITE: [u8; 4] = [255; 4];

pub fn effects(scene: &mut Scene) -> Vec<EffectKind> {
    scene.take_changes().effects.iter().map(|effect| effect.kind).collect()
}
