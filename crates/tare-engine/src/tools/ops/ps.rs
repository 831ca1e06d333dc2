//! Lists of processes. Every process stays, with its whole command line.

use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "ps",
    summary: "Padding; values that every row shares",
    commands: &["ps"],
    filter: |lines, _| table::shrink_words(lines, "PID"),
    ..Tool::USUAL
};
