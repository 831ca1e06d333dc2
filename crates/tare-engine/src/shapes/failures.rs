//! A test runner's reports of failed tests. A filter says where each starts and how to read its
//! lines, and [`causes`](crate::causes) then shows each cause once.

use crate::block::{Format, Level, Mark, Order, Part, Report};
use crate::line::Line;
use crate::pattern::Pattern;

/// For traces with `at` before each frame and the innermost first, and source in a gutter.
pub(crate) static USUAL: Format = Format { part: usual_part, order: Order::ErrorFirst };

pub(crate) fn usual_part(text: &str) -> Part {
    static FRAME: Pattern = Pattern::new(r"^\s*(?:at |❯ |# \S+:\d|\S+:\d+(?::\d+|:in .*)?$)");
    static SOURCE: Pattern = Pattern::new(r"^\s*(?:>? *\d+ ?\||\|? *[\^~]+$|\.\.\. \d+ more$)");
    match () {
        () if FRAME.matches(text) => Part::Frame,
        () if SOURCE.matches(text) => Part::Detail,
        () => Part::Message,
    }
}

/// Marks each report. It starts at a line in which `title` finds a test's name, and runs to the
/// next such line or to one that `ends` it.
pub(crate) fn mark<'a>(
    lines: &[Line<'a>],
    format: &'static Format,
    mut title: impl FnMut(&'a str) -> Option<&'a str>,
    ends: impl Fn(&str) -> bool,
) {
    for line in lines {
        match title(line.text()) {
            Some(name) => begin(*line, name, format),
            None if ends(line.text()) => end(*line),
            None => {}
        }
    }
}

/// Says that the report of the test called `name` starts at `line`.
pub(crate) fn begin<'a>(line: Line<'a>, name: &'a str, format: &'static Format) {
    line.begin_report(Report { name, format, is_restated: false });
}

/// Says that `line` is no part of the report above it.
pub(crate) fn end(line: Line) {
    line.mark(Mark::End(Level::Item));
}

/// The name in a title such as `  3) adds the prices`.
pub(crate) fn numbered_title(text: &str) -> Option<&str> {
    let numbered = text.trim_ascii_start();
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(") ").filter(|_| rest.len() < numbered.len())
}

/// Whether `text` starts in the first column, which ends a report whose lines are all indented.
pub(crate) fn is_flush(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_whitespace())
}
