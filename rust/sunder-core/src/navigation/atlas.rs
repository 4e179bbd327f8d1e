//! What the tiles were baked from, and what came of it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::layout::Tile;
use super::{Layout, MOST_TILES, Obstacle, Polygons, Surface, TooManyTiles, Triangle, bounds_of, seams};
use crate::id::BodyId;
use crate::space::Aabb;
use crate::workers::map_on_current_pool;

/// An upright prism in which nothing is walkable.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstruction {
    /// At its foot.
    pub outline: Vec<Vec3>,
    pub height: f32,
    /// Agents keep no distance from it.
    pub carves: bool,
}

/// Geometry that is not voxels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenery {
    pub triangles: Vec<Triangle>,
    pub obstructions: Vec<Obstruction>,
}

/// All that baking one tile needs.
pub struct TileSource {
    /// With the border, in whole cells.
    pub bounds: Aabb,
    pub geometry: Scenery,
}

pub struct Atlas {
    layout: Layout,
    scenery: BTreeMap<Tile, Scenery>,
    obstacles: BTreeMap<BodyId, (Aabb, Obstacle)>,
    stale: BTreeSet<Tile>,
    surfaces: BTreeMap<Tile, Surface>,
    has_news: bool,
}

impl Atlas {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            scenery: BTreeMap::new(),
            obstacles: BTreeMap::new(),
            stale: BTreeSet::new(),
            surfaces: BTreeMap::new(),
            has_news: true,
        }
    }

    /// Only the tiles in which it differs from the last go stale.
    pub fn set_scenery(&mut self, scenery: Scenery) -> Result<(), TooManyTiles> {
        let mut tiles = BTreeMap::<Tile, Scenery>::new();
        for triangle in scenery.triangles.into_iter().filter(|it| it.iter().all(|point| point.is_finite())) {
            for tile in self.layout.tiles_seeing(bounds_of(&triangle))? {
                tiles.entry(tile).or_default().triangles.push(triangle);
            }
            if tiles.len() > MOST_TILES {
                return Err(TooManyTiles);
            }
        }
        for obstruction in scenery.obstructions {
            let mut bounds = bounds_of(&obstruction.outline);
            bounds.max.y += obstruction.height;
            for tile in self.layout.tiles_seeing(bounds)? {
                tiles.entry(tile).or_default().obstructions.push(obstruction.clone());
            }
        }
        let known = tiles.keys().chain(self.scenery.keys());
        self.stale.extend(known.filter(|tile| tiles.get(*tile) != self.scenery.get(*tile)));
        self.scenery = tiles;
        self.has_news = true;
        Ok(())
    }

    /// Only the tiles that see a voxel come or go become stale.
    pub fn set_obstacle(&mut self, id: BodyId, new: Option<Obstacle>) -> Result<(), TooManyTiles> {
        let old = self.obstacles.remove(&id).map(|(_, old)| old);
        for (one, other) in [(&old, &new), (&new, &old)] {
            for place in one.iter().flat_map(|one| one.places_beyond(other.as_ref())) {
                self.stale.extend(self.layout.tiles_seeing(place)?);
                if self.stale.len() > MOST_TILES {
                    return Err(TooManyTiles);
                }
            }
        }
        self.obstacles.extend(new.map(|new| (id, (new.bounds(), new))));
        Ok(())
    }

    pub fn stale_count(&self) -> usize {
        self.stale.len()
    }

    /// Those with something to walk on.
    pub fn tile_count(&self) -> usize {
        self.surfaces.len()
    }

    fn source_of(&self, tile: Tile) -> Option<TileSource> {
        let (view, mut geometry) =
            (self.layout.view_of(tile), self.scenery.get(&tile).cloned().unwrap_or_default());
        let headroom = (self.layout.agent_height - 1.0).max(1.0);
        for (_, obstacle) in self.obstacles.values().filter(|(bounds, _)| bounds.overlaps(&view)) {
            obstacle.add_faces(view, headroom, &mut geometry.triangles);
        }
        let filled = bounds_of(geometry.triangles.as_flattened());
        let bounds = Aabb {
            min: view.min.with_y(view.min.y.max(filled.min.y.floor() - 1.0)),
            max: view.max.with_y(view.max.y.min(filled.max.y.ceil() + 1.0)),
        };
        (!bounds.is_empty()).then_some(TileSource { bounds, geometry })
    }

    /// Bakes up to `most` stale tiles, on the pool that the caller runs on. Returns how many.
    /// Once `is_wanted` says no, the atlas is of no more use.
    pub fn bake(
        &mut self,
        most: usize,
        is_wanted: impl Fn() -> bool + Sync + Send,
        bake: impl Fn(TileSource) -> Surface + Sync + Send,
    ) -> usize {
        let tiles: Vec<_> = std::iter::from_fn(|| self.stale.pop_first()).take(most).collect();
        let surfaces = map_on_current_pool(&tiles, |&tile| {
            is_wanted()
                .then(|| self.source_of(tile))?
                .map(&bake)
                .filter(|surface| !surface.triangles.is_empty())
        });
        for (&tile, surface) in tiles.iter().zip(surfaces) {
            self.has_news |= self.surfaces.remove(&tile) != surface;
            self.surfaces.extend(surface.map(|surface| (tile, surface)));
        }
        tiles.len()
    }

    /// All tiles as one surface, once none is stale, and only if it may differ from the last.
    pub fn take_news(&mut self) -> Option<Polygons> {
        (self.stale.is_empty() && std::mem::take(&mut self.has_news))
            .then(|| Polygons::from(&seams::sewn(&self.layout, self.surfaces.values())))
    }
}
