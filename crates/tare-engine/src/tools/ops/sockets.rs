//! Lists of sockets, from ss and netstat.

use crate::pattern::Pattern;
use crate::shapes::table;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "sockets",
    summary: "Padding",
    commands: &["netstat", "ss"],
    filter: |lines, _| table::unpad_matching(lines, &ROW),
    ..Tool::USUAL
};

/// A protocol or a state, and then the two queues.
static ROW: Pattern =
    Pattern::new(r"^(?:[\w-]+ +){1,2}(?:Recv-Q +Send-Q |\d+ +\d+ +\S*[:.][\w*]+ +\S*[:.][\w*]+)");
