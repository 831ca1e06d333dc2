//! Minitest, as `ruby`, `rake test` and `rails test` run it.

use crate::filter::Context;
use crate::line::Line;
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
