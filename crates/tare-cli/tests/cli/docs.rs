//! The docs' examples and links. `UPDATE_EXPECT=1` rewrites the page that is made from the code.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use tare_shell::CommandLine;

use crate::sandbox::{Outcome, Sandbox};

const TOOLS_PREAMBLE: &str = "# Tools

Generated from `tare filters --format json`. A command is recognised behind prefixes such as `npx`, and
before `| head`, `| tail` or `| grep`. \"Also in scripts\" means that its format is recognised by its text
too, when a script, a task runner or a CI log prints it. All other output loses only its escape codes,
progress frames and repeated lines, and a file's text is never changed.

Each filter's captures are under `fixtures/`, beside the views that they get. A header that says
`documented:` in place of `captured:` marks output that was written from the tool's format.

| Filter | Commands | Also in scripts | Takes off |
|---|---|---|---|
";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

/// A page of the manual, taken apart.
#[derive(Default)]
struct Page {
    path: PathBuf,
    /// The language and the text of each block of code.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let source = fs::read_to_string(&path).unwrap();
        let (mut page, mut text) = (Self { path, ..Self::default() }, String::new());
        let mut language = String::new();
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (language, text) = (name.into_string(), String::new());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push((std::mem::take(&mut language), text.clone()));
                }
                Event::End(TagEnd::Heading(_)) => {
                    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
                    page.anchors
                        .push(text.to_lowercase().replace(is_dropped, "").replace(' ', "-"));
                }
                _ => {}
            }
        }
        page
    }
}

fn pages() -> impl Iterator<Item = Page> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "ARCHITECTURE.md", "packages/pi/README.md"].map(in_repository);
    docs.chain(others).filter(|path| path.extension() == Some("md".as_ref())).map(Page::read)
}

/// The text of every block in `language`.
fn examples(language: &str) -> Vec<String> {
    let blocks = pages().flat_map(|page| page.blocks).filter(|(name, _)| name == language);
    let found: Vec<_> = blocks.map(|(_, text)| text).collect();
    assert!(!found.is_empty(), "no example in {language}");
    found
}

/// Asserts that a block of `page` is `text`.
#[track_caller]
pub fn assert_quotes(page: &str, text: &str) {
    let blocks = Page::read(in_repository(page)).blocks;
    assert!(blocks.iter().any(|(_, block)| block == text), "{page} does not show:\n{text}");
}

#[test]
fn the_table_of_tools_is_current() {
    let listed = Sandbox::new().run("tare filters --format json").success();
    let cell = |value: &Value| value.as_str().unwrap().replace('|', r"\|");
    let row = |tool: Value| {
        let commands = tool["commands"].as_array().unwrap().iter();
        let commands = Vec::from_iter(commands.map(|it| format!("`{}`", cell(it)))).join(", ");
        let recognised = if tool["recognised"] == true { "yes" } else { "" };
        let (name, summary) = (cell(&tool["name"]), cell(&tool["summary"]));
        format!("| {name} | {commands} | {recognised} | {summary} |\n")
    };
    let table: String =
        serde_json::from_str::<Vec<_>>(&listed).unwrap().into_iter().map(row).collect();
    expect_file![in_repository("docs/tools.md")].assert_eq(&format!("{TOOLS_PREAMBLE}{table}"));
}

#[test]
fn the_readme_shows_a_real_capture_and_its_view() {
    let capture = read("fixtures/cargo-test/suite.txt");
    assert_quotes("README.md", capture.split_once("\n---\n").unwrap().1);
    assert_quotes("README.md", &read("fixtures/cargo-test/suite.view"));
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_found = target.exists()
                && (anchor.is_empty() || Page::read(target).anchors.iter().any(|it| it == anchor));
            assert!(is_found, "{}: {link}", page.path.display());
        }
    }
}

#[test]
fn tare_takes_every_line_that_calls_it() {
    let is_a_tool = |word: &str| {
        tare_engine::tools()
            .flat_map(|tool| tool.commands)
            .any(|it| it.split(' ').next() == Some(word))
    };
    for block in examples("sh") {
        let (sandbox, line) = (Sandbox::new(), CommandLine::parse(&block));
        assert!(!line.pipelines.is_empty(), "{block}");
        for call in line.invocations().filter(|it| it.program == "tare" && !is_a_tool(&it.args[0]))
        {
            let mut args: Vec<_> = call.args.iter().map(String::as_str).collect();
            // These would serve. The parser reads all that stands before a plea for help.
            if ["dashboard", "gateway"].contains(&args[0]) {
                args.insert(args.iter().position(|it| *it == "--").unwrap_or(args.len()), "--help");
            }
            let outcome = Outcome::of(sandbox.tare(&args).env("PATH", sandbox.path("bin")));
            assert!(matches!(outcome.status.code(), Some(0 | 1)), "{args:?}: {outcome:?}");
        }
    }
}

#[test]
fn every_console_example_prints_what_it_shows() {
    for block in examples("console") {
        let (line, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let sandbox = Sandbox::new();
        sandbox.install("cargo", "");
        assert_eq!(sandbox.run(line).success(), shown);
    }
}

#[test]
fn every_toml_example_loads_and_passes_its_tests() {
    // A built-in tool's file is for the build script, and no command reads one.
    for block in examples("toml").into_iter().filter(|block| !block.starts_with("summary =")) {
        let sandbox = Sandbox::new();
        let (file, line) = match block.contains("schema_version") {
            true => ("filters", "tare verify --require-all"),
            false => ("config", "tare true"),
        };
        sandbox.write(&format!("home/.config/tare/{file}.toml"), block);
        sandbox.run(line).success();
    }
}

#[test]
fn the_example_of_a_mistake_is_what_tare_says() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.config/tare/config.toml", "exclude = []\nlosless = true\n");
    let said = sandbox.run("tare true").stderr;
    let home = sandbox.path("home");
    assert_quotes("docs/configuration.md", &said.replace(home.to_str().unwrap(), "/home/dev"));
}

#[test]
fn the_example_of_an_agent_is_a_real_one() {
    assert_quotes("docs/adding-an-agent.md", &read("crates/tare-agents/src/agents/kilo.rs"));
}
