//! Minitest, as `ruby`, `rake test` and `rails test` run it.

use crate::block::{Format, Order, Part};
use crate::filter::Context;
use crate::line::Line;
use crate::shapes::failures;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "minitest",
    summary: "Passing tests, progress, rates and hints",
    commands: &["rake test", "rails test"],
    signatures: &["# Running:", " assertions/s."],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

const CHATTER: [&str; 3] = [
    "# Running:",
    "You have skipped tests. Run with --verbose for details.",
    "(See full trace by running task with --trace)",
];

fn filter(lines: &[Line], _: &Context) {
    mark_failures(lines);
    // Without the ending, the dots are all that tells how far the run got.
    let has_ended = lines.iter().any(|line| is_rates(line.text()));
    test_run::shrink(lines, |text| {
        let is_progress =
            || has_ended && text.contains('.') && text.bytes().all(|b| b".FES".contains(&b));
        match text.rsplit_once(" s = ") {
            Some((test, ".")) if test.contains('#') => Some(Outcome::Passed),
            Some((test, "S")) if test.contains('#') => Some(Outcome::Skipped),
            _ => (CHATTER.contains(&text) || is_rates(text) || is_progress())
                .then_some(Outcome::Chatter),
        }
    });
    for pair in lines.windows(2).filter(|pair| pair[0].is_blank() && !pair[1].is_open()) {
        pair[0].noise();
    }
}

fn is_rates(text: &str) -> bool {
    text.starts_with("Finished in ") && text.ends_with(" assertions/s.")
}

/// The line under `Failure:` names the test, with the place of a failed assertion in brackets.
fn mark_failures(lines: &[Line]) {
    static FORMAT: Format = Format {
        part: |text| if text.ends_with("]:") { Part::Frame } else { failures::usual_part(text) },
        order: Order::ErrorFirst,
    };
    for pair in lines.windows(2) {
        let (text, next) = (pair[0].text(), pair[1].text());
        let kind = failures::numbered_title(text).unwrap_or(text);
        if let ("Failure:" | "Error:", Some(test)) = (kind, next.strip_suffix(':')) {
            failures::begin(pair[0], test.split_once(" [").map_or(test, |(name, _)| name), &FORMAT);
        }
        if next.contains(" runs, ") || next.ends_with(") Skipped:") {
            failures::end(pair[1]);
        }
    }
}
