//! Docker's lists, logs, pulls and `inspect`.

use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::{json, logs, routine, table};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "docker",
    summary: "Layer progress; padding and shared values in lists; dates in logs; white space in JSON",
    commands: &["docker", "podman"],
    signatures: &[": Pulling fs layer", ": Pull complete", ": Layer already exists"],
    runs_others: true,
    turn: Turn::Last,
    prints_file_text: super::runs_a_reader,
    filter: |lines, context| {
        drop_layer_progress(lines);
        let runs_a_program = context.invocations.iter().any(super::runs_a_program);
        if !context.invocations.is_empty() && !runs_a_program {
            for_open_runs(lines, json::compact);
            for_open_runs(lines, table::shrink_aligned);
            for_open_runs(lines, |lines| routine::cut(lines, context));
            for_open_runs(lines, logs::shrink);
        }
    },
    ..Tool::USUAL
};

fn drop_layer_progress(lines: &[Line]) {
    static LAYER: Pattern = Pattern::new(concat!(
        r"^ ?[0-9a-f]{12}:? (?:Pulling fs layer|Waiting|Verifying Checksum|Download complete|Pull complete",
        r"|Already exists|Preparing|Pushed|Layer already exists|(?:Downloading|Extracting|Pushing)\b.*) *$",
    ));
    lines.iter().filter(|line| LAYER.matches(line.text())).for_each(|line| line.noise());
}
