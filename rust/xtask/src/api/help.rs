//! Reads the editor's help pages, which gdext makes of the `///` comments.

use std::collections::HashMap;

use anyhow::Result;
use roxmltree::{Document, Node};

/// The help of one class. Its texts are in Godot's BBCode, each on one line.
#[derive(Default)]
pub struct Help {
    pub class: String,
    pub brief: String,
    pub description: String,
    members: HashMap<String, String>,
}

/// A stretch of a text.
#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    /// A class, a member, or both as in `Class.member`.
    Link(&'a str),
}

fn words_in(node: Node) -> String {
    let texts = node.descendants().filter(Node::is_text).filter_map(|text| text.text());
    let text = texts.collect::<Vec<_>>().join(" ").replace("[br]", " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Help {
    pub fn parse(page: &str) -> Result<Self> {
        let page = Document::parse(page)?;
        let class = page.root_element();
        let part = |tag| class.children().find(|part| part.has_tag_name(tag)).map(words_in);
        let members = class.children().flat_map(|section| section.children());
        Ok(Self {
            class: class.attribute("name").unwrap_or_default().into(),
            brief: part("brief_description").unwrap_or_default(),
            description: part("description").unwrap_or_default(),
            members: members.filter_map(|it| Some((it.attribute("name")?.into(), words_in(it)))).collect(),
        })
    }

    pub fn of(&self, member: &str) -> &str {
        self.members.get(member).map_or("", String::as_str)
    }
}

pub fn spans(mut text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some((before, (tag, after))) =
        text.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
    {
        spans.push(Span::Text(before));
        let (kind, name) = tag.split_once(' ').unwrap_or((tag, tag));
        let (span, rest) = match after.split_once(&format!("[/{kind}]")) {
            Some((code, rest)) if kind.starts_with("code") => (Span::Code(code), rest),
            Some((styled, rest)) => (Span::Text(styled), rest),
            None => (Span::Link(name), after),
        };
        spans.push(span);
        text = rest;
    }
    spans.push(Span::Text(text));
    spans
}

#[cfg(test)]
mod tests {
    use super::Span::{Code, Link, Text};
    use super::*;

    #[test]
    fn a_page_gives_its_texts_and_a_text_its_spans() {
        let page = r#"<class name="A"><brief_description>One.</brief_description><description>Two.</description>
            <methods><method name="f"><param name="x"/><description>
            If [code]x[0] &lt; 1[/code].[br][br]See [method B.g], [C].</description></method></methods></class>"#;
        let help = Help::parse(page).unwrap();
        assert_eq!([&help.class, &help.brief, &help.description], ["A", "One.", "Two."]);
        assert_eq!(
            spans(help.of("f")),
            [Text("If "), Code("x[0] < 1"), Text(". See "), Link("B.g"), Text(", "), Link("C"), Text(".")]
        );
    }
}
