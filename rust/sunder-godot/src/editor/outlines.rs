//! The lines and faces of a body's gizmo, in its cell space.

use glam::Vec3;
use godot::classes::ConvexPolygonShape3D;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;
use sunder_core::geometry::{Cuboid, Mesh, hull_points};
use sunder_core::scene::{Body, Scene};
use sunder_core::voxels::Grid;

use crate::convert::{ToCore, ToEngine};
use crate::figure::ColliderMode;
use crate::hub::fit_of;

/// Lines lie this many cells off a surface, which would otherwise hide them in patches.
const LIFT: f32 = 0.02;

fn box_edges(center: Vec3, size: Vec3) -> impl Iterator<Item = Vec3> {
    let corner = move |bits: usize| {
        center
            + (size * 0.5 + LIFT) * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
    };
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    edges.filter(|[from, to]| from != to).flatten().map(corner)
}

/// The outer faces of some voxels, merged whatever their colors, each with its corners clockwise.
fn quads(voxels: &Grid) -> Vec<[Vec3; 4]> {
    let mut plain = Grid::default();
    voxels.chunks().for_each(|(key, chunk)| plain.mark(key, chunk.mask()));
    let chunks = plain.chunks().map(|(key, chunk)| (key, &**chunk));
    let lifted = |corners: &[Vec3; 4]| {
        let [a, b, _, d] = *corners;
        let lift = (d - a).cross(b - a).normalize() * LIFT;
        corners.map(|corner| corner.round() + lift)
    };
    Mesh::of(&plain, chunks, &[[255; 4]; 256]).positions.iter().map(lifted).collect()
}

pub fn triangles(voxels: &Grid) -> Vec<Vec3> {
    quads(voxels).into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect()
}

pub fn bounds(body: &Body) -> Vec<Vec3> {
    box_edges(body.bounds().center(), body.bounds().size().as_vec3()).collect()
}

/// The edges of all cells on its surface.
pub fn grid(body: &Body) -> Vec<Vec3> {
    let rulings = |start: Vec3, along: Vec3, across: Vec3| {
        let (step, count) = across.normalize_and_length();
        (0..=count.round() as u32)
            .map(move |line| start + step * line as f32)
            .flat_map(move |it| [it, it + along])
    };
    let both_ways = |[a, b, _, d]: [Vec3; 4]| rulings(a, b - a, d - a).chain(rulings(a, d - a, b - a));
    quads(body.grid()).into_iter().flat_map(both_ways).collect()
}

/// From its middle through each contact to the middle of the other body.
pub fn connections(body: &Body, scene: &Scene) -> Vec<Vec3> {
    let mut points = Vec::new();
    for (other, voxels) in body.contact_voxels().iter().filter_map(|(&id, it)| Some((scene.body(id)?, it))) {
        let (contact, far) = (voxels.bounds().center(), other.world_bounds().center());
        points.extend([body.bounds().center(), contact, contact, body.pose.inverse().transform_point3(far)]);
    }
    points
}

pub fn colliders(body: &Body, collider: (ColliderMode, f32)) -> Vec<Vec3> {
    let job = body.tile_job(fit_of(collider, false, body));
    let tiles = body.tiling.tiles_of(body.grid());
    let mut cuboids: Vec<_> = tiles.into_iter().flat_map(|tile| job.build(tile).cuboids).collect();
    match collider.0 {
        ColliderMode::Convex if !cuboids.is_empty() => return hull_edges(&cuboids),
        ColliderMode::Box => cuboids = Cuboid::around(cuboids.into_iter()).into_iter().collect(),
        _ => {}
    }
    cuboids.iter().flat_map(|cuboid| box_edges(cuboid.center(), cuboid.size())).collect()
}

fn hull_edges(cuboids: &[Cuboid]) -> Vec<Vec3> {
    let mut hull = ConvexPolygonShape3D::new_gd();
    hull.set_points(&hull_points(cuboids).into_iter().map(ToEngine::engine).collect());
    let lines = hull.get_debug_mesh().and_then(|mesh| {
        mesh.surface_get_arrays(0).get(ArrayType::VERTEX.ord() as usize)?.try_to::<PackedVector3Array>().ok()
    });
    lines.unwrap_or_default().as_slice().iter().map(|point| point.core()).collect()
}
