//! PostgreSQL's shell. Every row stays.

use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "psql",
    summary: "Rules and padding; values that every row shares",
    commands: &["psql"],
    filter: |lines, _| table::shrink_boxed(lines),
    ..Tool::USUAL
};
