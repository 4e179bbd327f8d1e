//! Keeps a `NavigationRegion3D` in step with the voxels.
//!
//! On the main thread the `keeper` reads the `settings`, the `scenery` and, through a `survey`, the
//! bodies. The `baker` turns what has changed into one mesh on threads of its own.
//! gdext binds the navigation classes only as experimental, so they are called by name.

mod baker;
mod delivery;
mod keeper;
mod node;
mod scenery;
mod settings;
mod survey;

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

fn instantiate<T: GodotClass>(class: &str) -> Gd<T> {
    ClassDb::singleton().instantiate(class).to()
}

/// `None` in an engine that was built without navigation.
fn server() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("NavigationServer3D")
}
