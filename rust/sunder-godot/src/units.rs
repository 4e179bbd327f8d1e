//! Between pixels with y down, and meters with y up.

use godot::prelude::*;

/// As in Godot's default gravity of 980 pixels a second squared.
pub const PIXELS_PER_METER: f32 = 100.0;

pub trait InMeters {
    type Solid;
    fn in_meters(self) -> Self::Solid;
}

pub trait InPixels {
    type Flat;
    fn in_pixels(self) -> Self::Flat;
}

/// For what has no length to convert.
pub fn heading_in_space(way: Vector2) -> Vector3 {
    Vector3::new(way.x, -way.y, 0.0)
}

pub fn heading_on_canvas(way: Vector3) -> Vector2 {
    Vector2::new(way.x, -way.y)
}

impl InMeters for Vector2 {
    type Solid = Vector3;
    fn in_meters(self) -> Vector3 {
        heading_in_space(self) / PIXELS_PER_METER
    }
}

impl InPixels for Vector3 {
    type Flat = Vector2;
    fn in_pixels(self) -> Vector2 {
        heading_on_canvas(self) * PIXELS_PER_METER
    }
}

impl InMeters for Transform2D {
    type Solid = Transform3D;
    fn in_meters(self) -> Transform3D {
        let basis = Basis::from_cols(heading_in_space(self.a), -heading_in_space(self.b), Vector3::BACK);
        Transform3D::new(basis, self.origin.in_meters())
    }
}

impl InPixels for Transform3D {
    type Flat = Transform2D;
    fn in_pixels(self) -> Transform2D {
        let (x, y) = (heading_on_canvas(self.basis.col_a()), -heading_on_canvas(self.basis.col_b()));
        Transform2D::from_cols(x, y, self.origin.in_pixels())
    }
}

impl InPixels for Aabb {
    type Flat = Rect2;
    fn in_pixels(self) -> Rect2 {
        Rect2::new(self.position.in_pixels(), self.size.in_pixels()).abs()
    }
}

/// From cells to pixels, for a `frame` from cells to meters.
pub fn cells_to_pixels(frame: &glam::Affine3) -> Transform2D {
    let [x, y, origin] = [frame.x_axis, frame.y_axis, frame.translation]
        .map(|way| crate::convert::ToEngine::engine(way).in_pixels());
    Transform2D::from_cols(x, y, origin)
}
