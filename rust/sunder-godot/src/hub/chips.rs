//! Moves and draws a world's chips.

use godot::classes::BoxMesh;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::Hub;
use crate::effects::Instances;
use crate::figure::assets;

/// A longer step would throw chips through thin walls' corners.
const LONGEST_STEP: f32 = 0.05;
const FLOOR_DEPTH: f32 = 200.0;

impl Hub {
    pub(super) fn find_chip_floors(&self) {
        let places = self.scene.borrow().chips.places_without_floor();
        let floors: Vec<_> = places.into_iter().map(|place| self.floor_under(place, FLOOR_DEPTH)).collect();
        self.scene.borrow_mut().chips.set_floors(floors);
    }

    pub(super) fn show_chips(&self, seconds: f32) {
        if self.scene.borrow().chips.count() == 0
            && self.chips.borrow().as_ref().is_none_or(|chips| chips.shown() == 0)
        {
            return;
        }
        let make = || {
            Instances::new(
                &mut self.driver.clone().upcast(),
                BoxMesh::new_gd().upcast(),
                assets::default_material(),
                ShadowCastingSetting::ON,
            )
        };
        let mut instances = self.chips.take().unwrap_or_else(make);
        let mut scene = self.scene.borrow_mut();
        let gravity = scene.stress.settings.gravity;
        scene.step_chips(seconds.min(LONGEST_STEP), gravity);
        instances.show(scene.chips.count(), |buffer| scene.chips.write_instances(buffer));
        self.chips.replace(Some(instances));
    }
}
