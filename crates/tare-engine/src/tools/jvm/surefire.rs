//! The test classes that Surefire and Failsafe report within Maven's log.

use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::test_run::PASSING_TESTS;

/// Cuts the classes where every test passed. The totals have no time, and so stay.
pub(super) fn shrink(lines: &[Line]) {
    failures::mark(lines, &failures::USUAL, failed_test, |text| text.starts_with('['));
    static PASSED: Pattern = Pattern::new(
        r"^(?:\[INFO\] )?Tests run: ([1-9]\d*), Failures: 0, Errors: 0, Skipped: 0, Time elapsed: ",
    );
    for (index, line) in lines.iter().enumerate() {
        let text = line.text();
        if !text.contains(", Time elapsed: ") {
            continue;
        }
        // Where the class printed something, the line that announced it stays to say whose that is.
        if let Some(previous) = lines[..index].last()
            && let Some(class) = previous.text().strip_prefix("[INFO] Running ")
            && text.ends_with(class)
        {
            previous.merged();
        }
        if let Some(count) = PASSED.groups(text).and_then(|[count]| count.parse().ok()) {
            line.cut_items(&PASSING_TESTS, count);
        }
    }
}

/// The name in `[ERROR] sums(shop.CartTest)  Time elapsed: 0.002 s  <<< FAILURE!`.
fn failed_test(text: &str) -> Option<&str> {
    let result = text.strip_suffix("<<< FAILURE!").or_else(|| text.strip_suffix("<<< ERROR!"))?;
    let test = result.trim_start_matches("[ERROR] ").split_once(" Time elapsed: ")?.0;
    (!test.starts_with("Tests run: ")).then(|| test.trim_end_matches([' ', '-']))
}
