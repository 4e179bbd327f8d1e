//! Checks the manual: its links lead somewhere, and no snippet is without a test.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser as _;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::{Task, paths};

struct Block {
    language: String,
    text: String,
    heading: String,
    /// Among the blocks under that heading.
    index: usize,
}

#[derive(Default)]
struct Page {
    /// From the repository's root.
    path: PathBuf,
    anchors: BTreeSet<String>,
    links: Vec<String>,
    blocks: Vec<Block>,
}

impl Page {
    fn parse(path: &Path, markdown: &str) -> Self {
        let mut page = Self { path: path.into(), ..Self::default() };
        let (mut text, mut heading, mut language) = (String::new(), String::new(), String::new());
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = if let CodeBlockKind::Fenced(info) = kind { info.into() } else { "".into() };
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::Heading(_)) => {
                    heading.clone_from(&text);
                    page.anchors.insert(anchor_of(&heading));
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push(Block {
                    language: language.clone(),
                    text: text.clone(),
                    heading: heading.clone(),
                    index: page.blocks.iter().filter(|block| block.heading == heading).count(),
                }),
                _ => {}
            }
        }
        page
    }

    /// Each link within the repository, with the file that it names, if that exists, and its anchor.
    fn targets(&self) -> impl Iterator<Item = (&str, Option<PathBuf>, &str)> {
        let own = paths::repository().join(&self.path);
        self.links.iter().filter(|link| !link.contains("://")).map(move |link| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { own.clone() } else { own.with_file_name("").join(file) };
            (link.as_str(), file.canonicalize().ok(), anchor)
        })
    }

    fn file(&self) -> PathBuf {
        paths::repository().join(&self.path).canonicalize().unwrap()
    }
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let is_kept = |it: &char| it.is_alphanumeric() || "_- ".contains(*it);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The files in a folder of the repository that have an extension, with their texts.
fn files_in(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let files = paths::files_below(&paths::repository().join(folder), &[]).unwrap().into_iter();
    let wanted = files.filter(|file| file.extension().is_some_and(|it| it == extension));
    wanted.map(|file| read(Path::new(folder).join(file))).collect()
}

fn read(path: PathBuf) -> (PathBuf, String) {
    let text = fs::read_to_string(paths::repository().join(&path)).unwrap().replace('\r', "");
    (path, text)
}

fn pages() -> Vec<Page> {
    let readmes = ["README.md", "CHANGELOG.md", "addons/sunder/README.md"].map(|path| read(path.into()));
    readmes.into_iter().chain(files_in("docs", "md")).map(|(path, text)| Page::parse(&path, &text)).collect()
}

fn broken_links(page: &Page, pages: &[Page]) -> Vec<String> {
    let anchors: HashMap<_, _> = pages.iter().map(|page| (page.file(), &page.anchors)).collect();
    let leads_somewhere = |file: &PathBuf, anchor: &str| {
        anchor.is_empty() || anchors.get(file).is_some_and(|anchors| anchors.contains(anchor))
    };
    page.targets()
        .filter(|(_, file, anchor)| !file.as_ref().is_some_and(|file| leads_somewhere(file, anchor)))
        .map(|(link, ..)| format!("{}: {link}", page.path.display()))
        .collect()
}

/// What the GDScript tests say, without comments, and without the spaces that the formatter may move.
fn gdscript_tests() -> String {
    let sources = files_in("tests/cases", "gd");
    let lines = sources.iter().flat_map(|(_, source)| source.lines());
    lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace).collect()
}

fn untested_snippets(page: &Page) -> Vec<String> {
    let tests = gdscript_tests();
    let name = page.path.to_string_lossy().replace('\\', "/");
    let problem = |Block { language, text, heading, index }: &Block| {
        let index = if *index > 0 { format!(", {index}") } else { String::new() };
        let call = format!("snippet({name:?}, {heading:?}{index})");
        let is_preloaded_example = |(path, source): &(PathBuf, String)| {
            source == text
                && tests.contains(&format!("res://examples/{}", path.file_name().unwrap().display()))
        };
        let is_tested = match language.as_str() {
            _ if tests.contains(&call.replace(' ', "")) => true,
            "text" => true,
            "sh" => are_known_commands(text),
            "csharp" => files_in("tests/csharp", "cs").iter().any(|(_, source)| source == text),
            _ => files_in("tests/examples", "gd").iter().any(is_preloaded_example),
        };
        (!is_tested).then(|| format!("no test in tests/cases runs {call}"))
    };
    page.blocks.iter().filter_map(problem).collect()
}

/// Commands that build or test cannot run inside a test. Our own must at least parse.
fn are_known_commands(script: &str) -> bool {
    script.replace("\\\n", "").lines().all(|line| {
        let line = line.split('#').next().unwrap_or_default().replace(['[', ']'], "").replace("$(", " ");
        let line = line.split(')').next().unwrap_or_default();
        let words: Vec<_> = line.split_whitespace().skip_while(|word| word.contains('=')).collect();
        match words[..] {
            ["cargo", "xtask", ..] => Task::try_parse_from(&words[1..]).is_ok(),
            [] | ["cargo" | "dotnet", ..] => true,
            _ => false,
        }
    })
}

#[test]
fn every_link_leads_somewhere() {
    let pages = pages();
    assert_eq!(pages.iter().flat_map(|page| broken_links(page, &pages)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let pages = pages();
    let listed: BTreeSet<_> = pages[0].targets().filter_map(|(_, file, _)| file).collect();
    let chapters = pages.iter().filter(|page| page.path.parent() == Some(Path::new("docs")));
    let unlisted = chapters.filter(|page| !listed.contains(&page.file()));
    assert_eq!(unlisted.map(|page| page.path.to_str().unwrap()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_snippet_has_a_test() {
    assert_eq!(pages().iter().flat_map(untested_snippets).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_bad_link_and_a_new_snippet_are_found() {
    let page = |markdown| Page::parse(Path::new("docs/debris.md"), markdown);
    let links = page("[a](#the-pool) [b](../LICENSE) [c](https://a.b) [d](no.md) ![e](no.png) [f](2d.md#no)");
    assert_eq!(broken_links(&links, &pages()).len(), 3);
    for (markdown, untested) in [
        ("# The pool\n```gdscript\npass\n```", 0),
        ("# The pool\n```gdscript\npass\n```\n```gdscript\npass\n```", 1),
        ("# New\n```gd\npass\n```\n\n    indented\n\n- ```csharp\n  int a;\n  ```", 3),
        ("```sh\ncargo xtask test --only rust # fine\n```", 0),
        ("```sh\ncargo xtask tset\n```\n```sh\ngodot --headless\n```", 2),
    ] {
        assert_eq!(untested_snippets(&page(markdown)).len(), untested, "{markdown}");
    }
}
