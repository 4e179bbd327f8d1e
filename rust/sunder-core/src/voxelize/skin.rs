//! The cells that the surface touches, with their colors, chunk by chunk.

use glam::DVec3;

use super::cover::Window;
use super::mesh::{Mesh, bounds};
use super::parts::Part;
use super::shading::Shading;
use super::{CHUNKS_WORTH_SHARING, CellSet, Surface};
use crate::Map;
use crate::voxels::{CHUNK, CellBox, Key, Mask, Spot};
use crate::workers::Workers;

pub struct Sample {
    pub spot: Spot,
    pub color: [u8; 4],
}

pub struct SkinChunk {
    pub key: Key,
    /// The touched cells that a shell would need.
    pub bare: Mask,
    /// Those of them that sheets and thin parts touch.
    pub shell: Mask,
    /// One for each touched cell.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy)]
struct Face {
    triangle: u32,
    part: u32,
}

/// Of the points of the surface that were offered to a cell, the nearest to its center.
struct Nearest {
    spot: Spot,
    triangle: u32,
    point: DVec3,
    distance: f64,
}

/// Sorted by key.
pub fn of(
    mesh: &Mesh,
    parts: &[Part],
    filled: &CellSet,
    surfaces: &[Surface],
    workers: &Workers,
) -> Vec<SkinChunk> {
    let (shading, limits) =
        (Shading::new(surfaces), Vec::from_iter(parts.iter().map(|part| part.cells(mesh.size))));
    workers.map(&faces_by_chunk(mesh, parts, &limits), CHUNKS_WORTH_SHARING, |(key, faces)| {
        let [mut touched, mut bare, mut shell] = [Mask::EMPTY; 3];
        let (mut slots, mut nearest) = ([0u16; 4096], Vec::with_capacity(512));
        for &Face { triangle, part } in faces {
            let window = Window { limits: limits[part as usize], wanted: key.cell_box() };
            let (part, corners) = (&parts[part as usize], mesh.corners(triangle));
            let (min, max) = bounds(corners);
            // Along the axes, a single layer of cells is already a whole wall.
            let one_layer_serves = part.is_closed() && min.cmpeq(max).any();
            window.for_each_touched(&corners, |cell, point| {
                let (spot, distance) = (Spot::of(cell), point.distance_squared(cell.as_dvec3() + 0.5));
                let (offer, slot) = (Nearest { spot, triangle, point, distance }, &mut slots[spot.index()]);
                if !touched.get(spot) {
                    touched.set(spot);
                    *slot = nearest.len() as u16;
                    nearest.push(offer);
                } else if distance < nearest[usize::from(*slot)].distance {
                    nearest[usize::from(*slot)] = offer;
                }
                if !(one_layer_serves && is_backed(filled, point)) {
                    bare.set(spot);
                    if part.is_thin() {
                        shell.set(spot);
                    }
                }
            });
        }
        let sample = |&Nearest { spot, triangle, point, .. }| Sample {
            spot,
            color: shading.color(triangle, &mesh.corners(triangle), point),
        };
        SkinChunk { key: *key, bare, shell, samples: nearest.iter().map(sample).collect() }
    })
}

/// Whether a filled cell is less than half a cell from a point.
fn is_backed(filled: &CellSet, point: DVec3) -> bool {
    const REACH: f64 = 0.499;
    CellBox::new((point - REACH).as_ivec3(), (point + REACH).as_ivec3() + 1).cells().any(|cell| {
        Key::of_cell(cell).and_then(|key| filled.get(&key)).is_some_and(|mask| mask.get(Spot::of(cell)))
    })
}

fn faces_by_chunk(mesh: &Mesh, parts: &[Part], limits: &[CellBox]) -> Vec<(Key, Vec<Face>)> {
    let mut faces: Map<Key, Vec<Face>> = Map::default();
    for ((number, part), limits) in (0..).zip(parts).zip(limits) {
        let chunks = limits.coarsened(4);
        for &triangle in &part.triangles {
            let mut add = |chunk| {
                if let Some(key) = Key::new(chunk) {
                    faces.entry(key).or_default().push(Face { triangle, part: number });
                }
            };
            let corners = mesh.corners(triangle).map(|corner| corner / f64::from(CHUNK));
            let (min, max) = bounds(corners);
            if min.as_ivec3() == max.as_ivec3() {
                add(min.as_ivec3().clamp(chunks.min, chunks.max - 1));
            } else {
                Window { limits: chunks, wanted: chunks }.for_each_touched(&corners, |chunk, _| add(chunk));
            }
        }
    }
    let mut faces = Vec::from_iter(faces);
    faces.sort_unstable_by_key(|(key, _)| *key);
    faces
}
