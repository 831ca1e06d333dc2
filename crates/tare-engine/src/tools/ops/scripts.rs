//! JSON, tables and logs from programs that tare does not know.

use crate::line::for_open_runs;
use crate::readers;
use crate::shapes::{json, logs, routine, table};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "scripts",
    summary: "From any program: white space in long JSON, tables' rules and padding, logs' dates and routine lines",
    signatures: &[
        "  \"",
        "─┼─",
        "━╇━",
        "INFO",
        "DEBUG",
        "WARN",
        "NAME  ",
        "  STATUS",
        "  STATE",
        "  TYPE",
        "  SIZE",
    ],
    turn: Turn::Last,
    filter: |lines, context| {
        // A short document may be there to show its layout, as when a serialiser is tried out.
        const LEAST_JSON_LINES: usize = 16;
        if !readers::is_given_json(context.command) {
            json::compact_documents(lines, LEAST_JSON_LINES);
        }
        // A table in plain ASCII is cheap, and is often a file format that the script is about.
        if lines.iter().any(|line| line.text().contains(['┼', '╇'])) {
            for_open_runs(lines, table::shrink_boxed);
        }
        for_open_runs(lines, table::shrink_long_aligned);
        for_open_runs(lines, |lines| routine::cut(lines, context));
        for_open_runs(lines, logs::shrink_levelled);
    },
    ..Tool::USUAL
};
