//! The Google Cloud command line's lists and JSON.

use crate::line::for_open_runs;
use crate::shapes::{json, table};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "gcloud",
    summary: "Padding and shared values in lists; white space and shared keys in JSON",
    commands: &["gcloud"],
    prints_file_text: |gcloud| {
        gcloud.operands().any(|word| ["cat", "access", "ssh"].contains(&word))
    },
    filter: |lines, _| {
        json::compact(lines);
        for_open_runs(lines, table::shrink_aligned);
    },
    ..Tool::USUAL
};
