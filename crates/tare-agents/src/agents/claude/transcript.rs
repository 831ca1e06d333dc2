//! Claude Code's transcripts. Rows of other types repeat what `assistant` and `user` rows hold.

use serde_json::Value;

use super::{AGENT, REMINDER_END, is_preview, without_reminders};
use crate::frame::Frame;
use crate::reader::{Format, Layout, Outcome, Sink, Whole, text_of};
use crate::values::{list, text};

pub(super) static FORMAT: Format = Format {
    home: None,
    files: &["projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl"],
    layout: Layout::Lines(|row| row["sessionId"].is_string() && row["type"].is_string()),
    read: |path, _, sink| sink.rows(path, read_row),
};

fn read_row(row: &Value, sink: &mut Sink) {
    let kind = text(&row["type"]);
    if !matches!(kind, "assistant" | "user") {
        return;
    }
    sink.session(text(&row["sessionId"]), row["cwd"].as_str());
    for block in list(&row["message"]["content"]) {
        match text(&block["type"]) {
            "text" if kind == "assistant" => sink.said(text(&block["text"])),
            "tool_use" => {
                sink.called(text(&block["id"]), text(&block["name"]), block["input"].clone());
            }
            "tool_result" => sink.returned(text(&block["tool_use_id"]), |call| {
                outcome(block, &row["toolUseResult"], call.tool == "Bash")
            }),
            _ => {}
        }
    }
}

fn outcome(block: &Value, details: &Value, is_shell: bool) -> Outcome {
    let content = text_of(&block["content"]);
    let output = match content.ends_with(REMINDER_END) {
        true => content.get(without_reminders(&content)).unwrap_or_default(),
        false => &content,
    };
    if block["is_error"] == true {
        return failure(output).unwrap_or_else(|| Outcome::refusal(output));
    }
    let has_ended = is_shell && details["backgroundTaskId"].is_null();
    let output = if output == "(Bash completed with no output)" { "" } else { output };
    let whole = Whole::saved_in(&details["persistedOutputPath"]);
    Outcome {
        whole: whole.or(is_preview(output).then_some(Whole::Lost)).unwrap_or_default(),
        ..Outcome::of(output, has_ended.then_some(0))
    }
}

fn failure(content: &str) -> Option<Outcome> {
    let Frame { output, exit_code, .. } = AGENT.frame(content);
    let is_cut = output.contains(" characters truncated] ...\n");
    let whole = if is_cut { Whole::Lost } else { Whole::Shown };
    Some(Outcome { whole, ..Outcome::of(&output, Some(exit_code?)) })
}
