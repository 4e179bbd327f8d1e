//! Pictures of models for the file dock and the inspector. They are traced on the editor's preview
//! thread, which needs no renderer.

use glam::{Vec2, Vec3};
use godot::classes::image::Format;
use godot::classes::{IEditorResourcePreviewGenerator, Image, ImageTexture, Texture2D};
use godot::prelude::*;
use sunder_core::model::Model;

use crate::resources::DestructibleModel;

/// From the model to the eye.
const VIEW: Vec3 = Vec3::new(0.6, 0.5, 0.8);
/// Of the faces across each axis.
const BRIGHTNESS: Vec3 = Vec3::new(0.62, 1.0, 0.82);
const SAMPLES: [Vec2; 4] =
    [Vec2::new(0.375, 0.125), Vec2::new(0.875, 0.375), Vec2::new(0.625, 0.875), Vec2::new(0.125, 0.625)];

/// RGBA rows of a square picture.
fn trace(model: &Model, side: i32) -> Vec<u8> {
    let (bounds, back) = (model.grid.bounds(), VIEW.normalize());
    let (size, right) = (bounds.size().as_vec3(), Vec3::Y.cross(back).normalize());
    let down = right.cross(back);
    let span = size.dot(right.abs()).max(size.dot(down.abs()));
    let color_at = |place: Vec2| {
        let offset = (place / side as f32 - 0.5) * span;
        let (point, reach) = (bounds.center() + right * offset.x + down * offset.y, back * size.length());
        let hit = model.grid.raycast(bounds, point + reach, point - reach)?;
        let [red, green, blue, _] = model.palette[usize::from(hit.index)].map(f32::from);
        Some(Vec3::new(red, green, blue) * BRIGHTNESS.dot(hit.normal.abs().as_vec3()))
    };
    let pixel = |number: i32| {
        let corner = Vec2::new((number % side) as f32, (number / side) as f32);
        let colors: Vec<_> = SAMPLES.iter().filter_map(|&sample| color_at(corner + sample)).collect();
        let cover = 255.0 * colors.len() as f32 / SAMPLES.len() as f32;
        (colors.iter().sum::<Vec3>() / colors.len().max(1) as f32).extend(cover).as_u8vec4().to_array()
    };
    (0..side * side).flat_map(pixel).collect()
}

#[derive(GodotClass)]
#[class(base = EditorResourcePreviewGenerator, init, tool, internal)]
pub struct SunderThumbnailer;

#[godot_api]
impl IEditorResourcePreviewGenerator for SunderThumbnailer {
    fn handles(&self, class: GString) -> bool {
        class == "DestructibleModel"
    }

    fn generate(
        &self,
        resource: Option<Gd<Resource>>,
        size: Vector2i,
        _: VarDictionary,
    ) -> Option<Gd<Texture2D>> {
        // A copy, so that the main thread may change the model meanwhile.
        let model = resource?.try_cast::<DestructibleModel>().ok()?.bind().core().clone();
        let side = Some(size.x.min(size.y)).filter(|_| !model.grid.is_empty())?;
        let image = Image::create_from_data(side, side, false, Format::RGBA8, &trace(&model, side).into())?;
        ImageTexture::create_from_image(&image).map(Gd::upcast)
    }

    fn generate_small_preview_automatically(&self) -> bool {
        true
    }
}
