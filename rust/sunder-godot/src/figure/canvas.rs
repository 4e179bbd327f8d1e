//! Draws a sprite's cells as rectangles of its own texture, in a canvas item for each tile. So no
//! pixel is ever copied or uploaded, and the sprite's material sees the texture as it is.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::canvas_item::TextureFilter;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::flat::FlatTile;
use sunder_core::voxels::Key;

use crate::resources::sheet::Sheet;

/// The item, then those above it, for as long as they pass their looks down.
pub fn lineage(item: &Gd<CanvasItem>) -> impl Iterator<Item = Gd<CanvasItem>> + use<> {
    let parent =
        |item: &Gd<CanvasItem>| item.get_parent().filter(|_| !item.is_set_as_top_level())?.try_cast().ok();
    std::iter::successors(Some(item.clone()), parent)
}

pub fn filter_of(item: &Gd<CanvasItem>) -> TextureFilter {
    let mut filters = lineage(item).map(|item| item.get_texture_filter());
    filters.find(|&filter| filter != TextureFilter::PARENT_NODE).unwrap_or(TextureFilter::PARENT_NODE)
}

/// What the server does not hand down from the sprite's own item.
#[derive(Clone, Copy, PartialEq)]
struct Dress {
    parent: Rid,
    filter: TextureFilter,
    tint: Color,
    light_mask: i32,
    visibility_layer: u32,
}

impl Dress {
    fn put_on(&self, item: Rid) {
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_parent(item, self.parent);
        server.canvas_item_set_default_texture_filter(
            item,
            CanvasItemTextureFilter::from_ord(self.filter.ord()),
        );
        server.canvas_item_set_self_modulate(item, self.tint);
        server.canvas_item_set_light_mask(item, self.light_mask);
        server.canvas_item_set_visibility_layer(item, self.visibility_layer);
    }
}

struct Item {
    rid: Rid,
    tile: Arc<FlatTile>,
}

impl Drop for Item {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

#[derive(Default)]
pub struct Canvas {
    items: Map<Key, Item>,
    /// Without one, as for a loaded piece whose source is gone, cells are gray.
    sheet: Option<Rc<Sheet>>,
    dress: Option<Dress>,
    /// From cells to the node's own space.
    frame: Transform2D,
}

impl Canvas {
    fn to_source(&self) -> Transform2D {
        self.sheet.as_ref().map_or(Transform2D::IDENTITY, |sheet| sheet.to_source)
    }

    fn paint(&self, item: &Item) {
        let (mut server, to_source) = (RenderingServer::singleton(), self.to_source());
        let texture = self.sheet.as_ref().map(|sheet| sheet.source.get_rid());
        server.canvas_item_clear(item.rid);
        server.canvas_item_set_transform(item.rid, self.frame * to_source.affine_inverse());
        for patch in &item.tile.patches {
            let [from, to] =
                [patch.min, patch.max].map(|at| to_source * Vector2::new(at.x as f32, at.y as f32));
            let (rect, light) =
                (Rect2::from_position_end(from, to).abs(), f32::from(patch.brightness) / 100.0);
            match texture {
                Some(texture) => server
                    .canvas_item_add_texture_rect_region_ex(item.rid, rect, texture, rect)
                    .modulate(Color::from_rgb(light, light, light))
                    .clip_uv(false)
                    .done(),
                None => server.canvas_item_add_rect(item.rid, rect, Color::GRAY),
            }
        }
    }

    /// Takes up the node's look and texture.
    pub fn follow(&mut self, node: &Gd<CanvasItem>, sheet: Option<Rc<Sheet>>) {
        let dress = Dress {
            parent: node.get_canvas_item(),
            filter: filter_of(node),
            tint: node.get_self_modulate(),
            light_mask: node.get_light_mask(),
            visibility_layer: node.get_visibility_layer(),
        };
        if self.dress.replace(dress) != Some(dress) {
            self.items.values().for_each(|item| dress.put_on(item.rid));
        }
        if self.sheet.as_ref().map(Rc::as_ptr) != sheet.as_ref().map(Rc::as_ptr) {
            self.sheet = sheet;
            self.items.values().for_each(|item| self.paint(item));
        }
    }

    pub fn show(&mut self, key: Key, tile: Arc<FlatTile>) {
        let old = self.items.remove(&key);
        if tile.patches.is_empty() {
            return;
        }
        let mut item = old.unwrap_or_else(|| {
            let mut server = RenderingServer::singleton();
            let rid = server.canvas_item_create();
            server.canvas_item_set_use_parent_material(rid, true);
            // Under the sprite's children.
            server.canvas_item_set_draw_index(rid, -1);
            self.dress.inspect(|dress| dress.put_on(rid));
            Item { rid, tile: tile.clone() }
        });
        item.tile = tile;
        self.paint(&item);
        self.items.insert(key, item);
    }

    pub fn place(&mut self, frame: Transform2D) {
        self.frame = frame;
        let transform = frame * self.to_source().affine_inverse();
        self.items
            .values()
            .for_each(|item| RenderingServer::singleton().canvas_item_set_transform(item.rid, transform));
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.sheet = None;
    }

    pub fn triangles(&self) -> usize {
        self.items.values().map(|item| 2 * item.tile.patches.len()).sum()
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }
}
