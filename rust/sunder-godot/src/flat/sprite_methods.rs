//! What scripts ask of a sprite and do to it, beyond what every body offers.

use godot::prelude::*;

use super::request::finite;
use super::{DestructibleSprite, DestructionResult2D};
use crate::convert::ToCore;
use crate::nodes::{common_body_methods, physics_methods, pose, required_home, with_voxels};
use crate::units::{InMeters, heading_in_space};

common_body_methods!(DestructibleSprite, DestructionResult2D);
physics_methods!(DestructibleSprite, RigidBody2D, Vector2, f32, InMeters::in_meters);

#[godot_api(secondary)]
impl DestructibleSprite {
    /// Whether it has a pixel at a point in the scene.
    #[func(gd_self)]
    fn is_solid_at(this: Gd<Self>, position: Vector2) -> bool {
        let cell = pose(&this).inverse().transform_point3(position.in_meters().core()).floor().as_ivec3();
        position.is_finite() && with_voxels(&this, |grid| grid.get(cell.with_z(0)) != 0)
    }

    /// Parts it along the whole line through two points in the scene, and loses no pixel. Each side
    /// stands or falls by its own support. The result's `positive` bodies are on the side of
    /// `(to - from).orthogonal()`: above a line that runs to the right.
    #[func(gd_self)]
    fn slice(this: Gd<Self>, from: Vector2, to: Vector2) -> Gd<DestructionResult2D> {
        DestructionResult2D::or_refusal(&this, || {
            let across = (finite("to", to)? - finite("from", from)?).orthogonal();
            let normal =
                heading_in_space(across).core().try_normalize().ok_or("`from` and `to` must differ")?;
            let (hub, id) = required_home(&this)?;
            hub.slice(id, normal, normal.dot(from.in_meters().core()))
        })
    }
}
