//! A texture as cells. Sprites that cut the same texture in the same way share one sheet.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::IVec2;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{AtlasTexture, Image, Texture2D};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::flat::{Picture, opaque_cells};
use sunder_core::model::Model;

use super::DestructibleModel;
use crate::convert::plain_image;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cutting {
    pub flip_h: bool,
    pub flip_v: bool,
    pub alpha_threshold: u8,
}

pub struct Sheet {
    pub model: Gd<DestructibleModel>,
    pub picture: Arc<Picture>,
    /// What is drawn: the texture, or the whole of its atlas.
    pub source: Gd<Texture2D>,
    /// From cells to the pixels of `source`.
    pub to_source: Transform2D,
    /// Of the texture, with the margin of an atlas texture.
    pub size: Vector2,
    /// The texture's upper left corner, in cells.
    pub corner: Vector2,
    watch: Gd<SunderTextureWatch>,
}

/// Notes that a texture has changed, for as long as a sheet of it lives.
#[derive(GodotClass)]
#[class(init, tool, internal)]
struct SunderTextureWatch {
    has_changed: bool,
}

#[godot_api]
impl SunderTextureWatch {
    #[func]
    fn _note_change(&mut self) {
        self.has_changed = true;
    }
}

thread_local! {
    static SHEETS: RefCell<Map<(InstanceId, Cutting), Weak<Sheet>>> = RefCell::default();
}

/// The texture under any atlas textures, the region of it that shows, and where the first of them
/// has its corner.
fn unwrapped(texture: &Gd<Texture2D>) -> Option<(Gd<Texture2D>, Rect2i, Vector2i)> {
    let Ok(cutout) = texture.clone().try_cast::<AtlasTexture>() else {
        let whole = Rect2i::new(Vector2i::ZERO, texture.get_size().to_vector2i());
        return Some((texture.clone(), whole, Vector2i::ZERO));
    };
    let (atlas, wanted) = (cutout.get_atlas()?, cutout.get_region().to_rect2i());
    let (source, shown, corner) = unwrapped(&atlas)?;
    let side = |wanted: i32, whole: i32| if wanted == 0 { whole } else { wanted };
    let size = Vector2i::new(side(wanted.size.x, atlas.get_width()), side(wanted.size.y, atlas.get_height()));
    let region = Rect2i::new(corner + wanted.position, size);
    Some((
        source,
        region.abs().intersect(shown)?,
        region.position - cutout.get_margin().position.to_vector2i(),
    ))
}

fn pixels_of(source: &Gd<Texture2D>, region: Rect2i) -> Result<Option<Gd<Image>>, String> {
    let Some(shared) = source.get_image().filter(|image| !image.is_empty()) else { return Ok(None) };
    let mut image = plain_image(&shared, Format::RGBA8)
        .map_err(|_| "this build of Godot cannot decompress its `texture`. Import that as Lossless")?;
    if image.get_size() != source.get_size().to_vector2i() {
        image.resize_ex(source.get_width(), source.get_height()).interpolation(Interpolation::NEAREST).done();
    }
    Ok(if region.size == image.get_size() { Some(image) } else { image.get_region(region) })
}

impl Sheet {
    /// `None` for a texture that has no pixels, or none yet.
    pub fn of(texture: &Gd<Texture2D>, cutting: Cutting) -> Result<Option<Rc<Self>>, String> {
        let key = (texture.instance_id(), cutting);
        let known = SHEETS.with_borrow(|sheets| sheets.get(&key)?.upgrade());
        if let Some(sheet) = known.filter(|sheet| !sheet.watch.bind().has_changed) {
            return Ok(Some(sheet));
        }
        let sheet = Self::cut(texture, cutting)?.map(Rc::new);
        SHEETS.with_borrow_mut(|sheets| {
            sheets.retain(|_, sheet| sheet.strong_count() > 0);
            sheets.extend(sheet.as_ref().map(|sheet| (key, Rc::downgrade(sheet))));
        });
        Ok(sheet)
    }

    fn cut(texture: &Gd<Texture2D>, cutting: Cutting) -> Result<Option<Self>, String> {
        let Some((source, region, corner)) = unwrapped(texture).filter(|(_, region, _)| region.has_area())
        else {
            return Ok(None);
        };
        let cells = IVec2::new(region.size.x, region.size.y);
        let mut model = Model::new(cells.extend(1)).map_err(|cause| format!("in `texture`, {cause}"))?;
        let Some(mut image) = pixels_of(&source, region)? else { return Ok(None) };

        let (shown, mut to_source) = (region.to_rect2(), Transform2D::IDENTITY);
        to_source.origin = shown.position;
        if cutting.flip_h {
            image.flip_x();
            (to_source.a.x, to_source.origin.x) = (-1.0, shown.end().x);
        }
        // Cells count upward.
        if !cutting.flip_v {
            image.flip_y();
            (to_source.b.y, to_source.origin.y) = (-1.0, shown.end().y);
        }
        let bytes = image.get_data();
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(bytes.as_slice());
        let picture = Arc::new(Picture::new(pixels, cells));
        (model.grid, model.palette[1]) =
            (opaque_cells(pixels, cells, cutting.alpha_threshold), picture.mean());

        let size = texture.get_size();
        let [a, b] =
            [corner.to_vector2(), corner.to_vector2() + size].map(|at| to_source.affine_inverse() * at);
        let watch = SunderTextureWatch::new_gd();
        texture.clone().connect("changed", &watch.callable("_note_change"));
        Ok(Some(Self {
            model: DestructibleModel::wrap(model),
            picture,
            source,
            to_source,
            size,
            corner: Vector2::new(a.x.min(b.x), a.y.max(b.y)),
            watch,
        }))
    }
}
