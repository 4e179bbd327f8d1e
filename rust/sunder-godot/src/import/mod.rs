//! Importing `.vox` files in the editor.

mod model;

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use model::SunderVoxImporter;

/// Adds Sunder's importer to the editor.
#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct SunderImportPlugin {
    importer: Option<Gd<SunderVoxImporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for SunderImportPlugin {
    fn enter_tree(&mut self) {
        let importer = SunderVoxImporter::new_gd();
        self.base_mut().add_import_plugin(&importer);
        self.importer = Some(importer);
    }

    fn exit_tree(&mut self) {
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}
