//! Writes the C# source of one wrapper. What all wrappers share is in `Wrapper.cs`.

mod types;

use std::collections::BTreeSet;

use anyhow::Result;
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use itertools::Itertools;

use self::types::Type;
use super::MARK;
use crate::api::help::{self, Span};
use crate::api::{Api, Class, Constant, Method, Property, Value};

/// The C# keywords that make likely names of arguments.
const KEYWORDS: [&str; 10] =
    ["base", "checked", "default", "event", "fixed", "in", "object", "out", "params", "string"];

struct Writer<'a> {
    api: &'a Api,
    class: &'a Class,
    /// Each a few lines, without their indentation.
    members: Vec<String>,
    names: BTreeSet<&'a str>,
}

pub fn source(api: &Api, class: &Class) -> Result<String> {
    let mut writer = Writer { api, class, members: Vec::new(), names: BTreeSet::new() };
    writer.constructors();
    class.families().for_each(|family| writer.constants(family));
    class.properties.iter().try_for_each(|property| writer.property(property))?;
    class.own_methods().try_for_each(|method| writer.method(method))?;
    class.signals.iter().try_for_each(|signal| writer.signal(signal))?;
    let mut names =
        writer.names.iter().map(|name| format!("private static readonly StringName _{name} = \"{name}\";"));
    writer.members.push(names.join("\n"));

    let Class { name, inherits, .. } = class;
    let indent = |member: &String| member.lines().map(|line| format!("    {line}\n")).collect::<String>();
    Ok(format!(
        "// {MARK}\n\nusing System;\nusing Godot;\n\nnamespace Sunder;\n\n{}\n\
         public sealed partial class {name} : Wrapper<{inherits}>\n{{\n{}}}\n",
        comment(format!("{} {}", class.help.brief, class.help.description).trim()),
        writer.members.iter().map(indent).join("\n"),
    ))
}

fn comment(text: &str) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let convert = |span| match span {
        Span::Text(text) => escape(text),
        Span::Code(name) | Span::Link(name) => format!("<c>{}</c>", escape(name)),
    };
    format!("/// <summary>{}</summary>", help::spans(text).into_iter().map(convert).join(""))
}

fn parameter_name(value: &Value) -> String {
    let name = value.name.to_lower_camel_case();
    if KEYWORDS.contains(&name.as_str()) { format!("@{name}") } else { name }
}

impl<'a> Writer<'a> {
    fn add(&mut self, name: &'a str, code: String) {
        self.names.insert(name);
        self.members.push(format!("{}\n{code}", comment(self.class.help.of(name))));
    }

    fn types_of(&self, values: &[Value]) -> Result<Vec<Type>> {
        values.iter().map(|value| Type::of(self.api, self.class, value)).collect()
    }

    fn constructors(&mut self) {
        let Class { name, inherits, .. } = self.class;
        self.names.insert(name);
        if self.class.is_instantiable {
            self.members.push(format!(
                "/// <summary>Makes a new one.</summary>\npublic {name}() : base(Instantiate(_{name})) {{ }}"
            ));
        }
        self.members.push(format!("private {name}({inherits} instance) : base(instance) {{ }}"));
        self.members.push(format!(
            "/// <summary>The wrapper of an object, or null if it is null, freed or of another class.</summary>\n\
             public static {name} Wrap(GodotObject instance) => WrapAs(instance, \"{name}\", it => new {name}(it));"
        ));
    }

    fn constants(&mut self, family: &[Constant]) {
        let comment = |constant: &Constant| comment(self.class.help.of(&constant.name));
        let Some(enum_name) = types::enum_name(family) else {
            return self.members.extend(family.iter().map(|it| {
                format!(
                    "{}\npublic const long {} = {};",
                    comment(it),
                    it.name.to_upper_camel_case(),
                    it.value
                )
            }));
        };
        let prefix = family[0].prefix();
        let cases = family.iter().map(|it| {
            format!(
                "    {}\n    {} = {},\n",
                comment(it),
                it.name[prefix.len()..].to_upper_camel_case(),
                it.value
            )
        });
        self.members.push(format!(
            "/// <summary>The <c>{prefix}_</c> constants.</summary>\npublic enum {enum_name}\n{{\n{}}}",
            cases.collect::<String>()
        ));
    }

    fn property(&mut self, property: &'a Property) -> Result<()> {
        let name = &property.value.name;
        let kind = Type::of(self.api, self.class, &self.class.value_of(property))?;
        let mut code = format!("public {} {}\n{{\n", kind.name(), name.to_upper_camel_case());
        code += &format!("    get => {};\n", kind.unpack(&format!("Base.Get(_{name})")));
        if property.setter.as_ref().is_some_and(|setter| !setter.is_empty()) {
            code += &format!("    set => Base.Set(_{name}, {});\n", kind.pack("value"));
        }
        self.add(name, code + "}");
        Ok(())
    }

    /// One overload for each optional argument, so that Godot fills in the defaults.
    fn method(&mut self, method: &'a Method) -> Result<()> {
        let Method { name, arguments, .. } = method;
        let returned = method
            .returned()
            .map(|it| Type::of(self.api, self.class, &Value { name: name.clone(), ..it.clone() }))
            .transpose()?;
        let types = self.types_of(arguments)?;
        let (modifier, start) = match method.is_static {
            true => ("static ", format!("ClassDB.ClassCallStatic(_{}, ", self.class.name)),
            false => ("", "Base.Call(".to_owned()),
        };
        let required = arguments.iter().filter(|argument| argument.default_value.is_none()).count();
        for count in required..=arguments.len() {
            let given = || arguments.iter().map(parameter_name).zip(&types).take(count);
            let parameters: Vec<_> = given().map(|(name, kind)| format!("{} {name}", kind.name())).collect();
            let packed: String = given().map(|(name, kind)| format!(", {}", kind.pack(&name))).collect();
            let call = format!("{start}_{name}{packed})");
            let (result, body) =
                returned.as_ref().map_or(("void".into(), call.clone()), |it| (it.name(), it.unpack(&call)));
            let title = name.to_upper_camel_case();
            self.add(
                name,
                format!("public {modifier}{result} {title}({}) =>\n    {body};", parameters.join(", ")),
            );
        }
        Ok(())
    }

    fn signal(&mut self, signal: &'a Method) -> Result<()> {
        let (name, title) = (&signal.name, signal.name.to_upper_camel_case());
        let types = self.types_of(&signal.arguments)?;
        let list = |item: &dyn Fn(usize, &Type) -> String| {
            types.iter().enumerate().map(|(place, kind)| item(place, kind)).join(", ")
        };
        let generics =
            if types.is_empty() { String::new() } else { format!("<{}>", list(&|_, kind| kind.name())) };
        let received = list(&|place, _| format!("Variant a{place}"));
        let passed = list(&|place, kind| kind.unpack(&format!("a{place}")));
        let relay = format!("Callable.From(({received}) => {{ if (IsHeard(value)) value({passed}); }})");
        let accessors = format!(
            "    add => Subscribe(_{name}, value, {relay});\n    remove => Unsubscribe(_{name}, value);"
        );
        self.add(name, format!("public event Action{generics} {title}\n{{\n{accessors}\n}}"));
        self.members.push(format!(
            "/// <summary>Await this for the next <see cref=\"{title}\"/>.</summary>\n\
             public SignalAwaiter When{title}() => Base.ToSignal(Base, _{name});"
        ));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_translated_and_escaped() {
        assert_eq!(
            comment("If [code]x < 1[/code] & [method B.g]."),
            "/// <summary>If <c>x &lt; 1</c> &amp; <c>B.g</c>.</summary>"
        );
    }
}
