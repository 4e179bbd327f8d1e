//! The core's values as the scripts of a dimension take them.

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use sunder_core::space;

use super::Dimension;
use crate::convert::ToEngine;
use crate::units::{InPixels, PIXELS_PER_METER, heading_on_canvas};

impl Dimension {
    pub fn point(self, point: Vec3) -> Variant {
        if self.is_flat() { point.engine().in_pixels().to_variant() } else { point.engine().to_variant() }
    }

    pub fn heading(self, way: Vec3) -> Variant {
        if self.is_flat() { heading_on_canvas(way.engine()).to_variant() } else { way.engine().to_variant() }
    }

    pub fn bounds(self, bounds: space::Aabb) -> Variant {
        if self.is_flat() { bounds.engine().in_pixels().to_variant() } else { bounds.engine().to_variant() }
    }

    pub fn speed(self, speed: f32) -> Variant {
        if self.is_flat() { speed * PIXELS_PER_METER } else { speed }.to_variant()
    }

    /// The `World3D` or `World2D` that a viewport shows, and its physics space.
    pub fn world_of(self, viewport: &Viewport) -> Option<(InstanceId, Rid)> {
        if self.is_flat() {
            viewport.find_world_2d().map(|world| (world.instance_id(), world.get_space()))
        } else {
            viewport.find_world_3d().map(|world| (world.instance_id(), world.get_space()))
        }
    }
}
