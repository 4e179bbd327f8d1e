use godot::builtin::AnyDictionary;
use godot::classes::{IEditorImportPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use crate::resources::DestructibleModel;

const SAVE_EXTENSION: &str = "res";

/// Imports a MagicaVoxel file as a [DestructibleModel].
#[derive(GodotClass)]
#[class(base = EditorImportPlugin, init, tool, internal)]
pub struct SunderVoxImporter;

#[godot_api]
impl IEditorImportPlugin for SunderVoxImporter {
    fn get_importer_name(&self) -> GString {
        "sunder.model".into()
    }

    fn get_visible_name(&self) -> GString {
        "Destructible Model".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["vox", "svox"].into_iter().map(GString::from).collect()
    }

    fn get_save_extension(&self) -> GString {
        SAVE_EXTENSION.into()
    }

    fn get_resource_type(&self) -> GString {
        "DestructibleModel".into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        Array::new()
    }

    fn get_option_visibility(&self, _path: GString, _option: StringName, _options: VarDictionary) -> bool {
        true
    }

    fn get_priority(&self) -> f32 {
        1.0
    }

    fn get_import_order(&self) -> i32 {
        0
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        _: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        let Some(model) = DestructibleModel::load_vox(source) else {
            godot_error!("{}", DestructibleModel::get_load_error());
            return Error::ERR_FILE_CORRUPT;
        };
        ResourceSaver::singleton().save_ex(&model).path(&format!("{save_path}.{SAVE_EXTENSION}")).done()
    }
}
