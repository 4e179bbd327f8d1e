//! Importing `.vox` files in the editor.

mod importer;
mod options;
mod scene;

use std::cell::RefCell;

use godot::classes::{EditorFileSystem, EditorInterface, EditorPlugin, Engine, IEditorPlugin};
use godot::prelude::*;

use importer::{PRODUCTS, SunderVoxImporter};

thread_local! {
    static IMPORTERS: RefCell<Vec<Gd<SunderVoxImporter>>> = RefCell::default();
}

fn add_importers(plugin: &mut EditorPlugin) {
    if IMPORTERS.with_borrow(Vec::is_empty) {
        let importers = PRODUCTS.map(SunderVoxImporter::of);
        importers.iter().for_each(|importer| plugin.add_import_plugin(importer));
        IMPORTERS.set(importers.into());
    }
}

/// In a project's first scan, Godot adds the plugins of a library that it finds too late for that scan.
pub fn join_running_editor() {
    let engine = Engine::singleton();
    if engine.is_editor_hint() && engine.get_main_loop().is_some() {
        let mut stand_in = EditorPlugin::new_alloc();
        add_importers(&mut stand_in);
        stand_in.free();
    }
}

fn files() -> Option<Gd<EditorFileSystem>> {
    EditorInterface::singleton().get_resource_filesystem()
}

/// Adds Sunder's importers to the editor.
#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct SunderImportPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for SunderImportPlugin {
    fn enter_tree(&mut self) {
        add_importers(&mut self.base_mut());
        let retry = self.to_gd().callable("_retry_failures");
        if let Some(mut files) = files() {
            files.connect("sources_changed", &retry);
        }
    }

    fn exit_tree(&mut self) {
        importer::forget_failures();
        for importer in IMPORTERS.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}

#[godot_api]
impl SunderImportPlugin {
    /// Godot leaves a file alone once its import has failed, also when it is saved again.
    #[func(gd_self)]
    fn _retry_failures(_this: Gd<Self>, _has_changes: bool) {
        let saved_again: PackedStringArray = importer::take_changed_failures().into_iter().collect();
        files()
            .filter(|_| !saved_again.is_empty())
            .into_iter()
            .for_each(|mut files| files.reimport_files(&saved_again));
    }
}
