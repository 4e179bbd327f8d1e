//! Questions to 2D physics.

use godot::classes::physics_server_2d::{AreaParameter, BodyMode, BodyState, ShapeType};
use godot::classes::{
    PhysicsBody2D, PhysicsDirectSpaceState2D, PhysicsServer2D, PhysicsShapeQueryParameters2D,
    PhysicsTestMotionParameters2D, PhysicsTestMotionResult2D, RigidBody2D, Viewport,
};
use godot::prelude::*;
use sunder_core::flat::DEPTH;

use super::{Foreign, Touch};
use crate::convert::ToCore;
use crate::units::{InMeters, InPixels, PIXELS_PER_METER, heading_in_space};

/// A rectangle with which a space is felt.
pub struct FlatProbe {
    shape: Rid,
    pub query: Gd<PhysicsShapeQueryParameters2D>,
}

impl Drop for FlatProbe {
    fn drop(&mut self) {
        PhysicsServer2D::singleton().free_rid(self.shape);
    }
}

impl FlatProbe {
    pub fn new() -> Self {
        let (shape, mut query) =
            (PhysicsServer2D::singleton().rectangle_shape_create(), PhysicsShapeQueryParameters2D::new_gd());
        query.set_shape_rid(shape);
        Self { shape, query }
    }

    pub fn in_box(
        &self,
        space: Rid,
        transform: Transform3D,
        size: Vector3,
        most: usize,
    ) -> Array<VarDictionary> {
        let Some(mut state) = state_of(space) else { return Array::new() };
        let half_size = (size * 0.5).in_pixels().abs().coord_max(Vector2::splat(0.1));
        PhysicsServer2D::singleton().shape_set_data(self.shape, &half_size.to_variant());
        self.query.clone().set_transform(transform.in_pixels());
        state.intersect_shape_ex(&self.query).max_results(most as i32).done()
    }
}

pub fn state_of(space: Rid) -> Option<Gd<PhysicsDirectSpaceState2D>> {
    PhysicsServer2D::singleton().space_get_direct_state(space)
}

pub fn gravity(space: Rid) -> Vector3 {
    let get = |parameter| PhysicsServer2D::singleton().area_get_param(space, parameter);
    let direction: Vector2 = get(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
    direction.in_meters() * get(AreaParameter::GRAVITY).try_to().unwrap_or(0.0f32)
}

/// A static body, a tile map, or a static body made on the server.
pub fn is_ground(shape: &Foreign) -> bool {
    match shape.as_a::<PhysicsBody2D>() {
        Some(body) => body.is_class("StaticBody2D") && !body.is_class("AnimatableBody2D"),
        None => {
            let is_map =
                shape.as_a::<Node>().is_some_and(|it| it.is_class("TileMapLayer") || it.is_class("TileMap"));
            is_map || PhysicsServer2D::singleton().body_get_mode(shape.rid) == BodyMode::STATIC
        }
    }
}

/// Where a rectangle or a world boundary is, with the half size of its box or with its plane.
pub fn primitive(shape: &Foreign) -> Option<(Transform3D, Variant)> {
    let server = PhysicsServer2D::singleton();
    let rid = server.body_get_shape(shape.rid, shape.shape);
    let data = match server.shape_get_type(rid) {
        ShapeType::RECTANGLE => {
            let half_size: Vector2 = server.shape_get_data(rid).try_to().ok()?;
            (half_size.in_meters().abs() + Vector3::BACK * DEPTH).to_variant()
        }
        ShapeType::WORLD_BOUNDARY => {
            let line: VarArray = server.shape_get_data(rid).try_to().ok()?;
            let normal = heading_in_space(line.get(0)?.try_to().ok()?).try_normalized()?;
            Plane::new(normal, line.get(1)?.try_to::<f32>().ok()? / PIXELS_PER_METER).to_variant()
        }
        _ => return None,
    };
    let body: Transform2D = server.body_get_state(shape.rid, BodyState::TRANSFORM).try_to().ok()?;
    Some(((body * server.body_get_shape_transform(shape.rid, shape.shape)).in_meters(), data))
}

fn touch(other: u64, position: Vector2, normal: Vector2) -> Touch {
    Touch {
        other: InstanceId::try_from_i64(other as i64),
        position: position.in_meters().core(),
        normal: heading_in_space(normal).core(),
    }
}

pub fn reported_touches(body: Rid) -> Vec<Touch> {
    let Some(state) = PhysicsServer2D::singleton().body_get_direct_state(body) else { return Vec::new() };
    let contact = |index| {
        let (position, normal) =
            (state.get_contact_local_position(index), state.get_contact_local_normal(index));
        touch(state.get_contact_collider_id(index), position, normal)
    };
    (0..state.get_contact_count()).map(contact).collect()
}

/// A test in 2D tells only of the deepest touch, so it leans to either side in turn.
pub fn feel(body: &RigidBody2D, rebound: Vector3, margin: f32) -> Vec<Touch> {
    let (mut probe, outcome) = (PhysicsTestMotionParameters2D::new_gd(), PhysicsTestMotionResult2D::new_gd());
    probe.set_motion(rebound.in_pixels());
    probe.set_margin(margin * PIXELS_PER_METER);
    probe.set_recovery_as_collision_enabled(true);
    let lean = |angle| {
        probe.set_from(body.get_global_transform().rotated_local(angle));
        let touches =
            PhysicsServer2D::singleton().body_test_motion_ex(body.get_rid(), &probe).result(&outcome).done();
        touches.then(|| {
            touch(outcome.get_collider_id(), outcome.get_collision_point(), outcome.get_collision_normal())
        })
    };
    [-0.01, 0.01].into_iter().filter_map(lean).collect()
}

/// The planes around what a viewport shows, facing out.
pub fn view_of(viewport: &Viewport) -> Vec<Plane> {
    let shown = viewport.get_canvas_transform().affine_inverse() * viewport.get_visible_rect();
    let (upper_left, lower_right) = (shown.position.in_meters(), shown.end().in_meters());
    [
        (upper_left, Vector3::LEFT),
        (upper_left, Vector3::UP),
        (lower_right, Vector3::RIGHT),
        (lower_right, Vector3::DOWN),
    ]
    .map(|(corner, normal)| Plane::from_point_normal(corner, normal))
    .into()
}

pub fn reach_of(body: &RigidBody2D) -> f32 {
    let mut reach = 0.0f32;
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let shapes = 0..body.shape_owner_get_shape_count(owner);
        for shape in shapes.filter_map(|index| body.shape_owner_get_shape(owner, index)) {
            let rect = body.shape_owner_get_transform(owner) * shape.get_rect();
            reach = reach.max(rect.position.abs().coord_max(rect.end().abs()).length());
        }
    }
    reach / PIXELS_PER_METER
}
