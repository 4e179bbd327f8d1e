use std::collections::BTreeMap;

use glam::{Affine3, IVec3, Vec3, vec3};
use sunder_core::navigation::{Atlas, Layout, Obstacle, Polygons, Scenery, Surface, TileSource};
use sunder_core::scene::BodyId;
use sunder_core::voxels::{CellBox, Grid};

const LAYOUT: Layout = Layout {
    tile_size: 16.0,
    agent_radius: 2.0,
    agent_height: 6.0,
    agent_climb: 1.0,
    area: Layout::EVERYWHERE,
};

/// An atlas whose 4 by 4 tiles are stale.
fn atlas() -> Atlas {
    let mut atlas = Atlas::new(LAYOUT);
    let floor = [vec3(6.0, 0.0, 6.0), vec3(6.0, 0.0, 58.0), vec3(58.0, 0.0, 6.0)];
    atlas.set_scenery(Scenery { triangles: vec![floor], ..Scenery::default() }).unwrap();
    atlas
}

/// Covers a tile with a fan, dividing each side at a place of its own.
fn fan(source: TileSource, seed: u64, unevenness: f32) -> Surface {
    let corner = (source.bounds.min + LAYOUT.border()).with_y(0.0);
    let mut random = fastrand::Rng::with_seed(seed + (corner.x * 100.0 + corner.z) as u64 * 1000);
    let [a, b, c, d] = [(); 4].map(|()| random.u8(1..16) as f32);
    let rim = [(0., 0.), (a, 0.), (16., 0.), (16., b), (16., 16.), (c, 16.), (0., 16.), (0., d), (8., 8.)];
    Surface {
        vertices: rim.map(|(x, z)| corner + vec3(x, random.f32() * unevenness, z)).into(),
        triangles: (0..8).map(|index| [8, index, (index + 1) % 8]).collect(),
    }
}

fn sewn(seed: u64, unevenness: f32) -> Polygons {
    let mut atlas = atlas();
    assert_eq!(atlas.bake(usize::MAX, || true, |source| fan(source, seed, unevenness)), 16);
    atlas.take_news().unwrap()
}

#[test]
fn tiles_that_divide_their_seams_differently_leave_no_open_edge_inside() {
    for (seed, unevenness) in (0..40).zip([0.0, 2.0].into_iter().cycle()) {
        let Polygons { vertices, corners } = sewn(seed, unevenness);
        let (mut edges, mut area) = (BTreeMap::new(), 0.0);
        for polygon in &corners {
            for (index, &from) in polygon.iter().enumerate() {
                let [to, onward] = [1, 2].map(|step| polygon[(index + step) % polygon.len()]);
                let [a, b, c] = [from, to, onward].map(|vertex| vertices[vertex as usize]);
                assert!((b - a).cross(c - b).y <= 0.0, "convex, seed {seed}");
                assert!(edges.insert([from, to], a.midpoint(b)).is_none());
                area -= a.cross(b).y / 2.0;
            }
        }
        assert_eq!(area, 64.0 * 64.0);
        for ([from, to], middle) in &edges {
            let is_on_rim = [middle.x, middle.z].iter().any(|at| [0.0, 64.0].contains(at));
            assert_eq!(edges.contains_key(&[*to, *from]), !is_on_rim, "at {middle}, seed {seed}");
        }
    }
}

#[test]
fn open_ground_becomes_one_polygon() {
    let mut atlas = atlas();
    atlas.bake(
        usize::MAX,
        || true,
        |source| {
            let corner = (source.bounds.min + LAYOUT.border()).with_y(0.0);
            Surface {
                vertices: [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z, Vec3::Z]
                    .map(|it| corner + it * 16.0)
                    .into(),
                triangles: vec![[0, 1, 2], [0, 2, 3]],
            }
        },
    );
    let polygons = atlas.take_news().unwrap();
    assert_eq!((polygons.corners.len(), polygons.vertices.len()), (1, 4));
}

#[test]
fn a_voxel_makes_stale_only_the_tiles_that_see_it() {
    let (mut atlas, mut voxels) = (atlas(), Grid::default());
    let cells = CellBox::new(IVec3::ZERO, IVec3::new(64, 4, 64));
    voxels.fill(cells, 1);
    let mut stale_after = |cell: IVec3, index| {
        voxels.set(cell, index);
        let obstacle = Obstacle { voxels: voxels.clone(), cells, pose: Affine3::IDENTITY };
        atlas.set_obstacle(BodyId(1), Some(obstacle)).unwrap();
        atlas.bake(usize::MAX, || true, |_| Surface::default())
    };
    assert_eq!(stale_after(IVec3::ZERO, 1), 36);
    assert_eq!(stale_after(IVec3::new(24, 1, 24), 2), 0, "a new color");
    assert_eq!(stale_after(IVec3::new(26, 1, 24), 0), 1);
    assert_eq!(stale_after(IVec3::new(27, 1, 24), 0), 2, "within the border");
    assert_eq!(stale_after(IVec3::new(32, 1, 32), 0), 4);
    assert_eq!(stale_after(IVec3::new(26, 1, 24), 1), 1, "put back");
}
