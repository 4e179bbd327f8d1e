//! The automatic world's settings in Project Settings: one for each property of the class.

use godot::classes::{ClassDb, ProjectSettings};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::convert::report_error;
use crate::hub::Options;
use crate::nodes::DestructionWorld;

/// It would act only once something else had started the world, so it takes a node in the scene.
const LEFT_OUT: &str = "everything_breaks";

struct Setting {
    path: GString,
    property: StringName,
    info: VarDictionary,
}

impl Setting {
    fn all() -> Vec<Self> {
        let properties =
            ClassDb::singleton().class_get_property_list_ex("DestructionWorld").no_inheritance(true).done();
        let (mut settings, mut group) = (Vec::new(), "world".to_owned());
        for info in properties.iter_shared() {
            let (name, usage) = (info.at("name").to_string(), info.at("usage").to::<i64>() as u64);
            if usage & PropertyUsageFlags::GROUP.ord() != 0 {
                group = name.to_lowercase();
            } else if usage & PropertyUsageFlags::EDITOR.ord() != 0 && name != LEFT_OUT {
                let path = (&format!("sunder/{group}/{name}")).into();
                settings.push(Self { path, property: (&name).into(), info });
            }
        }
        settings
    }

    fn kind(&self) -> VariantType {
        VariantType::from_ord(self.info.at("type").to())
    }

    /// The project's value as the property takes it. Scenes are given by their paths.
    fn value(&self) -> Result<Variant, String> {
        use VariantType as Type;
        let value = ProjectSettings::singleton().get_setting_with_override(&StringName::from(&self.path));
        match (value.get_type(), self.kind()) {
            (Type::STRING, Type::OBJECT) if !value.booleanize() => Ok(Variant::nil()),
            (Type::STRING, Type::OBJECT) => try_load::<PackedScene>(&value.to::<GString>())
                .map(|scene| scene.to_variant())
                .map_err(|_| format!("the project setting {} is {value}, which is no scene", self.path)),
            (Type::INT | Type::FLOAT, Type::INT | Type::FLOAT)
            | (Type::STRING | Type::STRING_NAME, Type::STRING_NAME)
            | (Type::BOOL, Type::BOOL) => Ok(godot::global::type_convert(&value, self.kind().ord().into())),
            _ => Err(format!("the project setting {} is {value}, which is of the wrong type", self.path)),
        }
    }
}

/// Gives a world the project's value for each property that it has. Returns what is wrong with those.
fn apply_settings(world: &mut Gd<Node>, left_out: &[&str]) -> Vec<String> {
    let mut settings = Setting::all();
    settings.retain(|setting| {
        ProjectSettings::singleton().has_setting(&setting.path)
            && !left_out.iter().any(|&name| setting.property == name)
    });
    let apply = |setting: &Setting| setting.value().map(|value| world.set(&setting.property, &value)).err();
    settings.iter().filter_map(apply).collect()
}

pub fn take_project_settings(world: &mut Gd<Node>, left_out: &[&str]) {
    apply_settings(world, left_out).iter().for_each(|fault| report_error(world, fault));
}

impl DestructionWorld {
    /// A world with the project's settings.
    pub(crate) fn automatic() -> Gd<Self> {
        let world = Self::new_alloc();
        take_project_settings(&mut world.clone().upcast(), &[]);
        world
    }

    pub(crate) fn default_options() -> Options {
        let world = Self::new_alloc();
        apply_settings(&mut world.clone().upcast(), &[]);
        let options = world.bind().options();
        world.free();
        options
    }

    /// Lists the settings in the editor. Only those that the user changes are saved.
    pub(crate) fn declare_defaults() {
        let (mut project, plain) = (ProjectSettings::singleton(), Self::new_alloc());
        for setting @ Setting { path, property, info } in &Setting::all() {
            let (mut info, mut initial) = (info.duplicate_shallow(), plain.get(property));
            info.set("name", path);
            info.remove("usage");
            if setting.kind() == VariantType::OBJECT {
                info.set("type", VariantType::STRING.ord());
                info.set("hint", PropertyHint::FILE.ord());
                info.set("hint_string", "*.tscn,*.scn");
                initial = "".to_variant();
            }
            if !project.has_setting(path) {
                project.set_setting(path, &initial);
            }
            project.set_initial_value(path, &initial);
            project.set_as_basic(path, true);
            project.add_property_info(&info);
        }
        plain.free();
    }
}
