//! Copilot CLI's transcripts.

use serde_json::Value;

use super::{saved_file, split_status};
use crate::reader::{Format, Layout, Outcome, Sink, Whole};
use crate::values::{arguments, text};

pub(super) static FORMAT: Format = Format {
    home: None,
    files: &["session-state/*/events.jsonl"],
    layout: Layout::Lines(|row| row["type"] == "session.start"),
    read: |path, _, sink| sink.rows(path, read_row),
};

fn read_row(row: &Value, sink: &mut Sink) {
    let data = &row["data"];
    let id = text(&data["toolCallId"]);
    match text(&row["type"]) {
        "session.start" => sink.session(text(&data["sessionId"]), data["context"]["cwd"].as_str()),
        "assistant.message" => sink.said(text(&data["content"])),
        "tool.execution_start" => {
            sink.called(id, text(&data["toolName"]), arguments(&data["arguments"]));
        }
        "tool.execution_complete" => sink.returned(id, |call| outcome(data, call.tool == "bash")),
        _ => {}
    }
}

fn outcome(data: &Value, is_shell: bool) -> Outcome {
    let Some(content) = data["result"]["content"].as_str() else {
        return Outcome::refusal(text(&data["error"]["message"]));
    };
    let (output, _, exit_code) =
        split_status(content).filter(|_| is_shell).unwrap_or((content, "", None));
    let whole = saved_file(output).map_or(Whole::Shown, |path| Whole::Saved(path.into()));
    Outcome { whole, ..Outcome::of(output, exit_code) }
}
