//! What the hub asks of a figure, be it that of a voxel body or of a sprite.

use std::rc::Rc;

use glam::Affine3;
use godot::classes::CanvasItem;
use godot::prelude::*;
use sunder_core::voxels::CellBox;

use super::canvas::Canvas;
use super::flat_collider::FlatCollider;
use super::{ColliderMode, Figure, Passenger, Tiles};
use crate::resources::sheet::Sheet;
use crate::twin::AnyBody;
use crate::twin::Twin::{Flat, Solid};
use crate::units::cells_to_pixels;

#[derive(Default)]
pub struct FlatFigure {
    pub canvas: Canvas,
    pub collider: FlatCollider,
}

impl Figure {
    pub fn of_sprite(&mut self) -> &mut FlatFigure {
        self.flat.get_or_insert_with(|| {
            let mut flat = Box::<FlatFigure>::default();
            flat.canvas.place(cells_to_pixels(&self.frame));
            flat
        })
    }

    pub fn set_flat_tiles(&mut self, node: &Gd<CanvasItem>, sheet: Option<Rc<Sheet>>, tiles: Tiles) {
        let flat = self.of_sprite();
        flat.canvas.follow(node, sheet);
        for (key, tile) in tiles.into_iter().filter_map(|tile| Some((tile.key, tile.flat?))) {
            flat.canvas.show(key, tile.clone());
            flat.collider.set_tile(key, tile);
        }
    }

    /// Moves what is drawn, and leaves the collider.
    pub fn draw_at(&mut self, frame: &Affine3) {
        self.view.place(frame);
        self.flat.iter_mut().for_each(|flat| flat.canvas.place(cells_to_pixels(frame)));
    }

    pub fn as_passenger(&self, id: u64, mode: ColliderMode, frame: Affine3) -> Passenger {
        match &self.flat {
            None => self.collider.as_passenger(id, mode, frame),
            Some(flat) => Passenger::flat(id, flat.collider.tiles.clone(), frame),
        }
    }

    /// Gives a body that stands its shapes.
    pub fn stand(&mut self, node: &AnyBody, mode: ColliderMode, is_jolt: bool) {
        let frame = self.frame;
        match node.clone() {
            Solid(node) => self.collider.apply_standing(&mut node.upcast(), mode, frame, is_jolt),
            Flat(node) => self.of_sprite().collider.apply_standing(&mut node.upcast(), frame),
        }
    }

    /// Gives a body the shapes of these passengers, and no others.
    pub fn carry(&mut self, node: &AnyBody, passengers: &[Passenger], is_jolt: bool) {
        match node.clone() {
            Solid(node) => self.collider.apply_own(&mut node.upcast(), passengers, is_jolt),
            Flat(node) => self.of_sprite().collider.apply_own(&mut node.upcast(), passengers),
        }
    }

    pub fn has_proxies(&self) -> bool {
        self.flat.as_ref().map_or(!self.collider.proxies.is_empty(), |flat| flat.collider.has_proxies())
    }

    pub fn drop_proxies(&mut self) {
        self.collider.proxies.clear();
        self.flat.iter_mut().for_each(|flat| flat.collider.drop_proxies());
    }

    pub fn proxies_in(&self, cells: CellBox) -> Vec<Rid> {
        self.flat
            .as_ref()
            .map_or_else(|| self.collider.proxies.rids_in(cells), |flat| flat.collider.proxies_in(cells))
    }

    pub fn set_exception(&mut self, other: Rid, is_excepted: bool) {
        match &mut self.flat {
            None => self.collider.proxies.set_exception(other, is_excepted),
            Some(flat) => flat.collider.set_exception(other, is_excepted),
        }
    }

    pub fn update_proxies(&mut self, node: AnyBody) {
        match node {
            Solid(node) => self.collider.proxies.follow_settings(&node.upcast()),
            Flat(node) => self.of_sprite().collider.follow_settings(node.upcast_ref()),
        }
    }

    /// Its triangles, meshes and shapes.
    pub fn counts(&self) -> [usize; 3] {
        match &self.flat {
            None => [self.view.triangles(), self.view.drawn_meshes(), self.collider.shape_count()],
            Some(flat) => [flat.canvas.triangles(), flat.canvas.item_count(), flat.collider.shape_count()],
        }
    }
}
