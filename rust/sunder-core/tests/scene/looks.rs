//! What meshes tell the shader, held to the voxels themselves.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::IVec3;
use sunder_core::geometry::{Face, Fit, Mesh};
use sunder_core::material::{Material, Materials};
use sunder_core::model::{Finish, Finishes};
use sunder_core::scene::{BodyId, Scene, Support, Traits};
use sunder_core::voxels::{CellBox, Grid, Key, Side};

use crate::setup::*;

const GLASS: u8 = 2;

fn glazed() -> Traits {
    let mut finishes = Finishes::default();
    finishes.set(GLASS, Finish { transparency: 200, ..Finish::MATTE });
    Traits { finishes: Arc::new(finishes), ..Traits::default() }
}

/// Blocks and specks of three palette indices, across the borders of chunks, tiles and regions.
fn clutter(random: &mut Rng) -> Grid {
    let mut grid =
        Grid::from_fn(CellBox::new(IVec3::splat(44), IVec3::splat(84)), |_| random.u8(..9).saturating_sub(5));
    for _ in 0..12 {
        let first = IVec3::ZERO.map(|_| random.i32(3..5) * 16);
        grid.fill(
            CellBox::new(first, first + IVec3::ZERO.map(|_| random.i32(8..24).min(16))),
            random.u8(..4),
        );
    }
    grid
}

fn meshes(scene: &Scene, id: BodyId) -> BTreeMap<Key, Mesh> {
    let body = scene.body(id).unwrap();
    let job = body.tile_job(Fit::None);
    body.tiling.tiles_of(body.grid()).into_iter().map(|tile| (tile, job.build(tile).mesh)).collect()
}

/// Each quad with its side and the cells whose faces it covers.
fn quads_of(mesh: &Mesh) -> impl Iterator<Item = (Face, Side, CellBox)> {
    mesh.faces.iter().zip(&mesh.positions).map(|(&face, corners)| {
        let side = Side::ALL[(face.outline >> 20 & 7) as usize];
        let [min, max] = [corners[0], corners[2]].map(|corner| corner.round().as_ivec3());
        (face, side, CellBox::new(min - side.normal().max(IVec3::ZERO), max - side.normal().min(IVec3::ZERO)))
    })
}

/// Reads a face as the shader does. `at` is in the chunk, and next to the quad.
fn is_on_rim(face: Face, [u, v]: [i32; 2], [first_u, first_v]: [i32; 2], is_in_row: bool) -> bool {
    let line = |number: usize, bit: i32| face.rim[number] >> bit & 1 == 1;
    match ((0..16).contains(&u), (0..16).contains(&v)) {
        (true, _) if is_in_row => line(usize::from(v > first_v), u),
        (_, true) => line(2 + usize::from(u > first_u), v),
        _ => face.outline >> (23 + i32::from(u > 0) + 2 * i32::from(v > 0)) & 1 == 1,
    }
}

#[test]
fn each_quad_knows_the_voxels_around_it_scorched_or_not() {
    let (mut scene, random) = (empty_scene(), &mut Rng::with_seed(1));
    let id = place(&mut scene, clutter(random), [0.0; 3], Support::Fixed, Traits::default());
    strike(&mut scene, &damaging([6.4, 6.4, 8.0], 1.0, 50.0));
    assert!(!scene.body(id).unwrap().wear().look().shades.is_empty());
    let (grid, mut shading) = (scene.body(id).unwrap().grid(), 0);
    for (face, side, cells) in meshes(&scene, id).values().flat_map(quads_of) {
        let [across, u, v] = [0, 1, 2].map(|next| (side.axis() + next) % 3);
        let (front, origin) = (cells.moved(side.normal()), cells.min & !15);
        let told = [0, 4, 8, 12, 16].map(|shift| (face.outline >> shift & 15) as i32);
        assert!(face.attributes()[1..].iter().all(|&word| f32::from_bits(word).is_normal()));
        let (first, extra) = (cells.min - origin, cells.size() - 1);
        assert_eq!(told, [first.x, first.y, first.z, extra[u], extra[v]]);
        for cell in
            front.grown(1).cells().filter(|&it| it[across] == front.min[across] && !front.contains(it))
        {
            let (at, is_in_row) = (cell - origin, !(front.min[v]..front.max[v]).contains(&cell[v]));
            let is_filled = grid.get(cell) > 0;
            assert_eq!(is_on_rim(face, [at[u], at[v]], [first[u], first[v]], is_in_row), is_filled, "{cell}");
            shading += u32::from(is_filled);
        }
    }
    assert!(shading > 10_000);
}

#[test]
fn glass_hides_only_other_glass_and_is_hidden_by_all() {
    let (mut scene, grid) = (empty_scene(), clutter(&mut Rng::with_seed(2)));
    let id = place(&mut scene, grid.clone(), [0.0; 3], Support::Fixed, glazed());
    let mut shown = Vec::new();
    for mesh in meshes(&scene, id).values() {
        for (part, opacity) in [(Some(mesh), 255), (mesh.glass.as_deref(), 55)] {
            for (face, side, cells) in part.into_iter().flat_map(quads_of) {
                assert_eq!((face.color[3], face.finish[0] == GLASS), (opacity, opacity < 255));
                shown.extend(cells.cells().map(|cell| (cell.to_array(), side, face.finish[0])));
            }
        }
    }
    let faces = grid.voxels().flat_map(|(cell, index)| Side::ALL.map(|side| (cell, side, index)));
    let seen = faces.filter(|&(cell, side, index)| match grid.get(cell + side.normal()) {
        GLASS => index != GLASS,
        next => next == 0,
    });
    let mut expected: Vec<_> = seen.map(|(cell, side, index)| (cell.to_array(), side, index)).collect();
    expected.sort_unstable();
    shown.sort_unstable();
    assert!(shown == expected);
}

#[test]
fn a_wall_behind_glass_keeps_its_color_when_the_glass_breaks() {
    const INSIDE: [u8; 4] = [9, 9, 9, 255];
    let materials = Materials::new(Material { inside_color: Some(INSIDE), ..Material::default() }, []);
    let (mut scene, grid) =
        (empty_scene(), grid_of(&[([0; 3], [9, 9, 1], 1), ([0, 0, 1], [9, 9, 1], GLASS)]));
    let id = place(&mut scene, grid, [0.0; 3], Support::Fixed, Traits { materials, ..glazed() });
    blast(&mut scene, [0.45, 0.45, 0.17], 0.05);
    assert_eq!(voxels(&scene, id), 161);
    assert_eq!(area_where(&scene, id, |color| color == INSIDE), 0.0);
}

#[test]
fn a_cut_at_the_corner_of_a_tile_renews_the_shade_in_all_tiles_that_it_touches() {
    let mut grid = block([64; 3]);
    grid.fill(CellBox::new(IVec3::new(0, 32, 0), IVec3::splat(64)), 0);
    grid.set(IVec3::splat(32), 1);
    let mut scene = empty_scene();
    let id = place(&mut scene, grid, [0.0; 3], Support::Fixed, Traits::default());
    let before = meshes(&scene, id);
    scene.take_changes();
    blast(&mut scene, [3.25; 3], 0.04);
    let touched = scene.take_changes().tiles.remove(&id).unwrap();
    let changed = meshes(&scene, id).into_iter().filter(|(tile, mesh)| mesh.faces != before[tile].faces);
    assert_eq!(changed.inspect(|(tile, _)| assert!(touched.contains(tile))).count(), 4);
}
