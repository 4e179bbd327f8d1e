//! A navigation mesh that is baked in tiles: which tiles a change reaches, what lies in each, and
//! how their meshes are sewn into one. The baking of a tile is the engine's.
//!
//! All is measured in the navigation mesh's own cells, so that tiles meet on whole numbers.

mod atlas;
mod layout;
mod obstacle;
mod polygons;
mod seams;

use glam::Vec3;

pub use atlas::{Atlas, Obstruction, Scenery, TileSource};
pub use layout::{Layout, MOST_TILES, TooManyTiles};
pub use obstacle::{Obstacle, Rest};
pub use polygons::Polygons;

use crate::space::Aabb;

/// Counterclockwise as seen from outside.
pub type Triangle = [Vec3; 3];

/// Where agents can walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

fn bounds_of(points: &[Vec3]) -> Aabb {
    points.iter().fold(Aabb::default(), |all, &point| all.union(Aabb { min: point, max: point }))
}
