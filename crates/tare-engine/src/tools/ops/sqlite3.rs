//! SQLite's shell, in its box and table modes. Every row stays.

use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "sqlite3",
    summary: "Rules and padding; values that every row shares",
    commands: &["sqlite3"],
    filter: |lines, _| table::shrink_boxed(lines),
    ..Tool::USUAL
};
