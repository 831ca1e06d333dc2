//! wc's counts for several files.

use crate::shapes::paths::{self, PathLine};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "wc",
    summary: "Padding; folders, said once",
    commands: &["wc"],
    turn: Turn::Last,
    filter: |lines, _| paths::shrink_rows(lines, row),
    ..Tool::USUAL
};

pub(super) fn row(text: &str) -> Option<PathLine<'_>> {
    let (counts, path) = text.trim_ascii_start().rsplit_once(' ')?;
    let is_counts = counts.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    let is_file = path.contains(['/', '.']) || path == "total";
    (is_counts && is_file).then(|| PathLine::new(format!("{counts} "), path, ""))
}
