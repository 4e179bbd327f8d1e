use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, RigidBody3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::contact_trigger::ContactTrigger;
use super::{DestructibleVoxel, DestructionRequest, DestructionResult, caller_methods};
use crate::advice::{Warnings, hide_unused};
use crate::convert::{List, nodes_hint};
use crate::resources::FragSettings;
use crate::tree::ancestor;

/// Makes hits: cuts its shape out of every [DestructibleVoxel] that it reaches.
///
/// A voxel is in the cut when its center is inside the shape. The signals come in the order in
/// which they are listed in the manual, once for each hit.
#[derive(GodotClass)]
#[class(base = Node3D, init, tool)]
pub struct DestructionCaller {
    /// One of the `SHAPE_` constants.
    #[export(enum = (Sphere, Box, Capsule))]
    #[var(set)]
    shape: i32,
    /// Of a sphere or a capsule, up to 1,000 m.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    #[var(set)]
    radius: f32,
    /// Of a box.
    #[export(range = (0.0, 20.0, 0.01, or_greater, hide_slider, suffix = "m"))]
    #[init(val = Vector3::ONE)]
    #[var(set)]
    size: Vector3,
    /// Of a capsule, from tip to tip along y.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 2.0)]
    #[var(set)]
    length: f32,
    /// In the editor, draws what its hit would do: the cut, its fragments in colors, and in red
    /// what would fall. It does nothing in a game.
    #[export]
    pub(crate) show_preview: bool,

    #[export_group(name = "Effect")]
    /// What each voxel in the shape takes. It breaks when that adds up to its material's
    /// toughness. `INF` takes out every breakable voxel.
    #[export]
    #[init(val = f32::INFINITY)]
    damage: f32,
    /// The share of damage and impulse that is lost from the center to the edge.
    #[export(range = (0.0, 1.0, 0.01))]
    falloff: f32,
    /// Picks the world's multiplier: one of the `DAMAGE_` constants.
    #[export(enum = (Generic, Blast, Bullet, Melee, Impact, Fire))]
    damage_kind: i32,
    /// Whether what lies between the center and a voxel absorbs damage.
    #[export]
    shielding: bool,
    /// The push on each piece and rigid body that the hit reaches. It adds at most 40 m/s, and
    /// 15 m/s with `DAMAGE_BLAST`.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N·s"))]
    impulse: f32,
    /// The way of the push, in world space. Zero is outward.
    #[export]
    direction: Vector3,
    /// These win over the targets' own.
    #[export]
    frag_settings: Option<Gd<FragSettings>>,
    /// The same seed gives the same fragments. Zero takes the seed of the fragment settings, or
    /// else the world's next.
    #[export]
    seed: i64,

    #[export_group(name = "Targets")]
    /// Only bodies on these layers are hit.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX.into())]
    collision_mask: i64,
    /// The only bodies that are hit, with their pieces. Empty allows all.
    #[var(hint = TYPE_STRING, hint_string = nodes_hint("DestructibleVoxel"), usage_flags = [DEFAULT])]
    whitelist: List,
    /// Bodies that are not hit, nor their pieces.
    #[var(hint = TYPE_STRING, hint_string = nodes_hint("DestructibleVoxel"), usage_flags = [DEFAULT])]
    blacklist: List,

    #[export_group(name = "Contact")]
    /// Under a [RigidBody3D]: explodes where that body strikes something, however fast it flies.
    #[export]
    #[var(set)]
    trigger_on_contact: bool,
    /// A slower contact does not set it off.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = 2.0)]
    min_contact_speed: f32,

    trigger: ContactTrigger,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for DestructionCaller {
    fn on_notification(&mut self, what: Node3DNotification) {
        crate::busy::put_off_freeing(self, what);
        if what == Node3DNotification::INTERNAL_PHYSICS_PROCESS {
            let (this, least_speed, radius) = (self.to_gd(), self.min_contact_speed, self.radius);
            if let Some(position) = self.trigger.look_ahead(&this.clone().upcast(), least_speed, radius) {
                // Deferred, so that a handler may free this node.
                self.base_mut().call_deferred("explode_at", &[position.to_variant()]);
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_unused(
            property,
            &["shape", "trigger_on_contact"],
            &[
                (self.shape == Self::SHAPE_BOX, &["radius"]),
                (self.shape != Self::SHAPE_BOX, &["size"]),
                (self.shape != Self::SHAPE_CAPSULE, &["length"]),
                (!self.trigger_on_contact, &["min_contact_speed"]),
            ],
        );
    }
}

#[godot_api]
impl DestructionCaller {
    /// A sphere of `radius`.
    #[constant]
    const SHAPE_SPHERE: i32 = 0;
    /// A box of `size`.
    #[constant]
    const SHAPE_BOX: i32 = 1;
    /// A capsule of `radius` and `length`.
    #[constant]
    const SHAPE_CAPSULE: i32 = 2;

    /// First. A handler may change the request.
    #[signal]
    pub fn destruction_started(request: Gd<DestructionRequest>);
    /// Second: the bodies on the mask's layers that have voxels in the shape.
    #[signal]
    pub fn objects_detected(bodies: Array<Gd<DestructibleVoxel>>);
    /// Third: those that the lists let through.
    #[signal]
    pub fn targets_filtered(bodies: Array<Gd<DestructibleVoxel>>);
    /// Fourth: those that can break. The last moment to change the request.
    #[signal]
    pub fn targets_found(bodies: Array<Gd<DestructibleVoxel>>, request: Gd<DestructionRequest>);
    /// Fifth, for each body that was damaged, before `explode()` returns.
    #[signal]
    pub fn object_damaged(body: Gd<DestructibleVoxel>, request: Gd<DestructionRequest>);
    /// For each frame in which fragments land. `progress` ends at one.
    #[signal]
    pub fn fragment_batch_created(pieces: Array<Gd<DestructibleVoxel>>, progress: f32);
    /// All fragments have landed.
    #[signal]
    pub fn fragments_completed(pieces: Array<Gd<DestructibleVoxel>>);
    /// After the fragments: the new pieces that lost their support.
    #[signal]
    pub fn islands_created(islands: Array<Gd<DestructibleVoxel>>, request: Gd<DestructionRequest>);
    /// Last.
    #[signal]
    pub fn destruction_completed(result: Gd<DestructionResult>);

    #[func]
    fn set_shape(&mut self, shape: i32) {
        self.shape = shape;
        self.base_mut().update_gizmos();
    }

    #[func]
    fn set_radius(&mut self, radius: f32) {
        self.radius = radius;
        self.base_mut().update_gizmos();
    }

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.size = size;
        self.base_mut().update_gizmos();
    }

    #[func]
    fn set_length(&mut self, length: f32) {
        self.length = length;
        self.base_mut().update_gizmos();
    }

    #[func]
    fn set_trigger_on_contact(&mut self, is_on: bool) {
        self.trigger_on_contact = is_on;
        self.base_mut().set_physics_process_internal(is_on && !Engine::singleton().is_editor_hint());
    }
}

impl DestructionCaller {
    /// `lineage_of` is asked about the entries of the lists.
    pub(crate) fn request(&self, lineage_of: impl Fn(&Variant) -> i64) -> Gd<DestructionRequest> {
        let node = self.base();
        Gd::from_object(DestructionRequest {
            transform: if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() },
            shape: self.shape,
            radius: self.radius,
            size: self.size,
            length: self.length,
            damage: self.damage,
            falloff: self.falloff,
            damage_kind: self.damage_kind,
            shielding: self.shielding,
            craters: false,
            ignites: false,
            impulse: self.impulse,
            direction: self.direction,
            frag_settings: self.frag_settings.clone(),
            seed: self.seed,
            collision_mask: self.collision_mask,
            whitelist: self.whitelist.lineages(&lineage_of),
            blacklist: self.blacklist.lineages(&lineage_of),
            user_data: Variant::nil(),
        })
    }

    pub(crate) fn warnings(&self) -> PackedStringArray {
        let (mut warnings, request) = (Warnings::default(), self.request(|_| 0));
        warnings.add_fault(request.bind().to_core());
        warnings.add_if(
            self.trigger_on_contact && ancestor::<RigidBody3D>(&self.base()).is_none(),
            "`trigger_on_contact` needs a RigidBody3D above it. Put it under one, or turn that off.",
        );
        warnings.add_if(self.collision_mask == 0, "It hits nothing. Turn on a layer in `collision_mask`.");
        warnings.add_if(
            self.base().get_scale().abs().distance_to(Vector3::ONE) > 1e-3,
            "Its scale does not change its shape. Reset it, and set `radius`, `size` or `length`.",
        );
        warnings.0
    }
}

caller_methods!(DestructionCaller, DestructionRequest, DestructionResult, DestructibleVoxel, Vector3, SOLID);
super::damage_constants!(DestructionCaller);
