//! The blocks of one chunk: the connected voxels of each cube, parted again at necks.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::member::Member;
use super::section::Section;
use crate::Map;
use crate::material::Material;
use crate::scene::{Body, Traits};
use crate::voxels::{Chunk, Key, Mask, Side, Spot};

/// The label of a cell that bears nothing.
pub const VOID: u16 = u16::MAX;
pub const ANCHOR: u16 = u16::MAX - 1;
/// A plane with this many times fewer faces than a layer on each side of it has voxels is a neck.
/// Any less would split every rough surface.
const NECK_RATIO: u16 = 3;
/// Gives a block of weightless material a center, in kg/m³.
const LEAST_DENSITY: f32 = 1e-3;
/// From a cell's index to that of the next along each axis.
const STRIDES: [usize; 3] = [1, 16, 256];

pub struct Lump {
    /// Any one of its cells.
    pub cell: IVec3,
    /// In cell space.
    pub center: Vec3,
    /// The densities of its voxels, summed.
    pub density: f32,
}

/// Sections, each with the labels of its own cells and of those beyond.
pub type Sections = Vec<([u16; 2], Section)>;

/// All that a chunk's blocks depend on.
pub struct Source {
    key: Key,
    chunk: Arc<Chunk>,
    traits: Arc<Traits>,
    bearing: Mask,
    anchors: Mask,
    shift: usize,
}

pub struct ChunkBlocks {
    source: Source,
    labels: Box<[u16; 4096]>,
    pub lumps: Vec<Lump>,
    pub sections: Sections,
}

/// What it takes to crack a voxel, in MPa.
fn cracking_strength(material: &Material, traits: &Traits) -> f32 {
    if material.unbreakable || !traits.breakable { f32::INFINITY } else { material.strength }
}

fn cell_of(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 15, index as i32 >> 4 & 15, index as i32 >> 8)
}

impl Source {
    pub fn new(member: &Member, body: &Body, (key, chunk): (Key, &Arc<Chunk>), shift: usize) -> Self {
        let anchors = chunk.mask() & body.anchor_zone().mask(key);
        let bearing = &(chunk.mask() - &anchors) - body.hanging.mask(key);
        Self { key, chunk: chunk.clone(), traits: member.traits.clone(), bearing, anchors, shift }
    }

    #[inline]
    fn material(&self, cell: IVec3) -> &Material {
        self.traits.materials.of(self.chunk.colors().get(Spot::of(cell)))
    }

    fn lump(&self, cells: &[usize]) -> Lump {
        let (mut moment, mut density) = (Vec3::ZERO, 0.0);
        for cell in cells.iter().map(|&index| cell_of(index)) {
            let own = self.material(cell).weighing().max(LEAST_DENSITY);
            moment += cell.as_vec3() * own;
            density += own;
        }
        let origin = self.key.origin();
        Lump { cell: origin + cell_of(cells[0]), center: origin.as_vec3() + moment / density + 0.5, density }
    }
}

/// For each axis and layer of a connected set: its voxels, and its faces to the next layer.
#[derive(Default)]
struct Profile {
    voxels: [[u16; 16]; 3],
    faces: [[u16; 16]; 3],
}

impl Profile {
    /// Moves the cells of one group that `seed` is connected to into `cells`, and out of the group.
    fn flood(seed: usize, groups: &mut [u32; 4096], cells: &mut Vec<usize>) -> Self {
        const TAKEN: u32 = 1 << 31;
        let (mut profile, group, mut next) = (Self::default(), groups[seed], 0);
        cells.clear();
        cells.push(seed);
        groups[seed] |= TAKEN;
        while let Some(&index) = cells.get(next) {
            next += 1;
            let mut joins = |other: usize| {
                let found = &mut groups[other & 4095];
                if *found == group {
                    *found |= TAKEN;
                    cells.push(other);
                }
                *found == group | TAKEN
            };
            for (axis, stride) in STRIDES.into_iter().enumerate() {
                let layer = index >> (4 * axis) & 15;
                profile.voxels[axis][layer] += 1;
                profile.faces[axis][layer] += u16::from(layer < 15 && joins(index + stride));
                if layer > 0 {
                    joins(index - stride);
                }
            }
        }
        cells.iter().for_each(|&index| groups[index] = 0);
        profile
    }

    /// The axis of the narrowest neck, and the last layer before it.
    fn neck(&self) -> Option<(usize, usize)> {
        let planes = (0..3).flat_map(|axis| (0..15).map(move |layer| (axis, layer)));
        let is_neck = |&(axis, layer): &(usize, usize)| {
            let (faces, (before, after)) = (self.faces[axis][layer], self.voxels[axis].split_at(layer + 1));
            faces > 0 && [before, after].iter().all(|side| side.iter().any(|&it| it >= NECK_RATIO * faces))
        };
        planes.filter(is_neck).min_by_key(|&(axis, layer)| self.faces[axis][layer])
    }
}

impl ChunkBlocks {
    pub fn new(source: Source) -> Self {
        let (mut labels, mut groups) = (Box::new([VOID; 4096]), [0; 4096]);
        source.anchors.spots().for_each(|spot| labels[spot.index()] = ANCHOR);
        let mut seeds: Vec<_> = source.bearing.spots().map(Spot::index).collect();
        let within_cube = ((1 << source.shift) - 1) * 0x111;
        seeds.iter().for_each(|&index| groups[index] = (index & !within_cube) as u32 + 1);
        let (mut lumps, mut cells, mut last_group) = (Vec::new(), Vec::new(), 4096);
        while let Some(seed) = seeds.pop() {
            if groups[seed] == 0 {
                continue;
            }
            if let Some((axis, layer)) = Profile::flood(seed, &mut groups, &mut cells).neck() {
                for &index in &cells {
                    groups[index] = last_group + 1 + u32::from(index >> (4 * axis) & 15 > layer);
                }
                last_group += 2;
                seeds.extend(&cells);
            } else {
                cells.iter().for_each(|&index| labels[index] = lumps.len() as u16);
                lumps.push(source.lump(&cells));
            }
        }
        let mut blocks = Self { source, labels, lumps, sections: Vec::new() };
        blocks.sections = (0..3).flat_map(|axis| blocks.sections_toward(&blocks, axis)).collect();
        blocks
    }

    pub fn is_of(&self, source: &Source) -> bool {
        let own = &self.source;
        Arc::ptr_eq(&own.chunk, &source.chunk)
            && Arc::ptr_eq(&own.traits, &source.traits)
            && (own.shift, &own.bearing, &own.anchors) == (source.shift, &source.bearing, &source.anchors)
    }

    #[inline]
    pub fn label(&self, spot: Spot) -> u16 {
        self.labels[spot.index()]
    }

    /// The sections across an axis: within this chunk if `next` is itself, or else between the two.
    pub fn sections_toward(&self, next: &Self, axis: usize) -> Sections {
        let (side, key, is_inner) = (Side::new(axis, true), self.source.key, std::ptr::eq(self, next));
        let filled = |blocks: &Self| &blocks.source.bearing | &blocks.source.anchors;
        let beyond = if is_inner {
            filled(self).stepped(side.opposite())
        } else {
            filled(next).spilled(side.opposite())
        };
        let step = if is_inner { STRIDES[axis] } else { 4096 - 15 * STRIDES[axis] };
        let (mut sections, mut places) = (Sections::new(), Map::default());
        for spot in (&filled(self) & &beyond).spots() {
            let ends = [self.label(spot), next.labels[(spot.index() + step) & 4095]];
            if ends[0] == ends[1] && (is_inner || ends[0] == ANCHOR) {
                continue;
            }
            let cell = spot.cell_in(key);
            let place = *places.entry((ends, cell[axis])).or_insert_with(|| {
                sections.push((ends, Section::new(cell, side)));
                sections.len() - 1
            });
            let strength = self.strength_at(cell).min(next.strength_at(cell + side.normal()));
            sections[place].1.add(cell, 1.0, strength);
        }
        sections
    }

    #[inline]
    pub fn strength_at(&self, cell: IVec3) -> f32 {
        cracking_strength(self.source.material(cell), &self.source.traits)
    }
}
