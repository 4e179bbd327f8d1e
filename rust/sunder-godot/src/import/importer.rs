use std::cell::RefCell;

use godot::builtin::AnyDictionary;
use godot::classes::{FileAccess, IEditorImportPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use sunder_core::{Map, vox};

use super::options::{self, Options};
use crate::resources::{read_vox, report_warnings};

thread_local! {
    /// The files whose last import failed, with the time at which they had been saved.
    static FAILURES: RefCell<Map<GString, u64>> = RefCell::default();
}

pub fn forget_failures() {
    FAILURES.take();
}

pub fn take_changed_failures() -> Vec<GString> {
    FAILURES.with_borrow_mut(|failures| {
        failures.retain(|path, _| FileAccess::file_exists(path));
        let changed = failures.extract_if(|path, time| FileAccess::get_modified_time(path) != *time);
        changed.map(|(path, _)| path).collect()
    })
}

/// What a file becomes.
#[derive(Clone, Copy)]
pub struct Product {
    importer: &'static str,
    title: &'static str,
    sources: &'static [&'static str],
    class: &'static str,
    extension: &'static str,
    priority: f32,
    make: fn(&GString, &Options) -> Result<Gd<Resource>, String>,
}

pub const PRODUCTS: [Product; 3] = [MODEL, OWN_MODEL, SCENE];

/// Godot matches the end of a file's name, and so offers `.svox` files to every importer of `.vox`.
const OWN_MODEL: Product = Product {
    importer: "sunder.svox_model",
    title: "Destructible Model (.svox)",
    sources: &["svox"],
    priority: 100.0,
    ..MODEL
};

const MODEL: Product = Product {
    importer: "sunder.model",
    title: "Destructible Model",
    sources: &["vox"],
    class: "DestructibleModel",
    extension: "res",
    // Under the usual 1, so that another addon's files stay its own, also when their `.import` files
    // are made anew.
    priority: 0.5,
    make: |source, options| {
        let loaded = read_vox(source, |bytes| vox::load_with(bytes, &options.vox))?;
        report_warnings(source, &loaded.warnings);
        Ok(options.resource_of(loaded.model).upcast())
    },
};

const SCENE: Product = Product {
    importer: "sunder.scene",
    title: "Destructible Scene",
    sources: &["vox", "svox"],
    class: "PackedScene",
    extension: "scn",
    priority: 0.4,
    make: |source, options| {
        let assembly = read_vox(source, |bytes| vox::load_parts(bytes, &options.vox))?;
        report_warnings(source, &assembly.warnings);
        Ok(super::scene::packed(assembly, &source.get_file().get_basename(), options).upcast())
    },
};

/// Imports a MagicaVoxel file as a [DestructibleModel], or as a scene with a body for each part.
#[derive(GodotClass)]
#[class(base = EditorImportPlugin, init, tool, internal)]
pub struct SunderVoxImporter {
    #[init(val = MODEL)]
    product: Product,
}

impl SunderVoxImporter {
    pub fn of(product: Product) -> Gd<Self> {
        Gd::from_object(Self { product })
    }
}

#[godot_api]
impl IEditorImportPlugin for SunderVoxImporter {
    fn get_importer_name(&self) -> GString {
        self.product.importer.into()
    }

    fn get_visible_name(&self) -> GString {
        self.product.title.into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        self.product.sources.iter().copied().map(GString::from).collect()
    }

    fn get_save_extension(&self) -> GString {
        self.product.extension.into()
    }

    fn get_resource_type(&self) -> GString {
        self.product.class.into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        options::listed()
    }

    fn get_option_visibility(&self, _path: GString, _option: StringName, _options: VarDictionary) -> bool {
        true
    }

    fn get_priority(&self) -> f32 {
        self.product.priority
    }

    fn get_import_order(&self) -> i32 {
        0
    }

    /// A higher number has the editor import every file again.
    fn get_format_version(&self) -> i32 {
        1
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        options: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        let options =
            Options::read(&options).map_err(|cause| format!("{source}: in its import options, {cause}"));
        match options.and_then(|options| (self.product.make)(&source, &options)) {
            Ok(resource) => {
                FAILURES.with_borrow_mut(|failures| failures.remove(&source));
                let path = format!("{save_path}.{}", self.product.extension);
                ResourceSaver::singleton().save_ex(&resource).path(&path).done()
            }
            Err(message) => {
                godot_error!("{message}");
                let time = FileAccess::get_modified_time(&source);
                FAILURES.with_borrow_mut(|failures| failures.insert(source, time));
                Error::ERR_FILE_CORRUPT
            }
        }
    }
}
