//! Elixir's Mix: compiling, fetching dependencies and ExUnit's runs.

use crate::block::{Format, Order, Part};
use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::install::{self, Step};
use crate::shapes::test_run::PASSING_TESTS;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "mix",
    summary: "Compiling, passing tests, and long lists of dependencies",
    commands: &["mix"],
    signatures: &[" files (.ex)", " file (.ex)", "Running ExUnit with seed"],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    failures::mark(lines, &FAILURE, failed_test, failures::is_flush);
    drop_quiet_compilations(lines);
    cut_traced_tests(lines);
    if context.ran("mix deps.get") {
        for_open_runs(lines, |lines| shrink_dependencies(lines, context));
    }
}

/// `Generated money app` says all that the lines leading straight to it do.
fn drop_quiet_compilations(lines: &[Line]) {
    let mut generated = None;
    for line in lines.iter().rev() {
        let text = line.text();
        let is_compiling = text.starts_with("Compiling ") && text.ends_with(')');
        if generated.is_some() && (is_compiling || text.strip_prefix("==> ") == generated) {
            line.merged();
        } else {
            generated = text.strip_prefix("Generated ").and_then(|rest| rest.strip_suffix(" app"));
        }
    }
}

/// `--trace` lists a failed test just like a passing one, but puts its report straight after it.
fn cut_traced_tests(lines: &[Line]) {
    static ENDED: Pattern =
        Pattern::new(r"  \* (?:test|doctest|property) .* \([\d.]+ms\) \[L#\d+\]$");
    static REPORT: Pattern = Pattern::new(r"^ *\d+\) ");
    // A test is announced, and then written over with its time.
    for pair in lines.windows(2).filter(|pair| pair[0].text().starts_with("  * ")) {
        if let Some((name, _)) = pair[0].text().rsplit_once(" [L#")
            && pair[1].text().strip_prefix(name).is_some_and(|rest| rest.starts_with(" ("))
        {
            pair[0].merged();
        }
    }
    let mut next: Option<&str> = None;
    for line in lines.iter().rev().filter(|line| line.is_open() && !line.is_blank()) {
        let text = line.text();
        if text.starts_with("  * ")
            && ENDED.matches(text)
            && next.is_some_and(|next| !REPORT.matches(next))
        {
            line.cut(&PASSING_TESTS);
        }
        next = Some(text);
    }
}

fn shrink_dependencies(lines: &[Line], context: &Context) {
    static VERSION: Pattern = Pattern::new(r"^  (\w+) \d\S*$");
    let mut heading = "";
    install::shrink(lines, context, |text| {
        if let Some([name]) = VERSION.groups(text) {
            return match heading {
                "New:" => Some(Step::Added(name)),
                "Unchanged:" => Some(Step::Present(name)),
                _ => None,
            };
        }
        if !text.starts_with(' ') {
            heading = text;
        }
        let is_chatter = text == "Resolving Hex dependencies..."
            || text.starts_with("Resolution completed in ")
            || (text.starts_with("* Getting ") && text.ends_with(" (Hex package)"));
        is_chatter.then_some(Step::Chatter)
    });
}

/// ExUnit gives the test's own place first, and its stack trace last.
static FAILURE: Format = Format {
    part: |text| match failures::usual_part(text) {
        Part::Frame => Part::Detail,
        _ if text.trim_ascii_start().starts_with("code: ") => Part::Detail,
        _ if text.starts_with("       ") && (text.contains(".ex:") || text.contains(".exs:")) => {
            Part::Frame
        }
        part => part,
    },
    order: Order::ErrorFirst,
};

fn failed_test(text: &str) -> Option<&str> {
    failures::numbered_title(text).filter(|test| test.ends_with(')'))
}
