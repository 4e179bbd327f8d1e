//! Sews tiles together. Each side of a seam divides it in its own way and rounds its own heights,
//! but agents cross only where two triangles share a whole edge.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Layout, Surface};
use crate::Map;

/// A vertex this near a seam, in cells, is on it.
const ON_SEAM: f32 = 0.01;

struct Seams {
    tile_size: f32,
    /// Two vertices in one place whose heights differ by no more are on one floor.
    tolerance: f32,
    /// The vertices on seams, by their cell.
    stitches: Map<IVec2, Vec<u32>>,
    whole: Surface,
}

impl Seams {
    fn is_on_seam(&self, coordinate: f32) -> bool {
        (coordinate - (coordinate / self.tile_size).round() * self.tile_size).abs() < ON_SEAM
    }

    fn stitch_at(&self, point: Vec3) -> Option<u32> {
        let gap = |index: &u32| (self.whole.vertices[*index as usize].y - point.y).abs();
        let near = self.stitches.get(&point.xz().round().as_ivec2())?.iter().copied();
        near.filter(|index| gap(index) <= self.tolerance).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    fn add_vertex(&mut self, mut vertex: Vec3) -> u32 {
        let index = self.whole.vertices.len() as u32;
        if self.is_on_seam(vertex.x) || self.is_on_seam(vertex.z) {
            if let Some(stitch) = self.stitch_at(vertex) {
                return stitch;
            }
            vertex = vertex.round().with_y(vertex.y);
            self.stitches.entry(vertex.xz().as_ivec2()).or_default().push(index);
        }
        self.whole.vertices.push(vertex);
        index
    }

    /// The first stitch between the ends of an edge that runs along a seam.
    fn stitch_between(&self, ends: [u32; 2]) -> Option<u32> {
        let [from, to] = ends.map(|index| self.whole.vertices[index as usize]);
        let is_along = |axis: usize| from[axis] == to[axis] && self.is_on_seam(from[axis]);
        let length = if is_along(0) || is_along(2) { from.xz().distance(to.xz()).round() } else { 0.0 };
        (1..length as u32).find_map(|step| self.stitch_at(from.lerp(to, step as f32 / length)))
    }

    /// Splits it at each stitch on its edges.
    fn add_triangle(&mut self, triangle: [u32; 3]) {
        let mut waiting = vec![triangle];
        while let Some([a, b, c]) = waiting.pop() {
            let [first, second, third] = [a, b, c].map(|index| self.whole.vertices[index as usize].xz());
            if (second - first).perp_dot(third - first) == 0.0 {
                continue;
            }
            let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            match turns.find_map(|[a, b, c]| Some((self.stitch_between([a, b])?, [a, b, c]))) {
                Some((stitch, [a, b, c])) => waiting.extend([[stitch, b, c], [a, stitch, c]]),
                None => self.whole.triangles.push([a, b, c]),
            }
        }
    }
}

pub(super) fn sewn<'a>(layout: &Layout, tiles: impl Iterator<Item = &'a Surface>) -> Surface {
    // An agent's radius keeps floors from every ledge, so those over each other are its height apart.
    let between_floors = if layout.agent_radius > 0.0 { layout.agent_height / 2.0 } else { 0.0 };
    let mut seams = Seams {
        tile_size: layout.tile_size,
        tolerance: layout.agent_climb.max(between_floors),
        stitches: Map::default(),
        whole: Surface::default(),
    };
    let mut triangles = Vec::new();
    for tile in tiles {
        let indices: Vec<_> = tile.vertices.iter().map(|&vertex| seams.add_vertex(vertex)).collect();
        triangles.extend(tile.triangles.iter().map(|triangle| triangle.map(|own| indices[own as usize])));
    }
    triangles.into_iter().for_each(|triangle| seams.add_triangle(triangle));
    seams.whole
}
