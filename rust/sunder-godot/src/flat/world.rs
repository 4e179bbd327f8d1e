//! The settings, signals and queries of a 2D world.

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, PhysicsRayQueryParameters2D};
use godot::prelude::*;

use super::request::finite;
use super::{DestructibleSprite, DestructionRequest2D, DestructionResult2D};
use crate::convert::ToCore;
use crate::hub::Options;
use crate::nodes::{amount, common_world_methods, take_project_settings, world_class, world_state_methods};
use crate::twin::AnyWorld;
use crate::units::{InMeters, PIXELS_PER_METER};

world_class! {
    /// The settings, queries and statistics of all destruction in one [World2D].
    ///
    /// You need not add one: `DestructionWorld2D.of(node)` gives one with the settings under Sunder in
    /// Project Settings. Where a setting speaks of meters, a meter is 100 pixels.
    DestructionWorld2D,
    support: {
        /// The widest gap across which two sprites touch, up to 100 pixels. It applies when they enter or move.
        #[export(range = (0.0, 100.0, 0.05, suffix = "px"))]
        #[init(val = 0.25)]
        connection_leniency: f32,
    },
    stress: {},
    damage: {},
    debris: {
        /// The `z_index` at which chips are drawn.
        #[export(range = (-4096.0, 4096.0, 1.0))]
        #[init(val = 1)]
        pub(crate) chip_z_index: i32,
        /// If set, the collision layer of pieces under 35 pixels, so that they need not block a player.
        #[export(flags_2d_physics)]
        debris_layer: i64,
        /// If set, the collision mask of pieces under 35 pixels.
        #[export(flags_2d_physics)]
        debris_mask: i64,
    }
}

common_world_methods!(
    DestructionWorld2D,
    DestructionRequest2D,
    DestructionResult2D,
    DestructibleSprite,
    FLAT
);
world_state_methods!(DestructionWorld2D);

#[godot_api]
impl INode for DestructionWorld2D {
    fn on_notification(&mut self, what: NodeNotification) {
        crate::busy::put_off_freeing(self, what);
        self.serve(what);
    }
}

#[godot_api]
impl DestructionWorld2D {
    /// A hit has landed, whoever made it: a caller, `blast()`, `damage_at()`, `apply()` or an explosive.
    #[signal]
    fn hit_completed(result: Gd<DestructionResult2D>);
    /// One of the game's own sprites has emitted `destroyed`. Pieces are left out.
    #[signal]
    fn body_destroyed(body: Gd<DestructibleSprite>);
    /// A new piece has landed in the scene.
    #[signal]
    fn piece_spawned(piece: Gd<DestructibleSprite>);
    /// A piece has emitted `retiring`, and is about to be freed or pooled.
    #[signal]
    fn piece_retired(piece: Gd<DestructibleSprite>);
    /// Pictures and colliders have changed within `bounds`.
    #[signal]
    fn geometry_changed(bounds: Rect2);
    /// A recording that was playing over time has reached its end.
    #[signal]
    fn replay_finished();

    /// An explosion. Its damage falls off to the edge and is absorbed by what it passes through.
    /// It pushes pieces and the game's rigid bodies.
    #[func(gd_self)]
    fn blast(this: Gd<Self>, position: Vector2, radius: f32, damage: f32) -> Gd<DestructionResult2D> {
        DestructionResult2D::or_refusal(&this, || {
            AnyWorld::from(this.clone()).hub()?.blast(
                position.in_meters().core(),
                radius / PIXELS_PER_METER,
                damage,
            )
        })
    }

    /// Deals the same generic damage to every pixel in a circle, and does nothing else.
    #[func(gd_self)]
    fn damage_at(this: Gd<Self>, position: Vector2, radius: f32, damage: f32) -> Gd<DestructionResult2D> {
        let mut request = DestructionRequest2D::new_gd();
        let mut fields = request.bind_mut();
        (fields.transform.origin, fields.radius, fields.damage) = (position, radius, damage);
        drop(fields);
        Self::apply(this, Some(request))
    }

    /// The first pixel or ordinary collider between two points. For a pixel, exactly: `position`,
    /// `normal`, `material`, `body` and `collider`. For anything else: what
    /// [method PhysicsDirectSpaceState2D.intersect_ray] gives, with `body` null. Empty on a miss.
    #[func(gd_self)]
    fn raycast(this: Gd<Self>, from: Vector2, to: Vector2) -> VarDictionary {
        Self::raycast_with(this, PhysicsRayQueryParameters2D::create(from, to))
    }

    /// Like `raycast()`, with the query's mask and exclusions.
    #[func(gd_self)]
    fn raycast_with(this: Gd<Self>, query: Option<Gd<PhysicsRayQueryParameters2D>>) -> VarDictionary {
        let cast = AnyWorld::from(this).with_hub(|hub| {
            let query = query.ok_or("the query is null")?;
            finite("from", query.get_from()).and(finite("to", query.get_to()))?;
            Ok(hub.raycast_flat(&query))
        });
        cast.unwrap_or_default()
    }

    #[func(gd_self)]
    fn _note_node(this: Gd<Self>, node: Gd<Node>) {
        AnyWorld::from(this).known_hub().inspect(|hub| hub.note_node(&node));
    }
}

impl DestructionWorld2D {
    /// A world with the project's settings, but for those that are in the terms of 3D.
    pub(crate) fn automatic() -> Gd<Self> {
        let world = Self::new_alloc();
        take_project_settings(
            &mut world.clone().upcast(),
            &["connection_leniency", "debris_layer", "debris_mask"],
        );
        world
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = self.shared_options();
        options.scene.connection_leniency = (amount(self.connection_leniency) / PIXELS_PER_METER).min(1.0);
        options.scene.fire_enabled = false;
        options
    }
}
