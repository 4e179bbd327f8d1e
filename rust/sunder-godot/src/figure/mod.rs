//! What the engine has of one body: its meshes and its colliders.

mod alike;
pub mod assets;
pub mod canvas;
mod cell;
mod collider;
mod either;
mod flat_collider;
mod highlight;
mod look;
mod own_shapes;
mod proxy;
mod surface;
mod view;

use std::sync::Arc;

use glam::Affine3;
use godot::classes::ArrayMesh;
use godot::prelude::*;
use sunder_core::flat::FlatTile;
use sunder_core::geometry::{Cuboid, TileGeometry};
use sunder_core::voxels::Key;

pub use cell::{FigureCell, Hold};
pub use collider::{Collider, ColliderMode, Passenger};
pub use look::{Look, Shading};
pub use surface::upload;
pub use view::View;

/// One tile of a body, ready to be shown.
#[derive(Clone)]
pub struct Tile {
    pub key: Key,
    mesh: Option<Gd<ArrayMesh>>,
    quads: usize,
    has_glass: bool,
    cuboids: Arc<[Cuboid]>,
    flat: Option<Arc<FlatTile>>,
}

pub type Tiles = Vec<Tile>;

impl Tile {
    pub fn new(key: Key, geometry: TileGeometry, blank: Option<Gd<ArrayMesh>>) -> Self {
        Self {
            key,
            mesh: surface::upload_into(&geometry.mesh, blank),
            quads: geometry.mesh.quad_count(),
            has_glass: geometry.mesh.glass.is_some(),
            cuboids: geometry.cuboids.into(),
            flat: geometry.flat,
        }
    }
}

#[derive(Default)]
pub struct Figure {
    /// From cell space to the node's own space.
    frame: Affine3,
    pub view: View,
    pub collider: Collider,
    highlight: highlight::Highlight,
    /// What a sprite has in place of `view` and `collider`.
    pub flat: Option<Box<either::FlatFigure>>,
}

impl Figure {
    pub fn frame(&self) -> Affine3 {
        self.frame
    }

    pub fn set_frame(&mut self, frame: Affine3) {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.draw_at(&frame);
            self.flat.iter_mut().for_each(|flat| flat.collider.forget_placement());
            self.collider.forget_placement();
        }
    }

    /// Shows tiles at once. Their colliders wait for `stand` or `carry`.
    pub fn set_tiles(&mut self, node: &mut Gd<Node>, tiles: Tiles, look: &Look) {
        self.view.set_look(look);
        self.view.expect(&tiles);
        tiles.iter().for_each(|tile| self.view.show(node, tile, &self.frame));
        self.collider.set_tiles(tiles.into_iter().map(|tile| (tile.key, tile.cuboids)));
    }

    /// Draws a mesh in cell space in place of the body, or the body again.
    pub fn set_overlay(&mut self, node: &mut Gd<Node>, mesh: Option<Gd<ArrayMesh>>) {
        self.view.set_overlay(node, mesh, &self.frame);
    }

    pub fn set_highlight(&mut self, node: &mut Gd<Node>, cell: Option<glam::IVec3>) {
        self.highlight.set(node, cell, &self.frame);
    }

    pub fn clear(&mut self) {
        self.highlight.hide();
        self.view.clear();
        self.collider.clear_tiles();
        if let Some(flat) = &mut self.flat {
            flat.canvas.clear();
            flat.collider.clear_tiles();
        }
    }
}
