//! Writes the class reference of the manual, a page of Markdown for each class.

use itertools::Itertools;

use super::MARK;
use crate::api::help::{self, Span};
use crate::api::{Api, Class, Method, Property, Value};

pub fn index(api: &Api) -> String {
    let rows = api.classes.iter().sorted_by_key(|class| &class.name).map(|class| {
        [link(api, &class.name), format!("`{}`", class.inherits), markdown(api, &class.help.brief)]
    });
    format!(
        "<!-- {MARK} -->\n# Class reference\n\nThe editor has the same pages: press F1.\n\n{}",
        table(["Class", "Extends", "Summary"], rows)
    )
}

pub fn page(api: &Api, class: &Class) -> String {
    let about = |member: &str| markdown(api, class.help.of(member));
    let properties = class.properties.iter().map(|property| {
        let Value { name, kind, .. } = &property.value;
        [format!("`{name}`"), link(api, &type_name(kind)), default_of(api, class, property), about(name)]
    });
    let methods = class.own_methods().map(|method| {
        let returned = method.returned().map(|value| link(api, &type_name(&value.kind)));
        [signature(method), returned.unwrap_or_default(), about(&method.name)]
    });
    let signals = class.signals.iter().map(|signal| [signature(signal), about(&signal.name)]);
    let constants =
        class.constants.iter().map(|it| [format!("`{}`", it.name), it.value.to_string(), about(&it.name)]);
    let parts = [
        format!("Extends `{}`. {}\n", class.inherits, markdown(api, &class.help.brief)),
        markdown(api, &class.help.description) + "\n",
        section("Properties", ["Property", "Type", "Default", "Description"], properties),
        section("Methods", ["Method", "Returns", "Description"], methods),
        section("Signals", ["Signal", "Description"], signals),
        section("Constants", ["Constant", "Value", "Description"], constants),
    ];
    let body = parts.iter().filter(|part| !part.trim().is_empty()).join("\n");
    format!("<!-- {MARK} -->\n# {}\n\n{body}", class.name)
}

fn section<const N: usize>(title: &str, head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut rows = rows.peekable();
    if rows.peek().is_none() { String::new() } else { format!("## {title}\n\n{}", table(head, rows)) }
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |row: [String; N]| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "));
    format!("| {} |\n|{}\n{}", head.join(" | "), "---|".repeat(N), rows.map(line).join(""))
}

fn markdown(api: &Api, text: &str) -> String {
    let convert = |span| match span {
        Span::Text(text) => text.replace('<', "\\<"),
        Span::Code(code) => format!("`{code}`"),
        Span::Link(name) => link(api, name),
    };
    help::spans(text).into_iter().map(convert).collect()
}

/// A name such as `Class`, `Class.member` or `Array[Class]`, which is a link if that class is ours.
fn link(api: &Api, name: &str) -> String {
    match name.split(|it: char| !it.is_alphanumeric()).find(|word| api.has_class(word)) {
        Some(class) => format!("[`{name}`]({class}.md)"),
        None => format!("`{name}`"),
    }
}

/// As GDScript writes it.
fn type_name(kind: &str) -> String {
    match kind.split_once("::") {
        Some(("typedarray", element)) => format!("Array[{element}]"),
        Some(("typeddictionary", types)) => format!("Dictionary[{}]", types.replace(';', ", ")),
        Some((_, name)) => name.to_owned(),
        None => kind.to_owned(),
    }
}

fn signature(method: &Method) -> String {
    let mut arguments = method.arguments.iter().map(|argument| {
        let default = argument.default_value.as_ref().map(|value| format!(" = {value}"));
        format!("{}: {}{}", argument.name, type_name(&argument.kind), default.unwrap_or_default())
    });
    format!("`{}{}({})`", if method.is_static { "static " } else { "" }, method.name, arguments.join(", "))
}

fn default_of(api: &Api, class: &Class, property: &Property) -> String {
    let name = &property.value.name;
    let Some(default) = class.defaults.get(name).filter(|it| !it.value.is_empty()) else {
        return String::new();
    };
    let family = api.family_for(class, name).map_or(&[][..], |(_, family)| family);
    let constant = family.iter().find(|constant| constant.value.to_string() == default.value);
    let value = constant.map_or(&default.value, |constant| &constant.name);
    format!("`{value}` {}", default.unit).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::help::Help;

    #[test]
    fn a_page_has_defaults_signatures_and_links() {
        let class = r#"{"name": "Gun", "inherits": "Node", "constants": [{"name": "MODE_AUTO", "value": 1}],
            "properties": [{"name": "mode", "type": "int", "getter": "get_mode"}, {"name": "range", "type": "float"}],
            "defaults": {"mode": {"value": "1", "unit": ""}, "range": {"value": "2.5", "unit": "m"}},
            "methods": [{"name": "get_mode"}, {"name": "all", "is_static": true,
                "arguments": [{"name": "n", "type": "int", "default_value": "3"}],
                "return_value": {"type": "typedarray::Gun"}}]}"#;
        let help = r#"<class name="Gun"><members><member name="range">[code]a|b[/code], [Node], [member Gun.mode].
            </member></members></class>"#;
        let mut api: Api = serde_json::from_str(&format!(r#"{{"classes": [{class}]}}"#)).unwrap();
        api.classes[0].help = Help::parse(help).unwrap();
        let page = page(&api, &api.classes[0]);
        for row in [
            "| `mode` | `int` | `MODE_AUTO` |",
            "| `range` | `float` | `2.5` m | `a\\|b`, `Node`, [`Gun.mode`](Gun.md). |",
            "| `static all(n: int = 3)` | [`Array[Gun]`](Gun.md) |",
        ] {
            assert!(page.contains(row), "no {row} in {page}");
        }
        assert!(!page.contains("get_mode") && !page.contains("## Signals"), "{page}");
    }
}
