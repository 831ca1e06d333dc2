//! Codex's transcripts.
//!
//! Some models call commands from a script, and read what the script prints. A command whose
//! output is in that text is given as a call of its own, in place of the script's result.

use serde_json::{Value, json};

use super::AGENT;
use super::usage::Meter;
use crate::frame::Frame;
use crate::reader::{Format, Layout, Outcome, Sink, Whole, text_of};
use crate::values::{arguments, exit_code, text};

pub(super) static FORMAT: Format = Format {
    home: None,
    files: &["sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"],
    layout: Layout::Lines(|row| row["type"] == "session_meta"),
    read: |path, _, sink| {
        let (mut commands, mut meter) = (Vec::new(), Meter::default());
        sink.rows(path, |row, sink| {
            read_row(row, &mut commands, sink);
            meter.read_row(row, sink);
        })
    },
};

/// Codex cuts its record of a command at about 64 KiB, so only a shorter one is whole.
const WHOLE_RECORD_BYTES: usize = (64 << 10) - 8;
/// How many commands may wait for the result that they belong to.
const MAX_COMMANDS: usize = 256;
const CUT_MARK: &str = " tokens truncated…";

/// Codex's own record of a command, which comes before the result that the model reads.
struct Command {
    id: String,
    line: String,
    output: String,
    exit_code: Option<i32>,
}

fn read_row(row: &Value, commands: &mut Vec<Command>, sink: &mut Sink) {
    let item = &row["payload"];
    let (id, tool) = (text(&item["call_id"]), text(&item["name"]));
    match (text(&row["type"]), text(&item["type"])) {
        ("session_meta", _) => {
            let id = item["session_id"].as_str().unwrap_or(text(&item["id"]));
            sink.session(id, item["cwd"].as_str());
        }
        ("event_msg", "item_completed") if commands.len() < MAX_COMMANDS => {
            commands.extend(Command::read(&item["item"]));
        }
        ("response_item", "message") if item["role"] == "assistant" => {
            sink.said(&text_of(&item["content"]));
        }
        ("response_item", "function_call") => sink.called(id, tool, arguments(&item["arguments"])),
        ("response_item", "custom_tool_call") => sink.called(id, tool, item["input"].clone()),
        ("response_item", "function_call_output") => {
            let place = commands.iter().position(|command| command.id == id);
            let command = place.map(|place| commands.remove(place));
            sink.returned(id, |_| outcome(&text_of(&item["output"]), command));
        }
        ("response_item", "custom_tool_call_output") => {
            script_returned(id, &text_of(&item["output"]), std::mem::take(commands), sink);
        }
        _ => {}
    }
}

fn outcome(content: &str, command: Option<Command>) -> Outcome {
    if content.starts_with("exec_command failed") {
        return Outcome::refusal(content);
    }
    let Frame { output, exit_code, .. } = AGENT.frame(content);
    let whole = match output.contains(CUT_MARK) {
        true => command.map_or(Whole::Lost, Command::into_whole),
        false => Whole::Shown,
    };
    Outcome { whole, ..Outcome::of(&output, exit_code) }
}

fn script_returned(id: &str, content: &str, mut commands: Vec<Command>, sink: &mut Sink) {
    let frame = AGENT.frame(content);
    let printed = frame.output.trim_start_matches('\n');
    let is_one_cut = commands.len() == 1 && printed.contains(CUT_MARK);
    commands.retain(|command| is_one_cut || command.is_shown_in(printed));
    if commands.is_empty() {
        let is_refusal = content.starts_with("Script failed");
        return sink.returned(id, |_| Outcome { is_refusal, ..Outcome::of(printed, None) });
    }
    for command in commands {
        let (id, status) = (command.id.clone(), command.exit_code);
        sink.called(&id, "exec_command", json!({"cmd": command.line}));
        sink.returned(&id, |_| match is_one_cut {
            true => Outcome { whole: command.into_whole(), ..Outcome::of(printed, status) },
            false => Outcome::of(&command.output, status),
        });
    }
}

impl Command {
    fn read(item: &Value) -> Option<Self> {
        // The line is the last argument of `bash -lc`.
        let line = item["command"].as_array()?.last()?.as_str()?;
        (item["type"] == "CommandExecution").then(|| Self {
            id: text(&item["id"]).to_owned(),
            line: line.to_owned(),
            output: text(&item["aggregated_output"]).to_owned(),
            exit_code: exit_code(&item["exit_code"]),
        })
    }

    /// A script may print the output itself, or the whole result as JSON.
    fn is_shown_in(&self, printed: &str) -> bool {
        printed.contains(self.output.trim()) || printed.contains(&json!(self.output).to_string())
    }

    fn into_whole(self) -> Whole {
        match self.output.len() < WHOLE_RECORD_BYTES {
            true => Whole::Recorded(self.output),
            false => Whole::Lost,
        }
    }
}
