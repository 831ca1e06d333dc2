//! The systemd journal.

use crate::shapes::logs;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "journalctl",
    summary: "The date on every line; lines that differ only in their time",
    commands: &["journalctl"],
    filter: |lines, _| logs::shrink(lines),
    ..Tool::USUAL
};
