//! Dart and Flutter: the analyser, pub, the test runner and stack traces.

use crate::block::{Format, Order, Part};
use crate::filter::Context;
use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::install::{self, Step};
use crate::shapes::test_run::PASSING_TESTS;
use crate::shapes::{diagnostics, failures, traces};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "dart",
    summary: "Passing tests, framework frames and lists of packages; the analyser's findings by file",
    commands: &["dart", "flutter"],
    signatures: &[".dart:", "00:00 +0: ", "Resolving dependencies..."],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static OUTDATED: Reason =
    Reason::gathered("package with a newer version", "packages with newer versions");

const LIBRARIES: [&str; 8] = [
    "dart:",
    "package:flutter/",
    "package:flutter_test/",
    "package:matcher/",
    "package:stack_trace/",
    "package:test/",
    "package:test_api/",
    "package:test_core/",
];

fn filter(lines: &[Line], context: &Context) {
    mark_failures(lines);
    cut_passing_tests(lines);
    if lines.iter().any(|line| line.text().starts_with("Resolving dependencies")) {
        shrink_packages(lines, context);
    }
    for &line in lines.iter().filter(|line| line.is_open()) {
        if line.text().trim_ascii_start() == "<asynchronous suspension>" {
            line.noise();
        } else {
            respell_finding(line);
        }
    }
    for_open_runs(lines, |lines| traces::cut_library_lines(lines, is_library_frame));
    for_open_runs(lines, |lines| diagnostics::shrink(lines, |head| head.is_in(&["dart"])));
}

/// The tests that have passed so far, and the one that is running, from `00:02 +5 ~1 -1: adds`.
fn status(text: &str) -> Option<(usize, &str)> {
    static STATUS: Pattern = Pattern::new(r"^\d+:\d\d \+(\d+)(?: ~\d+)?(?: -\d+)?: (.*?) *$");
    let [passed, name] = STATUS.groups(text)?;
    Some((passed.parse().ok()?, name))
}

/// A widget test prints its exception first, and its `[E]` line then only points to that.
fn mark_failures(lines: &[Line]) {
    static FORMAT: Format = Format {
        part: |text| match is_library_frame(text) {
            Some(_) => Part::Frame,
            None if text.starts_with("To run this test again: ") => Part::Detail,
            None => Part::Message,
        },
        order: Order::ErrorFirst,
    };
    for (at, &line) in lines.iter().enumerate() {
        let Some((_, name)) = status(line.text()) else { continue };
        let next = lines.get(at + 1).map_or("", |next| next.text());
        match name.strip_suffix(" [E]") {
            Some(_) if next.starts_with("  Test failed. See exception logs above.") => {}
            Some(name) => failures::begin(line, name, &FORMAT),
            None if next.starts_with("══╡ EXCEPTION ") => {
                failures::begin(line, name, &FORMAT)
            }
            None => failures::end(line),
        }
    }
}

/// A status is printed as its test starts, so the next one tells how that went. One with output
/// under it stays, and so does the last.
fn cut_passing_tests(lines: &[Line]) {
    for pair in lines.windows(2) {
        let Some((passed, name)) = status(pair[0].text()) else { continue };
        let Some((later, next)) = status(pair[1].text()) else { continue };
        if name.ends_with(" [E]") {
            continue;
        } else if later > passed {
            pair[0].cut_items(&PASSING_TESTS, later - passed);
        } else if next.strip_suffix(" [E]").unwrap_or(next) == name || name.starts_with("loading ")
        {
            pair[0].merged();
        }
    }
}

fn shrink_packages(lines: &[Line], context: &Context) {
    static PACKAGE: Pattern =
        Pattern::new(r"^([-+ ]) ([a-z_]\w*) \d\S*( \(\S+ available\))?(?: from sdk \w+)?$");
    install::shrink(lines, context, |text| match PACKAGE.groups(text) {
        Some(["+", name, _]) => Some(Step::Added(name)),
        Some(["-", name, _]) => Some(Step::Removed(name)),
        Some([_, name, ""]) => Some(Step::Present(name)),
        _ => {
            matches!(text.trim_ascii_end(), "Resolving dependencies..." | "Downloading packages...")
                .then_some(Step::Chatter)
        }
    });
    for line in lines {
        if let Some([" ", name, newer]) = PACKAGE.groups(line.text())
            && !newer.is_empty()
            && !context.command.text.contains(name)
        {
            line.cut(&OUTDATED);
        }
    }
}

/// Turns a finding of `dart analyze` or `flutter analyze` into the form that compilers print.
fn respell_finding(line: Line) {
    static DART: Pattern =
        Pattern::new(r"^ *(error|warning|info) - (\S+\.dart:\d+:\d+) - (.*) - (\w+)$");
    static FLUTTER: Pattern =
        Pattern::new(r"^ *(error|warning|info) • (.*) • (\S+\.dart:\d+:\d+) • (\w+)$");
    let flutter =
        || FLUTTER.groups(line.text()).map(|[level, text, at, rule]| [level, at, text, rule]);
    if let Some([level, place, message, rule]) = DART.groups(line.text()).or_else(flutter) {
        line.edit(format_args!("{place}: {level}: {message} ({rule})"));
    }
}

/// Reads the virtual machine's `#3 main (URI:1:2)` and the test runner's `URI 1:2  main`.
fn is_library_frame(text: &str) -> Option<bool> {
    static FRAME: Pattern = Pattern::new(
        r"^ *(?:#\d+ +.* \(((?:dart|package|file):\S+)\)|(dart:\S+|\S+\.dart) +(?:\d+:\d+ +)?\S.*)$",
    );
    let [numbered, terse] = FRAME.groups(text)?;
    Some(LIBRARIES.iter().any(|it| numbered.starts_with(it) || terse.starts_with(it)))
}
