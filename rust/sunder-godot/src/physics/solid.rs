//! Questions to 3D physics.

use godot::classes::physics_server_3d::{AreaParameter, BodyMode, BodyState, ShapeType};
use godot::classes::{
    AnimatableBody3D, PhysicsBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RigidBody3D, SoftBody3D, StaticBody3D,
    VehicleBody3D, VehicleWheel3D,
};
use godot::prelude::*;

use super::{Foreign, Touch};
use crate::convert::ToCore;

/// A box with which a space is felt.
pub struct Probe {
    shape: Rid,
    pub query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Drop for Probe {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.shape);
    }
}

impl Probe {
    pub fn new() -> Self {
        let (shape, mut query) =
            (PhysicsServer3D::singleton().box_shape_create(), PhysicsShapeQueryParameters3D::new_gd());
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
        let mut server = PhysicsServer3D::singleton();
        let Some(mut state) = server.space_get_direct_state(space) else { return Array::new() };
        server.shape_set_data(self.shape, &(size * 0.5).coord_max(Vector3::splat(1e-3)).to_variant());
        self.query.clone().set_transform(transform);
        state.intersect_shape_ex(&self.query).max_results(most as i32).done()
    }
}

pub fn gravity(space: Rid) -> Vector3 {
    let get = |parameter| PhysicsServer3D::singleton().area_get_param(space, parameter);
    let direction: Vector3 = get(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
    direction * get(AreaParameter::GRAVITY).try_to().unwrap_or(0.0f32)
}

/// A static body, a CSG node, a grid map, or a static body made on the server.
pub fn is_ground(shape: &Foreign) -> bool {
    match shape.as_a::<PhysicsBody3D>() {
        Some(_) => shape.as_a::<StaticBody3D>().is_some() && shape.as_a::<AnimatableBody3D>().is_none(),
        None => {
            shape.as_a::<SoftBody3D>().is_none()
                && PhysicsServer3D::singleton().body_get_mode(shape.rid) == BodyMode::STATIC
        }
    }
}

/// Where a box or a world boundary is, with its half size or its plane.
pub fn primitive(shape: &Foreign) -> Option<(Transform3D, Variant)> {
    let server = PhysicsServer3D::singleton();
    let rid = Some(server.body_get_shape(shape.rid, shape.shape))
        .filter(|&rid| [ShapeType::BOX, ShapeType::WORLD_BOUNDARY].contains(&server.shape_get_type(rid)))?;
    let body: Transform3D = server.body_get_state(shape.rid, BodyState::TRANSFORM).try_to().ok()?;
    Some((body * server.body_get_shape_transform(shape.rid, shape.shape), server.shape_get_data(rid)))
}

pub fn reported_touches(body: Rid) -> Vec<Touch> {
    let Some(state) = PhysicsServer3D::singleton().body_get_direct_state(body) else {
        return Vec::new();
    };
    let touch = |index| Touch {
        other: InstanceId::try_from_i64(state.get_contact_collider_id(index) as i64),
        position: state.get_contact_local_position(index).core(),
        normal: state.get_contact_local_normal(index).core(),
    };
    (0..state.get_contact_count()).map(touch).collect()
}

pub fn feel(body: &Gd<RigidBody3D>, rebound: Vector3, margin: f32) -> Vec<Touch> {
    let (mut probe, outcome) = (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
    probe.set_from(body.get_global_transform());
    probe.set_motion(rebound);
    probe.set_margin(margin);
    probe.set_max_collisions(8);
    probe.set_recovery_as_collision_enabled(true);
    PhysicsServer3D::singleton().body_test_motion_ex(body.get_rid(), &probe).result(&outcome).done();
    let touch = |index| Touch {
        other: InstanceId::try_from_i64(outcome.get_collider_id_ex().collision_index(index).done() as i64),
        position: outcome.get_collision_point_ex().collision_index(index).done().core(),
        normal: outcome.get_collision_normal_ex().collision_index(index).done().core(),
    };
    (0..outcome.get_collision_count()).map(touch).chain(wheel_touches(body)).collect()
}

/// A vehicle stands on rays, which no shape test sees.
fn wheel_touches(body: &Gd<RigidBody3D>) -> Vec<Touch> {
    let Ok(vehicle) = body.clone().try_cast::<VehicleBody3D>() else { return Vec::new() };
    let touch = |wheel: Gd<VehicleWheel3D>| {
        let other = wheel.get_contact_body().filter(|_| wheel.is_in_contact())?.instance_id();
        Some(Touch {
            other: Some(other),
            position: wheel.get_contact_point().core(),
            normal: wheel.get_contact_normal().core(),
        })
    };
    vehicle.get_children().iter_shared().filter_map(|child| touch(child.try_cast().ok()?)).collect()
}

pub fn reach_of(body: Rid) -> f32 {
    let server = PhysicsServer3D::singleton();
    let of_shape = |index| {
        let shape = server.body_get_shape(body, index);
        let data = server.shape_get_data(shape);
        let entry = |key: &str| data.try_to::<VarDictionary>().ok()?.get(key)?.try_to::<f32>().ok();
        let own = match server.shape_get_type(shape) {
            ShapeType::SPHERE => data.try_to().ok()?,
            ShapeType::BOX => data.try_to::<Vector3>().ok()?.length(),
            ShapeType::CAPSULE | ShapeType::CYLINDER => entry("radius")?.hypot(entry("height")? / 2.0),
            ShapeType::CONVEX_POLYGON => {
                let points: PackedVector3Array = data.try_to().ok()?;
                points.as_slice().iter().map(|point| point.length()).fold(0.0, f32::max)
            }
            _ => return None,
        };
        let Transform3D { basis, origin } = server.body_get_shape_transform(body, index);
        Some(origin.length() + own * basis.get_scale().abs().core().max_element())
    };
    (0..server.body_get_shape_count(body))
        .map(|index| of_shape(index).unwrap_or(f32::MAX))
        .fold(0.0, f32::max)
}
