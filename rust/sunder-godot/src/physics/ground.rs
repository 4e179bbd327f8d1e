//! Finds the voxels that touch the game's static colliders.

use glam::{Affine3, Mat3, Vec3};
use godot::prelude::*;
use sunder_core::scene::{Body, Settings, cells_touching_box, cells_touching_probe};
use sunder_core::space::{Aabb, orientation};
use sunder_core::voxels::{CellBox, Grid};

use super::{Foreign, Space, flat, solid};
use crate::convert::{ToCore, ToEngine, usable};

/// Physics engines do not report shapes that merely touch.
const PROBE_MARGIN: f32 = 2e-3;

/// Takes the unit cube to a box, or to the part of a half-space around `near`.
fn as_unit_box((transform, data): (Transform3D, Variant), near: Aabb) -> Option<Affine3> {
    let (center, half_sides) = if let Ok(half_size) = data.try_to::<Vector3>() {
        (transform.origin.core(), transform.basis.core() * Mat3::from_diagonal(half_size.core()))
    } else {
        let plane = transform * data.try_to::<Plane>().ok()?;
        let (normal, reach) =
            (plane.normal.core(), near.size().length() + plane.distance_to(near.center().engine()).abs());
        let (u, v) = normal.any_orthonormal_pair();
        (plane.project(near.center().engine()).core() - normal * reach, Mat3::from_cols(u, v, normal) * reach)
    };
    usable(Affine3::from_mat3_translation(half_sides * 2.0, center - half_sides * Vec3::ONE))
}

impl Space {
    /// `excluded` saves time: the colliders of voxel bodies are left out in any case.
    pub fn voxels_on_ground(&self, body: &Body, settings: &Settings, mut excluded: Vec<Rid>) -> Grid {
        let (mut anchors, margin) = (Grid::default(), settings.connection_leniency + PROBE_MARGIN);
        if body.grid().is_empty() {
            return anchors;
        }
        let bounds = body.world_bounds().grown(margin);

        let mut has_other_shapes = false;
        for shape in self.shapes_in(bounds, u32::MAX, &mut excluded, Foreign::is_ground) {
            let primitive = if self.is_flat() { flat::primitive(&shape) } else { solid::primitive(&shape) };
            match primitive.and_then(|primitive| as_unit_box(primitive, bounds)) {
                Some(unit_box) => anchors.paint_all(&cells_touching_box(body, &unit_box, settings)),
                None => has_other_shapes = true,
            }
        }
        if has_other_shapes {
            self.exclude(u32::MAX, &excluded);
            let (basis, cell_size) = (orientation(&body.pose).engine(), body.cell_size());
            anchors.paint_all(&cells_touching_probe(body, CellBox::ALL, |cells| {
                let transform = Transform3D::new(basis, body.pose.transform_point3(cells.center()).engine());
                !self
                    .in_box(transform, (cells.size().as_vec3() * cell_size + 2.0 * margin).engine(), 1)
                    .is_empty()
            }));
        }
        anchors
    }
}
