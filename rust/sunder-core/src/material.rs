//! What voxels are made of.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::checks::{Checked, all_within, ensure, within};
use crate::fracture::Pattern;
use crate::voxels::{Chunk, Colors, Grid, Mask, cells_holding};

/// Past so many colors in a chunk, looking up the material of each cell is quicker.
const MOST_INDICES_COMPARED: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behavior {
    #[default]
    Solid,
    /// Never falls, and holds what touches it.
    Anchored,
    /// A cable: holds nothing up, and needs two supports.
    Tension,
    /// Bursts into chips when it loses support or a blast reaches it.
    Fragile,
    /// Has no collision and no weight, and neither holds nor falls.
    Decor,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// kg/m³.
    pub density: f32,
    pub toughness: f32,
    pub crack_share: f32,
    /// MPa in tension, shear and bending together.
    pub strength: f32,
    pub pattern: Pattern,
    pub burns: bool,
    pub unbreakable: bool,
    pub behavior: Behavior,
    pub falls_with_voxel_below: bool,
    /// Of the faces that a break exposes. `None` leaves them their voxel's color.
    pub inside_color: Option<[u8; 4]>,
}

impl Default for Material {
    fn default() -> Self {
        Self::CONCRETE
    }
}

impl Material {
    pub const CONCRETE: Self = Self::solid(2400.0, 160.0, 0.3, 4.5, Pattern::Chunks);

    pub const PRESETS: [(&str, Self); 13] = [
        ("concrete", Self::CONCRETE),
        ("brick", Self::solid(1900.0, 120.0, 0.25, 3.0, Pattern::Bricks)),
        ("stone", Self::solid(2600.0, 200.0, 0.35, 5.0, Pattern::Chunks)),
        ("wood", Self::solid(600.0, 70.0, 0.2, 2.0, Pattern::Splinters).burning()),
        ("glass", Self::solid(2500.0, 10.0, 0.0, 0.6, Pattern::Shards)),
        ("metal", Self::solid(7800.0, 500.0, 0.6, 9.0, Pattern::Chunks)),
        ("plaster", Self::solid(1200.0, 40.0, 0.15, 1.2, Pattern::Chunks)),
        ("sandbag", Self::solid(1600.0, 250.0, 0.5, 2.5, Pattern::Bricks)),
        (
            "bedrock",
            Self {
                unbreakable: true,
                ..Self::solid(2900.0, 1000.0, 1.0, 50.0, Pattern::Chunks).that(Behavior::Anchored)
            },
        ),
        ("soil", Self::solid(1500.0, 30.0, 0.2, 0.3, Pattern::Clusters)),
        ("rope", Self::solid(500.0, 20.0, 0.0, 20.0, Pattern::None).that(Behavior::Tension).burning()),
        ("foliage", Self::solid(80.0, 5.0, 0.0, 1.0, Pattern::None).that(Behavior::Fragile).burning()),
        (
            "water",
            Self {
                unbreakable: true,
                ..Self::solid(1000.0, 1.0, 0.0, 1.0, Pattern::None).that(Behavior::Decor)
            },
        ),
    ];

    const fn solid(density: f32, toughness: f32, crack_share: f32, strength: f32, pattern: Pattern) -> Self {
        Self {
            density,
            toughness,
            crack_share,
            strength,
            pattern,
            burns: false,
            unbreakable: false,
            behavior: Behavior::Solid,
            falls_with_voxel_below: false,
            inside_color: None,
        }
    }

    const fn burning(self) -> Self {
        Self { burns: true, ..self }
    }

    const fn that(self, behavior: Behavior) -> Self {
        Self { behavior, ..self }
    }

    /// Any density passes here, as `mass_override` scales it.
    pub fn check(&self) -> Checked {
        all_within(0.0..=f32::MAX, &[("density", self.density), ("strength", self.strength)])?;
        within(0.0..=f32::INFINITY, "toughness", self.toughness)?;
        within(0.0..=1.0, "crack_share", self.crack_share).map(drop)
    }

    pub fn preset(name: &str) -> Option<Self> {
        Self::PRESETS.iter().find(|(known, _)| *known == name).map(|(_, material)| *material)
    }

    /// The density that counts toward a body's mass.
    pub fn weighing(&self) -> f32 {
        if self.behavior == Behavior::Decor { 0.0 } else { self.density }
    }
}

/// A material for each palette index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Materials {
    kinds: Vec<Material>,
    #[serde(with = "serde_bytes")]
    kind_of: [u8; 256],
}

impl Default for Materials {
    fn default() -> Self {
        Self::new(Material::default(), [])
    }
}

impl Materials {
    /// Of two entries for one index, the later wins.
    pub fn new(default: Material, entries: impl IntoIterator<Item = (u8, Material)>) -> Self {
        let mut last_entries = [None; 256];
        entries.into_iter().for_each(|(index, material)| last_entries[usize::from(index)] = Some(material));
        let mut table = Self { kinds: vec![default], kind_of: [0; 256] };
        for (index, material) in last_entries.iter().enumerate().skip(1) {
            let Some(material) = material else { continue };
            let kind = table.kinds.iter().rposition(|known| known == material).unwrap_or_else(|| {
                table.kinds.push(*material);
                table.kinds.len() - 1
            });
            table.kind_of[index] = kind as u8;
        }
        table
    }

    #[inline]
    pub fn of(&self, index: u8) -> &Material {
        &self.kinds[usize::from(self.kind_of[usize::from(index)])]
    }

    pub fn check(&self) -> Checked {
        ensure!(self.kinds.len() <= 256, "there are too many kinds");
        ensure!(self.kind_of.iter().all(|&kind| usize::from(kind) < self.kinds.len()), "a kind is missing");
        self.kinds.iter().try_for_each(Material::check)
    }

    pub fn any(&self, test: impl Fn(&Material) -> bool) -> bool {
        self.kinds.iter().any(test)
    }

    pub fn least_strength(&self) -> f32 {
        self.kinds.iter().map(|material| material.strength).fold(f32::INFINITY, f32::min)
    }

    /// The one material of a table that has no other.
    pub fn uniform(&self) -> Option<&Material> {
        (self.kinds.len() == 1).then(|| &self.kinds[0])
    }

    /// A chunk's voxels by material, each with a palette index that has it.
    pub fn split(&self, chunk: &Chunk) -> SmallVec<[(u8, Mask); 1]> {
        match chunk.colors() {
            Colors::Many(paint) if self.kinds.len() > 1 => {
                let (mut masks, mut rest) = (SmallVec::<[(u8, Mask); 1]>::new(), *chunk.mask());
                let (kind_of, mut kinds) = (|index: u8| self.kind_of[usize::from(index)], None);
                for round in 0.. {
                    let Some(index) = rest.spots().next().map(|spot| paint.get(spot)) else { break };
                    let alike = match round {
                        ..MOST_INDICES_COMPARED => cells_holding(paint.cells(), index),
                        _ => cells_holding(
                            kinds.get_or_insert_with(|| paint.cells().map(kind_of)),
                            kind_of(index),
                        ),
                    };
                    let found = &alike & &rest;
                    rest = &rest - &alike;
                    match masks.iter_mut().find(|(known, _)| kind_of(*known) == kind_of(index)) {
                        Some((_, mask)) => *mask |= &found,
                        None => masks.push((index, found)),
                    }
                }
                masks
            }
            Colors::Many(_) => [(0, *chunk.mask())].into(),
            Colors::One(index) => [(*index, *chunk.mask())].into(),
        }
    }

    /// The voxels whose material passes a test.
    pub fn select(&self, grid: &Grid, test: impl Fn(&Material) -> bool) -> Grid {
        if self.kinds.iter().all(&test) {
            return grid.clone();
        }
        if !self.any(&test) {
            return Grid::default();
        }
        let passing = |chunk: &Chunk| {
            let masks = self.split(chunk);
            masks
                .iter()
                .filter(|(index, _)| test(self.of(*index)))
                .fold(Mask::EMPTY, |all, (_, mask)| &all | mask)
        };
        grid.chunks().map(|(key, chunk)| (key, chunk.within(&passing(chunk)))).collect()
    }

    /// How many voxels each material has, by a palette index that has it.
    pub fn census(&self, grid: &Grid) -> Vec<(u8, u64)> {
        self.census_of(grid.chunks().map(|(_, chunk)| &**chunk))
    }

    fn census_of<'a>(&self, chunks: impl Iterator<Item = &'a Chunk>) -> Vec<(u8, u64)> {
        let mut counts = vec![(0, 0); self.kinds.len()];
        for (index, mask) in chunks.flat_map(|chunk| self.split(chunk)) {
            let entry = &mut counts[usize::from(self.kind_of[usize::from(index)])];
            *entry = (index, entry.1 + u64::from(mask.count()));
        }
        counts.retain(|(_, count)| *count > 0);
        counts
    }

    /// The material that most of the voxels have. Of many chunks, a sample decides.
    pub fn commonest(&self, grid: &Grid) -> &Material {
        self.uniform().unwrap_or_else(|| {
            // An odd step does not keep to one place in each region.
            let sample = grid.chunks().step_by((grid.chunk_count() / 64) | 1).map(|(_, chunk)| &**chunk);
            self.of(self.census_of(sample).iter().max_by_key(|(_, count)| count).map_or(0, |most| most.0))
        })
    }
}
