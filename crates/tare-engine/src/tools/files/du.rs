//! du's sizes.

use crate::shapes::paths::{self, PathLine};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "du",
    summary: "Folders, said once",
    commands: &["du"],
    turn: Turn::Last,
    filter: |lines, _| paths::shrink_rows(lines, row),
    ..Tool::USUAL
};

pub(super) fn row(text: &str) -> Option<PathLine<'_>> {
    let (size, path) = text.trim_ascii_start().split_once('\t')?;
    let is_size = size.starts_with(|c: char| c.is_ascii_digit()) && !size.contains(' ');
    (is_size && !path.contains('\t')).then(|| PathLine::new(format!("{size} "), path, ""))
}
