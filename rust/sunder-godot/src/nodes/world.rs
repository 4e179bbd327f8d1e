//! The settings and signals of a world.

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode, Viewport};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use sunder_core::debris::Limits;
use sunder_core::scene::Settings;
use sunder_core::scene::stress::StressSettings;

use super::DestructibleVoxel;
use crate::effects::{EffectSettings, Replacements};
use crate::hub::{Hub, Options, Removal, descendants};

/// The settings, queries and statistics of all destruction in one [World3D].
///
/// You need not add one: `DestructionWorld.of(node)` gives one with the settings under Sunder in
/// Project Settings. One in the scene replaces them all with its own.
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct DestructionWorld {
    /// When off, hits change nothing.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Starts the series of seeds for hits that have none of their own.
    #[export]
    seed: i64,

    #[export_group(name = "Support")]
    /// When off, nothing falls for lack of support.
    #[export]
    #[init(val = true)]
    collapse_enabled: bool,
    /// Whether voxels also hold each other by edges and corners.
    #[export]
    diagonal_connections: bool,
    /// The widest gap across which two bodies touch, up to 1 m. It applies when they enter or move.
    #[export(range = (0.0, 1.0, 0.001, suffix = "m"))]
    #[init(val = 0.01)]
    connection_leniency: f32,

    #[export_group(name = "Stress")]
    /// Whether structures break under their own weight and their loads. As authored, they always stand.
    #[export]
    #[init(val = true)]
    stress_enabled: bool,
    /// Scales the strength of every material.
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    strength_scale: f32,
    /// Colors standing voxels by their load, from blue to red at their strength.
    #[export]
    show_stress: bool,

    #[export_group(name = "Damage")]
    /// Scales generic damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    generic_multiplier: f32,
    /// Scales blast damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 2.0)]
    blast_multiplier: f32,
    /// Scales bullet damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 0.2)]
    bullet_multiplier: f32,
    /// Scales melee damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 0.6)]
    melee_multiplier: f32,
    /// Scales impact damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    impact_multiplier: f32,
    /// Scales fire damage.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    fire_multiplier: f32,
    /// Scales the energy with which collisions dent and break things. Zero turns that off.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    impact_damage: f32,
    /// The radius of a blast's crater for each meter of its own.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 0.4)]
    crater_scale: f32,
    /// Whether a bullet darkens the voxels that it does not break.
    #[export]
    #[init(val = true)]
    bullet_marks: bool,
    /// Whether materials that burn catch fire.
    #[export]
    #[init(val = true)]
    fire_enabled: bool,
    /// The longest that a voxel burns before it is gone.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 30.0)]
    fire_seconds: f32,
    /// How long smoke rises where a fire has gone out.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 12.0)]
    smoke_seconds: f32,
    /// Calls `make_breakable()` on every solid object of the scene, also on those added later.
    /// A rigid body with a script, a contact monitor or a [DestructionCaller] is left alone.
    #[export]
    #[var(set)]
    pub(super) everything_breaks: bool,

    #[export_group(name = "Effects")]
    /// Scales how much dust is shown. Zero shows none.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    dust_amount: f32,
    /// Scales how much smoke is shown. Zero shows none.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    smoke_amount: f32,
    /// Scales how much flame is shown. Zero shows none.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    flame_amount: f32,
    /// Shown in place of dust. Instances are pooled: their particles are restarted, and a
    /// `play(size, color)` on their root is called.
    #[export]
    dust_scene: Option<Gd<PackedScene>>,
    /// The same for smoke.
    #[export]
    smoke_scene: Option<Gd<PackedScene>>,
    /// The same for flames.
    #[export]
    flame_scene: Option<Gd<PackedScene>>,
    /// The same for chips.
    #[export]
    chip_scene: Option<Gd<PackedScene>>,
    /// Scales the loudness of all its sounds. Zero plays none.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    sound_volume: f32,
    /// The most sounds at once. A loud one takes the place of a faint one.
    #[export(range = (0.0, 64.0, 1.0))]
    #[init(val = 12)]
    max_voices: i32,
    /// The audio bus of its sounds.
    #[export]
    #[init(val = "Master".into())]
    sound_bus: StringName,

    #[export_group(name = "Budgets")]
    /// Scales the number of fragments and chips, and the budgets: one of the `QUALITY_` constants.
    #[export(enum = (Low, Medium, High, Epic))]
    #[init(val = 2)]
    quality: i32,
    /// The main thread's time in a frame after which further meshes and pieces wait for the next.
    #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "ms"))]
    #[init(val = 2.0)]
    frame_budget_ms: f32,
    /// The most fragments that enter the scene in one frame.
    #[export(range = (1.0, 256.0, 1.0, or_greater))]
    #[init(val = 48)]
    max_pieces_per_frame: i32,
    /// Threads for large jobs, up to 64. Zero does all on the main thread; -1 fits the processor.
    #[export(range = (-1.0, 64.0, 1.0))]
    #[init(val = -1)]
    worker_threads: i32,
    /// How many nodes for pieces are made ahead.
    #[export(range = (0.0, 512.0, 1.0, or_greater))]
    #[init(val = 64)]
    pool_size: i32,
    /// How many of those are made in one quiet frame.
    #[export(range = (0.0, 64.0, 1.0, or_greater))]
    #[init(val = 8)]
    pool_refill: i32,

    #[export_group(name = "Debris")]
    /// Past this many moving pieces the smallest become chips, then the oldest. An island of 1 m
    /// or more is spared while it is in view.
    #[export(range = (0.0, 2000.0, 1.0, or_greater))]
    #[init(val = 400)]
    max_awake_pieces: i32,
    /// The same for all pieces, resting ones too.
    #[export(range = (0.0, 8000.0, 1.0, or_greater))]
    #[init(val = 2500)]
    max_pieces: i32,
    /// Past this many chips the oldest go.
    #[export(range = (0.0, 50000.0, 1.0, or_greater))]
    #[init(val = 8000)]
    max_chips: i32,
    /// How long a piece under 0.35 m lasts. Zero is for ever.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 25.0)]
    debris_lifetime: f32,
    /// How long a larger piece lasts. Zero is for ever.
    #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
    island_lifetime: f32,
    /// How a piece goes when its time is up: one of the `REMOVAL_` constants.
    #[export(enum = (Stay, Sink, Shrink, Unseen))]
    #[init(val = 1)]
    removal: i32,
    /// How long sinking or shrinking takes.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 1.5)]
    sink_duration: f32,
    /// Freezes pieces that have rested for 2 s, until they are hit or lose their ground.
    #[export]
    #[init(val = true)]
    settle_rubble: bool,
    /// Draws the frozen pieces of an area as one mesh.
    #[export]
    #[init(val = true)]
    merge_rubble: bool,
    /// If set, the collision layer of pieces under 0.35 m, so that they need not block a player.
    #[export(flags_3d_physics)]
    debris_layer: u32,
    /// If set, the collision mask of pieces under 0.35 m.
    #[export(flags_3d_physics)]
    debris_mask: u32,

    /// The `World3D` that it serves.
    pub(crate) world: Option<InstanceId>,
    /// The addon made it. It drives the world, also while a node in the scene gives the settings.
    pub(crate) is_automatic: bool,
    pub(super) base: Base<Node>,
}

#[godot_api]
impl INode for DestructionWorld {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.convert_everything();
        }
        let (hub, is_automatic) = (self.world.and_then(Hub::find), self.is_automatic);
        let serve: fn(&mut Gd<Self>, Option<std::rc::Rc<Hub>>) = match (what, is_automatic) {
            (NodeNotification::INTERNAL_PHYSICS_PROCESS, true) => |this, hub| {
                hub.inspect(|hub| hub.tick(this.get_physics_process_delta_time() as f32));
            },
            (NodeNotification::INTERNAL_PROCESS, true) => {
                |this, hub| _ = hub.inspect(|hub| hub.frame(this.get_process_delta_time() as f32))
            }
            (NodeNotification::PAUSED, true) => |_, hub| _ = hub.inspect(|hub| hub.schedule_landing()),
            (NodeNotification::EXIT_TREE, true) => |_, hub| _ = hub.inspect(|hub| hub.close()),
            (NodeNotification::ENTER_TREE, false) => {
                |this, _| _ = Hub::of(this).inspect(|hub| hub.host(this))
            }
            (NodeNotification::EXIT_TREE, false) => |this, hub| _ = hub.inspect(|hub| hub.unhost(this)),
            _ => return,
        };
        let mut this = self.to_gd();
        let _reentrant = self.base_mut();
        serve(&mut this, hub);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_unused(property);
    }
}

#[godot_api]
impl DestructionWorld {
    /// Half the fragments and chips, and half the budgets.
    #[constant]
    const QUALITY_LOW: i32 = 0;
    /// Three quarters of each.
    #[constant]
    const QUALITY_MEDIUM: i32 = 1;
    /// As the settings say.
    #[constant]
    const QUALITY_HIGH: i32 = 2;
    /// One and a half times the fragments and chips, and twice the budgets.
    #[constant]
    const QUALITY_EPIC: i32 = 3;

    /// Pieces outlast their lifetimes, and go only for a cap.
    #[constant]
    const REMOVAL_STAY: i32 = 0;
    /// It sinks into the ground.
    #[constant]
    const REMOVAL_SINK: i32 = 1;
    /// It shrinks to nothing.
    #[constant]
    const REMOVAL_SHRINK: i32 = 2;
    /// It goes once it is out of the camera's view.
    #[constant]
    const REMOVAL_UNSEEN: i32 = 3;

    /// A body has emitted `destroyed`.
    #[signal]
    pub fn body_destroyed(body: Gd<DestructibleVoxel>);
    /// A new piece has landed in the scene.
    #[signal]
    pub fn piece_spawned(piece: Gd<DestructibleVoxel>);
    /// A piece has emitted `retiring`, and is about to be freed or pooled.
    #[signal]
    pub fn piece_retired(piece: Gd<DestructibleVoxel>);
    /// Meshes and colliders have changed within `bounds`, in world space.
    #[signal]
    pub fn geometry_changed(bounds: Aabb);
    /// A recording that was playing over time has reached its end.
    #[signal]
    pub fn replay_finished();

    #[func]
    fn set_everything_breaks(&mut self, is_on: bool) {
        self.everything_breaks = is_on;
        self.convert_everything();
    }

    /// No node can be added to the root while a scene is getting ready, so this is deferred.
    #[func(gd_self)]
    fn _join(this: Gd<Self>, viewport: InstanceId) {
        let hub = this.bind().world.and_then(Hub::find);
        match Gd::<Viewport>::try_from_instance_id(viewport).ok().filter(|viewport| viewport.is_inside_tree())
        {
            Some(mut viewport) => {
                // At the front it leaves the tree last, after the bodies.
                viewport.add_child_ex(&this).internal(godot::classes::node::InternalMode::FRONT).done();
                viewport.get_tree().connect("node_added", &this.callable("_note_node"));
                let bodies = descendants(&viewport, "RigidBody3D");
                hub.inspect(|hub| bodies.iter_shared().for_each(|body| hub.note_node(&body)));
            }
            None => _ = hub.inspect(|hub| hub.close()),
        }
    }

    #[func(gd_self)]
    fn _land(this: Gd<Self>) {
        let hub = this.bind().world.and_then(Hub::find);
        hub.inspect(|hub| hub.land_deferred());
    }
}

/// A setting that makes no sense counts as the nearest that does.
fn amount(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(1e9) } else { 0.0 }
}

impl DestructionWorld {
    pub(crate) fn effect_settings(&self) -> EffectSettings {
        let [dust, smoke, flame, chips] =
            [&self.dust_scene, &self.smoke_scene, &self.flame_scene, &self.chip_scene].map(Clone::clone);
        EffectSettings {
            dust: amount(self.dust_amount),
            smoke: amount(self.smoke_amount),
            flames: amount(self.flame_amount),
            replacements: Replacements { dust, smoke, flame, chips },
            volume: amount(self.sound_volume),
            max_voices: self.max_voices.clamp(0, 64) as usize,
            bus: self.sound_bus.clone(),
        }
    }

    fn convert_everything(&mut self) {
        if let Some(viewport) = self
            .base()
            .get_viewport()
            .filter(|_| self.everything_breaks && !Engine::singleton().is_editor_hint())
        {
            self.base_mut().call_deferred("_convert", &[viewport.instance_id().to_variant()]);
        }
    }

    pub(crate) fn options(&self) -> Options {
        let (detail, budget) =
            [(0.5, 0.5), (0.75, 0.75), (1.0, 1.0), (1.5, 2.0)][self.quality.clamp(0, 3) as usize];
        let scaled = |count: i32| (count.max(0) as f32 * budget).ceil() as usize;
        let removal = [Removal::Stay, Removal::Sink, Removal::Shrink, Removal::Unseen]
            [self.removal.clamp(0, 3) as usize];
        let lifetime = |seconds: f32| if removal == Removal::Stay { 0.0 } else { seconds };
        let limits = Limits {
            max_awake: scaled(self.max_awake_pieces),
            max_pieces: scaled(self.max_pieces),
            debris_lifetime: lifetime(self.debris_lifetime),
            island_lifetime: lifetime(self.island_lifetime),
        };
        Options {
            is_enabled: self.enabled,
            seed: self.seed as u64,
            scene: Settings {
                collapse_enabled: self.collapse_enabled,
                diagonal_connections: self.diagonal_connections,
                connection_leniency: amount(self.connection_leniency).min(1.0),
                small_pieces_per_hit: limits.max_awake.min(limits.max_pieces),
                // A low cap must not turn large islands to dust: they may be in view.
                pieces_per_hit: limits.max_pieces.max(Settings::default().pieces_per_hit),
                detail,
                damage_multipliers: [
                    self.generic_multiplier,
                    self.blast_multiplier,
                    self.bullet_multiplier,
                    self.melee_multiplier,
                    self.impact_multiplier,
                    self.fire_multiplier,
                ]
                .map(amount),
                bullet_marks: self.bullet_marks,
                impact_damage: amount(self.impact_damage),
                crater_scale: amount(self.crater_scale),
                fire_enabled: self.fire_enabled,
                fire_seconds: amount(self.fire_seconds),
                smoke_seconds: amount(self.smoke_seconds),
            },
            stress: StressSettings {
                enabled: self.stress_enabled && self.enabled,
                strength_scale: amount(self.strength_scale),
                is_shown: self.show_stress,
                ..StressSettings::default()
            },
            limits,
            frame_budget: std::time::Duration::from_micros(
                (self.frame_budget_ms * budget * 1000.0).min(1e9) as u64
            ),
            pieces_per_frame: scaled(self.max_pieces_per_frame).max(1),
            worker_threads: usize::try_from(self.worker_threads.min(64)).ok(),
            pool_size: self.pool_size.max(0) as usize,
            pool_refill: self.pool_refill.max(0) as usize,
            max_chips: if self.chip_scene.is_some() { 0 } else { scaled(self.max_chips) },
            removal,
            sink_duration: self.sink_duration,
            settle_rubble: self.settle_rubble,
            merge_rubble: self.merge_rubble,
            debris_layers: [self.debris_layer, self.debris_mask],
        }
    }
}
