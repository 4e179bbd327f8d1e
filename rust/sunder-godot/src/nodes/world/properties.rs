//! The settings and signals of a world.

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use sunder_core::scene::Settings;
use sunder_core::scene::stress::StressSettings;

use crate::effects::{EffectSettings, Replacements};
use crate::hub::Options;
use crate::nodes::{DestructibleVoxel, DestructionResult, amount, world_class};

world_class! {
    /// The settings, queries and statistics of all destruction in one [World3D].
    ///
    /// You need not add one: `DestructionWorld.of(node)` gives one with the settings under Sunder in
    /// Project Settings. One in the scene replaces them all with its own.
    DestructionWorld,
    support: {
        /// The widest gap across which two bodies touch, up to 1 m. It applies when they enter or move.
        #[export(range = (0.0, 1.0, 0.001, suffix = "m"))]
        #[init(val = 0.01)]
        connection_leniency: f32,
    },
    stress: {
        /// Colors standing voxels by their load, from blue to red at their strength.
        #[export]
        show_stress: bool,
    },
    damage: {
        /// The radius of a blast's crater for each meter of its own.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        #[init(val = 0.4)]
        crater_scale: f32,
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
    },
    debris: {
        /// Draws the frozen pieces of an area as one mesh.
        #[export]
        #[init(val = true)]
        merge_rubble: bool,
        /// If set, the collision layer of pieces under 0.35 m, so that they need not block a player.
        #[export(flags_3d_physics)]
        debris_layer: i64,
        /// If set, the collision mask of pieces under 0.35 m.
        #[export(flags_3d_physics)]
        debris_mask: i64,
    }
}

#[godot_api]
impl INode for DestructionWorld {
    fn on_notification(&mut self, what: NodeNotification) {
        crate::busy::put_off_freeing(self, what);
        if what == NodeNotification::ENTER_TREE {
            self.convert_everything();
        }
        self.serve(what);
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
    /// A hit has landed, whoever made it: a caller, `blast()`, `damage_at()`, `apply()` or an explosive.
    #[signal]
    pub fn hit_completed(result: Gd<DestructionResult>);
    /// One of the game's own bodies has emitted `destroyed`. Pieces are left out.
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
        let shared = self.shared_options();
        Options {
            scene: Settings {
                connection_leniency: amount(self.connection_leniency).min(1.0),
                crater_scale: amount(self.crater_scale),
                fire_enabled: self.fire_enabled,
                fire_seconds: amount(self.fire_seconds),
                smoke_seconds: amount(self.smoke_seconds),
                ..shared.scene
            },
            stress: StressSettings { is_shown: self.show_stress, ..shared.stress },
            max_chips: if self.chip_scene.is_some() { 0 } else { shared.max_chips },
            merge_rubble: self.merge_rubble,
            ..shared
        }
    }
}
