//! Sunder's classes for Godot, from the top down:
//!
//! - `editor`, `import`, `navigation` and `meshes` are features that build on the classes.
//! - `nodes` (3D), `flat` (2D) and `resources` are those classes: thin handles for properties and signals.
//! - A `hub` for each world owns the core's scene. It reaches the nodes of either dimension through `twin`.
//! - `figure` holds a body's meshes and colliders, `effects` shows dust, and `physics` asks the engine.
//! - `convert`, `units`, `tree` and `workers` serve all of those.

mod advice;
mod busy;
mod convert;
mod editor;
mod effects;
mod figure;
mod flat;
mod help;
mod hub;
mod import;
mod leaving;
mod meshes;
mod navigation;
mod nodes;
mod physics;
mod resources;
mod tree;
mod twin;
mod units;
mod workers;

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
            workers::end_workers();
            figure::assets::release();
        }
    }
}
