//! Asks Godot which classes the library registers.

pub mod help;

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use self::help::Help;
use crate::cargo::Profile;
use crate::godot::Godot;
use crate::install::Addon;
use crate::process::{self, Deadline};

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct Api {
    pub classes: Vec<Class>,
}

/// What `describe.gd` writes.
#[derive(Deserialize)]
struct Description {
    pages: Vec<String>,
    defaults: HashMap<String, HashMap<String, DefaultValue>>,
}

#[derive(Deserialize)]
pub struct DefaultValue {
    /// As GDScript writes it. Empty where there is nothing to tell.
    pub value: String,
    pub unit: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Class {
    pub name: String,
    pub inherits: String,
    api_type: String,
    pub is_instantiable: bool,
    pub constants: Vec<Constant>,
    pub properties: Vec<Property>,
    pub methods: Vec<Method>,
    pub signals: Vec<Method>,
    pub defaults: HashMap<String, DefaultValue>,
    #[serde(skip)]
    pub help: Help,
}

#[derive(Deserialize)]
pub struct Constant {
    pub name: String,
    pub value: i64,
}

#[derive(Deserialize)]
pub struct Property {
    #[serde(flatten)]
    pub value: Value,
    pub getter: Option<String>,
    pub setter: Option<String>,
}

/// A method or a signal.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Method {
    pub name: String,
    pub is_static: bool,
    pub arguments: Vec<Value>,
    return_value: Option<Value>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Value {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The width of a number.
    pub meta: Option<String>,
    pub default_value: Option<String>,
}

impl Api {
    pub fn registered() -> Result<Self> {
        let godot = Godot::find()?;
        let project = Addon::build(Profile::Dev)?.scratch_project()?;
        let read = |file| {
            fs::read_to_string(project.path().join(file)).with_context(|| format!("Godot wrote no {file}"))
        };

        // Godot logs an error of its own while it quits after a dump.
        let mut dump = godot.command(project.path())?;
        dump.args(["--headless", "--dump-extension-api"]);
        process::stream(dump, Deadline::after(TIMEOUT), |_, _| {})?;
        let mut api: Self = serde_json::from_str(&read("extension_api.json")?)?;
        api.classes.retain(|class| class.api_type == "extension");
        api.classes.iter_mut().for_each(Class::sort_members);
        ensure!(!api.classes.is_empty(), "Godot did not load the library");

        godot.run_script(project.path(), include_str!("api/describe.gd"), &[])?;
        let mut description: Description = serde_json::from_str(&read("description.json")?)?;
        for page in &description.pages {
            let help = Help::parse(page)?;
            if let Some(class) = api.classes.iter_mut().find(|class| class.name == help.class) {
                class.defaults = description.defaults.remove(&class.name).unwrap_or_default();
                class.help = help;
            }
        }
        Ok(api)
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.classes.iter().any(|class| class.name == name)
    }

    /// The constants that a member takes or gives, and their class. `SHAPE_*` are the values of
    /// `shape`, `get_shape()`, `shape_mode` and `shape_kind`.
    pub fn family_for(&self, class: &Class, member: &str) -> Option<(&Class, &[Constant])> {
        let word = member.trim_start_matches("get_").trim_end_matches("_mode").trim_end_matches("_kind");
        let is_2d = |class: &Class| class.name.ends_with("2D") || class.inherits.ends_with("2D");
        let mut owners: Vec<_> = self.classes.iter().collect();
        owners.sort_by_key(|owner| (owner.name != class.name, is_2d(owner) != is_2d(class)));
        owners.into_iter().find_map(|owner| {
            Some((owner, owner.families().find(|family| family[0].prefix().eq_ignore_ascii_case(word))?))
        })
    }
}

impl Method {
    pub fn returned(&self) -> Option<&Value> {
        self.return_value.as_ref().filter(|value| value.kind != "void")
    }
}

impl Class {
    /// The order of registration follows the order of linking.
    fn sort_members(&mut self) {
        self.constants.sort_by_key(|constant| (constant.prefix().to_owned(), constant.value));
        self.methods.sort_by(|a, b| a.name.cmp(&b.name));
        self.signals.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// The property with the width of its number, which only its getter states.
    pub fn value_of(&self, property: &Property) -> Value {
        let getter = self.methods.iter().find(|method| Some(&method.name) == property.getter.as_ref());
        let meta = getter.and_then(|getter| getter.return_value.as_ref()?.meta.clone());
        Value { meta, ..property.value.clone() }
    }

    /// The methods that are no property's getter or setter.
    pub fn own_methods(&self) -> impl Iterator<Item = &Method> {
        let accessors = || self.properties.iter().flat_map(|it| [&it.getter, &it.setter]).flatten();
        self.methods.iter().filter(move |method| !accessors().any(|name| *name == method.name))
    }

    /// The constants that share a first word, each set sorted by value.
    pub fn families(&self) -> impl Iterator<Item = &[Constant]> {
        self.constants.chunk_by(|a, b| a.prefix() == b.prefix())
    }
}

impl Constant {
    pub fn prefix(&self) -> &str {
        self.name.split_once('_').map_or(&self.name, |(prefix, _)| prefix)
    }
}
