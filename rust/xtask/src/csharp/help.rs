//! Turns the editor's help into C# documentation comments.

use std::collections::HashMap;

use anyhow::Result;
use roxmltree::{Document, Node};

const MARKUP: [(&str, &str); 12] = [
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    ("[br]", " "),
    ("[code]", "<c>"),
    ("[/code]", "</c>"),
    ("[codeblock]", "<code>"),
    ("[codeblock lang=gdscript]", "<code>"),
    ("[/codeblock]", "</code>"),
    ("[method ", "["),
    ("[member ", "["),
    ("[signal ", "["),
];

/// Descriptions by class and member. A class's own is under the empty name.
#[derive(Default)]
pub struct Help(HashMap<(String, String), String>);

fn words_in(node: Node) -> String {
    let texts = node.descendants().filter(Node::is_text).filter_map(|text| text.text());
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

impl Help {
    pub fn parse(pages: &[String]) -> Result<Self> {
        let mut help = Self::default();
        for page in pages {
            let page = Document::parse(page)?;
            let class = page.root_element();
            let mut add = |member: &str, text| {
                help.0.insert((class.attribute("name").unwrap_or_default().into(), member.into()), text)
            };
            let about = class.children().filter(|part| part.tag_name().name().ends_with("description"));
            add("", about.map(words_in).collect::<Vec<_>>().join(" "));
            for member in class.children().flat_map(|section| section.children()) {
                member.attribute("name").and_then(|name| add(name, words_in(member)));
            }
        }
        Ok(help)
    }

    pub fn comment(&self, class: &str, member: &str) -> String {
        let text = self.0.get(&(class.into(), member.into())).cloned().unwrap_or_default();
        let text = MARKUP.iter().fold(text, |text, (from, to)| text.replace(from, to));
        format!("/// <summary>{}</summary>", text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_translated_and_escaped() {
        let page = r#"<class name="A"><brief_description>One.</brief_description><description>Two.</description>
            <methods><method name="f"><param name="x"/><description>
            If [code]x &lt; 1[/code].[br][br]See [method B.g].</description></method></methods></class>"#;
        let help = Help::parse(&[page.to_owned()]).unwrap();
        assert_eq!(help.comment("A", ""), "/// <summary>One. Two.</summary>");
        assert_eq!(help.comment("A", "f"), "/// <summary>If <c>x &lt; 1</c>. See [B.g].</summary>");
    }
}
