//! PHPUnit's runs, plain and with `--testdox`.

use crate::filter::Context;
use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::recap;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "phpunit",
    summary: "Progress, passing tests, and failures that are listed twice",
    commands: &["phpunit", "paratest"],
    signatures: &[" by Sebastian Bergmann and contributors."],
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    failures::mark(
        lines,
        &failures::USUAL,
        |text| failures::numbered_title(text).filter(|test| test.contains("::")),
        |text| matches!(text, "--" | "ERRORS!" | "FAILURES!") || text.starts_with("OK"),
    );
    let opens = |text: &str| text == "Summary of non-successful tests:";
    let closes = |text: &str| matches!(text, "ERRORS!" | "FAILURES!") || text.starts_with("OK");
    recap::drop_restated(lines, opens, closes).into_iter().for_each(Line::merged);
    // Without the ending, the progress is all that tells how far the run got.
    let has_ended = lines.iter().any(|line| is_resources(line.text()));
    test_run::shrink(lines, |text| {
        static PROGRESS: Pattern = Pattern::new(r"^[.FEWRSIDN]+ +\d+ / \d+ \( *\d+%\)$");
        if text.starts_with(" ✔ ") {
            return Some(Outcome::Passed);
        }
        let is_chatter = (text.starts_with("PHPUnit ") && text.ends_with(" and contributors."))
            || is_resources(text)
            || (has_ended && text.ends_with("%)") && PROGRESS.matches(text));
        is_chatter.then_some(Outcome::Chatter)
    });
    for pair in lines.windows(2).filter(|pair| !pair[0].is_open() && pair[1].is_blank()) {
        pair[1].noise();
    }
    for line in lines.iter().filter(|line| line.is_open()) {
        match line.text().strip_prefix("   │") {
            Some("") => line.noise(),
            Some(detail) => line.edit(format_args!("  {detail}")),
            None => {}
        }
    }
}

fn is_resources(text: &str) -> bool {
    text.starts_with("Time: ") && text.contains(", Memory: ")
}
