//! cargo-nextest, which runs each test in a process of its own.

use super::cargo_test;
use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::shapes::failures;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "nextest",
    summary: "Passing tests, and libtest's report around each failure",
    commands: &["cargo nextest run"],
    signatures: &[" Nextest run ID ", "        PASS [ "],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static REPORT: Reason = Reason::gathered("line of libtest's report", "lines of libtest's report");

fn filter(lines: &[Line], _: &Context) {
    failures::mark(
        lines,
        &cargo_test::PANIC,
        |text| text.strip_prefix("        FAIL [")?.rsplit(' ').next(),
        |text| {
            outcome(text).is_some()
                || text.starts_with("     Summary [")
                || text.starts_with("error: test run")
        },
    );
    test_run::shrink(lines, outcome);
    let mut failed_test = None;
    for line in lines.iter().filter(|line| line.is_open()) {
        let text = line.text().trim_ascii();
        if line.text().starts_with("        FAIL [") {
            failed_test = text.rsplit(' ').next();
        } else if line.text().starts_with("     Summary [") {
            failed_test = None;
        } else if failed_test.is_some_and(|name| is_libtest_report(text, name)) {
            line.cut(&REPORT);
        }
    }
}

fn outcome(text: &str) -> Option<Outcome> {
    if text.starts_with("        PASS [") {
        Some(Outcome::Passed)
    } else if text.starts_with("        SKIP [") {
        Some(Outcome::Skipped)
    } else {
        (text == "────────────" || text.starts_with(" Nextest run ID ")).then_some(Outcome::Chatter)
    }
}

/// Whether libtest says only what nextest has said: that `name` ran and failed.
fn is_libtest_report(text: &str, name: &str) -> bool {
    let verdict = text.strip_prefix("test ").and_then(|rest| rest.strip_prefix(name));
    text == name
        || text.is_empty()
        || text == "failures:"
        || verdict == Some(" ... FAILED")
        || cargo_test::is_count(text)
        || text.starts_with("test result: FAILED. 0 passed; 1 failed; ")
}
