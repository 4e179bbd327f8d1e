//! Tiles: the units in which a body is drawn, collides and is rebuilt.

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{Cuboid, Look, Mesh, boxes_in_window, exact_boxes, simplified};
use crate::model::Palette;
use crate::voxels::{CellBox, Grid, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tiling {
    /// One tile, for a small body.
    Whole,
    /// Cubes of 32³ cells: few enough draw calls, and quick to rebuild.
    Cubes,
}

impl Tiling {
    /// A tile goes by the key of its first chunk.
    pub fn tile_of(self, key: Key) -> Key {
        key.floored(if self == Self::Whole { 10 } else { 1 })
    }

    /// About how many of a grid's chunks so many tiles hold.
    pub fn chunks_in(self, tiles: usize, grid: &Grid) -> usize {
        if self == Self::Whole { grid.chunk_count() } else { grid.chunk_count().min(8 * tiles) }
    }

    pub fn tiles_of(self, grid: &Grid) -> Vec<Key> {
        let mut tiles: Vec<_> = grid.chunks().map(|(key, _)| self.tile_of(key)).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }
}

/// How closely collider boxes follow the voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    None,
    Exact,
    Loose { tightness: f32, most_per_tile: usize },
}

impl Fit {
    /// Whether tiles of the one fit can stay beside tiles of the other.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Loose { tightness, .. }, Self::Loose { tightness: others, .. }) => tightness == others,
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct TileGeometry {
    pub mesh: Mesh,
    pub cuboids: Vec<Cuboid>,
}

/// All that building a body's tiles needs, so that it can go to a worker.
#[derive(Clone)]
pub struct TileJob {
    pub shown: Grid,
    pub solid: Grid,
    pub palette: Arc<Palette>,
    pub look: Look,
    pub tiling: Tiling,
    pub fit: Fit,
}

impl TileJob {
    pub fn build(&self, tile: Key) -> TileGeometry {
        let Self { shown, palette, look, .. } = self;
        let mesh = match self.tiling {
            Tiling::Whole => {
                Mesh::with_look(shown, shown.chunks().map(|(key, chunk)| (key, &**chunk)), palette, look)
            }
            Tiling::Cubes => {
                let keys = CellBox::new(tile.origin(), tile.origin() + IVec3::splat(32)).keys();
                Mesh::with_look(
                    shown,
                    keys.filter_map(|key| Some((key, &**shown.chunk(key)?))),
                    palette,
                    look,
                )
            }
        };
        let cuboids = match self.fit {
            Fit::None => Vec::new(),
            Fit::Exact => self.boxes(tile).into_iter().map(Cuboid::from).collect(),
            Fit::Loose { tightness, most_per_tile } => {
                simplified(&self.boxes(tile), tightness, most_per_tile)
            }
        };
        TileGeometry { mesh, cuboids }
    }

    fn boxes(&self, tile: Key) -> Vec<CellBox> {
        if self.tiling == Tiling::Whole {
            return exact_boxes(&self.solid);
        }
        let mut boxes = Vec::new();
        boxes_in_window(&self.solid, tile.origin(), &mut boxes);
        boxes
    }
}
