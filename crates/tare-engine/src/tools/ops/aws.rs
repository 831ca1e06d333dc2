//! The AWS command line's JSON, tables, transfers and logs.

use crate::line::for_open_runs;
use crate::shapes::{json, logs, table};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "aws",
    summary: "White space and shared keys in JSON; tables' rules; dates in logs and listings",
    commands: &["aws"],
    // `aws s3 cp s3://bucket/key -` prints the object.
    prints_file_text: |aws| aws.is("aws s3 cp") && aws.args.iter().any(|arg| arg == "-"),
    filter: |lines, _| {
        lines.iter().filter(|line| is_meter(line.text())).for_each(|line| line.noise());
        for_open_runs(lines, json::compact);
        for_open_runs(lines, |lines| table::shrink_boxed_with_margin(lines, 2));
        for_open_runs(lines, logs::shrink);
    },
    ..Tool::USUAL
};

fn is_meter(text: &str) -> bool {
    text.starts_with("Completed ") && text.contains(" file(s) remaining")
}
