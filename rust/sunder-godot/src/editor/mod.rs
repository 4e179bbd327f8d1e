//! What Sunder adds to the editor.
//!
//! The `survey` reads the edited scene into a `draft` for the core, which previews, gizmos and
//! warnings all ask. The controls are in `addons/sunder/editor`, and reach it through `plugin`.

mod conversion;
mod draft;
mod originals;
mod outlines;
mod plugin;
mod preview;
mod stress_view;
mod survey;
mod thumbnail;

use godot::classes::Engine;
use godot::prelude::*;

/// Marks the viewport in which "Break it now" runs a real world.
const REHEARSAL: &str = "_sunder_rehearsal";

/// Whether a node is only on show in the editor, where no world runs.
pub fn is_edited(node: &Node) -> bool {
    Engine::singleton().is_editor_hint() && !node.get_viewport().is_some_and(|it| it.has_meta(REHEARSAL))
}
