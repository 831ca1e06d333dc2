//! Jest's default and verbose reporters.

use rustc_hash::FxHashSet;

use super::results::{self, PASSING_FILES, after_tick, is_script};
use super::{excerpts, spacing};
use crate::block::Report;
use crate::filter::Context;
use crate::line::Line;
use crate::shapes::failures;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "jest",
    summary: "Passing tests, failures printed twice and source context",
    commands: &["jest", "react-scripts test"],
    signatures: &["Test Suites: ", "  ● ", "PASS "],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

const SECOND_REPORT: &str = "Summary of all failing tests";

fn filter(lines: &[Line], context: &Context) {
    let is_jest = |line: &Line| {
        let text = line.text();
        text.starts_with("Test Suites: ")
            || text.starts_with("  ● ")
            || file_verdict(text).is_some()
    };
    if context.invocations.is_empty() && !lines.iter().any(is_jest) {
        return;
    }
    mark_failures(lines);
    merge_second_report(lines);
    for section in lines.chunk_by(|_, next| file_verdict(next.text()).is_none()) {
        shrink_file(section);
    }
    for line in lines {
        if matches!(line.text(), "Snapshots:   0 total" | "Ran all test suites.") {
            line.noise();
        }
    }
    excerpts::cut_context(lines);
    spacing::close_gaps(lines);
}

/// `PASS` or `FAIL`, from a line such as `PASS project src/a.test.js (5.1 s)`.
fn file_verdict(text: &str) -> Option<&str> {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let verdict = ["PASS", "FAIL"].into_iter().find(|verdict| text.starts_with(verdict))?;
    let mut words = text.split_ascii_whitespace();
    (words.next() == Some(verdict) && words.take(2).any(is_script)).then_some(verdict)
}

fn shrink_file(section: &[Line]) {
    let Some((header, rest)) = section.split_first() else { return };
    let verdict = file_verdict(header.text());
    if verdict.is_none() || !header.is_open() {
        return;
    }
    let is_listed = |line: &&Line| line.text().starts_with("  ") && !line.text().starts_with("  ●");
    let (list, after) = rest.split_at(rest.iter().take_while(is_listed).count());
    test_run::shrink(list, |text| match after_tick(text) {
        Some(_) => Some(Outcome::Passed),
        None => text.trim_ascii_start().starts_with("○ skipped ").then_some(Outcome::Skipped),
    });
    results::cut_emptied_suites(list);
    let has_prints = after.first().is_some_and(|line| line.text().starts_with("  ●"));
    if verdict == Some("PASS") && !has_prints && list.iter().all(|line| line.is_removed()) {
        header.cut(&PASSING_FILES);
    }
}

/// After many files, Jest prints each failure again. A fragment may hold only that second copy.
fn merge_second_report(lines: &[Line]) {
    let is_title = |line: &Line| line.text() == SECOND_REPORT;
    let Some(start) = lines.iter().position(is_title) else { return };
    let (first, rest) = lines.split_at(start);
    let Some(end) = rest.iter().position(|line| line.text().starts_with("Test Suites: ")) else {
        return;
    };
    let shown: FxHashSet<&str> = first.iter().map(|line| line.text()).collect();
    if rest[1..end].iter().all(|line| line.is_blank() || shown.contains(line.text())) {
        rest[..end].iter().for_each(|line| line.merged());
    }
}

fn mark_failures(lines: &[Line]) {
    let mut is_restated = false;
    for line in lines {
        let text = line.text();
        is_restated = text == SECOND_REPORT || is_restated && !text.starts_with("Test Suites: ");
        match text.strip_prefix("  ● ") {
            Some("Console") => failures::end(*line),
            Some(name) => line.begin_report(Report { name, format: &failures::USUAL, is_restated }),
            None if failures::is_flush(text) || file_verdict(text).is_some() => {
                failures::end(*line)
            }
            None => {}
        }
    }
}
