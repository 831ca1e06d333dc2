//! ssh's own remarks, around the output of what it runs.

use crate::pattern::Pattern;
use crate::readers;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "ssh",
    summary: "Remarks on the terminal and on a connection's normal end",
    commands: &["ssh"],
    runs_others: true,
    turn: Turn::First,
    prints_file_text: readers::runs_a_reader,
    filter: |lines, _| {
        lines.iter().filter(|line| REMARK.matches(line.text())).for_each(|line| line.noise());
    },
    ..Tool::USUAL
};

static REMARK: Pattern = Pattern::new(concat!(
    r"^(?:Pseudo-terminal will not be allocated because stdin is not a terminal",
    r"|(?:Shared c|C)onnection to \S+ closed)\.$",
));
