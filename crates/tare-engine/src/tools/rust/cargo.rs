//! Cargo's builds, and what rustc, Clippy and rustdoc report in them.

use crate::filter::Context;
use crate::line::{Line, Reason, for_open_runs};
use crate::shapes::diagnostics;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "cargo",
    summary: "Compile and download progress; diagnostics by file, without gutters or stock hints",
    commands: &[
        "cargo add",
        "cargo bench",
        "cargo build",
        "cargo check",
        "cargo clippy",
        "cargo doc",
        "cargo fetch",
        "cargo fix",
        "cargo install",
        "cargo nextest",
        "cargo package",
        "cargo run",
        "cargo test",
        "cargo tree",
        "cargo update",
        "rustc",
    ],
    signatures: &["   Compiling ", "    Checking ", "    Finished `", " --> "],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static LOCKED: Reason = Reason::gathered("newly locked package", "newly locked packages");

/// Cargo aligns its verbs to end at this column.
const VERB_WIDTH: usize = 12;

fn filter(lines: &[Line], context: &Context) {
    let changes_the_lock = context.ran("cargo update") || context.ran("cargo add");
    let end_of_build = end_of_build(lines, context);
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map(|next| next.text().trim_ascii_start());
        match status(line.text()) {
            // The last line says where a build that was cut short had got to.
            Some(_) if next.is_none() && !line.text().contains("Finished") => {}
            Some(_) if index >= end_of_build => {}
            Some(("Adding", rest)) if !changes_the_lock && names_a_crate(rest) => line.cut(&LOCKED),
            Some(("Finished", _)) if next.is_some_and(|next| next.starts_with("Running ")) => {
                line.noise();
            }
            Some(("Finished", rest)) => shorten_verdict(*line, rest),
            Some((verb, rest)) if is_progress(verb, rest) => line.noise(),
            _ => drop_stock_hint(*line),
        }
    }
    for_open_runs(lines, |lines| diagnostics::shrink(lines, |head| head.is_in(&["rs"])));
}

/// Where the last build ends. Later lines are a program's, whatever they look like.
fn end_of_build(lines: &[Line], context: &Context) -> usize {
    let is_verdict = |line: &Line| {
        matches!(status(line.text()), Some(("Finished", _))) || line.text().starts_with("error")
    };
    // With no verdict, only the command shows that cargo printed any of this.
    let may_be_under_way = context.is_fragment || !context.invocations.is_empty();
    match lines.iter().rposition(is_verdict) {
        Some(last) if !lines[last].text().starts_with("error") => last + 1,
        None if !may_be_under_way => 0,
        _ => lines.len(),
    }
}

fn status(text: &str) -> Option<(&str, &str)> {
    let (verb, rest) = text.split_at_checked(VERB_WIDTH)?;
    let verb = verb.trim_ascii_start();
    let is_verb =
        verb.starts_with(char::is_uppercase) && verb.bytes().all(|b| b.is_ascii_alphabetic());
    Some((verb, rest.strip_prefix(' ').filter(|_| is_verb)?))
}

fn is_progress(verb: &str, rest: &str) -> bool {
    match verb {
        "Checking" | "Compiling" | "Documenting" | "Fresh" => names_a_crate(rest),
        "Downloaded" | "Downloading" => names_a_crate(rest) || rest.contains("crates"),
        "Updating" => rest.ends_with(" index"),
        "Blocking" => rest.starts_with("waiting for file lock"),
        _ => false,
    }
}

/// `serde v1.0.200`.
fn names_a_crate(text: &str) -> bool {
    let version = text.split(' ').nth(1).and_then(|word| word.strip_prefix('v'));
    version.is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()))
}

fn shorten_verdict(line: Line, rest: &str) {
    if let (Some((profile, _)), Some((_, time))) =
        (rest.split_once(" ["), rest.split_once("(s) in "))
    {
        line.reshape(format_args!("Finished {profile} in {time}"));
    }
}

fn drop_stock_hint(line: Line) {
    const HINTS: [&str; 5] = [
        "warning: build failed, waiting for other jobs to finish",
        "For more information about this error, try `rustc --explain",
        "For more information about an error, try `rustc --explain",
        "Some errors have detailed explanations: ",
        "= help: to override `-D ",
    ];
    const UNDERSCORE_HINT: &str = " help: if this is intentional, prefix it with an underscore";
    let text = line.text().trim_ascii_start();
    if let Some(page) = text.strip_prefix("= help: for further information visit https://") {
        // The anchor is the lint's name, which an `allow` needs.
        if let Some((_, lint)) = page.split_once("/index.html#") {
            line.edit(format_args!("  = clippy::{lint}"));
        }
    } else if HINTS.iter().any(|hint| text.starts_with(hint)) || is_about_a_lint_level(text) {
        line.noise();
    } else if text.starts_with('|')
        && let Some((marks, _)) = text.split_once(UNDERSCORE_HINT)
    {
        line.edit(format_args!("  {marks}"));
    } else if text.starts_with("warning: `")
        && let Some((count, _)) = text.split_once(" (run `cargo ")
    {
        line.edit(count);
    }
}

/// Whether a note says only that a warning is on. One that explains a denial stays.
fn is_about_a_lint_level(text: &str) -> bool {
    (text.starts_with("= note: `#[warn(") && text.ends_with(" on by default"))
        || (text.starts_with("= note: `-D ") && text.ends_with("implied by `-D warnings`"))
}
