//! A rigid body of either dimension, with the methods of `RigidBody3D`.

use godot::classes::{
    PhysicsMaterial, PhysicsServer2D, PhysicsServer3D, RigidBody2D, RigidBody3D, physics_server_2d,
    physics_server_3d, rigid_body_2d, rigid_body_3d,
};
use godot::prelude::*;

use super::Twin::{self, Flat, Solid};
use super::{each, twins};
use crate::units::{InMeters, InPixels, PIXELS_PER_METER};

twins!(AnyRigid = RigidBody3D | RigidBody2D);

/// Methods that are the same in both.
macro_rules! alike {
    (get $($get:ident -> $got:ty),*; set $($set:ident($($value:ident: $type:ty)?)),*) => {
        $(pub fn $get(&self) -> $got {
            each!(self.rigid(), |body| body.$get())
        })*
        $(pub fn $set(&mut self $(, $value: $type)?) {
            each!(self.rigid_mut(), |body| body.$set($($value)?))
        })*
    };
}

/// Methods whose values differ in their units.
macro_rules! converted {
    (get $($get:ident -> $got:ty),*; set $($set:ident($type:ty)),*) => {
        $(pub fn $get(&self) -> $got {
            match self.rigid() {
                Solid(body) => body.$get(),
                Flat(body) => body.$get().in_meters(),
            }
        })*
        $(pub fn $set(&mut self, value: $type) {
            match self.rigid_mut() {
                Solid(body) => body.$set(value),
                Flat(body) => body.$set(value.in_pixels()),
            }
        })*
    };
}

impl<A: Inherits<RigidBody3D>, B: Inherits<RigidBody2D>> Twin<Gd<A>, Gd<B>> {
    pub fn rigid(&self) -> Twin<&RigidBody3D, &RigidBody2D> {
        match self {
            Solid(body) => Solid(body.upcast_ref()),
            Flat(body) => Flat(body.upcast_ref()),
        }
    }

    fn rigid_mut(&mut self) -> Twin<&mut RigidBody3D, &mut RigidBody2D> {
        match self {
            Solid(body) => Solid(body.upcast_mut()),
            Flat(body) => Flat(body.upcast_mut()),
        }
    }

    alike! {
        get get_rid -> Rid, get_mass -> f32, get_collision_layer -> u32, get_collision_mask -> u32,
            get_gravity_scale -> f32, get_linear_damp -> f32, get_angular_damp -> f32, is_sleeping -> bool,
            is_freeze_enabled -> bool, is_visible -> bool, is_set_as_top_level -> bool,
            get_max_contacts_reported -> i32, get_physics_material_override -> Option<Gd<PhysicsMaterial>>;
        set set_mass(mass: f32), set_collision_layer(layer: u32), set_collision_mask(mask: u32),
            set_gravity_scale(scale: f32), set_linear_damp(damp: f32), set_angular_damp(damp: f32),
            set_sleeping(is_on: bool), set_freeze_enabled(is_on: bool), set_visible(is_on: bool),
            set_contact_monitor(is_on: bool), set_notify_local_transform(is_on: bool),
            set_physics_material_override(material: Option<&Gd<PhysicsMaterial>>), force_update_transform()
    }

    converted! {
        get get_transform -> Transform3D, get_global_transform -> Transform3D, get_global_position -> Vector3,
            get_linear_velocity -> Vector3, get_center_of_mass -> Vector3;
        set set_transform(Transform3D), set_global_transform(Transform3D), set_linear_velocity(Vector3),
            set_center_of_mass(Vector3)
    }

    pub fn get_angular_velocity(&self) -> Vector3 {
        match self.rigid() {
            Solid(body) => body.get_angular_velocity(),
            Flat(body) => Vector3::FORWARD * body.get_angular_velocity(),
        }
    }

    pub fn set_angular_velocity(&mut self, velocity: Vector3) {
        match self.rigid_mut() {
            Solid(body) => body.set_angular_velocity(velocity),
            Flat(body) => body.set_angular_velocity(-velocity.z),
        }
    }

    /// Linear and angular. The node does not know of impulses until the next step.
    pub fn velocities_on_server(&self) -> [Vector3; 2] {
        use physics_server_2d::BodyState as State2D;
        use physics_server_3d::BodyState as State3D;
        let rid = self.get_rid();
        if self.is_flat() {
            let get = |state| PhysicsServer2D::singleton().body_get_state(rid, state);
            let linear: Vector2 = get(State2D::LINEAR_VELOCITY).try_to().unwrap_or_default();
            return [
                linear.in_meters(),
                Vector3::FORWARD * get(State2D::ANGULAR_VELOCITY).try_to().unwrap_or(0.0),
            ];
        }
        [State3D::LINEAR_VELOCITY, State3D::ANGULAR_VELOCITY]
            .map(|state| PhysicsServer3D::singleton().body_get_state(rid, state).try_to().unwrap_or_default())
    }

    pub fn apply_central_impulse(&mut self, impulse: Vector3) {
        match self.rigid_mut() {
            Solid(body) => body.apply_central_impulse(impulse),
            Flat(body) => body.apply_central_impulse_ex().impulse(impulse.in_pixels()).done(),
        }
    }

    pub fn set_inertia(&mut self, inertia: Vector3) {
        match self.rigid_mut() {
            Solid(body) => body.set_inertia(inertia),
            Flat(body) => body.set_inertia(inertia.z * PIXELS_PER_METER * PIXELS_PER_METER),
        }
    }

    pub fn use_custom_center_of_mass(&mut self) {
        match self.rigid_mut() {
            Solid(body) => body.set_center_of_mass_mode(rigid_body_3d::CenterOfMassMode::CUSTOM),
            Flat(body) => body.set_center_of_mass_mode(rigid_body_2d::CenterOfMassMode::CUSTOM),
        }
    }

    /// Not in 2D, where it takes the speed out of fragments that fly side by side.
    pub fn set_use_continuous_collision_detection(&mut self, is_on: bool) {
        if let Solid(body) = self.rigid_mut() {
            body.set_use_continuous_collision_detection(is_on);
        }
    }

    /// In the tree, it stays where it is.
    pub fn set_as_top_level(&mut self, is_on: bool) {
        match self.rigid_mut() {
            Solid(body) => body.set_as_top_level(is_on),
            Flat(body) => {
                let moves = body.is_inside_tree() && body.is_set_as_top_level() != is_on;
                let place = moves.then(|| body.get_global_transform());
                body.set_as_top_level(is_on);
                place.into_iter().for_each(|place| body.set_global_transform(place));
            }
        }
    }

    pub fn is_kinematic(&self) -> bool {
        match self.rigid() {
            Solid(body) => body.get_freeze_mode() == rigid_body_3d::FreezeMode::KINEMATIC,
            Flat(body) => body.get_freeze_mode() == rigid_body_2d::FreezeMode::KINEMATIC,
        }
    }

    /// On the server alone, until its physics material is set again.
    pub fn suspend_friction(&self) {
        let (rid, zero) = (self.get_rid(), 0.0.to_variant());
        if self.is_flat() {
            PhysicsServer2D::singleton().body_set_param(
                rid,
                physics_server_2d::BodyParameter::FRICTION,
                &zero,
            );
        } else {
            PhysicsServer3D::singleton().body_set_param(
                rid,
                physics_server_3d::BodyParameter::FRICTION,
                &zero,
            );
        }
    }

    /// On the server alone, so that no property changes.
    pub fn report_contacts(&self, most: i32) {
        if self.is_flat() {
            PhysicsServer2D::singleton().body_set_max_contacts_reported(self.get_rid(), most);
        } else {
            PhysicsServer3D::singleton().body_set_max_contacts_reported(self.get_rid(), most);
        }
    }

    pub fn space(&self) -> Rid {
        if self.is_flat() {
            PhysicsServer2D::singleton().body_get_space(self.get_rid())
        } else {
            PhysicsServer3D::singleton().body_get_space(self.get_rid())
        }
    }

    /// Its `World3D` or `World2D`.
    pub fn world_id(&self) -> Option<InstanceId> {
        match self.rigid() {
            Solid(body) => body.get_world_3d().map(|world| world.instance_id()),
            Flat(body) => body.get_world_2d().map(|world| world.instance_id()),
        }
    }
}
