//! A structure as blocks and bonds.

use std::sync::Arc;

use glam::{Affine3, IVec3, Vec3};

use super::blocks::{ANCHOR, ChunkBlocks, Source, VOID};
use super::grain::Grain;
use super::joints;
use super::member::Structure;
use super::section::Section;
use crate::Map;
use crate::scene::BodyId;
use crate::scene::support::links::End;
use crate::sets::DisjointSets;
use crate::solver::{Block, Bond, GROUND};
use crate::voxels::{Key, Side, Spot};

/// Where a bond is among the voxels.
pub struct Seam {
    pub body: BodyId,
    /// The block that has the section's cells, and the one beyond. Either may be the ground.
    pub ends: [u32; 2],
    pub section: Section,
    /// Between two bodies: the other one, and the cells of this one that touch it.
    pub joint: Option<Box<(BodyId, Vec<IVec3>)>>,
}

impl Seam {
    pub fn blocks(&self) -> impl Iterator<Item = usize> + use<> {
        self.ends.into_iter().filter(|&end| end != GROUND).map(|end| end as usize)
    }
}

/// The block of each voxel.
#[derive(Default)]
pub struct Atlas(Map<(BodyId, Key), (u32, Arc<ChunkBlocks>)>);

fn block_of(first: u32, label: u16) -> u32 {
    if label == ANCHOR { GROUND } else { first + u32::from(label) }
}

impl Atlas {
    /// The chunk's first block, and all of them.
    pub fn chunk(&self, id: BodyId, key: Key) -> Option<(u32, &ChunkBlocks)> {
        self.0.get(&(id, key)).map(|(first, blocks)| (*first, &**blocks))
    }

    /// The ground for an anchor, and `None` for a cell that bears nothing.
    pub fn end_at(&self, (id, cell): End) -> Option<u32> {
        let (first, blocks) = self.chunk(id, Key::of_cell(cell)?)?;
        Some(blocks.label(Spot::of(cell))).filter(|&label| label != VOID).map(|label| block_of(first, label))
    }

    pub fn block_at(&self, end: End) -> Option<usize> {
        self.end_at(end).filter(|&block| block != GROUND).map(|block| block as usize)
    }

    pub fn strength_at(&self, (id, cell): End) -> f32 {
        let chunk = Key::of_cell(cell).and_then(|key| self.chunk(id, key));
        chunk.map_or(f32::INFINITY, |(_, blocks)| blocks.strength_at(cell))
    }
}

pub struct Frame {
    pub structure: Structure,
    pub grain: Grain,
    /// Positions are measured from this point, so that they are as exact anywhere in the world.
    pub origin: Vec3,
    pub atlas: Atlas,
    pub blocks: Vec<Block>,
    /// A voxel of each block.
    pub cells: Vec<End>,
    pub seams: Vec<Seam>,
    /// The kilograms of non-structural bodies, by the voxel that they rest on.
    pub burdens: Vec<(End, f32)>,
    /// For each block, the number of the set that bonds connect it to.
    pub sets: Vec<u32>,
    /// The seams of block `n` are at `seam_starts[n]..seam_starts[n + 1]` in `seams_by_block`.
    seam_starts: Vec<usize>,
    seams_by_block: Vec<u32>,
}

impl Frame {
    /// Chunks that have not changed since `earlier` share its blocks.
    pub fn new(structure: Structure, grain: Grain, earlier: &Atlas) -> Self {
        let bearing = structure.values().find(|member| member.bearing_body().is_some());
        let mut frame = Self {
            origin: bearing.map_or(Vec3::ZERO, |member| member.pose.translation),
            structure,
            grain,
            atlas: Atlas::default(),
            blocks: Vec::new(),
            cells: Vec::new(),
            seams: Vec::new(),
            burdens: Vec::new(),
            sets: Vec::new(),
            seam_starts: Vec::new(),
            seams_by_block: Vec::new(),
        };
        for id in frame.structure.keys().copied().collect::<Vec<_>>() {
            frame.add_blocks(id, earlier);
            frame.add_seams(id);
        }
        frame.seams.extend(joints::seams(&frame.structure, &frame.atlas));
        frame.burdens = joints::burdens(&frame.structure);
        frame.connect();
        frame
    }

    /// From a member's cell space to the frame's own.
    pub fn pose(&self, id: BodyId) -> Affine3 {
        let pose = self.structure[&id].pose;
        Affine3::from_mat3_translation(pose.matrix3, pose.translation - self.origin)
    }

    fn add_blocks(&mut self, id: BodyId, earlier: &Atlas) {
        let (member, pose) = (&self.structure[&id], self.pose(id));
        let Some(body) = member.bearing_body() else { return };
        let (shift, volume) = (self.grain.shift(member), pose.matrix3.determinant().abs());
        for (key, chunk) in body.solid().chunks() {
            let source = Source::new(member, body, (key, chunk), shift);
            let blocks = match earlier.0.get(&(id, key)) {
                Some((_, blocks)) if blocks.is_of(&source) => blocks.clone(),
                _ => Arc::new(ChunkBlocks::new(source)),
            };
            let first = self.blocks.len() as u32;
            for lump in &blocks.lumps {
                self.blocks
                    .push(Block { center: pose.transform_point3(lump.center), mass: lump.density * volume });
                self.cells.push((id, lump.cell));
            }
            self.atlas.0.insert((id, key), (first, blocks));
        }
    }

    fn add_seams(&mut self, id: BodyId) {
        let Some(body) = self.structure[&id].bearing_body() else { return };
        for (key, _) in body.solid().chunks() {
            let Some((first, blocks)) = self.atlas.chunk(id, key) else { continue };
            let mut add = |sections: &[([u16; 2], Section)], next_first: u32| {
                self.seams.extend(sections.iter().map(|&([own, next], section)| {
                    let ends = [block_of(first, own), block_of(next_first, next)];
                    Seam { body: id, ends, section, joint: None }
                }));
            };
            add(&blocks.sections, first);
            for axis in 0..3 {
                let next = key.beside(Side::new(axis, true)).and_then(|key| self.atlas.chunk(id, key));
                if let Some((next_first, next)) = next {
                    add(&blocks.sections_toward(next, axis), next_first);
                }
            }
        }
    }

    fn connect(&mut self) {
        let mut sets = DisjointSets::new(self.blocks.len());
        self.seam_starts = vec![0; self.blocks.len() + 1];
        for seam in &self.seams {
            seam.blocks().for_each(|block| self.seam_starts[block] += 1);
            if !seam.ends.contains(&GROUND) {
                sets.join(seam.ends[0], seam.ends[1]);
            }
        }
        self.sets = sets.labels().0;
        (1..self.seam_starts.len()).for_each(|block| self.seam_starts[block] += self.seam_starts[block - 1]);
        self.seams_by_block = vec![0; self.seam_starts[self.blocks.len()]];
        for (seam, index) in self.seams.iter().zip(0..) {
            for block in seam.blocks() {
                self.seam_starts[block] -= 1;
                self.seams_by_block[self.seam_starts[block]] = index;
            }
        }
    }

    pub fn seams_of(&self, block: usize) -> impl Iterator<Item = usize> {
        self.seams_by_block[self.seam_starts[block]..self.seam_starts[block + 1]]
            .iter()
            .map(|&it| it as usize)
    }

    /// A block and those bonded to it, sorted.
    pub fn around(&self, block: usize) -> Vec<usize> {
        let mut blocks: Vec<_> =
            self.seams_of(block).flat_map(|seam| self.seams[seam].blocks()).chain([block]).collect();
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }

    /// One for each seam.
    pub fn bonds(&self) -> Vec<Bond> {
        let mut bonds = Vec::with_capacity(self.seams.len());
        for seams in self.seams.chunk_by(|a, b| a.body == b.body) {
            let pose = self.pose(seams[0].body);
            bonds.extend(seams.iter().map(|seam| seam.section.bond(seam.ends, &pose, &self.blocks)));
        }
        bonds
    }
}
