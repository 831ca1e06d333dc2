//! Gemini CLI's transcripts. A row is written again each time one of its calls moves on.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{SHELL_TOOL, exit_code, split};
use crate::reader::{Format, Layout, Outcome, Request, Sink, Tokens, Whole, text_of};
use crate::values::{count, list, text};

pub(super) static FORMAT: Format = Format {
    home: None,
    files: &["tmp/*/chats/*.jsonl", "tmp/*/chats/*/*.jsonl"],
    layout: Layout::Lines(|row| row["projectHash"].is_string()),
    read: |path, _, sink| {
        let (folder, mut seen) = (project_folder(path), HashSet::new());
        sink.rows(path, |row, sink| {
            sink.session(text(&row["sessionId"]), folder.as_deref());
            read_row(row, &mut seen, sink);
        })
    },
};

/// The transcript has only a hash of the folder. Its path is in a file beside `chats`.
fn project_folder(transcript: &Path) -> Option<String> {
    let chats = transcript.ancestors().find(|folder| folder.ends_with("chats"))?;
    Some(fs::read_to_string(chats.with_file_name(".project_root")).ok()?.trim().to_owned())
}

/// `seen` has the IDs of the rows and calls that have been given.
fn read_row(row: &Value, seen: &mut HashSet<String>, sink: &mut Sink) {
    if row["type"] != "gemini" {
        return;
    }
    sink.billed(request(row));
    let said = text_of(&row["content"]);
    if !said.is_empty() && seen.insert(text(&row["id"]).to_owned()) {
        sink.said(&said);
    }
    for call in list(&row["toolCalls"]) {
        let (id, tool) = (text(&call["id"]), text(&call["name"]));
        if seen.insert(id.to_owned()) {
            sink.called(id, tool, call["args"].clone());
        }
        if let Some(part) = list(&call["result"]).first() {
            let response = &part["functionResponse"]["response"];
            sink.returned(id, |_| outcome(response, &call["resultDisplay"], tool == SHELL_TOOL));
        }
    }
}

fn request(row: &Value) -> Request {
    let [input, tool, cached, output, thoughts] =
        ["input", "tool", "cached", "output", "thoughts"].map(|name| count(&row["tokens"][name]));
    Request {
        id: text(&row["id"]).to_owned(),
        model: text(&row["model"]).to_owned(),
        tokens: Tokens::within_input(input + tool, cached, 0, output + thoughts),
        ..Request::default()
    }
}

/// `display` is what the user was shown: for a command, all of its output.
fn outcome(response: &Value, display: &Value, is_shell: bool) -> Outcome {
    let Some(content) = response["output"].as_str() else {
        return Outcome::refusal(text(&response["error"]));
    };
    let (content, whole) = match content.split_once('\n') {
        Some((notice, rest)) if notice.starts_with("Output too large. Showing ") => {
            let all = display.as_str().filter(|all| is_shell && all.len() > rest.len());
            (rest, all.map_or(Whole::Lost, |all| Whole::Recorded(all.to_owned())))
        }
        _ => (content, Whole::Shown),
    };
    let Some((_, output, after)) = split(content, is_shell) else {
        return Outcome { whole, ..Outcome::of(content, None) };
    };
    let output = if output == "(empty)" { "" } else { output };
    Outcome { whole, ..Outcome::of(output, exit_code(after, is_shell)) }
}
