//! What a piece takes over from a sprite, beyond what any body passes on.

use std::rc::Rc;

use godot::classes::canvas_item::TextureFilter;
use godot::classes::{Material, Texture2D};
use godot::prelude::*;

use super::DestructibleSprite;
use crate::figure::canvas::{filter_of, lineage};
use crate::nodes::inherited_properties;
use crate::resources::sheet::Sheet;
use crate::resources::{DestructibleMaterial, FragSettings};

inherited_properties! {
    DestructibleSprite:
    texture: Option<Gd<Texture2D>>,
    pixel_size: f32,
    flip_h: bool,
    flip_v: bool,
    alpha_threshold: f32,
    breakable: bool,
    frag_settings: Option<Gd<FragSettings>>,
    destroyed_below: f32,
    explosion_radius: f32,
    voxel_material: Option<Gd<DestructibleMaterial>>,
    structural: bool,
}

/// A piece is top-level, so it gets as its own the look that its source has from its parents.
#[derive(Clone)]
pub struct Likeness {
    properties: Properties,
    sheet: Option<Rc<Sheet>>,
    material: Option<Gd<Material>>,
    filter: TextureFilter,
    tints: [Color; 2],
    z_index: i32,
    light_mask: i32,
    visibility_layer: u32,
}

impl Likeness {
    pub fn of(sprite: &Gd<DestructibleSprite>) -> Self {
        let item = sprite.clone().upcast();
        let items: Vec<_> = lineage(&item).collect();
        let counted =
            items.iter().position(|item| !item.is_z_relative()).map_or(items.len(), |last| last + 1);
        Self {
            properties: Properties::of(&sprite.bind()),
            sheet: sprite.bind().sheet(),
            material: items
                .iter()
                .find(|item| !item.get_use_parent_material())
                .and_then(|it| it.get_material()),
            filter: filter_of(&item),
            tints: [
                items.iter().fold(Color::WHITE, |all, it| all * it.get_modulate()),
                item.get_self_modulate(),
            ],
            z_index: items[..counted].iter().map(|item| item.get_z_index()).sum::<i32>().clamp(-4096, 4096),
            light_mask: item.get_light_mask(),
            visibility_layer: item.get_visibility_layer(),
        }
    }

    pub fn give_to(&self, sprite: &mut Gd<DestructibleSprite>, support: i32) {
        let mut fields = sprite.bind_mut();
        self.properties.give_to(&mut fields);
        (fields.sheet, fields.support) = (Ok(self.sheet.clone()).into(), support);
        drop(fields);
        if let Some(material) = &self.material {
            sprite.set_material(material);
        }
        sprite.set_texture_filter(self.filter);
        sprite.set_modulate(self.tints[0]);
        sprite.set_self_modulate(self.tints[1]);
        sprite.set_z_index(self.z_index);
        sprite.set_light_mask(self.light_mask);
        sprite.set_visibility_layer(self.visibility_layer);
    }
}
