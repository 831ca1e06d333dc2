//! SymPy's own test runner, `bin/test`.

use crate::filter::Context;
use crate::line::Line;
use crate::shapes::failures;
use crate::shapes::test_run::PASSING_TESTS;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "sympy",
    summary: "Header and passing files",
    signatures: &[TITLE],
    filter,
    ..Tool::USUAL
};

const TITLE: &str = "= test process starts =";
const SETTINGS: &[&str] =
    &["executable: ", "architecture: ", "cache: ", "ground types: ", "numpy: "];
const SEEDS: &[&str] = &["random seed: ", "hash randomization: "];

fn filter(lines: &[Line], _: &Context) {
    failures::mark(
        lines,
        &super::unittest::TRACEBACK,
        |text| {
            Some(text.strip_prefix('_')?.trim_matches(['_', ' '])).filter(|it| it.contains(".py:"))
        },
        |text| text.starts_with("___") || text.contains(" tests finished: "),
    );
    let has_failed = lines.iter().any(|line| line.text().ends_with("[FAIL]"));
    let mut is_header = false;
    let mut file_start = None;
    for (at, line) in lines.iter().enumerate() {
        let text = line.text();
        let is_any = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        is_header = text.contains(TITLE) || (is_header && !line.is_blank());
        // The seeds reproduce a failure.
        if is_header && (text.contains(TITLE) || is_any(SETTINGS) || (is_any(SEEDS) && !has_failed))
        {
            line.noise();
        }
        if text.contains(".py[") {
            file_start = Some(at);
        }
        if marks(text).is_none() {
            file_start = None;
        } else if let Some(start) = file_start.take_if(|_| text.ends_with("[OK]")) {
            for row in &lines[start..=at] {
                row.cut_items(&PASSING_TESTS, marks(row.text()).unwrap_or("").matches('.').count());
            }
        }
    }
}

/// The marks of `tests/test_a.py[4] ..f. [OK]` or of a row that continues it, if none is a failure.
fn marks(text: &str) -> Option<&str> {
    let marks = text.split_once("] ").map_or(text, |(_, marks)| marks).trim_end_matches("[OK]");
    marks.bytes().all(|mark| b".fswX ".contains(&mark)).then_some(marks)
}
