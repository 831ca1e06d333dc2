//! The changes that git prints: patches, `--stat` and lists of changed files.

use super::shows_a_file;
use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::shapes::diff;
use crate::shapes::paths::{self, PathLine};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "git-diff",
    summary: "Repeated file names, index lines, far context, lock files' diffs",
    commands: &[
        "git diff",
        "git show",
        "git log",
        "git stash show",
        "git diff-tree",
        "git diff-index",
        "git merge",
        "git pull",
    ],
    // Changed lines may quote any other tool.
    turn: Turn::First,
    prints_file_text: shows_a_file,
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    diff::shrink(lines, context);
    for_open_runs(lines, |lines| paths::shrink_rows(lines, stat_row));
    if context.has_flag(&["--name-status", "--numstat"]) {
        for_open_runs(lines, |lines| paths::shrink_rows(lines, tabbed_row));
    } else if context.has_flag(&["--name-only"])
        && !context.ran("git log")
        && !context.ran("git show")
    {
        for_open_runs(lines, |lines| paths::shrink(lines, context));
    } else if context.is_alone() {
        // What is left of a hunk that lost its header is still content.
        let changes =
            lines.iter().filter(|line| line.is_open() && line.text().starts_with(['+', '-']));
        changes.for_each(|line| line.keep());
    }
}

/// ` src/a.rs   |  4 ++--`
fn stat_row(text: &str) -> Option<PathLine<'_>> {
    let (path, change) = text.strip_prefix(' ')?.rsplit_once(" | ")?;
    let change = change.trim_ascii();
    let (count, bar) = change.split_once(' ').unwrap_or((change, ""));
    let is_change =
        count == "Bin" || (count.parse::<u32>().is_ok() && bar.bytes().all(|b| b"+-".contains(&b)));
    (is_change && !path.starts_with([' ', '\t']))
        .then(|| PathLine::new("", path.trim_ascii_end(), format!(" {change}")))
}

/// `M<tab>src/a.rs`, or `3<tab>1<tab>src/a.rs`. A rename's two paths are left as they are.
fn tabbed_row(text: &str) -> Option<PathLine<'_>> {
    let (columns, path) = text.rsplit_once('\t')?;
    let is_status = matches!(columns, "A" | "D" | "M" | "T" | "U");
    let is_counts = columns.contains('\t')
        && columns.bytes().all(|b| b.is_ascii_digit() || b"-\t".contains(&b));
    (is_status || is_counts).then(|| PathLine::new(format!("{columns} "), path, ""))
}
