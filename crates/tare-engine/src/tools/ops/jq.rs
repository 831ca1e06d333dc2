//! jq's indented JSON.

use crate::shapes::json;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "jq",
    summary: "White space; keys that every object shares",
    commands: &["jq", "gojq", "jaq"],
    // The producer's filter may know more about these objects.
    runs_others: true,
    turn: Turn::Last,
    filter: |lines, context| {
        // A raw string may be a file's text, and the other flags ask for a layout.
        let flags = ["-r", "--raw-output", "-j", "--tab", "--indent"];
        if !context.has_flag(&flags) {
            json::compact(lines);
        }
    },
    ..Tool::USUAL
};
