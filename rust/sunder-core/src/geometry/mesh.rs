//! Quads as vertex buffers, ready to upload.

use glam::{Affine3, Vec2, Vec3, Vec3Swizzles};

use super::{Look, Quad, chunk_quads};
use crate::model::Palette;
use crate::space::Aabb;
use crate::voxels::{Chunk, Grid, Key, Side};

/// Quads overlap by this many cells. Merged quads meet in T-junctions, which would sparkle.
const OVERLAP: f32 = 1.0 / 1024.0;

/// Four vertices for each quad, clockwise seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<[Vec3; 4]>,
    /// Octahedral, in two unsigned 16-bit fractions.
    pub normals: Vec<[[u16; 2]; 4]>,
    pub colors: Vec<[[u8; 4]; 4]>,
    pub bounds: Aabb,
}

fn octahedral(normal: Vec3) -> [u16; 2] {
    let normal = normal / normal.abs().element_sum();
    let signs = Vec2::select(normal.xy().cmplt(Vec2::ZERO), Vec2::NEG_ONE, Vec2::ONE);
    let flat = if normal.z >= 0.0 { normal.xy() } else { (1.0 - normal.yx().abs()) * signs };
    // Renderers read the pair (0, 65535) as a mark of compressed vertices.
    ((flat * 0.5 + 0.5) * 65535.0).round().to_array().map(|fraction| (fraction as u16).max(1))
}

/// Where a side's corners lie on the unit cube.
fn unit_corners(side: Side) -> [Vec3; 4] {
    let [across, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(side.axis() + next) % 3]);
    if side.is_positive() {
        [across, across + v, across + u + v, across + u]
    } else {
        [Vec3::ZERO, u, u + v, v]
    }
}

fn overlap_along(side: Side) -> Vec3 {
    (Vec3::ONE - Vec3::AXES[side.axis()]) * OVERLAP
}

impl Mesh {
    /// The exposed faces of some of a grid's chunks, in cell space.
    pub fn of<'a>(grid: &Grid, chunks: impl Iterator<Item = (Key, &'a Chunk)>, palette: &Palette) -> Self {
        let mut quads = Vec::with_capacity(256);
        let mut mesh = Self::default();
        let mut spans = Vec::new();
        for (key, chunk) in chunks {
            let first = quads.len();
            chunk_quads(grid, key, chunk, &mut quads);
            if quads.len() > first {
                spans.push((key, first..quads.len()));
                mesh.bounds = mesh.bounds.union(chunk.mask().bounds().moved(key.origin()).into());
            }
        }
        let normals = Side::ALL.map(|side| [octahedral(side.normal().as_vec3()); 4]);
        mesh.normals = quads.iter().map(|quad| normals[quad.side().index()]).collect();
        mesh.colors = quads.iter().map(|quad| [palette[usize::from(quad.index())]; 4]).collect();
        mesh.positions.reserve_exact(quads.len());
        spans.into_iter().for_each(|(key, span)| mesh.add_positions(key, &quads[span]));
        mesh
    }

    /// The same, with the marks of damage. Chunks that have none are meshed as by `of`.
    pub fn with_look<'a>(
        grid: &'a Grid,
        chunks: impl Iterator<Item = (Key, &'a Chunk)>,
        palette: &Palette,
        look: &'a Look,
    ) -> Self {
        let mut marked = Vec::new();
        let plain = chunks
            .filter(|&(key, chunk)| look.marks(grid, key, chunk).map(|marks| marked.push(marks)).is_none());
        let mut mesh = Self::of(grid, plain, palette);
        marked.iter().for_each(|marks| marks.add_to(&mut mesh, palette));
        mesh
    }

    /// Adds one side of a box in cell space.
    pub(super) fn add_face(&mut self, side: Side, first: Vec3, size: Vec3, color: [u8; 4]) {
        let overlap = overlap_along(side);
        self.positions
            .push(unit_corners(side).map(|corner| first - overlap + corner * (size + 2.0 * overlap)));
        self.normals.push([octahedral(side.normal().as_vec3()); 4]);
        self.colors.push([color; 4]);
    }

    fn add_positions(&mut self, key: Key, quads: &[Quad]) {
        for quads in quads.chunk_by(|a, b| a.side() == b.side()) {
            let side = quads[0].side();
            let corners = unit_corners(side);
            let overlap = overlap_along(side);
            let origin = key.origin().as_vec3() - overlap;
            self.positions.extend(quads.iter().map(|quad| {
                let (first, size) =
                    (origin + quad.first_cell().as_vec3(), quad.size().as_vec3() + 2.0 * overlap);
                corners.map(|corner| first + corner * size)
            }));
        }
    }

    pub fn quad_count(&self) -> usize {
        self.positions.len()
    }

    /// Adds a mesh in cell space, seen through `pose`.
    pub fn append(&mut self, flat: Self, pose: &Affine3) {
        let is_mirrored = pose.matrix3.determinant() < 0.0;
        for corners in flat.positions {
            let [a, b, c, d] = corners.map(|corner| pose.transform_point3(corner));
            let [b, d] = if is_mirrored { [d, b] } else { [b, d] };
            self.positions.push([a, b, c, d]);
            self.normals.push([octahedral((d - a).cross(b - a)); 4]);
        }
        self.colors.extend(flat.colors);
        self.bounds = self.bounds.union(flat.bounds.transformed(pose));
    }
}
