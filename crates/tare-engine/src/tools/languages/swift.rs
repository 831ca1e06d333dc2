//! Swift's package manager, compiler and test libraries.

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::diagnostics::{self, Head};
use crate::shapes::test_run::{self, Outcome, PASSING_TESTS};
use crate::signal;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "swift",
    summary: "Build steps, passing tests, and diagnostics by file",
    commands: &["swift build", "swift test", "swiftc"],
    signatures: &["Building for debugging...", "Test Case '", "Test case '", ".swift:"],
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    test_run::shrink(lines, outcome);
    // Unless its result comes next, this names the test that printed, crashed or hangs.
    for pair in lines.windows(2) {
        if let Some(test) = pair[0].text().strip_prefix("Test Case '")
            && let Some((name, _)) = test.split_once("' started")
            && pair[1].text().contains(name)
        {
            // A name that reads as an error or a place would have the guard restore it alone.
            let is_alarming = signal::is_error(name) || signal::locations(name).next().is_some();
            if is_alarming && pair[1].is_removed() {
                pair[0].cut_items(&PASSING_TESTS, 0)
            } else {
                pair[0].merged()
            }
        }
    }
    drop_restated_labels(lines);
    for_open_runs(lines, |lines| diagnostics::shrink(lines, is_ours));
}

fn outcome(text: &str) -> Option<Outcome> {
    static PASSED: Pattern =
        Pattern::new(r"^(?:Test [Cc]ase '.*' passed |✔ Test .* passed after )");
    static STEP: Pattern = Pattern::new(
        r"^(?:\[\d+/\d+\] (?:Compiling|Emitting module|Write|Wrapping AST|Linking|Applying|Planning) |Building for \w+\.\.\.$|(?:Fetching|Fetched|Computing version for|Creating working copy for) https://|Test Suite '.*' started at |◇ (?:Suite .*|Test run) started\.$)",
    );
    if !text.starts_with(['T', '✔', '◇', '[', 'B', 'F', 'C']) || text.starts_with("✔ Test run ")
    {
        None
    } else if PASSED.matches(text) {
        Some(Outcome::Passed)
    } else {
        STEP.matches(text).then_some(Outcome::Chatter)
    }
}

/// Since Swift 6, the message stands a second time under the source line.
fn drop_restated_labels(lines: &[Line]) {
    let mut message = None;
    for line in lines {
        let text = line.text();
        if let Some(head) = Head::read(text).filter(is_ours) {
            message = Some(head.message);
        } else if text.split_once("`- ").is_some_and(|(_, label)| Some(label) == message) {
            line.merged();
        }
    }
}

fn is_ours(head: &Head) -> bool {
    head.is_in(&["swift"])
        && head.has_column()
        && ["error: ", "warning: ", "note: "].iter().any(|kind| head.message.starts_with(kind))
}
