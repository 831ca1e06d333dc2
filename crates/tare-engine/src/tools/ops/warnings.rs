//! A warning that any program gives for file after file.

use crate::shapes::warnings;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "warnings",
    summary: "From any program: one warning about many files, said once with its places",
    signatures: &["warning:", "Warning:", "WARNING"],
    // A compiler's filter would show each copy on its own.
    turn: Turn::First,
    filter: |lines, _| warnings::say_once(lines),
    ..Tool::USUAL
};
