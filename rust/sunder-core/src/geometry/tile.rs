//! Tiles: the units in which a body is drawn, collides and is rebuilt.

use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::flat::{FlatTile, TILE_SHIFT};
use super::mesh::Paints;
use super::{Cuboid, Look, Mesh, boxes_in_window, exact_boxes, simplified};
use crate::model::{Finishes, Palette};
use crate::voxels::{CellBox, Chunk, Grid, IndexSet, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tiling {
    /// One tile, for a small body.
    Whole,
    /// Cubes of 32³ cells: few enough draw calls, and quick to rebuild.
    Cubes,
    /// Squares of 128² cells, for a flat body of any size.
    Squares,
}

impl Tiling {
    /// A tile goes by the key of its first chunk.
    pub fn tile_of(self, key: Key) -> Key {
        key.floored(match self {
            Self::Whole => 10,
            Self::Cubes => 1,
            Self::Squares => TILE_SHIFT,
        })
    }

    /// The `Squares` that reach into some cells.
    pub fn squares_in(cells: CellBox) -> impl Iterator<Item = Key> {
        cells.coarsened(4 + TILE_SHIFT).cells().filter_map(|tile| Key::new(tile << TILE_SHIFT))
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
    /// In place of both, for `Tiling::Squares`.
    pub flat: Option<Arc<FlatTile>>,
}

/// All that building a body's tiles needs, so that it can go to a worker.
#[derive(Clone)]
pub struct TileJob {
    pub shown: Grid,
    pub solid: Grid,
    pub palette: Arc<Palette>,
    pub finishes: Arc<Finishes>,
    pub look: Look,
    pub tiling: Tiling,
    pub fit: Fit,
}

impl TileJob {
    pub fn build(&self, tile: Key) -> TileGeometry {
        if self.tiling == Tiling::Squares {
            return TileGeometry { flat: Some(FlatTile::of(self, tile).into()), ..TileGeometry::default() };
        }
        let mesh = self.mesh(tile);
        let cuboids = match self.fit {
            Fit::None => Vec::new(),
            Fit::Exact => self.boxes(tile).into_iter().map(Cuboid::from).collect(),
            Fit::Loose { tightness, most_per_tile } => {
                simplified(&self.boxes(tile), tightness, most_per_tile)
            }
        };
        TileGeometry { mesh, cuboids, flat: None }
    }

    fn mesh(&self, tile: Key) -> Mesh {
        let Self { shown, palette, finishes, look, .. } = self;
        let paints = Paints { palette, finishes };
        let cells = match self.tiling {
            Tiling::Whole => CellBox::ALL,
            _ => CellBox::new(tile.origin(), tile.origin() + IVec3::splat(32)),
        };
        let is_near = |glass: &IndexSet| {
            chunks_in(shown, cells.grown(1)).any(|(_, chunk)| !chunk.cells_among(glass).is_empty())
        };
        // Glass that has gone still tells what is no inside.
        let Some(glass) = &finishes.glass().filter(|glass| look.intact.is_some() || is_near(glass)) else {
            return look.mesh(shown, chunks_in(shown, cells), paints, |_| true);
        };
        let opaque = |grid| without_glass(grid, cells.grown(1), glass);
        // A face that was behind glass is no inside.
        let behind =
            Look { intact: look.intact.as_deref().map(|intact| Arc::new(opaque(intact))), ..look.clone() };
        let opaque = opaque(shown);
        let mut mesh = behind.mesh(&opaque, chunks_in(&opaque, cells), paints, |_| true);
        let glazed = chunks_in(shown, cells).filter(|(_, chunk)| !chunk.cells_among(glass).is_empty());
        let panes = look.mesh(shown, glazed, paints, |index| finishes.of(index).transparency > 0);
        mesh.glass = (panes.quad_count() > 0).then(|| Box::new(panes));
        mesh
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

fn chunks_in(grid: &Grid, cells: CellBox) -> impl Iterator<Item = (Key, &Chunk)> {
    grid.chunks_in(cells).into_iter().map(|(key, chunk)| (key, &**chunk))
}

/// Glass hides no face behind it, so what is opaque is meshed as if the glass were air.
fn without_glass(grid: &Grid, cells: CellBox, glass: &IndexSet) -> Grid {
    let chunks = grid.chunks_in(cells).into_iter();
    chunks.map(|(key, chunk)| (key, chunk.within(&(chunk.mask() - &chunk.cells_among(glass))))).collect()
}
