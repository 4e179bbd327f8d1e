//! Asks Godot which classes the library registers.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::help::Help;
use crate::cargo::Profile;
use crate::godot::{self, Godot};
use crate::install::Addon;
use crate::process::{self, Deadline};

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct Api {
    pub classes: Vec<Class>,
    #[serde(skip)]
    pub help: Help,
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
    pub return_value: Option<Value>,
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

        fs::write(project.path().join("write_help.gd"), include_str!("write_help.gd"))?;
        let mut command = godot.command(project.path())?;
        command.args(["--headless", "--script", "res://write_help.gd"]);
        godot::run_checked(command, TIMEOUT, |_| {})?;
        api.help = Help::parse(&serde_json::from_str::<Vec<String>>(&read("help.json")?)?)?;
        Ok(api)
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.classes.iter().any(|class| class.name == name)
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

    pub fn is_accessor(&self, method: &Method) -> bool {
        self.properties
            .iter()
            .flat_map(|it| [&it.getter, &it.setter])
            .flatten()
            .any(|name| *name == method.name)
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
