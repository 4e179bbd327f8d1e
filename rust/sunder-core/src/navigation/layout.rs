//! The grid of tiles.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::space::Aabb;

/// More would take minutes to bake, and no path search would cross them.
pub const MOST_TILES: usize = 1 << 18;
/// Up to here an `f32` resolves an eighth of a cell.
const FARTHEST: f32 = (1 << 20) as f32;
/// Recast needs these cells beyond the agent's radius to end a tile as its neighbor begins.
const SPARE_BORDER: f32 = 3.0;

/// Its x and z, counted in tiles.
pub type Tile = [i32; 2];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the geometry covers more than {MOST_TILES} tiles")]
pub struct TooManyTiles;

/// In whole cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub tile_size: f32,
    pub agent_radius: f32,
    pub agent_height: f32,
    pub agent_climb: f32,
    /// Nothing outside it is walkable.
    pub area: Aabb,
}

impl Layout {
    pub const EVERYWHERE: Aabb = Aabb { min: Vec3::splat(-FARTHEST), max: Vec3::splat(FARTHEST) };

    /// How far around itself a tile looks.
    pub fn border(&self) -> f32 {
        self.agent_radius + SPARE_BORDER
    }

    fn with_border(&self, bounds: Aabb) -> Aabb {
        let border = Vec3::new(self.border(), 0.0, self.border());
        Aabb { min: bounds.min - border, max: bounds.max + border }
    }

    /// All that a tile depends on.
    pub fn view_of(&self, [x, z]: Tile) -> Aabb {
        let corner = |x: i32, y, z: i32| Vec3::new(x as f32 * self.tile_size, y, z as f32 * self.tile_size);
        self.with_border(Aabb {
            min: corner(x, f32::MIN, z).max(self.area.min),
            max: corner(x + 1, f32::MAX, z + 1).min(self.area.max),
        })
    }

    /// The tiles that depend on what lies in `bounds`.
    pub fn tiles_seeing(&self, bounds: Aabb) -> Result<impl Iterator<Item = Tile> + use<>, TooManyTiles> {
        let reach = self.with_border(bounds);
        let shared = Aabb { min: reach.min.max(self.area.min), max: reach.max.min(self.area.max) };
        let [first, end] = match bounds.is_empty() || shared.is_empty() {
            true => [Vec2::ZERO; 2],
            false => [(shared.min.xz() / self.tile_size).floor(), (shared.max.xz() / self.tile_size).ceil()],
        };
        if (end - first).element_product() > MOST_TILES as f32 {
            return Err(TooManyTiles);
        }
        let (first, end) = (first.as_ivec2(), end.as_ivec2());
        Ok((first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |z| [x, z])))
    }
}
