//! Playwright's `list` and `line` reporters.

use super::{excerpts, spacing};
use crate::block::{Format, Order, Part};
use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "playwright",
    summary: "Passing tests, progress, source context and rules",
    commands: &["playwright test"],
    signatures: &[" tests using ", " test using ", "] › "],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static STARTED: Reason = Reason::gathered("line of progress", "lines of progress");
static RESULT: Pattern = Pattern::new(r"^  (✓|ok|-) +\d+ (?:\[[^\]]+\] › )?\S+:\d+:\d+ › ");
static PROGRESS: Pattern = Pattern::new(r"^\[\d+/\d+\] .*:\d+:\d+ › ");

fn filter(lines: &[Line], _: &Context) {
    mark_failures(lines);
    test_run::shrink(lines, |text| {
        let [mark] = text.contains(" › ").then(|| RESULT.groups(text))??;
        Some(if mark == "-" { Outcome::Skipped } else { Outcome::Passed })
    });
    // The last of a stretch stays: it names the test that printed, failed or hung.
    for pair in lines.windows(2) {
        if pair.iter().all(|line| line.text().starts_with('[') && PROGRESS.matches(line.text())) {
            pair[0].cut(&STARTED);
        }
    }
    for &line in lines {
        let text = line.text();
        if text.ends_with('─') && (text.contains(" › ") || text.starts_with("    ")) {
            spacing::trim_rule(line, '─');
        }
    }
    excerpts::cut_context(lines);
    spacing::close_gaps(lines);
}

fn mark_failures(lines: &[Line]) {
    static TOTAL: Pattern = Pattern::new(r"^  \d+ (?:failed|flaky|passed|skipped|interrupted)");
    static FORMAT: Format = Format {
        part: |text| {
            let is_attachment = text.contains("test-results/") || text.contains("attachment #");
            if is_attachment { Part::Detail } else { failures::usual_part(text) }
        },
        order: Order::ErrorFirst,
    };
    let title = |text| {
        let test = failures::numbered_title(text).filter(|test| test.contains(" › "));
        test.map(|test| test.trim_end_matches(['─', ' ']))
    };
    failures::mark(lines, &FORMAT, title, |text| TOTAL.matches(text));
}
