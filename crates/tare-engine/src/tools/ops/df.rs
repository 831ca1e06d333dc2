//! Lists of file systems.

use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "df",
    summary: "Padding; values that every row shares",
    commands: &["df"],
    filter: |lines, _| table::shrink_words(lines, "Used"),
    ..Tool::USUAL
};
