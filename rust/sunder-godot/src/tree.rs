//! Questions about the scene tree.

use godot::classes::Engine;
use godot::prelude::*;

pub fn ensure_main_thread() -> Result<(), String> {
    let cause = "destruction must be called from the main thread. Use call_deferred()";
    if godot::init::is_main_thread() { Ok(()) } else { Err(cause.into()) }
}

/// Marks the viewport in which "Break it now" runs a real world.
pub const REHEARSAL: &str = "_sunder_rehearsal";

/// Whether a node is only on show in the editor, where no world runs.
pub fn is_edited(node: &Node) -> bool {
    Engine::singleton().is_editor_hint() && !node.get_viewport().is_some_and(|it| it.has_meta(REHEARSAL))
}

/// The nodes above one, nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// The nearest node of a class above another.
pub fn ancestor<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    ancestors(node).find_map(|node| node.try_cast().ok())
}

/// Every node of `class` under `node`, those that a script added too.
pub fn descendants(node: &Node, class: &str) -> Array<Gd<Node>> {
    node.find_children_ex("*").type_(class).owned(false).done()
}

/// The objects that are connected to one of a node's signals.
pub fn listeners(node: &Node, signal: &str) -> Vec<Gd<Object>> {
    let listener =
        |connection: VarDictionary| connection.get("callable")?.try_to::<Callable>().ok()?.object();
    node.get_signal_connection_list(signal).iter_shared().filter_map(listener).collect()
}
