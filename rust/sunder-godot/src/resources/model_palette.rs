//! How a model's palette looks: its colors and finishes.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;
use sunder_core::model::{Finish, MOST_EMISSION};

use super::DestructibleModel;
use crate::convert::{OrReport, ToCore, ToEngine, palette_index, within};

#[godot_api(secondary)]
impl DestructibleModel {
    /// The color of a palette index.
    #[func]
    fn get_color(&self, index: i64) -> Color {
        palette_index(index, 0)
            .or_report(&self.to_gd())
            .map_or(Color::BLACK, |index| self.model.palette[usize::from(index)].engine())
    }

    /// Sets the color of a palette index, to 8 bits a channel. Its alpha is not drawn: see `set_transparency()`.
    #[func]
    fn set_color(&mut self, index: i64, color: Color) {
        if let Some(index) = palette_index(index, 1).or_report(&self.to_gd()) {
            self.model.palette[usize::from(index)] = color.core();
            self.note_change();
        }
    }

    /// How rough the voxels of a palette index are, from 0 (a mirror) to 1. It is 0.9 unless set.
    #[func]
    fn get_roughness(&self, index: i64) -> f32 {
        Finish::fraction(self.finish(index).roughness)
    }

    /// Sets how rough the voxels of a palette index are, to 8 bits.
    #[func]
    fn set_roughness(&mut self, index: i64, roughness: f32) {
        self.refinish(index, byte("roughness", roughness), |finish| &mut finish.roughness);
    }

    /// How metallic the voxels of a palette index are, from 0 to 1.
    #[func]
    fn get_metallic(&self, index: i64) -> f32 {
        Finish::fraction(self.finish(index).metallic)
    }

    /// Sets how metallic the voxels of a palette index are, to 8 bits.
    #[func]
    fn set_metallic(&mut self, index: i64, metallic: f32) {
        self.refinish(index, byte("metallic", metallic), |finish| &mut finish.metallic);
    }

    /// The light that the voxels of a palette index give off, from 0 to 16 times their color.
    #[func]
    fn get_emission(&self, index: i64) -> f32 {
        self.finish(index).emission()
    }

    /// Sets the light that the voxels of a palette index give off, to 8 bits.
    #[func]
    fn set_emission(&mut self, index: i64, emission: f32) {
        let glow = within(0.0..=MOST_EMISSION, "emission", emission).map(Finish::glow_of);
        self.refinish(index, glow, |finish| &mut finish.glow);
    }

    /// How much shows through the voxels of a palette index, from 0 to 1. Above zero they are glass.
    #[func]
    fn get_transparency(&self, index: i64) -> f32 {
        Finish::fraction(self.finish(index).transparency)
    }

    /// Sets how much shows through the voxels of a palette index, to 8 bits.
    #[func]
    fn set_transparency(&mut self, index: i64, transparency: f32) {
        self.refinish(index, byte("transparency", transparency), |finish| &mut finish.transparency);
    }

    /// The palette for a shader, with a column for each index from 0 to 255. The first row has the
    /// sRGB colors. The second has roughness, metallic, the square root of a sixteenth of the
    /// emission, and transparency. It follows changes of the model.
    #[func]
    fn get_palette_texture(&mut self) -> Option<Gd<Texture2D>> {
        if self.palette_texture.is_none() {
            self.palette_texture = ImageTexture::create_from_image(&self.palette_image()?);
        }
        self.palette_texture.clone().map(Gd::upcast)
    }
}

fn byte(name: &str, fraction: f32) -> Result<u8, String> {
    within(0.0..=1.0, name, fraction).map(Finish::byte)
}

impl DestructibleModel {
    fn finish(&self, index: i64) -> Finish {
        self.model.finishes.of(palette_index(index, 0).or_report(&self.to_gd()).unwrap_or(0))
    }

    fn refinish(&mut self, index: i64, value: Result<u8, String>, field: fn(&mut Finish) -> &mut u8) {
        let checked = palette_index(index, 1).and_then(|index| Ok((index, value?)));
        if let Some((index, value)) = checked.or_report(&self.to_gd()) {
            let mut finish = self.model.finishes.of(index);
            *field(&mut finish) = value;
            self.model.finishes.set(index, finish);
            self.note_change();
        }
    }

    pub(super) fn palette_image(&self) -> Option<Gd<Image>> {
        let finishes = (0..=255).map(|index| self.model.finishes.of(index));
        let finishes = finishes.map(|it| [it.roughness, it.metallic, it.glow, it.transparency]);
        let bytes: PackedByteArray = self.model.palette.into_iter().chain(finishes).flatten().collect();
        Image::create_from_data(256, 2, false, Format::RGBA8, &bytes)
    }
}
