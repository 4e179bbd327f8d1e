//! Quads as vertex buffers, ready to upload.

use std::sync::LazyLock;

use bytemuck::cast;
use glam::{Affine3, IVec3, Vec2, Vec3, Vec3Swizzles};
use wide::{f32x4, i32x4};

use super::{Quad, chunk_quads};
use crate::model::{Finishes, Palette};
use crate::space::Aabb;
use crate::voxels::{Chunk, Grid, Key, Side};

/// Quads overlap by this many cells. Merged quads meet in T-junctions, which would sparkle.
const OVERLAP: f32 = 1.0 / 1024.0;

/// What the four vertices of a quad share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// In sRGB, with the opacity.
    pub color: [u8; 4],
    /// The palette index, then the roughness, glow and metallic of its finish.
    pub finish: [u8; 4],
    /// `Quad::outline`, under three bits that vary from chunk to chunk.
    pub outline: u32,
    pub rim: [u16; 4],
}

impl Face {
    /// The color, then four floats whose bits `voxel.gdshaderinc` reads: the Compatibility renderer
    /// drops custom attributes of any other type.
    #[inline]
    pub fn attributes(self) -> [u32; 5] {
        const GUARD: u32 = 1 << 30;
        let [index, roughness, glow, metallic] = self.finish;
        let finish = u32::from_le_bytes([index, roughness, glow, metallic >> 2]);
        let pair = |first: usize| u32::from(self.rim[first]) | u32::from(self.rim[first + 1]) << 16;
        let (rows, columns) = (pair(0), pair(2));
        // A GPU may change an exponent of all zeros or all ones, so one bit of each word is the opposite
        // of the next. The two that the rim loses to that go into the signs of the other words.
        let (finish, outline) = (finish | (rows & GUARD) << 1, self.outline | (columns & GUARD) << 1);
        let guarded = |word: u32| word & !GUARD | !word << 1 & GUARD;
        [u32::from_ne_bytes(self.color), guarded(finish), guarded(outline), guarded(rows), guarded(columns)]
    }
}

/// Four vertices for each quad, clockwise seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<[Vec3; 4]>,
    /// Octahedral, in two unsigned 16-bit fractions.
    pub normals: Vec<[u16; 2]>,
    pub faces: Vec<Face>,
    pub bounds: Aabb,
    /// The faces that light passes through, if there are any.
    pub glass: Option<Box<Mesh>>,
}

/// How each palette index looks.
#[derive(Clone, Copy)]
pub(super) struct Paints<'a> {
    pub palette: &'a Palette,
    pub finishes: &'a Finishes,
}

impl Paints<'_> {
    #[inline]
    pub fn face(self, key: Key, quad: Quad, [red, green, blue, _]: [u8; 4]) -> Face {
        let finish = self.finishes.of(quad.index());
        let seed = key.position().dot([7, 11, 19].into()) as u32;
        Face {
            color: [red, green, blue, !finish.transparency],
            finish: [quad.index(), finish.roughness, finish.glow, finish.metallic],
            outline: quad.outline() | (seed & 7) << 27,
            rim: quad.rim(),
        }
    }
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

/// The corners and the normal of each side.
static SIDES: LazyLock<[([Vec3; 4], [u16; 2]); 6]> =
    LazyLock::new(|| Side::ALL.map(|side| (unit_corners(side), octahedral(side.normal().as_vec3()))));

#[inline(always)]
fn four_times(IVec3 { x, y, z }: IVec3) -> [f32x4; 3] {
    let floats = |lanes| f32x4::from_i32x4(i32x4::from_array(lanes));
    [floats([x, y, z, x]), floats([y, z, x, y]), floats([z, x, y, z])]
}

/// Glass has none, as it would show twice there.
fn overlap_along(side: Side, is_glass: bool) -> Vec3 {
    (Vec3::ONE - Vec3::AXES[side.axis()]) * if is_glass { 0.0 } else { OVERLAP }
}

impl Mesh {
    /// The exposed faces of some of a grid's chunks, in cell space, all matte.
    pub fn of<'a>(grid: &Grid, chunks: impl Iterator<Item = (Key, &'a Chunk)>, palette: &Palette) -> Self {
        Self::painted(grid, chunks, Paints { palette, finishes: &Finishes::MATTE }, |_| true)
    }

    /// Of the quads whose palette index is `wanted`: all glass, or none.
    pub(super) fn painted<'a>(
        grid: &Grid,
        chunks: impl Iterator<Item = (Key, &'a Chunk)>,
        paints: Paints,
        wanted: impl Fn(u8) -> bool,
    ) -> Self {
        let (mut quads, mut spans, mut mesh) = (Vec::with_capacity(256), Vec::new(), Self::default());
        for (key, chunk) in chunks {
            let first = quads.len();
            chunk_quads(grid, key, chunk, &mut quads);
            quads.extract_if(first.., |quad| !wanted(quad.index())).for_each(drop);
            if quads.len() > first {
                spans.push((key, first..quads.len()));
                mesh.reach(key, chunk);
            }
        }
        mesh.positions.reserve_exact(quads.len());
        mesh.normals.reserve_exact(quads.len());
        mesh.faces.reserve_exact(quads.len());
        let sides = &*SIDES;
        mesh.normals.extend(quads.iter().map(|quad| sides[quad.side().index()].1));
        spans.into_iter().for_each(|(key, span)| mesh.add_quads(key, &quads[span], paints));
        mesh
    }

    pub(super) fn reach(&mut self, key: Key, chunk: &Chunk) {
        self.bounds = self.bounds.union(chunk.mask().bounds_in(key).into());
    }

    /// Adds one side of a box in cell space.
    pub(super) fn add_face(&mut self, side: Side, first: Vec3, size: Vec3, face: Face) {
        let overlap = overlap_along(side, face.color[3] < 255);
        let ([a, b, c, d], normal) = SIDES[side.index()];
        let place = |corner: Vec3| first - overlap + corner * (size + 2.0 * overlap);
        self.positions.push([place(a), place(b), place(c), place(d)]);
        self.normals.push(normal);
        self.faces.push(face);
    }

    fn add_quads(&mut self, key: Key, quads: &[Quad], paints: Paints) {
        self.faces.extend(
            quads.iter().map(|&quad| paints.face(key, quad, paints.palette[usize::from(quad.index())])),
        );
        for quads in quads.chunk_by(|a, b| a.side() == b.side()) {
            let side = quads[0].side();
            let (corners, _) = SIDES[side.index()];
            let overlap = overlap_along(side, paints.finishes.of(quads[0].index()).transparency > 0);
            let origin = key.origin().as_vec3() - overlap;
            // The 12 numbers of a quad's corners, as three vectors.
            let [corners, origin, overlap] =
                [corners, [origin; 4], [2.0 * overlap; 4]].map(cast::<_, [f32x4; 3]>);
            self.positions.extend(quads.iter().map(|quad| {
                let (first, size) = (four_times(quad.first_cell()), four_times(quad.size()));
                let third = |at: usize| origin[at] + first[at] + corners[at] * (size[at] + overlap[at]);
                cast::<_, [Vec3; 4]>([third(0), third(1), third(2)])
            }));
        }
    }

    /// With those of its glass.
    pub fn quad_count(&self) -> usize {
        self.positions.len() + self.glass.as_ref().map_or(0, |glass| glass.quad_count())
    }

    /// Adds a mesh in cell space, seen through `pose`.
    pub fn append(&mut self, flat: Self, pose: &Affine3) {
        let is_mirrored = pose.matrix3.determinant() < 0.0;
        for corners in flat.positions {
            let [a, b, c, d] = corners.map(|corner| pose.transform_point3(corner));
            let [b, d] = if is_mirrored { [d, b] } else { [b, d] };
            self.positions.push([a, b, c, d]);
            self.normals.push(octahedral((d - a).cross(b - a)));
        }
        // The corners are now in the order of the opposite side.
        let flip = if is_mirrored { Quad::POSITIVE_SIDE } else { 0 };
        self.faces.extend(flat.faces.into_iter().map(|face| Face { outline: face.outline ^ flip, ..face }));
        self.bounds = self.bounds.union(flat.bounds.transformed(pose));
        if let Some(glass) = flat.glass {
            self.glass.get_or_insert_default().append(*glass, pose);
        }
    }
}
