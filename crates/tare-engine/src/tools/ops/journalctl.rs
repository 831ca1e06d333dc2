//! The systemd journal.

use crate::line::for_open_runs;
use crate::shapes::{logs, routine};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "journalctl",
    summary: "The date on every line; lines that differ only in their time",
    commands: &["journalctl"],
    filter: |lines, context| {
        routine::cut(lines, context);
        for_open_runs(lines, logs::shrink);
    },
    ..Tool::USUAL
};
