//! How damage shows on faces: as darkening, as cracks, and in the color of the inside.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::lines::Lines;
use super::mesh::Paints;
use super::{Mesh, Quad, chunk_quads};
use crate::voxels::{Chunk, Grid, Key, Mask, Side, Spot};

/// Charcoal. Few shades keep the quads of a damaged chunk large.
pub const DARKEST: u8 = 10;
/// Percent of brightness that each shade takes, so that the darkest still has a hue.
const SHADE_STEP: u32 = 8;
/// In cells: a line rather than a row of voxels, yet seen from across a room.
const CRACK_WIDTH: f32 = 0.2;

/// For each palette index, the color of the faces that a break exposes.
pub type InsideColors = [Option<[u8; 4]>; 256];

#[derive(Clone, Debug, Default)]
pub struct Look {
    /// How dark voxels are, from 1 to `DARKEST`.
    pub shades: Grid,
    /// A bit for each axis along which a crack lies between a voxel and the next.
    pub cracks: Grid,
    /// The voxels before the first break. Kept only with `inside_colors`.
    pub intact: Option<Arc<Grid>>,
    pub inside_colors: Option<Arc<InsideColors>>,
}

/// The cells of a chunk that have a voxel next to them toward `side`.
pub fn covered(grid: &Grid, key: Key, side: Side) -> Mask {
    let within = grid.mask(key).stepped(side.opposite());
    grid.chunk_beside(key, side).map_or(within, |(_, next)| &within | &next.mask().spilled(side.opposite()))
}

/// In percent.
pub fn brightness(shade: u8) -> u32 {
    100 - SHADE_STEP * u32::from(shade.min(DARKEST))
}

fn darkened(color: [u8; 4], shade: u8) -> [u8; 4] {
    let brightness = brightness(shade);
    let channel = |index: usize| (u32::from(color[index]) * brightness / 100) as u8;
    [channel(0), channel(1), channel(2), color[3]]
}

impl Look {
    /// The exposed faces of some of a grid's chunks, with the marks of damage.
    pub(super) fn mesh<'a>(
        &'a self,
        grid: &'a Grid,
        chunks: impl Iterator<Item = (Key, &'a Chunk)>,
        paints: Paints,
        wanted: impl Fn(u8) -> bool,
    ) -> Mesh {
        let mut marked = Vec::new();
        let plain = chunks
            .filter(|&(key, chunk)| self.marks(grid, key, chunk).map(|marks| marked.push(marks)).is_none());
        let mut mesh = Mesh::painted(grid, plain, paints, &wanted);
        marked.iter().for_each(|marks| marks.add_to(&mut mesh, paints, &wanted));
        mesh
    }

    /// `None` for a chunk that looks as it was drawn.
    fn marks<'a>(&'a self, grid: &'a Grid, key: Key, chunk: &'a Chunk) -> Option<Marks<'a>> {
        let inside = self.intact.as_ref().zip(self.inside_colors.as_deref()).and_then(|(intact, colors)| {
            let exposed = Side::ALL
                .map(|side| &(chunk.mask() & &covered(intact, key, side)) - &covered(grid, key, side));
            exposed.iter().any(|faces| !faces.is_empty()).then(|| (Box::new(exposed), colors))
        });
        let [shades, cracks] = [&self.shades, &self.cracks].map(|grid| grid.chunk(key).map(|chunk| &**chunk));
        (inside.is_some() || shades.is_some() || cracks.is_some()).then_some(Marks {
            grid,
            key,
            chunk,
            shades,
            cracks,
            inside,
        })
    }
}

/// The look of one chunk.
struct Marks<'a> {
    grid: &'a Grid,
    key: Key,
    chunk: &'a Chunk,
    shades: Option<&'a Chunk>,
    cracks: Option<&'a Chunk>,
    /// By side, the faces that a break has exposed.
    inside: Option<(Box<[Mask; 6]>, &'a InsideColors)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Face {
    color: [u8; 4],
    cracks: u8,
}

impl Marks<'_> {
    fn add_to(&self, mesh: &mut Mesh, paints: Paints, wanted: impl Fn(u8) -> bool) {
        let (mut quads, mut faces, mut lines) = (Vec::new(), Vec::new(), Lines::EMPTY);
        chunk_quads(self.grid, self.key, self.chunk, &mut quads);
        quads.retain(|quad| wanted(quad.index()));
        if !quads.is_empty() {
            mesh.reach(self.key, self.chunk);
            lines.fill(&self.grid.around(self.key));
        }
        quads.into_iter().for_each(|quad| self.split(quad, paints, &lines, &mut faces, mesh));
    }

    fn face(&self, quad: Quad, spot: Spot, paints: Paints) -> Face {
        let (side, index) = (quad.side(), usize::from(quad.index()));
        let inside = self.inside.as_ref().filter(|(exposed, _)| exposed[side.index()].get(spot));
        let color = inside.and_then(|(_, colors)| colors[index]).unwrap_or(paints.palette[index]);
        let of = |marks: Option<&Chunk>| marks.map_or(0, |chunk| chunk.get(spot));
        Face { color: darkened(color, of(self.shades)), cracks: of(self.cracks) & !(1 << side.axis()) }
    }

    /// Covers a quad with rectangles of one look each.
    fn split(
        &self,
        quad: Quad,
        paints: Paints,
        lines: &Lines,
        faces: &mut Vec<Option<Face>>,
        mesh: &mut Mesh,
    ) {
        let [u, v] = [1, 2].map(|next| (quad.side().axis() + next) % 3);
        let (first, [width, height]) = (quad.first_cell(), [u, v].map(|axis| quad.size()[axis] as usize));
        let step = |across: usize, up: usize| IVec3::AXES[u] * across as i32 + IVec3::AXES[v] * up as i32;
        faces.clear();
        for row in 0..height {
            faces.extend((0..width).map(|x| Some(self.face(quad, Spot::of(first + step(x, row)), paints))));
        }
        for start in 0..faces.len() {
            let Some(face) = faces[start] else { continue };
            let (column, row) = (start % width, start / width);
            // A crack runs along a rectangle's far edge, so the rectangle cannot grow past it.
            let room = |axis: usize, left: usize| if face.cracks >> axis & 1 == 1 { 1 } else { left };
            let is_same = |other: &Option<Face>| *other == Some(face);
            let wide = faces[start..][..room(u, width - column)].iter().take_while(|it| is_same(it)).count();
            let high = (0..room(v, height - row))
                .take_while(|up| faces[start + up * width..][..wide].iter().all(is_same))
                .count();
            (0..high).for_each(|up| faces[start + up * width..][..wide].fill(None));

            let part = quad.part(first + step(column, row), step(wide - 1, high - 1) + 1, lines);
            let (origin, mut size) =
                ((self.key.origin() + part.first_cell()).as_vec3(), part.size().as_vec3());
            for axis in [u, v].into_iter().filter(|axis| face.cracks >> axis & 1 == 1) {
                size[axis] -= CRACK_WIDTH;
                let mut line = size;
                line[axis] = CRACK_WIDTH;
                let edge = origin + Vec3::AXES[axis] * size[axis];
                mesh.add_face(
                    quad.side(),
                    edge,
                    line,
                    paints.face(self.key, part, darkened(face.color, DARKEST)),
                );
            }
            mesh.add_face(quad.side(), origin, size, paints.face(self.key, part, face.color));
        }
    }
}
