//! Any Python program: its tracebacks and its warnings.

use super::{traceback, warning};
use crate::line::for_open_runs;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "python",
    summary: "Library frames, repeated folders and repeated warnings",
    commands: &["python"],
    signatures: &[".py\", line ", "Warning: "],
    runs_others: true,
    // Test runners read their sections first, with the tracebacks still whole.
    turn: Turn::Last,
    filter: |lines, context| {
        traceback::shrink(lines);
        if !context.has_flag(&["-W"]) {
            for_open_runs(lines, warning::shrink);
        }
    },
    ..Tool::USUAL
};
