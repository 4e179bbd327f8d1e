//! Sunder's classes for Godot.
//!
//! `nodes` and `resources` are what users see: thin handles that hold properties and emit signals.
//! A `hub` for each `World3D` owns the core's scene, and hands its changes to the bodies' `figure`s.
//! The classes of 2D are in `flat`. The same hub serves each `World2D`, through `twin`.

mod advice;
mod convert;
mod editor;
mod effects;
mod figure;
mod flat;
mod help;
mod hub;
mod import;
mod meshes;
mod navigation;
mod nodes;
mod physics;
mod resources;
mod twin;
mod units;

use godot::init::InitStage;
use godot::prelude::*;

struct Sunder;

// SAFETY: the engine's objects are used from its main thread only, but for those that navigation bakes,
// which no script holds. Workers see plain data.
#[gdextension]
unsafe impl ExtensionLibrary for Sunder {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            import::join_running_editor();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            hub::shut_down();
            figure::assets::release();
        }
    }
}
