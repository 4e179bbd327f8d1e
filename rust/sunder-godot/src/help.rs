//! The help pages, which gdext makes of the classes' `///` comments.

use godot::classes::{
    DisplayServer, EditorInterface, Engine, FileAccess, GDExtensionManager, IEditorPlugin, Time,
};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, internal)]
struct SunderHelp;

#[godot_api]
impl SunderHelp {
    /// Each class's page as XML, for `cargo xtask csharp`. Godot lets no script read them.
    #[func]
    fn get_pages() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|page| GString::from(&page)).collect()
    }
}

/// Godot takes in the pages of extensions only when it reads its own from a cache, so the first
/// session of a new Godot would have none.
#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct SunderHelpPlugin;

#[godot_api]
impl IEditorPlugin for SunderHelpPlugin {
    fn enter_tree(&mut self) {
        // A headless editor shows no help, and aborts if it quits while reading it.
        if DisplayServer::singleton().get_name() != "headless" && had_help_cache() == Some(false) {
            // Makes the editor read the cache that it has just written.
            GDExtensionManager::singleton().call_deferred("emit_signal", vslice!["extensions_reloaded"]);
        }
    }
}

fn had_help_cache() -> Option<bool> {
    let folder = EditorInterface::singleton().get_editor_paths()?.get_cache_dir();
    let version = Engine::singleton().get_version_info();
    let path = format!("{folder}/editor_doc_cache-{}.{}.res", version.get("major")?, version.get("minor")?);
    let time = Time::singleton();
    let started = time.get_unix_time_from_system() - time.get_ticks_msec() as f64 / 1000.0;
    Some(FileAccess::file_exists(&path) && (FileAccess::get_modified_time(&path) as f64) < started)
}
